"""Recognises a test that keeps a value inside what an index or a function can take."""

from uncertlint.flow import Node, Scope
from uncertlint.rewrite.context import Context
from uncertlint.rewrite.decisions.decision import Decision, outermost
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
