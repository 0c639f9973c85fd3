"""Plain values as they can be spelled at a site: by their own text, by a variable that holds them, or not at all."""

from collections.abc import Callable

from uncertlint.catalogue.vocabulary import words
from uncertlint.flow import Node
from uncertlint.rewrite.code.draft import Draft
from uncertlint.rewrite.code.terms import Term, one_line, plain, precedence_of
from uncertlint.rewrite.context import Context
from uncertlint.rewrite.program.kinds import is_iterator
from uncertlint.rewrite.program.site import Site
from uncertlint.rewrite.refusal import OutOfReach, Refusal

UNSPELLED = ("each", "part", "enter", "opaque", "parameter", "bind")


class Quoter:
    def __init__(self, context: Context, draft: Draft, site: Site) -> None:
        self.context, self.draft, self.site = context, draft, site
        self.replaces: Callable[[Node], bool] = lambda node: False
        """Whether a value's text gives way to the new code, which is then the only place that evaluates it."""
        self.has_run: Callable[[Node], bool] = lambda node: False
        """Whether a value is in the guard, and is sure to have been evaluated there."""
        self.may_capture = False
        """Whether an earlier statement may be given a `:=`, to keep a value that it doesn't."""
        self.held_by: dict[Node, Node] = {}
        """Values, with a variable that was read for them."""
        self.quoted: dict[Node, Term] = {}

    def quote(self, node: Node) -> Term:
        if node not in self.quoted:
            self.quoted[node] = self.spell(node)
        return self.quoted[node]

    def text(self, node: Node) -> str:
        return "".join(part for part in self.quote(node).parts if isinstance(part, str))

    def spell(self, node: Node, *, by_its_text: bool = False) -> Term:
        holder = None if by_its_text else self.held_by.get(node)
        if holder is not None and (holder.op != "name" or self.replaces(holder) or self.site.keeps(holder)):
            return plain(holder.label)
        if node.op in UNSPELLED or node is node.statement.increment:
            raise OutOfReach(node.label)
        if any(part in self.context.reported or (part.op, part.name) == ("attribute", "pr") for part in node.walk()):
            raise Refusal("unsupported", f"`{node.label}` depends on another noisy decision.")
        volatile = self.context.effects.is_volatile(node) or self.drains(node)
        if self.replaces(node):
            volatile |= node.op == "call" and bool(self.context.project.callees(node))
            return Term((one_line(node),), precedence_of(node), volatile=volatile, name=name_for(node))
        if node.op == "walrus":
            return self.variable(node.args[0])
        if volatile and (self.has_run(node) or (self.may_capture and self.is_always_evaluated(node))):
            return plain(self.draft.capture(node, name_for(node)))
        if volatile:
            raise Refusal(
                "side effects",
                f"The rewrite would have to evaluate `{node.label}` again, or when the program skips it.",
            )
        if not self.site.keeps(node):
            raise OutOfReach(node.label)
        return Term((one_line(node),), precedence_of(node))

    def is_always_evaluated(self, node: Node) -> bool:
        """Whether a value is computed, once, whenever its earlier statement runs."""
        if (
            node.statement is self.draft.anchor.statement
            or node.statement.kind not in ("assign", "augment")
            or not self.site.follows(node)
        ):
            return False
        # A new name on a line with a declaration would be declared too.
        if any(value.declaration is not None for value in node.statement.own_values):
            return False
        while (parent := node.parent) is not None and node is not node.statement.head:
            if parent.op in ("choice", "boolean", "comprehension", "filter", "each", "compare", "text"):
                return False
            node = parent
        return True

    def variable(self, bind: Node) -> Term:
        """A variable, as one binding left it."""
        if not (self.site.follows(bind) and self.site.keeps_names({bind.name}, set(), bind.id, looks_inside=False)):
            raise OutOfReach(bind.name)
        return plain(bind.name)

    def sequence(self, node: Node, wanted: str) -> Term:
        """Like `quote`, but a result that was never kept gets a name where it is made."""
        bind = node.parent
        if bind is not None and bind.op == "bind" and not self.replaces(node):
            return self.variable(bind)
        if is_iterator(self.context, node):
            raise OutOfReach(node.label)
        if self.context.effects.is_volatile(node) and not self.replaces(node) and node.op == "call":
            if not self.site.follows(node):
                raise OutOfReach(node.label)
            return plain(self.draft.capture(node, wanted))
        return self.quote(node)

    def drains(self, node: Node) -> bool:
        """Whether evaluating it uses up an iterator."""
        return node.op != "name" and any(part.op == "name" and is_iterator(self.context, part) for part in node.walk())


def name_for(node: Node) -> str:
    """A variable's name for a value: `speed` for `gps.get_speed()`."""
    if node.op == "item" and isinstance(node.args[1].literal, str):
        return "_".join(words(node.args[1].literal)) or "value"
    if node.op in ("item", "walrus", "await"):
        return name_for(node.args[0])
    if node.op == "call":
        return "_".join([word for word in words(node.name) if word not in ("get", "read")] + ["value"])
    return node.name.lstrip("_") or "value" if node.op in ("name", "attribute", "bind", "parameter") else "value"
