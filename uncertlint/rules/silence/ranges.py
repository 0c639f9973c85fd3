"""Checks that a value is one that a sensor, a table or a box can have at all."""

from uncertlint.catalogue.vocabulary import head, is_in, mentions, words
from uncertlint.flow import Node
from uncertlint.rules.shapes import carried_by, name_of
from uncertlint.rules.silence.link import Link
from uncertlint.rules.silence.validity import is_nothing

# The low end of most thermometers' ranges, and a little above absolute zero, in °C.
COLDEST_RATED = -40
HOTTEST_WEATHER = 80
NEAR_ABSOLUTE_ZERO = (-274, -270)
NULL_ISLAND = 0.01
OPPOSITE_EDGES = (
    {"left", "right"},
    {"top", "bottom"},
    {"start", "end"},
    {"min", "max"},
    {"xmin", "xmax"},
    {"ymin", "ymax"},
)


def is_impossible(link: Link) -> bool:
    """`x < 0 or x > 10000`, a thermometer's whole range, absolute zero, or a position of 0° by 0°."""
    if link.is_declared or link.limit is None or link.is_equality:
        return False
    if link.operand.name == "abs" and is_in(head(link.name), "measuring.degrees"):
        inner = carried_by(link.operand)
        return link.limit <= NULL_ISLAND and link.name == head(link.name) and all(each.op != "binary" for each in inner)
    limits = _limits(link)
    if mentions(link.name, "quantities.temperatures"):
        is_rated = min(limits) <= COLDEST_RATED and max(limits) >= HOTTEST_WEATHER
        return is_rated or NEAR_ABSOLUTE_ZERO[0] < link.limit < NEAR_ABSOLUTE_ZERO[1]
    either = link.place.parent
    if either is None or either.name != "or" or mentions(link.name, "quantities.signed") or link.operator[0] != ">":
        return False
    return any(
        each.name == "<" and each.args[0].label in link.subjects and each.args[1].number == 0 for each in either.args
    )


def _limits(link: Link) -> list[float]:
    """The numbers that the whole condition compares the value with."""
    tests = (each.args for each in link.condition.walk() if each.op == "compare")
    sides = (side for args in tests if any(each.label in link.subjects for each in args) for side in args)
    constants = (link.project.constant(side) for side in sides)
    return [link.limit or 0, *(each for each in constants if isinstance(each, int | float))]


def is_in_validator(link: Link) -> bool:
    """`validate` means another thing for a model, so this goes only for a device's readings."""
    refuses = bool(link.arm) and link.arm[-1].kind in ("return", "raise")
    return refuses and link.is_only("sensor", "gps", "bus") and mentions(link.place.scope.name, "silent.checking")


def is_in_setter(link: Link) -> bool:
    """`def set(self, value)` takes only what lies between its own minimum and maximum."""
    if link.is_declared or link.operand.op != "name" or link.place.scope.name not in ("set", f"set_{link.name}"):
        return False
    ends = {name_of(side) for side in link.condition.walk() if mentions(name_of(side), "silent.ends")}
    return len(ends) > 1 and any(each.name == link.name for each in link.place.scope.parameters)


def is_fault_code(link: Link) -> bool:
    """`if t == 85: return None` knows a value that the device gives when it has none."""
    if link.operator != "==" or link.limit is None or link.is_declared or not link.arm:
        return False
    last = link.arm[-1]
    return last.kind in ("continue", "raise") or (
        last.kind == "return" and (last.head is None or is_nothing(last.head))
    )


def is_table_end(link: Link) -> bool:
    """`if x <= xs[0]: return ys[0]`."""
    row = link.bound
    if row is None or row.op != "item" or row.args[1].number not in (0, -1) or len(link.arm) != 1:
        return False
    given = link.arm[0].head if link.arm[0].kind == "return" else None
    if given is None or given.op != "item" or given.args[1].number != row.args[1].number:
        return False
    # A ladder of thresholds has a first rung too, but only a look-up tests both ends and nothing between.
    tests = (side for each in link.place.scope.nodes("compare") for side in each.args if side.op == "item")
    return {side.args[1].number for side in tests if side.args[0].label == row.args[0].label} - {None} == {0, -1}


def is_empty_box_check(link: Link) -> bool:
    """`left < right and top < bottom`."""
    both = link.place.parent
    if not link.is_only("image", "vision") or both is None or both.op != "boolean":
        return False
    return _spans_box(link.place) and sum(map(_spans_box, both.args)) > 1


def _spans_box(test: Node) -> bool:
    if test.op != "compare" or len(test.args) != 2:
        return False
    first, second = (set(words(name_of(side))) for side in test.args)
    return first ^ second in OPPOSITE_EDGES and ("left" not in first | second or len(first) == 1)
