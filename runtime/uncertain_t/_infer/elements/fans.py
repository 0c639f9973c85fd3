"""A fan of rays from the origin, as a rule for integrating over two or more independent standard normal errors.

The rays are in order of their angle from the first axis, and closer together near it, where a rare outcome is
expected. Each has evenly spaced stops, the first just behind the origin.
"""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from ..._graph.plain import Array
from ..._graph.streams import normal_quantile

HALVINGS = 5  # of the gap between two stops, to place a crossing
_FIRST_RAYS, _FIRST_GAP = 16, 1.0
_UNSEEN = 0.03  # the probability beyond the last stop, as a share of the rarer outcome's
_RADII = np.linspace(0, 12, 2401)


def _beyond(sources: int) -> Array:
    """The probability that the errors' length is above each of `_RADII`."""
    middles = (_RADII[1:] + _RADII[:-1]) / 2
    tails = np.append(np.cumsum((middles ** (sources - 1) * np.exp(-0.5 * middles**2))[::-1])[::-1], 0.0)
    return np.asarray(tails / tails[0])


def _sideways(count: int, axes: int) -> Array:
    """Unit vectors. They are random, so that no symmetry of an event can make neighbouring rays agree."""
    if axes == 1:
        return (-1.0) ** np.arange(count)[:, None]
    vectors = np.random.default_rng(count).standard_normal((count, axes))
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


class Fan:
    """For an outcome of about the probability `rare`. Each level has twice the rays of the last, and closer stops."""

    def __init__(self, sources: int, rare: float, level: int) -> None:
        depth, tails = -normal_quantile(rare), _beyond(sources)
        reach = float(_RADII[np.argmax(tails < _UNSEEN * rare)])
        stops = math.ceil(reach / _FIRST_GAP * 2 ** (level / 2) + 0.5)
        self.gap = reach / (stops - 0.5)
        self.radii = (np.arange(stops + 1) - 0.5) * self.gap
        # The probability of being further out than each place that halving can reach.
        self.tails = np.interp(np.linspace(self.radii[0], reach, (stops << HALVINGS) + 1), _RADII, tails)
        count, crowding = _FIRST_RAYS << level, min(depth / 5, 0.6)
        even = (np.arange(count) + 0.5) / count
        angles = math.pi * even * (1 - crowding + crowding * even)
        weights = np.sin(angles) ** (sources - 2) * (1 - crowding + 2 * crowding * even)
        self.directions = np.column_stack([np.cos(angles), np.sin(angles)[:, None] * _sideways(count, sources - 1)])
        self.weights = weights / weights.sum()
        self.points = (self.radii[:, None, None] * self.directions).reshape(-1, sources)
        # Draws to take first. A point costs several, and unless an outcome is rare, few elements need very many.
        self.head_start = len(self.points) * (8 if rare > 0.02 else 1)
        flat = np.interp(depth / self.directions[:, 0].clip(1e-9), _RADII, tails)
        on_target = (self.weights @ flat) ** 2 / (self.weights @ flat**2) / self.weights.max()
        # In a plane the rays are evenly spread. With more sources they can be lucky, the more so if few are on target.
        self.standard_errors = 4.0 if sources > 2 else 1.75 if rare > 0.02 else 3.0
        self.luck = rare / math.sqrt(on_target) if sources > 2 else 0.0


fan = lru_cache(maxsize=64)(Fan)
