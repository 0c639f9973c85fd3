"""An event as a function of its readings' errors, with the margin by which each of its comparisons holds."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from ..._graph.elementwise import UPWARD, Elementwise
from ..._graph.node import Node
from ..._graph.plain import Array
from ..plan import Plan
from ..program import Program
from ..regions import region_of

_STEP = 0.25  # in sigmas, for a slope
_LIMITS = (np.minimum, np.maximum, np.clip)
_DIFFERENCE = partial(np.subtract, dtype=float)  # a side may be an event
_MARGIN, _HEADROOM = Elementwise(_DIFFERENCE), Elementwise(_DIFFERENCE)


def with_margins(plan: Plan) -> Plan:
    """The plan, with a further root for each comparison: its left side less its right.

    Each limit, as in `minimum` or `clip`, gets one too, since whatever its value does beyond it would go unseen.
    """
    margins = [
        Node._make(_MARGIN if node._op in UPWARD else _HEADROOM, sides, None, node._shape)
        for node in plan.order
        if node._op in UPWARD or node._op.function in _LIMITS
        for sides in _sides(node)
        if any(isinstance(side, Node) for side in sides)
    ]
    return Plan([*plan.roots, *margins])


def _sides(node: Node) -> list[tuple[Any, Any]]:
    """A band written with `abs` has a margin for each edge, or a step across the whole of it would go unseen."""
    region = region_of(node) if node._op in UPWARD and sum(isinstance(arg, Node) for arg in node._args) == 1 else None
    if region and region.low is not None and region.high is not None:
        return [(region.pivot, region.low), (region.pivot, region.high)]
    return [(node._args[0], other) for other in node._args[1:]]


def evaluate(program: Program, errors: Sequence[Array] | Array) -> list[Array]:
    """The roots, a row for each point, given each source's errors in sigmas."""
    by_source = dict(zip(program.plan.sources, errors, strict=True))
    return program.results(program.run(lambda node, _: by_source[node]))


def to_boundary(program: Program, start: Array) -> tuple[Array, Array]:
    """Where the nearest comparison turns, were it as straight as it is around `start`.

    That is a unit vector from the readings' values, of shape (sources, elements), and a distance in sigmas.
    """
    sources = len(start)
    steps = _STEP * np.eye(sources, sources + 1)
    direction, distance = np.zeros((sources, program.width)), np.full(program.width, np.inf)
    direction[0] = 1.0
    for root, margin in zip(program.plan.roots, evaluate(program, start[:, None] + steps[..., None]), strict=True):
        if root._op is not _MARGIN:
            continue
        slope = (margin[:-1] - margin[-1]) / _STEP
        steepness = np.sqrt((slope * slope).sum(axis=0))
        at_origin = margin[-1] - (slope * start).sum(axis=0)
        away = np.abs(at_origin) / steepness
        nearer = (away < distance) & (steepness < np.inf)
        np.copyto(direction, slope / np.copysign(steepness, -at_origin), where=nearer)
        np.copyto(distance, away, where=nearer)
    return direction, distance
