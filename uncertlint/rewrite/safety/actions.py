"""Whether one call or store stops, brakes or alarms, or lets go of something that does."""

from collections.abc import Iterator
from dataclasses import dataclass

from uncertlint.catalogue.vocabulary import words
from uncertlint.flow import Node, Statement
from uncertlint.rewrite.context import Context
from uncertlint.rewrite.program.mutation import CHANGING
from uncertlint.rewrite.program.onward import next_values
from uncertlint.rewrite.vocabulary import has_word, listed, table

LONGEST_COMMAND = 5
"""In words. A longer text is a message."""
MOST_COPIES = 40


@dataclass(frozen=True)
class Action:
    description: str
    engages: bool = True
    """False for `alarm.off()` or `brake = False`, where the other arm is the cautious one."""


def has_stop_word(text: str) -> bool:
    prefixes, is_a_light = tuple(table()["stop_prefixes"]), has_word(text, "lights")
    return any(
        listed(word, "stop_words") or (word.startswith(prefixes) and not listed(word, "not_stop_words"))
        for word in words(text)
        if not (is_a_light and word == "off")
    )


def is_off(value: Node) -> bool:
    return value.number == 0 or value.name in ("False", "LOW", "OFF")


def is_stop_value(node: Node) -> bool:
    """`robot.stop`, `Action.STOP` or "STOP", but not `stop_distance` or a sentence."""
    spelled = words(node.name)
    is_command = isinstance(node.literal, str) and len(spelled) <= 2
    binds = node.definitions if node.op == "name" else ()
    is_function = any(bind.op == "bind" and bind.args[0].op == "function" for bind in binds)
    is_named = node.op == "attribute" or (node.op == "name" and (node.name.isupper() or is_function))
    return bool(spelled) and (is_command or is_named) and has_stop_word(spelled[-1])


def is_passed(value: Node, user: Node) -> bool:
    if user.op in ("call", "choice"):
        return user.args[0] is not value
    return user.op in ("bind", "return", "entry", "dict", "keyword") or (user.op == "item" and value.op == "dict")


def sets_motion(call: Node) -> bool:
    return len(call.args) == 2 and has_word(call.args[0].label, "motion_words")


def named_action(call: Node) -> Action | None:
    """What a call does, going by its name and its constant arguments."""
    if listed(call.name, "reporting", *CHANGING):
        return None
    callee = call.args[0].label
    given = [each.args[0] if each.op == "keyword" else each for each in call.args[1:]]
    commands = [
        each.label
        for each in given
        if each.name.isupper() or (isinstance(each.literal, str) and len(words(each.name)) <= LONGEST_COMMAND)
    ]
    spelled = " ".join([callee, *commands])
    if has_word(spelled, "warning_devices") and (has_word(spelled, "release_words") or any(map(is_off, given[-1:]))):
        return Action(f"calls `{callee}`", engages=False)
    zeroed = bool(given) and all(each.number == 0 for each in given) and has_word(callee, "motion_words")
    closes = call.name == "close" and has_word(callee, "closing_devices")
    is_stop_verb = closes or any(listed(word, "stop_verbs") for word in words(call.name)[:1])
    return (
        Action(f"calls `{callee}`")
        if zeroed or is_stop_verb or has_stop_word(spelled) or call.name.startswith("assert")
        else None
    )


class Actions:
    def __init__(self, context: Context) -> None:
        self.project, self.effects = context.project, context.effects
        self.stopping: dict[Node, bool] = {}

    def of(self, node: Node) -> Action | None:
        if node.op == "call":
            callees = self.project.callees(node)
            by_body = any(map(self.stops, callees))
            if callees and not by_body and self.effects.is_pure_call(node) and node.statement.head is not node:
                return None  # it only works something out, whatever it is called
            return named_action(node) or (Action(f"calls `{node.args[0].label}`") if by_body else None)
        if node.op == "set_attribute" and node.scope.name != "__init__":
            if has_stop_word(node.label):
                return Action(f"sets `{node.label}`", engages=not is_off(node.args[1]))
            is_halted = node.args[1].number == 0 and has_word(node.label, "motion_words")
            is_commanded = has_word(node.name, "modes") and is_stop_value(node.args[1])
            return Action(f"sets `{node.label}`") if is_halted or is_commanded else None
        if node.op in ("name", "attribute", "literal") and node.parent is not None and is_passed(node, node.parent):
            takers = (call for call in self.takers(node) if not listed(call.name, "reporting", *CHANGING))
            if is_stop_value(node) and any(map(self.does_something, takers)):
                return Action(f"chooses `{node.label}`")
            if node.number == 0 and node.parent.op != "call" and any(map(sets_motion, takers)):
                return Action("sets a speed to zero")
        return None

    def does_something(self, call: Node) -> bool:
        return call.parent is None or not self.effects.is_pure_call(call)

    def takers(self, value: Node) -> Iterator[Node]:
        """The calls that run a value, or are given it as it is."""
        copies = [value]
        for each in copies:
            for use in next_values(self.project, each):
                if use.op == "call" and each in use.args:
                    yield use
                elif use not in copies and len(copies) < MOST_COPIES and (each not in use.args or is_passed(each, use)):
                    copies.append(use)

    def stops(self, function: Node) -> bool:
        if function.op == "function" and function not in self.stopping:
            # Further down, nearly any robot's code stops something.
            inner = [callee for call in function.body.nodes("call") for callee in self.project.callees(call)]
            calls = (call for each in (function, *inner) if each.op == "function" for call in each.body.nodes("call"))
            self.stopping[function] = any(map(named_action, calls)) or any(map(gives_up, function.statement.walk()))
        return self.stopping.get(function, False)


def gives_up(statement: Statement) -> bool:
    """A `raise`, unless it passes on an error that was caught, or only checks its function's arguments."""
    around = list(statement.enclosing)
    if statement.kind != "raise" or any(each.kind == "except" for each in around):
        return False
    tests = [each.head for each in around if each.kind in ("if", "elif", "match") and each.head]
    names = (part for test in tests for part in test.walk() if part.op == "name" and part.name != "self")
    return not any(bind.op == "parameter" for name in names for bind in name.definitions)
