"""Deciding close calls on one reading, by halving the range of its error until bounds say enough.

The pieces in which the event must hold, and those in which it can't, bracket its probability. Nothing is estimated,
so no sliver can go unseen.
"""

from __future__ import annotations

from functools import cache

import numpy as np

from ..._graph.plain import Array
from ..plan import Plan
from ..program import Program
from ..sprt import Sprt
from .intervals import root_bounds

_REACH, _STEPS = 6.0, 1 << 16  # in sigmas, and the narrowest pieces
_FIRST_PIECES = 4
_MOST_PIECES = 24  # in doubt at once; with more, as outside a domain, sampling is quicker
_BEYOND = 2e-9  # the probability of being out of reach


@cache
def _edges() -> tuple[Array, Array]:
    """The errors at which pieces may end, and the probability below each."""
    errors = np.linspace(-_REACH, _REACH, _STEPS + 1)
    below = np.append(0.0, np.cumsum(np.exp(-0.125 * (errors[1:] + errors[:-1]) ** 2)))
    return errors, below * ((1 - _BEYOND) / below[-1])


def decide(plan: Plan, elements: Array, sprt: Sprt) -> tuple[Array, Array, Array]:
    """Each element's decision, whether that is sure, and the number of points at which it was evaluated."""
    (errors, below), (zone_low, zone_high), count = _edges(), sprt.zone, len(elements)
    least, most, points = np.zeros(count), np.ones(count), np.zeros(count, dtype=np.int64)
    width = _STEPS // _FIRST_PIECES
    owners, starts = np.repeat(np.arange(count), _FIRST_PIECES), np.tile(np.arange(0, _STEPS, width), count)
    while True:
        must, may = root_bounds(Program(plan, elements[owners]), [(errors[starts], errors[starts + width])])[0]
        mass, pieces = below[starts + width] - below[starts], np.bincount(owners, minlength=count)
        least += np.bincount(owners, mass * must, count)
        most -= np.bincount(owners, mass * ~may, count)
        points += 2 * pieces
        decision = least + most > 2 * sprt.alpha
        sure = np.where(decision, least > zone_low, most < zone_high)
        kept = np.flatnonzero(may & ~must & ~(sure | (pieces > _MOST_PIECES))[owners])
        if not len(kept) or not (width := width // 2):
            return decision, sure, points
        owners, starts = np.tile(owners[kept], 2), np.concatenate([starts[kept], starts[kept] + width])
