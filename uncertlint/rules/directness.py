"""Whether a value is still the estimate that a reading began, going by what happened to it on the way."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from uncertlint.catalogue.vocabulary import head, is_in, mentions
from uncertlint.project import Reading
from uncertlint.project.remoteness import is_chosen
from uncertlint.project.timing import TIMINGS
from uncertlint.project.trace import Way
from uncertlint.rules.doubts import is_doubtful
from uncertlint.rules.shapes import name_of
from uncertlint.rules.silence import Link

# The readings that are traced for one comparison, before it is taken that the others are no nearer.
MOST_TRACED = 8
# Statements that combine a reading with other variables. One more is allowed for each reason to expect them.
MOST_MIXINGS = 2
# Parameters that a reading may pass, once for a small project, and once for a telling name or a sensor's own number.
# A large project has general helpers, which many kinds of value go through.
MOST_HANDOVERS = 2
ESTIMATES_NAMES = ("measured", "physical", "estimated", "judging", "averaged", "derived")
# Stops on a trace.
NEAR_A_MEAN = 3
NEAR_A_TIMING = 4
NEAR_A_RESULT = 8
# Values in a module of about a thousand lines.
LONG_MODULE = 5000
COMPUTED = ("statistic", "fit", "prediction")

Directness = Literal["direct", "remote", "spent"]
"""A direct reading makes a warning and a remote one a hint. A spent one no longer says anything about the world."""


class Witness(NamedTuple):
    reading: Reading
    directness: Directness


def best_witness(link: Link) -> Witness:
    """The reading that makes the best case against a comparison. One in the same file is the easiest to check."""
    readings: Sequence[Reading] = sorted(
        link.readings, key=lambda each: (each.source is not None, each.node.module is not link.place.module)
    )
    if link.is_declared:
        return Witness(readings[0], "direct")
    best = Witness(readings[0], "spent")
    for reading in readings[:MOST_TRACED]:
        directness = _directness(link, reading)
        if directness == "direct":
            return Witness(reading, directness)
        if directness == "remote" and best.directness == "spent":
            best = Witness(reading, directness)
    return best


def _directness(link: Link, reading: Reading) -> Directness:
    way = link.project.way(link.operand, reading, link.column)
    if way.remoteness.control_laws:
        return "spent"
    if _has_seeped(link, reading, way):
        is_named = _names_an_estimate(link.name) or mentions(link.bound_name, "quantities.thresholds")
        return "remote" if is_named and not link.is_equality else "spent"
    if not way.remoteness.commands and _is_near(link, reading, way) and not is_doubtful(link):
        return "direct"
    return "spent" if link.is_equality else "remote"


def _is_near(link: Link, reading: Reading, way: Way) -> bool:
    """The further a reading has come, the more the comparison's own names must bear it out."""
    _, _, handovers, mixings = way.remoteness
    is_small = not link.project.is_large
    is_short = is_small and all(len(node.module.rows) <= LONG_MODULE for node in (link.place, reading.node))
    if not is_short and _is_computed(reading) and not _is_a_result(link, reading, way):
        return False
    names = (link.name, *map(name_of, link.terms[:4]), link.bound_name)
    is_named = link.place.op != "compare" or any(map(_names_an_estimate, names))
    has_threshold = link.bound is not None and any(_names_a_limit(name_of(part)) for part in link.bound.walk())
    is_seen = reading.source is not None and reading.source.kind in ("image", "vision")
    if not is_short and is_seen and not has_threshold and not _judges_an_image(link, reading, way, is_named):
        return False
    is_built_up = reading.origin == "rate" or link.is_only("image", "vision")
    most_mixings = MOST_MIXINGS + is_built_up + (is_named or (has_threshold and is_built_up))
    if mixings > (most_mixings if is_small or is_named else has_threshold):
        return False
    # One reading on both sides is more often geometry or a sort than a decision.
    is_on_both_sides = link.bound is not None and reading in link.project.evidence(link.bound).readings
    # A getter for any entity is one reading here, and many in the program.
    is_on_both_sides = is_on_both_sides and not (reading.source and reading.source.maybe_setting)
    is_untouched = not mixings and not is_on_both_sides and link.is_only("sensor", "gps")
    most_handovers = MOST_HANDOVERS * (is_small + (is_named or is_untouched)) + has_threshold
    return handovers + is_on_both_sides <= (0 if link.operator == "!=" else most_handovers)


def _judges_an_image(link: Link, reading: Reading, way: Way, is_named: bool) -> bool:
    """A large program does much geometry on what it finds in an image. Its decisions have a fixed or a named bound."""
    if link.limit is not None or link.bound_name.isupper() or link.place.op != "compare":
        return is_named or (reading.node.scope is link.place.scope and not way.remoteness.mixings)
    names = [each.name for each in link.bound.walk()] if link.bound else []
    is_said = any(mentions(name, "quantities.settings") or mentions(name, "quantities.derived") for name in names)
    return is_said and (is_named or not way.remoteness.mixings)


def _is_computed(reading: Reading) -> bool:
    return reading.origin != "rate" and reading.source is not None and reading.source.kind in COMPUTED


def _is_a_result(link: Link, reading: Reading, way: Way) -> bool:
    """A large program takes means and makes fits at every turn, and mostly to go on computing with them."""
    own_names = [link.name, *map(name_of, link.terms[:2])]
    if any(is_in(head(name), "quantities.estimated") for name in own_names):
        return True
    # Least squares is also how a solver takes its steps.
    if reading.source is not None and reading.source.kind == "fit" and way.remoteness.mixings > 1:
        return False
    if any(is_in(head(name), "quantities.judging") for name in own_names):
        return True
    is_limit = any(mentions(name_of(term), "silent.limits") for term in link.terms[:2])
    if is_limit or len(way.stops) > NEAR_A_RESULT:
        return False
    if any(map(_names_an_estimate, own_names)):
        return max(way.remoteness.mixings, way.remoteness.handovers) <= 1
    is_judged = link.limit is not None or _names_a_limit(link.bound_name)
    return is_judged and not way.remoteness.mixings


def _names_a_limit(name: str) -> bool:
    return mentions(name, "silent.limits") or mentions(name, "silent.ends")


@lru_cache(maxsize=1 << 12)
def _names_an_estimate(name: str) -> bool:
    if is_in(head(name), "quantities.judging"):
        return True
    if is_chosen(name) or is_in(head(name), "silent.ends") or mentions(name, "quantities.places"):
        return False
    return any(mentions(name, f"quantities.{each}") for each in ESTIMATES_NAMES)


def _has_seeped(link: Link, reading: Reading, way: Way) -> bool:
    """A mean soon becomes an ingredient of some algorithm, and a time taken by hand seeps into whatever it paces."""
    if all(each.origin == "mean" for each in link.readings):
        is_named = any(mentions(name_of(term), "quantities.averaged") for term in link.terms)
        return not is_named and len(way.stops) > NEAR_A_MEAN
    if reading.source not in TIMINGS.values():
        return False
    names = [name_of(part) for side in filter(None, (link.operand, link.bound)) for part in side.walk()]
    if any(mentions(name, "quantities.timed") or mentions(name, "quantities.spans") for name in names):
        return False
    return len(way.stops) > NEAR_A_TIMING or any(node.op == "parameter" for node, _ in way.stops)
