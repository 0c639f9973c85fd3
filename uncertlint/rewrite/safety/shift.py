"""How far a test moves its threshold, and whether a band can be reached at all, where the noise is a constant."""

import math
from statistics import NormalDist

from uncertlint.flow import Node
from uncertlint.rewrite.code.terms import Term
from uncertlint.rewrite.context import Context
from uncertlint.rewrite.decisions.decision import Decision, Group, Link
from uncertlint.rewrite.refusal import Refusal
from uncertlint.rules.shapes import MIRRORED

Sides = dict[Link, tuple[Term, Term]]
NORMAL = NormalDist()


def oriented(link: Link, sides: Sides) -> tuple[Node, Term, str, Node]:
    """A link as: subject, its twin, operator, threshold."""
    left, right = sides[link]
    return (
        (link.left, left, link.operator, link.right)
        if left.noisy
        else (link.right, right, MIRRORED[link.operator], link.left)
    )


def spread_of(link: Link, sides: Sides) -> float | None:
    """The standard deviation of the gap between a link's two sides."""
    left, right = sides[link]
    if left.weights is None or right.weights is None:
        return None
    readings = left.weights.keys() | right.weights.keys()
    return Term((), weights={each: left.weights.get(each, 0) - right.weights.get(each, 0) for each in readings}).spread


def describe(context: Context, link: Link, sides: Sides, alpha: float) -> str | None:
    spread = spread_of(link, sides)
    if not spread:
        return None
    _, _, operator, threshold = oriented(link, sides)
    above = operator.startswith(">")
    move = NORMAL.inv_cdf(alpha) * spread * (1 if above else -1)
    side, number = "above" if above else "below", context.constant(threshold)
    if number is None or not math.isfinite(number):
        moved = f"{threshold.label} {'-' if move < 0 else '+'} {abs(move):.3g}"
        return f"fired {side} {threshold.label}, would fire {side} {moved}"
    digits = 3 + max(0, math.floor(math.log10(abs(number) / abs(move)))) if number and move else 3
    return f"fired {side} {number:g}, would fire {side} {number + move:.{min(digits, 10)}g}"


def check_reachable(context: Context, decision: Decision, sides: Sides, alpha: float) -> None:
    """Refuse a band that could never be entered, or never be left, with this much evidence."""
    for _, twin, operator, threshold in (oriented(link, sides) for link in decision.links):
        radius, is_inside = context.threshold(threshold), operator.startswith("<")
        if twin.fold is None or radius is None or not (len(decision.links) == 1 or is_conjunction(decision)):
            continue
        best = share_within(radius / twin.fold.sigma, twin.fold.axes)
        if best <= (alpha if is_inside else 1 - alpha) and (is_inside or twin.fold.axes == 1):
            raise too_narrow(2 * radius, best, twin.fold.sigma)
    if (band := band_of(context, decision, sides)) is not None:
        width, spread, is_inside = band
        if (best := share_within(width / 2 / spread, 1)) <= (alpha if is_inside else 1 - alpha):
            raise too_narrow(width, best, spread)


def share_within(radius: float, axes: int) -> float:
    """The chance that unit noise stays within a radius. For more than three axes it is less than this."""
    if axes == 2:
        return -math.expm1(-(radius**2) / 2)
    return 2 * NORMAL.cdf(radius) - 1 - (axes > 2) * 2 * radius * NORMAL.pdf(radius)


def too_narrow(width: float, best: float, spread: float) -> Refusal:
    return Refusal(
        "narrow band",
        f"A band {width:g} wide holds at most {best:.0%} of a reading with sigma {spread:.3g}, so the test could "
        "only ever go one way. Widen the band, or reduce the noise.",
    )


def band_of(context: Context, decision: Decision, sides: Sides) -> tuple[float, float, bool] | None:
    """The width, the noise, and whether the test is for being inside."""
    links = [oriented(link, sides) for link in decision.links]
    numbers = [context.threshold(threshold) for *_, threshold in links]
    for first, (_, twin, operator, _) in enumerate(links):
        for second in range(first):
            low, high = (numbers[first], numbers[second])[:: 1 if operator.startswith(">") else -1]
            if (
                links[second][1] is twin
                and links[second][2][0] != operator[0]
                and low is not None
                and high is not None
                and twin.spread
            ):
                if is_conjunction(decision) and high > low:
                    return high - low, twin.spread, True
                if len(links) == 2 and low > high:
                    return low - high, twin.spread, False
    return None


def is_conjunction(decision: Decision) -> bool:
    def only_ands(condition: object) -> bool:
        return not isinstance(condition, Group) or (
            condition.joiner == "and" and all(map(only_ands, condition.members))
        )

    return only_ands(decision.condition)
