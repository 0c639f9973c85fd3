"""The one error of a sum of independent readings."""

import math
from collections import Counter
from typing import TYPE_CHECKING

from uncertlint.rewrite.noise.dependence import Leaf, check_independent
from uncertlint.rewrite.noise.error import BLANK, Error
from uncertlint.rewrite.noise.models import READING
from uncertlint.rewrite.program.combinations import Summand
from uncertlint.rewrite.program.site import Site
from uncertlint.rewrite.program.trail import Origin
from uncertlint.rewrite.refusal import ErrorOutOfReach, Refusal

if TYPE_CHECKING:
    from uncertlint.rewrite.noise.errors import Errors


def readings_of(terms: list[Summand]) -> list[Origin]:
    return [origin for term in terms for origin in term.origins]


def error_of_sum(errors: "Errors", terms: list[Summand], site: Site, *, among: list[Summand]) -> Error:
    """`among` are all the terms that these must be independent of, themselves included."""
    check_independent(errors.context.provenance, [Leaf(term.node, term.origins) for term in among])
    counts = Counter[Error]()
    for term in terms:
        found = {errors.anywhere(origin, site, outermost=False) for origin in term.origins}
        error = found.pop()
        if found or error is None or error.one_offset or READING in error.text:
            raise ErrorOutOfReach(term.node)
        counts[error] += term.count
    if Error(BLANK) in counts:
        return Error(BLANK)
    known = [count * error.value**2 for error, count in counts.items() if error.value is not None]
    value = math.sqrt(sum(known)) if len(known) == len(counts) else None
    if len(counts) == 1:
        [(error, count)] = counts.items()
        return error if count == 1 else Error(f"{error.as_factor} * {count} ** 0.5", value)
    squares = (f"{count} * " * (count > 1) + error.squared for error, count in counts.items())
    return Error(f"({' + '.join(squares)}) ** 0.5", value)


def check_rounding(origin: Origin, error: Error) -> None:
    """A wrap spreads a value smoothly, which is wrong once it was rounded to steps coarser than its noise."""
    step = origin.trail.step
    if step and error.text != BLANK and (error.value is None or step > error.value > 0):
        label = (origin.reading or origin).node.label
        raise Refusal("untraceable", f"`{label}` is rounded, perhaps by more than its noise, on its way here.")
