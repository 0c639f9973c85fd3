"""What happens to a reading at one stop on its way: it may be passed on, worked into something else, or used up."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from uncertlint.catalogue.vocabulary import head, is_in, mentions
from uncertlint.flow import Node
from uncertlint.project.reading import Reading

if TYPE_CHECKING:
    from uncertlint.project.names import Names

ARITHMETIC = frozenset({"+", "-", "*", "/", "//", "**", "@"})
# A helper with up to this many mixings is one formula, such as a distance or an angle.
LONGEST_FORMULA = 6


class Remoteness(NamedTuple):
    """How little of a reading is left. Of two ways, the one that is less in this order leaves more."""

    control_laws: int = 0
    """Times that it was multiplied by a controller's gain, as an error."""
    commands: int = 0
    """Stops that are named for something that the program chooses, such as a set point."""
    handovers: int = 0
    """Parameters that it passed. What one caller gives a function is blamed on all that the function compares."""
    mixings: int = 0
    """Statements that combine it with other variables. Changing its unit is none."""

    def plus(self, other: Remoteness) -> Remoteness:
        return Remoteness(*map(sum, zip(self, other, strict=True)))


DIRECT = Remoteness()


def mixes(names: Names, node: Node) -> bool:
    return node.op == "binary" and node.name in ARITHMETIC and all(_varies(names, side) for side in node.args)


def of_function(names: Names, function: Node) -> Remoteness:
    """For an argument that comes back in the result, after some arithmetic."""
    steps = [each.own_values for each in function.statement.walk() if each.kind in ("assign", "augment", "return")]
    mixings = sum(any(mixes(names, value) for value in values) for values in steps)
    controls = any(is_control_law(value) for values in steps for value in values)
    return Remoteness(control_laws=controls, mixings=math.ceil(mixings / LONGEST_FORMULA))


def is_command(name: str, reading: Reading) -> bool:
    may_be_setting = reading.source is not None and reading.source.maybe_setting
    return is_chosen(name) or (may_be_setting and _is_adjusted(name))


def _varies(names: Names, node: Node) -> bool:
    if node.op in ("binary", "unary"):
        return any(_varies(names, each) for each in node.args)
    return names.constant(node) is ... and not node.name.isupper() and node.name != "pi"


def is_control_law(node: Node) -> bool:
    if (node.op, node.name) != ("binary", "*"):
        return False
    names = {each.name for each in node.walk()}
    gains = {name for name in names if mentions(name, "silent.gains")}
    is_of_error = bool(gains) and any(mentions(name, "silent.deviations") for name in names - gains)
    return is_of_error or any(mentions(name, "chosen.pid_gains") for name in gains)


@lru_cache(maxsize=1 << 14)
def is_chosen(name: str) -> bool:
    """`duty`, `kp` and `target_temperature`; but not `target_distance`, which may be the distance to one."""
    word = head(name)
    if is_in(word, "silent.commands") or is_in(word, "chosen.pid_gains"):
        return True
    if mentions(name, "chosen.pointers") and mentions(name, "quantities.places"):
        return True
    return is_in(word, "chosen.quantities") and mentions(name, "chosen.wishes")


def _is_adjusted(name: str) -> bool:
    return mentions(name, "chosen.adjusted") and not mentions(name, "quantities.measured")
