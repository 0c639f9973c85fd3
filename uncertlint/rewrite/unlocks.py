"""The comment or flag that gives a compared value's own error, which gets round whatever hides its readings."""

from uncertlint.flow import Node
from uncertlint.rewrite.context import Context
from uncertlint.rewrite.outcome import Unlock
from uncertlint.rewrite.program.selection import column_of
from uncertlint.rewrite.refusal import comment_on


def sigma_for(context: Context, estimate: Node, *, offer_flag: bool = True) -> Unlock | None:
    """None where no comment or flag could speak for this value."""
    stores = estimate.definitions if estimate.op == "name" else context.project.stores(estimate)
    places = [store for store in stores if context.is_noisy(store)] or list(stores)
    if any(place.declaration for place in places):
        return None
    name = flag_name(context, estimate, places) if offer_flag else None
    if helper := helper_behind(context, estimate):
        returns = helper.body.nodes("return")
        places = [each for each in returns if context.is_noisy(each) and len(returns) == 1]
    place = places[0] if places else estimate
    if is_private(place) or not (name or one_comment_suffices(estimate, places, len(stores))):
        return None
    return comment_on(place, "sigma=...", name and f"--sigma {name}=...")


def flag_name(context: Context, estimate: Node, places: list[Node]) -> str | None:
    if any(reading.source is None for reading in context.project.readings(estimate)):
        return None  # a declaration wins over a flag
    if column := column_of(estimate):
        return column
    if helper_behind(context, estimate):
        return estimate.name
    if not places or places[0].op not in ("bind", "parameter", "set_attribute"):
        return None
    return estimate.name if estimate.op == "attribute" and estimate.args[0].name != "self" else estimate.label


def helper_behind(context: Context, estimate: Node) -> Node | None:
    return next((each for each in context.project.callees(estimate) if each.op == "function"), None)


def is_private(place: Node) -> bool:
    """A lambda's or a comprehension's own variable."""
    return place.scope.kind == "lambda" or (place.op == "bind" and place not in place.scope.bindings(place.name))


def one_comment_suffices(estimate: Node, places: list[Node], stores: int) -> bool:
    if places:
        return stores <= 1
    # On the comparison's own line, a comment would be about whatever that line binds.
    return not any(node.op == "bind" for node in estimate.statement.own_values)


def can_be_named(context: Context, node: Node) -> bool:
    """Whether `--sigma NAME=` could be about this value."""
    is_helper = node.op == "call" and bool(context.project.callees(node))
    return node.op in ("name", "attribute") or is_helper or column_of(node) is not None
