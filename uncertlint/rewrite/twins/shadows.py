"""Twins kept in variables beside the program's own, for values that can't be rebuilt at the comparison."""

from uncertlint.flow import Node
from uncertlint.rewrite.code.draft import AFTER, COPY
from uncertlint.rewrite.code.terms import Renderer, Term, is_plain, plain
from uncertlint.rewrite.program.constants import element_of
from uncertlint.rewrite.program.effects import Effects
from uncertlint.rewrite.program.kinds import is_iterator
from uncertlint.rewrite.program.site import Site
from uncertlint.rewrite.refusal import Filtered, OutOfReach, Refusal
from uncertlint.rewrite.twins.aggregates import Way
from uncertlint.rewrite.twins.twin import TwinBuilder

MOST_STATEMENTS = 12


class ShadowBuilder(TwinBuilder):
    """Gives every noisy local variable a twin, set right after the variable is."""

    def __init__(self, outer: TwinBuilder, site: Site) -> None:
        super().__init__(outer.context, outer.draft, site)
        self.share_with(outer)
        self.shadowed: dict[Node, Term | None] = outer.shadowed if isinstance(outer, ShadowBuilder) else {}
        """Each binding's twin; None while it is being built."""
        self.copied: set[str] = set()

    def build(self, node: Node) -> Term:
        return self.variable(node) if self.is_shadowed(node) else super().build(node)

    def first_that_works(self, node: Node, *ways: Way) -> Term:
        known = dict(self.shadowed)

        def forgetful(way: Way) -> Way:
            def attempt(node: Node) -> Term:
                try:
                    return way(node)
                except Refusal:
                    self.shadowed.clear()
                    self.shadowed.update(known)
                    raise

            return attempt

        # Wrapping a value that was computed from shadowed variables would wrap their readings a second time.
        derived = any(self.is_shadowed(part) and self.context.is_noisy(part) for part in node.walk())
        if derived and node.op in ("binary", "unary", "call") and ways[0] == self.wrap:
            ways = (*ways[1:], ways[0])
        return super().first_that_works(node, *map(forgetful, ways))

    def is_shadowed(self, node: Node) -> bool:
        return (
            node.op == "name"
            and bool(node.definitions)
            and node.name not in node.scope.row.declared
            and all(
                bind.scope is self.site.scope and not is_container(self.context.effects, bind)
                for bind in node.definitions
            )
        )

    def variable(self, name: Node) -> Term:
        shadow = self.draft.variable(name.scope, f"{name.name}_estimate", "shadow")
        self.copied.add(name.name)
        for bind in name.definitions:
            if bind not in self.shadowed:
                self.shadow(bind, shadow)
            elif self.shadowed[bind] is None:
                self.check_cycle(bind)
        twins = [twin for bind in name.definitions if (twin := self.shadowed[bind]) is not None]
        term = plain(shadow)
        term.noisy, term.weights, term.is_variable = True, None, True
        term.symmetric, term.scalar = all(twin.symmetric for twin in twins), all(twin.scalar for twin in twins)
        return term

    def shadow(self, bind: Node, shadow: str) -> None:
        if len(self.shadowed) >= MOST_STATEMENTS:
            raise Refusal("untraceable", f"The twin of `{bind.name}` would take too many new statements.")
        self.shadowed[bind] = None
        inner = ShadowBuilder(self, Site.after(self.context.effects, bind))
        value = bind if bind.op == "parameter" else element_of(bind.args[0])
        inner.quoter.held_by[bind] = inner.quoter.held_by[value] = bind
        declaration = bind.declaration
        if declaration and not is_plain(declaration.value) and self.context.provenance.may_be_missing(bind):
            raise OutOfReach(declaration.value)
        if value.op == "literal" and value.name == "None":
            twin = plain("None")
        elif (
            bind.declaration or self.context.provenance.flag_for(bind) is not None or value.op in ("parameter", "each")
        ):
            twin = inner.wrap(bind) if self.context.is_noisy(bind) else inner.exactly(plain(bind.name))
        else:
            twin = inner.twin(value) if self.context.is_noisy(value) else inner.exactly(plain(bind.name))
        self.shadowed[bind] = twin
        renderer = Renderer(
            twin, lambda wanted, text: self.draft.variable(bind.scope, wanted, text), lambda term: False
        )
        # In `previous, current = current, read()` the copy must be made first.
        together = {node.name for node in bind.statement.own_values if node.op == "bind" and node is not bind}
        copies = inner.copied & together
        if copies and (
            len(together) > 1
            or any(
                bind.name in names_in(other)
                for other in bind.statement.own_values
                if other.op == "bind" and other.name in copies
            )
        ):
            raise OutOfReach(bind.name)
        self.draft.add_after(bind, f"{shadow} = {renderer.render(twin)}", COPY if copies else AFTER)

    def check_cycle(self, start: Node) -> None:
        """A value that feeds itself may only be copied, or be a total over a `for` loop."""
        unfinished = [bind for bind, twin in self.shadowed.items() if twin is None]
        for bind in unfinished[unfinished.index(start) :]:
            value = element_of(bind.args[0])
            adds = value.op == "binary" and value.name in "+-" and value.args[0].name == bind.name
            # Scaling by exact numbers brings in no further reading.
            adds |= (
                value.op == "binary" and value.args[0].name == bind.name and not self.context.is_noisy(value.args[1])
            )
            if value.op != "name" and not (adds and bind.name not in names_in(value.args[1])):
                raise Filtered(f"`{bind.name}` is filtered state, whose error isn't that of one reading.")
            loop = bind.statement.loops[0] if bind.statement.loops else None
            if adds and (loop is None or loop.kind != "for" or loop.head is None or is_endless(self, loop.head)):
                raise Filtered(f"`{bind.name}` adds up readings without end, and its twin would too.")


def is_endless(builder: TwinBuilder, iterable: Node) -> bool:
    finite = ("range", "zip", "enumerate", "reversed", "sorted", "items", "values", "split")
    return iterable.name not in finite and (iterable.op == "call" or is_iterator(builder.context, iterable))


def names_in(node: Node) -> set[str]:
    value = element_of(node.args[0]) if node.op == "bind" else node
    return {part.name for part in value.walk() if part.op == "name"}


def is_container(effects: Effects, bind: Node) -> bool:
    value = None if bind.op == "parameter" else element_of(bind.args[0])
    return (value is not None and value.op in ("list", "tuple", "dict", "set", "comprehension")) or (
        bool(effects.changes(bind))
        or any(use.parent is not None and use.parent.op in ("each", "part") for use in bind.uses)
    )
