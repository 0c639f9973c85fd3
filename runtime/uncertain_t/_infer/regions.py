"""Exact probabilities for thresholds and bands.

A comparison is traced back through shifts, multiples and `abs` to an interval of one *pivot* value. If the pivot is
normal, a length of normals, or has a known cdf, that gives its probability. Intervals of one pivot intersect;
unrelated events multiply.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from .._graph.elementwise import ABSOLUTE, AND, NOT, OR, SUBTRACT, UPWARD, XOR
from .._graph.node import Node
from .._graph.plain import REAL, floats, truths
from .._graph.sources import Variable, normal_cdf
from .._graph.streams import normal_quantile
from .affine import is_negative, peel
from .chi import RAREST
from .lengths import as_length
from .linear import independent, normal_moments, same

_MAX_CONNECTIVES = 64
_CONNECTIVES = (AND, OR, XOR, NOT)


class Region(NamedTuple):
    """The event that `low < pivot < high`, or its opposite if not `inside`. A missing bound is None."""

    pivot: Node
    low: Any
    high: Any
    inside: bool

    def opposite(self) -> Region:
        if self.inside and (self.low is None or self.high is None):
            return Region(self.pivot, self.high, self.low, True)
        return Region(self.pivot, self.low, self.high, not self.inside)


def region_of(comparison: Node) -> Region | None:
    (node, cut), upward = comparison._args, UPWARD[comparison._op]
    if not isinstance(node, Node):
        node, cut, upward = cut, node, not upward
    elif isinstance(cut, Node):
        node, cut = Node._make(SUBTRACT, (node, cut), None, comparison._shape), 0.0
    if not isinstance(cut, np.ndarray):
        cut = floats(cut)
    elif cut.dtype == object:
        return None
    low: Any = cut if upward else None
    high: Any = None if upward else cut
    inside = True
    while True:
        node, slope, offset = peel(node)
        low = None if low is None else (low - offset) / slope
        high = None if high is None else (high - offset) / slope
        if is_negative(slope):
            low, high = high, low
        if node._op is not ABSOLUTE or not (low is None or high is None):
            return Region(node, low, high, inside)
        node = node._args[0]
        edge, inside = (high, True) if low is None else (low, False)
        low, high = -edge, edge


def _intersection(a: Region, b: Region) -> Region | None:
    if not (a.inside and b.inside):
        return None
    low = b.low if a.low is None else a.low if b.low is None else np.maximum(a.low, b.low)
    high = b.high if a.high is None else a.high if b.high is None else np.minimum(a.high, b.high)
    return Region(a.pivot, low, high, True)


def _normal_mass(low: Any, high: Any, mean: Any, sigma: Any) -> Any:
    """NaN where there is no noise, or no number."""
    if isinstance(mean, float) and isinstance(sigma, float):
        sigma = sigma if sigma > 0 and math.isfinite(mean) else math.nan
    else:
        sigma = np.where((sigma > 0) & np.isfinite(mean), sigma, np.nan)
    if low is None or high is None:
        return normal_cdf((high - mean if low is None else mean - low) / sigma)
    side = (low <= mean) * 2.0 - 1.0  # from the nearer tail, which keeps a small probability precise
    return side * (normal_cdf(side * (high - mean) / sigma) - normal_cdf(side * (low - mean) / sigma))


def _mass(region: Region, event: Node) -> Any:
    """The probability of a region. Where a normal has no noise, or no number, the plain answer stands."""
    pivot, low, high, inside = region
    if normal := normal_moments(pivot):
        mass = _normal_mass(low, high, *normal)
    elif isinstance(pivot._op, Variable):
        below = 0.0 if low is None else pivot._op.cdf(low, *pivot._args)
        above = 1.0 if high is None else pivot._op.cdf(high, *pivot._args)
        if below is None or above is None:
            return None
        mass = above - below
    elif not event._shape and (length := as_length(pivot)):
        mass = (1.0 if high is None else length.below(high)) - (0.0 if low is None else length.below(low))
    else:
        return None
    if isinstance(mass, float):  # a NaN is left to sampling, which knows what each comparison makes of it
        mass = min(max(float(mass), 0.0), 1.0)
        if mass == mass:
            return mass if inside else 1 - mass
        return floats(event._value) if normal and not event._shape and not normal[1] else None
    unknown = np.isnan(mass)
    mass = np.clip(mass if inside else 1 - mass, 0.0, 1.0)
    if not unknown.any():
        return mass
    return np.where(unknown, floats(event._value) > 0, mass) if normal else None


def _as_probability(found: Any, event: Any) -> Any:
    return _mass(found, event) if isinstance(found, Region) else found


def _connected(node: Node, found: list[Any]) -> Any:
    op = node._op
    if op is NOT:
        return found[0].opposite() if isinstance(found[0], Region) else 1 - found[0]
    a, b = found
    if isinstance(a, Region) and isinstance(b, Region) and op is not XOR and same(a.pivot, b.pivot):
        if op is AND:
            return _intersection(a, b)
        neither = _intersection(a.opposite(), b.opposite())
        return neither and neither.opposite()
    if not independent(*node._args):
        return None
    p, q = _as_probability(a, node._args[0]), _as_probability(b, node._args[1])
    if p is None or q is None:
        return None
    return p * q if op is AND else p + q - p * q * (1 if op is OR else 2)


def describe(event: Node) -> Any:
    """The event as a Region, or else its probability, or else None."""
    if event._op in UPWARD:
        return region_of(event)
    nodes = [event]
    for node in nodes:
        if node._op in _CONNECTIVES and len(nodes) < _MAX_CONNECTIVES:
            nodes.extend(arg for arg in node._args if isinstance(arg, Node))
        elif node._op not in UPWARD:
            return None
    found: dict[Node, Any] = {}
    for node in reversed(nodes):
        if node._op in UPWARD:
            found[node] = region_of(node)
        else:
            found[node] = _connected(node, [found[a] if isinstance(a, Node) else (a != 0) * 1.0 for a in node._args])
        if found[node] is None:
            return None
    return found[event]


def probability(event: Node) -> Any:
    """The exact probability, broadcastable to the event's shape, or None."""
    return _as_probability(describe(event), event)


def decide(event: Node, found: Any, alpha: float) -> Any:
    """Whether the event, as `describe` found it, has a probability above α; None without a closed form."""
    if event._shape and isinstance(found, Region) and event._op in UPWARD and (found.low is None or found.high is None):
        normal = normal_moments(found.pivot)
        cut = found.high if found.low is None else found.low
        if normal and np.all(normal[1] > 0) and np.all(np.isfinite(cut)):  # a moved threshold: one pass
            margin = normal_quantile(alpha) * normal[1]
            return normal[0] < cut - margin if found.low is None else normal[0] > cut + margin
        if not normal and RAREST <= alpha <= 1 - RAREST and (length := as_length(found.pivot)):
            return length.decide(cut, found.high is None, alpha, truths(event._value))
    chance = _as_probability(found, event)
    return None if chance is None else chance > alpha


def decide_by_bounds(event: Node, alpha: float) -> bool | None:
    """A scalar variable against a number, if quick bounds on its tail settle it."""
    node, cut = event._args
    if type(cut) not in REAL:
        return None
    pivot, slope, offset = peel(node)
    if not isinstance(pivot._op, Variable) or not slope > 0:
        return None
    bounds = pivot._op.tail_bounds((cut - offset) / slope, *pivot._args)
    if bounds is None:
        return None
    least, most = bounds if UPWARD[event._op] else (1 - bounds[1], 1 - bounds[0])
    return True if least > alpha else False if most <= alpha else None


def centred_chance(width_in_sigmas: float) -> float:
    return math.erf(width_in_sigmas / math.sqrt(8))


def best_chance(found: Any) -> float | None:
    """For a band on a normal value, the probability that a reading at its very centre would get."""
    if not isinstance(found, Region) or not found.inside or found.low is None or found.high is None:
        return None
    normal = normal_moments(found.pivot)
    if normal is None:
        return None
    widths = np.divide(found.high - found.low, normal[1])
    widest = np.max(widths, initial=0.0) if widths.ndim else widths
    return centred_chance(widest) if widest > 0 else None
