"""Whether a decision protects something: whether an arm that it steers, here or in a caller, stops or alarms."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from uncertlint.flow import Node, Statement
from uncertlint.rewrite.context import Context
from uncertlint.rewrite.decisions.decision import is_negated, joiner_of
from uncertlint.rewrite.safety.actions import Action, Actions, has_word, named_action
from uncertlint.rewrite.vocabulary import listed

MOST_STEPS = 5000
JUMPS = ("return", "continue", "break", "raise")
OTHER = {True: False, False: True, None: None}


@dataclass(frozen=True)
class Protection:
    action: str
    when: bool | None
    """The outcome of the decision that leads to it, if that is known."""


def next_values(context: Context, node: Node) -> Iterator[Node]:
    """Where a value goes next: into an expression, a variable, a callee or a caller."""
    project = context.project
    if node.op in ("bind", "parameter"):
        yield from node.uses
        yield from project.loads(node) if node.scope.kind in ("module", "class") else ()
    elif node.op == "set_attribute":
        yield from project.loads(node)
    elif node.op == "set_item":
        holder = node.args[0]
        reads = (
            use.parent
            for bind in (holder.definitions if holder.op == "name" else project.stores(holder))
            for use in next_values(context, bind)
        )
        yield from (
            read
            for read in reads
            if read is not None and read.op == "item" and read.args[1].label == node.args[1].label
        )
    elif node.op in ("return", "yield") and (function := node.scope.node) is not None:
        yield from project.callers(function)
        yield from [function] if node.scope.kind == "lambda" else ()
    for user in node.users:
        call = user.parent if user.op == "keyword" else user
        callees = project.callees(call) if call is not None and call.op == "call" and call.args[0] is not node else ()
        for function in callees:
            assert call is not None
            if function.op == "function":
                yield from (
                    parameter for parameter, given in project.arguments(call, function).items() if given is node
                )
        yield user


@dataclass(frozen=True)
class Arm:
    outcome: bool | None
    action: Action | None
    signals: Sequence[Node] = ()
    """What it sets, returns or collects, through which it can steer another branch."""


class Guardian:
    """Looks for something protective in the arms of every branch that a decision steers."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.actions = Actions(context)
        self.known_arms: dict[Node, list[Arm]] = {}

    def protection(self, comparisons: list[Node]) -> Protection | None:
        # Each value comes with the outcome of the written condition that makes it true, and whether it is that
        # outcome itself rather than something that an arm set.
        pending: list[tuple[Node, bool | None, bool]] = [(node, not is_negated(node), True) for node in comparisons]
        seen = set(comparisons)
        for node, sense, is_direct in pending:
            if len(seen) > MOST_STEPS:
                return Protection("steers too much to follow", None)
            if node not in self.known_arms:
                self.known_arms[node] = list(self.arms(node))
            arms = self.known_arms[node]
            whens = [None if sense is None or arm.outcome is None else arm.outcome == sense for arm in arms]
            found = [(arm.action, when) for arm, when in zip(arms, whens, strict=True) if arm.action]
            if found:
                cautious = {when if action.engages else OTHER[when] for action, when in found}
                return Protection(found[0][0].description, cautious.pop() if len(cautious) == 1 else None)
            onward = [
                (value, sense_of(value, sense), is_direct)
                for value in next_values(self.context, node)
                if value.op != "each" and not self.is_in_a_test(value)
            ]
            for arm, when in zip(arms, whens, strict=True):
                onward += [
                    (signal, sense_of_signal(signal, when), False)
                    for signal in arm.signals
                    if is_direct or is_flag(signal)
                ]
            for step in onward:
                if step[0] not in seen:
                    seen.add(step[0])
                    pending.append(step)
        return None

    def is_in_a_test(self, node: Node) -> bool:
        """What another file's tests assert about a result protects nothing."""
        return node.module is not self.context.module and self.context.project.is_test(node.module)

    def arms(self, test: Node) -> Iterator[Arm]:
        parent, statement = test.parent, test.statement
        for user in test.users:
            # As in `set_alarm(level > 4)`. What a helper does with it is followed through its parameter.
            if user.op == "call" and user.args[0] is not test:
                yield Arm(not user.name.startswith("assert"), named_action(user))
            elif user.op == "set_attribute" and user.args[1] is test:
                yield Arm(True, self.actions.of(user))
        if parent is not None and parent.op == "choice" and parent.args[0] is test:
            takers = (each.label.partition("(")[0] for each in parent.users if each.op in ("call", "set_attribute"))
            moves = any(has_word(taker, "motion_words") for taker in takers)
            for outcome, value in ((True, parent.args[1]), (False, parent.args[2])):
                yield Arm(
                    outcome,
                    Action("sets a speed to zero") if moves and value.number == 0 else self.first_action(value.walk()),
                )
        elif parent is not None and parent.op == "boolean":
            later = parent.args[parent.args.index(test) + 1 :]
            yield Arm(parent.name == "and", self.first_action(part for each in later for part in each.walk()))
        elif statement.head is not test:
            return
        elif statement.kind in ("assert", "while"):
            yield Arm(False, Action("fails an assertion" if statement.kind == "assert" else "ends a loop"))
        elif statement.kind in ("for", "match"):
            values = [value for each in statement.body for value in each.values]
            yield Arm(True if statement.kind == "for" else None, self.first_action(values))
        elif statement.kind in ("if", "elif", "case"):
            for outcome in (True, False):
                arm, rest = branches(statement, outcome=outcome)
                values = [value for each in (*arm, *rest) for value in each.values]
                action = exit_among(statement, [inner for each in arm for inner in each.walk()], rest)
                own = values[: sum(each.row.end - each.row.first for each in arm)]
                lasting = (each for each in filter(None, map(self.signal_of, own)) if outlives(each, statement))
                signals = [*lasting, *filter(is_flag, values[len(own) :])]
                yield Arm(outcome, Action(action) if action else self.first_action(values), signals)

    def first_action(self, values: Iterable[Node]) -> Action | None:
        return next(filter(None, map(self.actions.of, values)), None)

    def signal_of(self, node: Node) -> Node | None:
        if node.op in ("return", "yield") or is_flag(node):
            return node
        if node.op == "bind":
            return None if self.context.is_noisy(node) else node
        container = node.receiver if node.op == "call" and listed(node.name, "adding_methods") else None
        if container is None:
            return None
        return next(
            iter(container.definitions if container.op == "name" else self.context.project.stores(container)), None
        )


def outlives(signal: Node, branch: Statement) -> bool:
    """False for a variable that only the branch's own arms read."""
    if signal.op != "bind" or signal.name in signal.scope.row.declared:
        return True
    return any(use.id < branch.own_end or not branch.holds(use) for use in signal.uses)


def sense_of(value: Node, sense: bool | None) -> bool | None:
    return OTHER[sense] if joiner_of(value) == "not" else None if value.op in ("compare", "choice") else sense


def sense_of_signal(signal: Node, when: bool | None) -> bool | None:
    value = signal.args[-1] if signal.args else signal
    return OTHER[when] if value.op == "literal" and not value.literal else when


def branches(statement: Statement, *, outcome: bool) -> tuple[list[Statement], list[Statement]]:
    """One arm of a branch, and what follows if the other arm leaves early: the same arm in all but indentation."""
    others = statement.following if statement.kind == "case" else statement.orelse
    arm, other = (statement.body, others) if outcome else (others, statement.body)
    return arm, head_of(statement).following if leaves(other) and not leaves(arm) else []


def head_of(statement: Statement) -> Statement:
    while statement.kind in ("elif", "case") and statement.parent is not None:
        statement = statement.parent
    return statement


def leaves(arm: list[Statement]) -> bool:
    return bool(arm) and arm[-1].kind in JUMPS


def exit_among(branch: Statement, statements: list[Statement], rest: list[Statement]) -> str | None:
    for statement in (*statements, *rest):
        if statement.kind in ("raise", "assert"):
            return "raises an error"
        own_loop = statement.loops[:1] == branch.loops[:1]
        if branch.loops and (statement.kind == "return" or (statement.kind == "break" and own_loop)):
            return "leaves a loop"
    return None


def is_flag(node: Node) -> bool:
    """A constant or a count that is set or returned."""
    if node.op not in ("bind", "set_attribute", "set_item", "return"):
        return False
    value = node.args[-1]
    value = value.args[1] if value is node.statement.increment else value
    return value.op == "literal" or (value.op in ("name", "attribute") and value.name.isupper())
