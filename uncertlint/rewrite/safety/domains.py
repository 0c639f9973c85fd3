"""Recognises a test that keeps a value inside what an index or a function can take."""

from uncertlint.flow import Node, Scope
from uncertlint.rewrite.context import Context
from uncertlint.rewrite.decisions.decision import Decision, outermost
from uncertlint.rewrite.program.onward import next_values
from uncertlint.rewrite.program.site import unalias
from uncertlint.rewrite.safety.arms import branches
from uncertlint.rewrite.vocabulary import listed


class Domains:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.known: dict[Scope, list[tuple[Node, set[str]]]] = {}

    def guarded_use(self, decision: Decision, *, stricter: bool) -> Node | None:
        """A use that could fail, in the arm that the rewrite would send more values to."""
        test = outermost(decision.first)
        parts = (part for link in decision.links for side in (link.left, link.right) for part in side.walk())
        subjects = {part.label for part in parts if part.op in ("name", "attribute") and self.context.is_noisy(part)}
        if stricter and (use := use_of_a_match(self.context, test)):
            return use
        arm = gaining_values(test, stricter=stricter)
        uses = self.fallible_uses(test.scope) if arm else []
        return next((use for use, inputs in uses if inputs & subjects and any(use.id in each for each in arm)), None)

    def fallible_uses(self, scope: Scope) -> list[tuple[Node, set[str]]]:
        """A scope's lookups, roots and logarithms, each with the variables and attributes that go into it."""
        if scope not in self.known:
            values = map(scope.module.node, range(scope.row.first, scope.row.end))
            uses = ((node, limited_inputs(self.context, node)) for node in values)
            self.known[scope] = [(node, names_in(inputs)) for node, inputs in uses if inputs]
        return self.known[scope]


def gaining_values(test: Node, *, stricter: bool) -> list[range]:
    """The numbers of the values in the arm that gains."""
    parent = test.parent
    if parent is not None and parent.op == "choice" and parent.args[0] is test:
        arm = parent.args[2 if stricter else 1]
        return [range(min(part.id for part in arm.walk()), arm.id + 1)]
    if test.statement.head is not test or test.statement.kind not in ("if", "elif"):
        return []
    blocks = branches(test.statement, outcome=not stricter)
    return [range(block[0].row.first, block[-1].row.end) for block in blocks if block]


def limited_inputs(context: Context, node: Node) -> tuple[Node, ...]:
    if node.op in ("item", "set_item") and node.args[1].op not in ("slice", "compare"):
        return node.args[1:2]
    if (node.op, node.name) == ("binary", "**") and (context.constant(node.args[1]) or 1) % 1:
        return node.args[:1]
    return node.args[1:] if listed(context.callee(node), "limited_domain") else ()


def names_in(inputs: tuple[Node, ...]) -> set[str]:
    parts = (part for each in inputs for outer in each.walk() for part in (outer, *unalias(outer).walk()))
    return {part.label for part in parts if part.op in ("name", "attribute")}


def use_of_a_match(context: Context, mask: Node) -> Node | None:
    """A first element, or an extreme, taken from what a mask selects, with no test that it selected anything."""
    masks = copies_of(context, mask)
    chosen = [user for each in masks for user in each.users if selects(user, each)]
    # `np.where` gives one array for each axis.
    selections = [each.parent or each if each.name in ("where", "nonzero") else each for each in chosen]
    held = [copy for each in selections if each.op != "bind" for copy in copies_of(context, each)]
    if any(map(is_tested_for_any, (*masks, *held))):
        return None
    return next((user for each in held for user in each.users if needs_one(user, each)), None)


def copies_of(context: Context, node: Node) -> list[Node]:
    found = [node]
    for each in found:
        onward = (use for use in next_values(context.project, each) if use.scope is node.scope and use not in found)
        found += [use for use in onward if use.op in ("bind", "name") or (use.op, use.name) == ("attribute", "iloc")]
    return found


def selects(user: Node, mask: Node) -> bool:
    is_located = user.op == "call" and listed(user.name, "locating") and len(user.args) == 2
    return is_located or (user.op == "item" and user.args[1] is mask)


def is_tested_for_any(node: Node) -> bool:
    is_caught = any(each.kind == "try" for each in node.statement.enclosing)
    return is_caught or any(user.op in ("call", "attribute") and listed(user.name, "amounts") for user in node.users)


def needs_one(user: Node, selection: Node) -> bool:
    if user.op == "item":
        return user.args[0] is selection and user.args[1].number is not None
    return user.op in ("call", "attribute") and listed(user.name, "needing_one") and len(user.args) <= 2
