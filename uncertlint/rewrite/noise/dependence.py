"""Checks that the readings wrapped for one decision are independent, as wrapping them separately claims."""

from dataclasses import dataclass
from itertools import combinations

from uncertlint.flow import Node
from uncertlint.rewrite.code.terms import spelling
from uncertlint.rewrite.program.effects import is_stored_field, root_of
from uncertlint.rewrite.program.trail import Origin
from uncertlint.rewrite.refusal import Refusal


class Entangled(Refusal):
    def __init__(self, first: Node, second: Node) -> None:
        both = (
            f"Two uses of `{first.label}`" if first.label == second.label else f"`{first.label}` and `{second.label}`"
        )
        super().__init__("untraceable", f"{both} may share an error, in a way that can't be followed.")
        self.holder = second


@dataclass(frozen=True)
class Leaf:
    """One wrap in the new code."""

    node: Node
    origins: list[Origin]
    whole: bool = False
    """It stands for all of a container."""
    one_offset: bool = False
    spelled: bool = False
    """It is from a helper that was written out."""
    group: str | None = None
    """Names values whose dependence on each other only their library knows."""


def check_independent(leaves: list[Leaf]) -> None:
    by_cause: dict[object, list[tuple[Leaf, Origin]]] = {}
    for leaf in leaves:
        for origin in leaf.origins:
            if leaf.whole and is_repeated(origin):
                raise Entangled(origin.node, leaf.node)
            if origin.kind in ("reading", "computed"):
                by_cause.setdefault(shared_error(leaf, origin) or source_of(origin), []).append((leaf, origin))
    for cause, sharing in by_cause.items():
        for (one, first), (other, second) in combinations(sharing, 2):
            if one is not other and (isinstance(cause, str) or not are_distinct(one, first, other, second)):
                raise Entangled(one.node, other.node)


def shared_error(leaf: Leaf, origin: Origin) -> str | None:
    """A name for what is shared by every reading of a device, or every parameter of a fit."""
    reading = origin.reading
    if leaf.group is not None or reading is None or reading.source is None:
        return leaf.group
    if leaf.one_offset:
        return reading.source.name
    return reading.path.partition(".")[0] if reading.source.kind == "fit" and reading.source.error else None


def source_of(origin: Origin) -> object:
    """Where a reading is taken. A stored field gives the same reading wherever it is read."""
    return (origin.reading.path,) if origin.reading and is_stored_field(origin.reading) else origin.node


def are_distinct(one: Leaf, first: Origin, other: Leaf, second: Origin) -> bool:
    """Whether two values from one source are from different executions of its line, or are different elements."""
    is_stored = first.reading is not None and is_stored_field(first.reading)
    if is_stored and are_other_fields(one, first, other, second):
        return True
    if one.whole or other.whole or (are_opposite_ends(first, second) and not has_length_test(one.node)):
        return False
    near, far = first.trail, second.trail
    is_cached = any("cache" in each.label for _, function in near.calls for each in function.args)
    are_other_calls = near.calls and far.calls and near.calls != far.calls and not is_cached and not is_stored
    if near.age != far.age or are_other_calls:
        return True
    if near.reshaped and far.reshaped and not near.path and not far.path:
        return False
    differing = [pair for pair in zip(near.picks, far.picks, strict=False) if pair[0] != pair[1]]
    coincide = bool(differing) and all(may_coincide(*pair) for pair in differing)
    return bool(near.picks and far.picks) and near.picks != far.picks and not coincide


def are_other_fields(one: Leaf, first: Origin, other: Leaf, second: Origin) -> bool:
    """Whether two reads of a stored field are of different messages, or different landmarks."""
    if one.spelled and other.spelled:
        return True  # one spelling would have made them one wrap
    if first.trail.calls == second.trail.calls:
        return spelling(first.node) != spelling(second.node)
    mine, theirs = holders(first), holders(second)
    is_combined = any(each.kind == "computed" for leaf in (one, other) for each in leaf.origins)
    return bool(mine - theirs and theirs - mine) and (mine.isdisjoint(theirs) or not is_combined)


def holders(origin: Origin) -> set[object]:
    """What says which object a field is read from: the arguments of the call that reads it, or else its owner."""
    if not origin.trail.calls:
        return {spelling(origin.node.args[0]), spelling(root_of(origin.node))}
    call = origin.trail.calls[0][0]
    given = [*call.args[1:], *([call.receiver] if call.receiver and call.receiver.name != "self" else [])]
    return {spelling(each) for value in given for each in (value.args if value.op in ("list", "tuple") else [value])}


def may_coincide(one: str, other: str) -> bool:
    """`xs[i]` may be `xs[0]` or `xs[j]`, but not `xs[i - 1]`."""
    is_number = [pick.lstrip("-").isdigit() for pick in (one, other)]
    is_variable = [pick.isidentifier() for pick in (one, other)]
    return is_number[0] != is_number[1] or all(is_variable)


def are_opposite_ends(first: Origin, second: Origin) -> bool:
    """`xs[0]` and `xs[-1]` of a list that grows: one reading, while it holds only one."""
    picks = (pair for pair in zip(first.trail.picks, second.trail.picks, strict=False) if pair[0] != pair[1])
    numbers = [int(pick) for pick in next(picks, ()) if pick.lstrip("-").isdigit()]
    grows = first.trail.gathered_by is not None and first.trail.gathered_by.op == "call"
    return grows and len(numbers) == 2 and (numbers[0] < 0) != (numbers[1] < 0)


def has_length_test(node: Node) -> bool:
    lengths = node.module.named("call", "len", node.scope)
    return any(each.id < node.id and each.parent is not None and each.parent.op == "compare" for each in lengths)


def is_repeated(origin: Origin) -> bool:
    """Whether one reading, taken once, went into many elements of a container."""
    trail, gatherer = origin.trail, origin.trail.gathered_by
    if (
        gatherer is None
        or trail.path
        or trail.calls
        or origin.kind != "reading"
        or origin.node.scope is not gatherer.scope
    ):
        return False
    if gatherer.op == "comprehension":
        return origin.node.statement is not gatherer.statement
    return any(not loop.holds(origin.node) for loop in gatherer.statement.loops[:1])
