"""Exact decisions from bounds.

If an event must hold throughout a box of errors whose probability is above α, its own probability is above α. If it
can't hold anywhere in a box of probability 1 - α, it isn't.
"""

from __future__ import annotations

import numpy as np

from ..._graph.plain import Array
from ..._graph.streams import normal_quantile
from ..plan import Plan
from ..program import Program
from .intervals import Bounds, root_bounds
from .margins import to_boundary

_SPARE = 1e-9  # of a box's probability, so that it is above α and not equal to it
_FAR_TAIL = 0.02  # the share of what a leaning box could spare that it leaves out on its far side


def _each_side(mass: float, sources: int) -> float:
    return min(float((mass + _SPARE * (1 - mass)) ** (1 / sources)), 1 - 1e-15)


def centred_box(mass: float, sources: int) -> list[Bounds]:
    low = normal_quantile((1 - _each_side(mass, sources)) / 2)
    return [(low, -low)] * sources


def _leaning_box(mass: float, upward: Array) -> list[Bounds]:
    """Each side lies as far up, or down, as it can without growing very long."""
    share = _each_side(mass, len(upward))
    tail = _FAR_TAIL * min(share, 1 - share)
    near, far = normal_quantile(1 - share - tail), -normal_quantile(tail)
    return [(side * (near + far) - far, side * (near + far) - near) for side in upward]


def decide(plan: Plan, margins: Plan, elements: Array, alpha: float) -> tuple[Array, Array]:
    """Which elements are surely true, and which are surely false."""
    sources, program = len(plan.sources), Program(plan, elements)
    passes, fails = np.empty((2, len(elements)), dtype=bool)
    passes[:] = root_bounds(program, centred_box(alpha, sources))[0][0]
    fails[:] = ~root_bounds(program, centred_box(1 - alpha, sources))[0][1]
    if len(left := np.flatnonzero(~(passes | fails))):
        program = Program(plan, elements[left])
        towards = to_boundary(Program(margins, elements[left]), np.zeros((sources, 1)))[0] > 0
        # The likelier answer's box leans away from the boundary, and the other's across it.
        holds = root_bounds(program, [(0.0, 0.0)] * sources)[0][0]
        passes[left] = root_bounds(program, _leaning_box(alpha, towards ^ holds))[0][0]
        fails[left] = ~root_bounds(program, _leaning_box(1 - alpha, ~towards ^ holds))[0][1]
    return passes, fails
