"""The twin of a length or an absolute value that was computed out of reach, from the result alone."""

from dataclasses import replace
from typing import TYPE_CHECKING

from uncertlint.flow import Node
from uncertlint.rewrite.code.terms import Fold, Term, call, compose, infix, number_text, plain
from uncertlint.rewrite.noise.dependence import Leaf
from uncertlint.rewrite.noise.sums import check_rounding, error_of_sum, readings_of
from uncertlint.rewrite.refusal import CannotRedo
from uncertlint.rewrite.twins.quoting import name_for

if TYPE_CHECKING:
    from uncertlint.rewrite.twins.twin import TwinBuilder


def length_twin(builder: "TwinBuilder", node: Node) -> Term:
    origins = builder.errors.varying(builder.readings_in(node))
    vectors = [builder.context.combinations.axes(origin) for origin in origins]
    if len({len(axes) for axes in vectors}) != 1 or not vectors[0]:
        raise CannotRedo(node)
    errors, readings = set(), list(origins)
    for origin, axes in zip(origins, vectors, strict=True):
        terms = [term for axis in axes for term in axis]
        for axis in axes:
            error = error_of_sum(builder.errors, axis, builder.site, among=terms).times(origin.trail.factor)
            check_rounding(origin, error)
            errors.add(error)
        readings += readings_of(terms)
    offsets = {None if None in each.trail.shifts else sum(filter(None, each.trail.shifts)) for each in origins}
    offset = offsets.pop()
    if len(errors) != 1 or offsets or offset is None:
        raise CannotRedo(node)  # the error would depend on the direction, or the length can't be got back
    error, count = errors.pop(), len(vectors[0])
    builder.leaves.append(Leaf(node, readings))
    arguments = [plus(builder.quoter.quote(node), -offset), compose(f"sigma={error.text}"), compose(f"axes={count}")]
    term = call(f"{builder.uncertain}.magnitude", arguments)
    fold = Fold(count, error.value) if error.value and all(each.trail.slope > 0 for each in origins) else None
    term = plus(replace(term, noisy=True, symmetric=False, weights=None, fold=fold), offset)
    term.name = f"{name_for(node)}_estimate"
    return term


def plus(term: Term, number: float) -> Term:
    return infix(term, "+" if number > 0 else "-", plain(number_text(abs(number)))) if number else term
