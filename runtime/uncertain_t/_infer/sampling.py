"""Joint draws from a plan, in pieces that fit the cache, with any evidence taken into account."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from .._graph.node import Node
from .._graph.plain import Array
from .._graph.sources import Source
from .._graph.streams import Stream
from .plan import Plan
from .program import Program

MOST_DRAWS, FEWEST_DRAWS = 1 << 16, 1 << 10
_WORK = 1 << 26  # values computed for one summary, unless that leaves too few draws
_CACHE_VALUES = 1 << 15  # in one node's draws
_MEMORY_VALUES = 1 << 23  # in all the draws held at once
_MAX_PROPOSALS = 1 << 23  # values drawn in search of ones that fit the evidence
_FEWEST_EFFECTIVE = 50  # below this many, an answer would be a guess


def draws_for(plan: Plan, most: int = MOST_DRAWS) -> int:
    """A power of two that keeps a summary quick."""
    work = sum(math.prod(node._shape) * node._op.cost for node in plan.order)
    return min(most, max(FEWEST_DRAWS, 1 << max(_WORK // max(work, 1), 1).bit_length() - 1))


def tiles(elements: Array, width: int) -> list[Array]:
    return [elements[start : start + width] for start in range(0, len(elements), width)]


def _noise(node: Node, stream: Stream, rows: int, columns: int) -> Array:
    assert isinstance(node._op, Source)
    return node._op.noise(stream, rows, columns)


def _runs(program: Program, stream: Stream, count: int) -> Iterator[dict[Node, Array]]:
    """Evaluations that add up to `count` independent draws of every element."""
    step = count
    if count * program.widest * len(program.plan.order) > _MEMORY_VALUES:
        step = max(1, _MEMORY_VALUES // (program.widest * program.plan.peak))
    for start in range(0, count, step):
        rows = min(step, count - start)
        yield program.run(lambda node, columns: _noise(node, stream, rows, columns))  # noqa: B023 (used at once)


def pieces(program: Program, stream: Stream, count: int, *, repeats: bool = True) -> Iterator[list[Array]]:
    """Draws of the roots, in pieces of shape (some of `count`, elements).

    If few draws fit the evidence they are repeated to make up the count; without `repeats`, there are fewer.
    """
    if program.plan.weights:
        yield _resampled(program, stream, count, repeats)
    else:
        yield from map(program.results, _runs(program, stream, count))


def draw(program: Program, stream: Stream, count: int) -> list[Array]:
    """Draws of the roots, each of shape (count, elements)."""
    parts = list(pieces(program, stream, count))
    return parts[0] if len(parts) == 1 else [np.concatenate(each) for each in zip(*parts, strict=True)]


def count_hits(program: Program, stream: Stream, count: int) -> tuple[int, int]:
    """In how many draws a scalar event holds, and out of how many: fewer than `count` if few fit the evidence."""
    hits = total = 0
    for results in pieces(program, stream, count, repeats=False):
        hits, total = hits + int(np.count_nonzero(results[0])), total + len(results[0])
    return hits, total


def proposals(program: Program, stream: Stream, count: int) -> Iterator[tuple[list[Array], Array]]:
    """Draws that ignore the evidence, with the log of the weight that it gives each."""
    for draws in _runs(program, stream, count):
        logs = [program.log_weight(node, draws) for node in program.plan.weights]
        yield program.results(draws), sum(logs[1:], logs[0])


def too_improbable() -> ValueError:
    return ValueError(
        "the evidence is impossible, or too improbable to sample: almost no draw fits the condition or the prior. "
        "Check that it is in the same units as the value, and that sigma isn't too small"
    )


def _resampled(program: Program, stream: Stream, count: int, repeats: bool) -> list[Array]:
    """Importance resampling, from enough proposals to be worth `count` independent draws."""
    kept: list[list[Array]] = []
    limit = max(_MAX_PROPOSALS // max(program.widest, len(program.plan.order) // 8), 4 * count)
    tried, more = 0, max(2 * count, 256)
    while True:
        for results, logs in proposals(program, stream, more):
            possible = (logs > -np.inf).any(axis=1)
            kept.append([each[possible] for each in (*results, logs)])
        tried += more
        *results, logs = (np.concatenate(each) for each in zip(*kept, strict=True))
        weights = np.nan_to_num(np.exp(logs - logs.max(axis=0, initial=-np.inf)))
        effective = float(np.nan_to_num(weights.sum(axis=0) ** 2 / (weights**2).sum(axis=0)).min())
        if effective >= max(count, _FEWEST_EFFECTIVE) or tried >= limit:
            break
        more = min(limit - tried, int(tried * min(15, 1.2 * max(count, _FEWEST_EFFECTIVE) / max(effective, 1))))
    if effective < _FEWEST_EFFECTIVE:
        raise too_improbable()
    count = count if repeats else min(count, round(effective))
    marks = (stream.rng.permutation(count) + stream.rng.random()) / count
    totals = np.cumsum(weights, axis=0)
    rows = np.stack([np.searchsorted(total, marks * total[-1], side="right") for total in totals.T], axis=1)
    return [np.take_along_axis(each, rows, axis=0) for each in results]


class Batch:
    """So many draws of a plan's first root, for whichever elements are asked about.

    This is for questions about each element alone. The elements of an aligned plan share their noise, which
    leaves each one's own distribution as it is, and makes its answer the same in any crop of the array.
    """

    def __init__(self, plan: Plan, stream: Stream, count: int) -> None:
        self.plan, self.stream, self.count = plan, stream, count
        self.shared = None
        if plan.shape and plan.aligned and not plan.weights and count * len(plan.sources) <= _MEMORY_VALUES:
            self.shared = {node: _noise(node, stream, count, 1) for node in plan.sources}

    def tile_width(self, *, whole: bool) -> int:
        """How many elements to ask about at once, if their draws are to be held `whole` or only counted."""
        if self.shared is not None:
            return max(_CACHE_VALUES // self.count, 16 if whole else 1024)
        if self.plan.weights and self.plan.aligned:
            return max(1, _CACHE_VALUES // self.count // 4)
        return max(1, 2 * _MEMORY_VALUES // self.count) if whole or self.plan.weights else self.plan.block

    def hits(self, elements: Array) -> Array:
        """For each element, in how many of the draws the event holds."""
        hits = np.zeros(len(elements), dtype=np.int64)
        width = self.tile_width(whole=False)
        for tile, counts in zip(tiles(elements, width), tiles(hits, width), strict=True):
            for piece in self.pieces(tile):
                # Adding bytes is several times faster than adding booleans, which NumPy widens first.
                counter = np.uint8 if len(piece) < 256 else np.int64
                counts += np.add.reduce(piece.astype(bool, copy=False).view(np.uint8), 0, counter)
        return hits

    def pieces(self, elements: Array) -> Iterator[Array]:
        program, shared = Program(self.plan, elements), self.shared
        if shared is None:
            yield from (results[0] for results in pieces(program, self.stream, self.count))
            return
        step = max(1, min(_CACHE_VALUES, _MEMORY_VALUES // self.plan.peak) // len(elements))
        for start in range(0, self.count, step):
            yield program.results(program.run(lambda node, _: shared[node][start : start + step]))[0]  # noqa: B023
