"""Deciding close calls by integrating along rays, which takes about a hundred points where sampling takes thousands.

Each element's fan points at its nearest boundary. Along a ray, the places where the event turns are found by halving,
and they give that ray's probability. The mean over the rays is the event's.

An element is decided only if it would take more than the estimate's error to put it beyond the far edge of the
indifference zone. That error has three parts: how unevenly neighbouring rays differ, how closely the turns are placed,
and the stretches where a thin region could lie between two stops. Whatever stays in doubt is left to sampling.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..._graph.plain import Array
from ..._graph.streams import normal_quantile
from ..plan import Plan
from ..program import Program
from ..sprt import ERROR, WIDTH, Sprt
from .boxes import centred_box
from .fans import HALVINGS, Fan, fan
from .intervals import root_bounds
from .margins import evaluate, to_boundary

_MOST_LEVELS = 7
_SCAN_POINTS = 1 << 17  # evaluated at once, to stay in the cache
_OVERSHOOT = 2.0  # how far bounds may go past the values seen, in ranges of those, before something seems hidden
_EVEN_LUCK, _UNEVEN_LUCK = 0.2, 4.0  # multiples of a fan's luck that are allowed for
_SPIKE = 0.4  # of a margin's range
_LOPSIDED = 0.25  # the unevenness of a margin from ray to ray, as a share of its range


class _Scan(NamedTuple):
    """What the stops show. Arrays have a column for each element."""

    holds: Array  # at each stop of each ray
    suspect: Array  # the same: whether the event may turn, and turn back, close to it
    resolved: Array  # whether the stops are close enough to follow the margins
    even: Array  # whether the margins look as they do around one boundary that the fan faces


def fans(sources: int, sprt: Sprt) -> Iterator[Fan]:
    """Ever finer, for as long as they cost less than sampling a close call does."""
    if sprt.error < ERROR or sprt.width < WIDTH:  # the rays' error is an estimate, too rough for a stricter test
        return
    for level in range(_MOST_LEVELS):
        each = fan(sources, min(sprt.alpha, 1 - sprt.alpha), level)
        if len(each.points) > sprt.cap:
            return
        yield each


def _frames(margins: Plan, elements: Array, alpha: float) -> Array:
    """Reflections that take the first axis towards each element's nearest boundary: (source, axis, element)."""
    program, sources = Program(margins, elements), len(margins.sources)
    direction, distance = to_boundary(program, np.zeros((sources, 1)))
    mirror = -to_boundary(program, direction * np.minimum(distance, abs(normal_quantile(alpha))))[0]
    mirror[0] += 1
    mirror /= np.sqrt((mirror * mirror).sum(axis=0) / 2).clip(1e-150)
    return np.asarray(np.eye(sources)[..., None] - mirror[:, None] * mirror)


def _dips(margin: Array, above: Array) -> Array:
    """The inner stops where a margin comes back from zero so sharply that it may have touched it."""
    size, steady = np.abs(margin), above[1:] == above[:-1]
    before, here, after = size[:-2], size[1:-1], size[2:]
    lowest = (here <= before) & (here <= after) & steady[1:] & steady[:-1]
    return np.asarray(lowest & (here + here < np.maximum(before, after)))


def _has_spike(margin: Array, seen: Array) -> Array:
    """Whether a margin goes out and back, by much of its range, around one stop. Other stops will have missed it."""
    steps = margin[1:] - margin[:-1]
    return np.asarray((steps[1:] * steps[:-1]).min(axis=(0, 1)) < -((_SPIKE * seen) ** 2))


def _is_even(margin: Array, seen: Array) -> Array:
    """Whether a margin changes evenly from ray to ray, and along the first either meets zero or never turns back."""
    first = margin[:, 0]
    rises, meets = first[1:] > first[:-1], (first.min(axis=0) < 0) & (first.max(axis=0) > 0)
    bends = np.abs(np.diff(margin[-1], 2, axis=0))
    return np.asarray((meets | (rises == rises[0]).all(axis=0)) & (bends.max(axis=0) <= _LOPSIDED * seen))


def _scan(program: Program, rays: Fan, frames: Array, ranges: Array) -> _Scan:
    shape = len(rays.radii), len(rays.weights), program.width
    holds, *margins = (each.reshape(shape) for each in evaluate(program, [rays.points @ each for each in frames]))
    suspect = np.zeros(shape, dtype=bool)
    resolved, even = np.ones((2, program.width), dtype=bool)
    turned = twice = np.zeros_like(suspect[1:])
    for margin, (low, high) in zip(margins, ranges, strict=True):
        least, most = margin[1:-1].min(axis=(0, 1)), margin[1:-1].max(axis=(0, 1))
        above, seen = margin > 0, most - least
        suspect[1:-1] |= _dips(margin, above)
        if len(margins) > 1:  # two comparisons that turn between the same stops may enclose a band
            turns = above[1:] != above[:-1]
            turned, twice = turned | turns, twice | (turned & turns)
        remote = ((low > 0) & (least > 0) & (high > 0)) | ((high < 0) & (most < 0) & (low < 0))
        spanned = np.isfinite(seen) & (low >= least - _OVERSHOOT * seen) & (high <= most + _OVERSHOOT * seen)
        resolved &= remote | (spanned & ~_has_spike(margin, seen))
        if rays.luck:
            even &= remote | _is_even(margin, seen)
    stepped_over = twice & (holds[1:] == holds[:-1])
    suspect[:-1] |= stepped_over
    resolved &= ~stepped_over[0].any(axis=0)  # a thin band through the origin lies mostly between the rays
    return _Scan(holds, suspect, resolved, even)


def _places(mask: Array) -> tuple[Array, Array, Array]:
    """As `np.nonzero`, which is several times slower."""
    _, rays, width = mask.shape
    flat = np.flatnonzero(mask)
    row = flat // width
    stop = row // rays
    return stop, row - stop * rays, flat - row * width


def _turning_places(program: Program, rays: Fan, headings: Array, stop: Array, before: Array) -> Array:
    """For each turn after a stop, the last place in the fan's `tails` at which the event is still as it was."""
    radius = rays.radii[stop]
    for halving in range(1, HALVINGS + 1):
        step = rays.gap / (1 << halving)
        radius += step * (evaluate(program, (headings * (radius + step))[:, None])[0][0] == before)
    return np.asarray(np.rint((radius - rays.radii[0]) * ((1 << HALVINGS) / rays.gap)), dtype=np.intp)


def _unevenness(along: Array, rays: Fan) -> Array:
    """The standard error of the rays' mean, if all that one differs from its two neighbours were chance."""
    bends = np.diff(along, 2, axis=0, prepend=along[:1], append=along[-1:])
    return np.asarray(np.sqrt(rays.weights**2 @ bends**2 / 6))


def _estimate(plan: Plan, elements: Array, rays: Fan, frames: Array, scan: _Scan) -> tuple[Array, Array, Array, Array]:
    """The probability, the least and the most that it may be, and the number of turns."""
    holds, width = scan.holds, len(elements)
    stop, ray, column = _places(holds[1:] != holds[:-1])
    cell = ray * width + column
    before = holds.reshape(len(holds), -1)[stop, cell]
    headings = (rays.directions @ frames).reshape(len(frames), -1).take(cell, axis=1)
    place = _turning_places(Program(plan, elements[column]), rays, headings, stop, before)
    inner, outer = rays.tails[place], rays.tails[place + 1]
    along = holds[0] + np.bincount(cell, (inner + outer) * (0.5 - before), holds[0].size).reshape(-1, width)
    chance = rays.weights @ along
    error = np.bincount(column, (inner - outer) * rays.weights[ray], width) / 2
    error = error + rays.standard_errors * _unevenness(along, rays)
    turns = np.bincount(column, minlength=width)

    stop, ray, column = _places(scan.suspect)
    edges = rays.tails[:: 1 << HALVINGS]
    doubt = (edges[np.maximum(stop - 1, 0)] - edges[stop + 1]) / 2 * rays.weights[ray]
    gain, loss = np.bincount(holds[stop, ray, column] * width + column, doubt, 2 * width).reshape(2, width)
    return chance, chance - error - loss, chance + error + gain, turns


def _margin_bounds(margins: Plan, elements: Array, alpha: float) -> Array:
    """Over all but the rarest errors: (comparison, end, element)."""
    box = centred_box(max(alpha, 1 - alpha, 0.9), len(margins.sources))
    ranges = np.empty((len(margins.roots) - 1, 2, len(elements)))
    for each, bounds in zip(ranges, root_bounds(Program(margins, elements), box)[1:], strict=True):
        each[0], each[1] = bounds
    return ranges


def can_follow(margins: Plan, elements: Array, alpha: float) -> Array:
    """Which elements have no pole, wrap, edge of a domain or rapid cycle within reach."""
    return np.asarray(~np.isnan(_margin_bounds(margins, elements, alpha)).any(axis=(0, 1)))


def decide(plan: Plan, margins: Plan, elements: Array, rays: Fan, sprt: Sprt) -> tuple[Array, Array, Array]:
    """Each element's decision, whether that is sure, and the number of points at which it was evaluated."""
    frames, ranges = _frames(margins, elements, sprt.alpha), _margin_bounds(margins, elements, sprt.alpha)
    width = max(16, _SCAN_POINTS // len(rays.points))
    tiles = [slice(start, start + width) for start in range(0, len(elements), width)]
    scans = [_scan(Program(margins, elements[each]), rays, frames[..., each], ranges[..., each]) for each in tiles]
    scan = _Scan(*(np.concatenate(parts, axis=-1) for parts in zip(*scans, strict=True)))
    chance, least, most, turns = _estimate(plan, elements, rays, frames, scan)
    decision, (zone_low, zone_high) = chance > sprt.alpha, sprt.zone
    luck = rays.luck * np.where(scan.even, _EVEN_LUCK, _UNEVEN_LUCK)
    least, most = least - luck, most + luck
    sure = scan.resolved & np.where(decision, least > zone_low, most < zone_high)
    return decision, sure, len(rays.points) + HALVINGS * turns
