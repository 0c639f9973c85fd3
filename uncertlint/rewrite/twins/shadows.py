"""Twins kept beside the program's own variables and attributes, for values that can't be rebuilt where compared."""

from uncertlint.flow import Node
from uncertlint.rewrite.code.draft import AFTER, COPY, Draft
from uncertlint.rewrite.code.terms import Renderer, Term, is_plain, plain
from uncertlint.rewrite.context import Context
from uncertlint.rewrite.program.attributes import own_stores
from uncertlint.rewrite.program.constants import element_of
from uncertlint.rewrite.program.effects import Effects
from uncertlint.rewrite.program.kinds import is_iterator, is_spoilt
from uncertlint.rewrite.program.site import Site
from uncertlint.rewrite.refusal import Filtered, OutOfReach, Refusal
from uncertlint.rewrite.twins.aggregates import Way
from uncertlint.rewrite.twins.distance import reaches_coordinates
from uncertlint.rewrite.twins.twin import TwinBuilder

MOST_STATEMENTS = 12


class ShadowBuilder(TwinBuilder):
    """Gives every noisy variable, and every noisy attribute of `self`, a twin that is set right after it is."""

    def __init__(self, context: Context, draft: Draft, site: Site, *, blanks: bool = False) -> None:
        super().__init__(context, draft, site, blanks=blanks)
        self.shadowed: dict[Node, Term | None] = {}
        """Each store's twin; None while it is being built."""
        self.copied: set[str] = set()

    def after(self, store: Node) -> "ShadowBuilder":
        inner = ShadowBuilder(self.context, self.draft, Site.after(self.context.effects, store))
        inner.share_with(self)
        inner.shadowed, inner.quoter.may_capture = self.shadowed, self.quoter.may_capture
        return inner

    def build(self, node: Node) -> Term:
        stores = self.stores_to_shadow(node)
        if not stores:
            return super().build(node)
        if not is_shared(stores):
            return self.variable(node, stores)
        return self.first_that_works(node, lambda node: self.variable(node, stores), super().build)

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
        derived = any(self.context.is_noisy(part) and self.stores_to_shadow(part) for part in node.walk())
        if derived and node.op in ("binary", "unary", "call") and ways[0] == self.wrap:
            ways = (*ways[1:], ways[0])
        return super().first_that_works(node, *map(forgetful, ways))

    def stores_to_shadow(self, node: Node) -> tuple[Node, ...]:
        """Everything that sets a variable or attribute, if each can be given a twin."""
        stores: tuple[Node, ...] = ()
        owner = node.scope.owner_of(node.name)
        if node.op == "name":
            is_local = all(bind.scope is self.site.scope for bind in node.definitions)
            if owner is node.module.top or (is_local and node.name not in node.scope.row.declared):
                stores = node.definitions
        elif node.op == "attribute" and node.args[0].name == "self":
            stores = own_stores(self.context, node)
        is_reachable = bool(stores) and (node.op == "attribute" or owner is node.module.top)
        if is_reachable and self.context.may_be_set_from_outside(node.name):
            return ()  # its twin would be left behind
        holds_many = any(is_container(self.context.effects, store) for store in stores)
        return () if holds_many or (stores and is_spoilt(self.context, node)) else stores

    def variable(self, holder: Node, stores: tuple[Node, ...]) -> Term:
        is_being_stored = holder.statement is self.site.statement is not self.draft.anchor.statement
        if not (is_being_stored or self.site.keeps(holder)):
            raise OutOfReach(holder.label)
        wanted = f"{holder.name}_estimate"
        if holder.op == "name":
            shadow = self.draft.variable(holder.scope.owner_of(holder.name) or holder.scope, wanted, "shadow")
        else:
            shadow = "self." + self.draft.names.fresh(None, wanted, "shadow")
        self.copied.add(holder.label)
        for store in stores:
            if store not in self.shadowed:
                self.shadow(store, shadow, is_shared=is_shared(stores) or store.scope is not holder.scope)
            elif self.shadowed[store] is None:
                self.check_cycle(store)
        twins = [twin for store in stores if (twin := self.shadowed[store]) is not None]
        term = plain(shadow)
        term.noisy, term.weights, term.is_variable = True, None, True
        term.symmetric, term.scalar = all(twin.symmetric for twin in twins), all(twin.scalar for twin in twins)
        return term

    def shadow(self, store: Node, shadow: str, *, is_shared: bool) -> None:
        if len(self.shadowed) >= MOST_STATEMENTS:
            raise Refusal("untraceable", f"The twin of `{store.label}` would take too many new statements.")
        self.shadowed[store] = None
        inner = self.after(store)
        twin = self.shadowed[store] = inner.twin_of_store(store, is_shared=is_shared)
        is_tested_each_turn = any(loop.holds(self.draft.anchor) for loop in store.statement.loops[:1])
        if is_tested_each_turn and not twin.symmetric and is_a_total(store):
            raise Filtered(f"The twin of `{store.label}` would be drawn from its start again on every turn.")
        renderer = Renderer(twin, lambda wanted, text: self.draft.variable(store.scope, wanted, text), lambda _: False)
        # In `previous, current = current, read()` the copy must be made first.
        others = {each.label: each for each in store.statement.own_values if each.op == store.op and each is not store}
        copies = inner.copied & others.keys()
        if copies and (len(others) > 1 or any(store.label in read_by(others[each]) for each in copies)):
            raise OutOfReach(store.label)
        self.draft.set_after(store, shadow, renderer.render(twin), COPY if copies else AFTER)

    def twin_of_store(self, store: Node, *, is_shared: bool) -> Term:
        context, value, declaration = self.context, stored_value(store), store.declaration
        self.quoter.held_by[store] = self.quoter.held_by[value] = store
        if declaration and not is_plain(declaration.value) and context.provenance.may_be_missing(store):
            raise OutOfReach(declaration.value)
        if value.op == "literal" and value.name == "None":
            # Another thread may see the first reading before its twin is set, and must still be able to compare.
            twin = self.exactly(plain('float("nan")')) if is_shared else plain("None")
            twin.symmetric = not is_shared  # the original, as a guard, still fails on None
            return twin
        if not context.is_noisy(store):
            return self.exactly(plain(store.label))
        is_given = declaration or context.given.sigma_for(store) is not None
        return self.wrap(store) if is_given or value.op in ("parameter", "each") else self.twin(value)

    def check_cycle(self, start: Node) -> None:
        """A value that feeds itself may only be copied, or be a total over a `for` loop."""
        unfinished = [store for store, twin in self.shadowed.items() if twin is None]
        for store in unfinished[unfinished.index(start) :]:
            value = stored_value(store)
            if value.op in ("name", "attribute"):
                continue
            is_step = value.op == "binary" and value.args[0].label == store.label
            # Scaling by exact numbers brings in no further reading.
            adds = is_step and (value.name in "+-" or not self.context.is_noisy(value.args[1]))
            if not adds or store.label in read_by(value.args[1]):
                raise Filtered(f"`{store.label}` is filtered state, whose error isn't that of one reading.")
            if reaches_coordinates(self.context, value):
                raise Filtered(f"`{store.label}` adds up steps between fixes, whose noise only ever lengthens them.")
            loop = store.statement.loops[0] if store.statement.loops and not is_shared((store,)) else None
            if loop is None or loop.kind != "for" or loop.head is None or is_endless(self.context, loop.head):
                raise Filtered(f"`{store.label}` adds up readings without end, and its twin would too.")


def is_shared(stores: tuple[Node, ...]) -> bool:
    """Whether what they set outlives the call that sets it."""
    return any(store.op == "set_attribute" or store.name in store.scope.row.declared for store in stores)


def is_a_total(store: Node) -> bool:
    return any(store in part.definitions for part in stored_value(store).walk() if part.op == "name")


def is_endless(context: Context, iterable: Node) -> bool:
    finite = ("range", "zip", "enumerate", "reversed", "sorted", "items", "values", "split")
    return iterable.name not in finite and (iterable.op == "call" or is_iterator(context, iterable))


def stored_value(store: Node) -> Node:
    return store if store.op == "parameter" else element_of(store.args[-1])


def read_by(node: Node) -> set[str]:
    value = stored_value(node) if node.op in ("bind", "set_attribute") else node
    return {part.label for part in value.walk() if part.op in ("name", "attribute")}


def is_container(effects: Effects, store: Node) -> bool:
    is_unpacked = store.op != "set_attribute" and any(
        use.parent and use.parent.op in ("each", "part") for use in store.uses
    )
    is_made_here = stored_value(store).op in ("list", "tuple", "dict", "set", "comprehension")
    return is_made_here or is_unpacked or bool(effects.changes(store))
