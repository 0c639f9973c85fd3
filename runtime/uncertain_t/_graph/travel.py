"""The error of a GPS fix, and the distance between two fixes.

Positions on the ground are complex numbers: metres east, plus i times metres north.
"""

from __future__ import annotations

import math
from functools import cache
from math import erf, erfc, sqrt
from typing import Any

import numpy as np

from .plain import Array
from .sources import SQRT_HALF, Likelihood, Source, Variable, normal_cdf
from .streams import Stream

_TILE = 1024
_FAR = 8.5  # in sigmas: no error is this large


class FixError(Source):
    """Where the receiver really is, from the fix: a circular normal, with this sigma on each axis."""

    def __reduce__(self) -> str:
        return "FIX_ERROR"

    def noise(self, stream: Stream, rows: int, columns: int) -> Array:
        return stream.normal(rows, columns) + 1j * stream.normal(rows, columns)

    def function(self, noise: Array, sigma: Any) -> Any:
        return noise * sigma


FIX_ERROR = FixError()


def bearing(lat1: Any, lon1: Any, lat2: Any, lon2: Any) -> Any:
    """The direction in which the great circle to the second point leaves the first, as a unit complex number."""
    lat1, lat2, turn = np.radians(lat1), np.radians(lat2), np.radians(lon2 - lon1)
    north = np.sin(lat2 - lat1) + 2 * np.sin(lat1) * np.cos(lat2) * np.sin(turn / 2) ** 2
    return np.exp(1j * np.arctan2(north, np.cos(lat2) * np.sin(turn)))


@cache
def quadrature() -> tuple[Array, Array]:
    """Gauss's nodes and weights, from 0 to 1."""
    nodes, weights = np.polynomial.legendre.leggauss(32)
    return (nodes + 1) / 2, weights / 2


def _beyond(radius: Array, cut: Array) -> Array:
    """Pr[distance > cut], all in sigmas. The error across the track is radius * sin(angle), which keeps it smooth."""
    nodes, weights = quadrature()
    reach = np.arcsin(np.minimum(1.0, _FAR / radius))
    angles = reach[:, None] * nodes
    across, ahead = radius[:, None] * np.sin(angles), radius[:, None] * np.cos(angles)
    density = np.exp(-0.5 * across**2) * ahead * math.sqrt(2 / math.pi)
    return np.asarray((density * normal_cdf(ahead - cut[:, None])) @ weights * reach)


def _rice_log_likelihood(truth: Any, observed: Any, sigma: Any) -> Any:
    from scipy.special import i0e

    logs = np.log(i0e(truth * observed / sigma**2)) - 0.5 * ((observed - truth) / sigma) ** 2
    return np.where(truth >= 0, logs, -np.inf)


class Distance(Variable):
    """The true distance, given the observed one.

    Noise can only lengthen a short step, so the measurement is inverted: with the pair's error split along and across
    the track, the distance is `max(0, sqrt(observed² - across²) + along)`, and 0 where |across| exceeds observed.

    The arguments are the two errors, the observed distance, the pair's sigma, the factor by which correlation shrinks
    their error, the result's units per metre, and the four coordinates. The closed forms hold only if the errors are
    as the receiver stated, without a prior.
    """

    def __init__(self, closed: bool) -> None:
        self.closed = closed

    def function(self, start: Any, end: Any, observed: Any, sigma: Any, shrink: Any, unit: Any, *ends: Any) -> Any:
        leaving = bearing(*ends)
        arriving = np.where(observed > 0, -bearing(*ends[2:], *ends[:2]), leaving)
        error = (end * np.conj(arriving) - start * np.conj(leaving)) * (shrink * unit)
        square = observed * observed - error.imag**2
        distance = np.where(square > 0, np.maximum(np.sqrt(square) + error.real, 0.0), 0.0)
        return np.where(sigma > 0, distance, observed)

    def cdf(self, x: Any, *args: Any) -> Any:
        if not self.closed:
            return None
        radius, cut = np.broadcast_arrays(np.divide(args[2], args[3]), np.divide(x, args[3]))
        radii, cuts = radius.ravel(), cut.ravel()
        parts = [_beyond(radii[at : at + _TILE], cuts[at : at + _TILE]) for at in range(0, cut.size or 1, _TILE)]
        beyond = np.concatenate(parts).reshape(cut.shape)
        return np.where(cut > 0, 1 - beyond, np.where(cut < 0, 0.0, np.nan))[()]

    def tail_bounds(self, x: float, *args: Any) -> tuple[float, float] | None:
        if not (self.closed and x > 0):
            return None
        scale = SQRT_HALF / args[3]
        radius, cut = args[2] * scale, x * scale
        across = min(1.75, 0.8 * radius)
        least = erf(across) * 0.5 * erfc(cut - sqrt(radius * radius - across * across))
        return least, erf(radius) * 0.5 * erfc(cut - radius)

    def likelihood(self, *args: Any) -> Likelihood | None:
        # These draws pile up at 0, so they are no likelihood. That of the observed distance is Rice's.
        return Likelihood(_rice_log_likelihood, args[2], args[3], may_jump=True) if self.closed else None

    def resolution(self, *args: Any) -> Any:
        # When the fixes nearly coincide nearly every draw is 0, which doesn't make the receiver any more accurate.
        return args[3] if self.closed else None


DISTANCE, DISTANCE_AFTER_PRIOR = Distance(closed=True), Distance(closed=False)
