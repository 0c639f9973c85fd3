"""Passing an array's elements through the stages, a block at a time. Each stage takes what the last left open.

No stage looks at an element's neighbours, so its answer is the same in any crop of the array.
"""

from __future__ import annotations

import numpy as np

from ..._graph.plain import Array
from ..._graph.streams import Stream
from ..finite import codes
from ..plan import Plan
from ..program import Program
from ..sampling import Batch, tiles
from ..sprt import Sprt, Verdict
from . import boxes, halves, rays
from .fans import Fan
from .intervals import can_bound
from .margins import with_margins

_FIRST_DRAWS = 16
_MOST_SOURCES = 8  # with more, a box is mostly corners, and rays are no better than draws
_BOX_TILE, _RAY_POINTS = 1 << 13, 1 << 18
_GLANCE = 1 << 11  # elements, to tell whether many are alike


class _Stages:
    def __init__(self, plan: Plan, sprt: Sprt, plain: Array, details: bool) -> None:
        self.plan, self.sprt, self.details = plan, sprt, details
        self.decision = plain.flatten()
        self.conclusive = np.ones(plan.size if details else 0, dtype=bool)
        self.samples = np.zeros(plan.size if details else 0, dtype=np.int64)
        self.margins = with_margins(plan) if len(plan.sources) <= _MOST_SOURCES and can_bound(plan) else None
        self.single = len(plan.sources) == 1
        self.stream = Stream()
        self.batches: dict[int, Batch] = {}

    def decide(self, elements: Array) -> None:
        if self.margins:
            elements = self._by_boxes(self.margins, elements)
        originals, distinct = _alike(self.plan, elements)
        self._by_draws_and_rays(self._by_halves(distinct) if self.margins and self.single else distinct)
        for result in (self.decision, self.conclusive, self.samples) if self.details else (self.decision,):
            result[elements] = result[originals]

    def _by_boxes(self, margins: Plan, elements: Array) -> Array:
        """Gives the elements that are left."""
        left = [elements[:0]]
        for tile in tiles(elements, _BOX_TILE):
            passes, fails = boxes.decide(self.plan, margins, tile, self.sprt.alpha)
            self.decision[tile] = passes
            left.append(tile[~(passes | fails)])
        return np.concatenate(left)

    def _by_halves(self, elements: Array) -> Array:
        """Gives the elements that are left."""
        left = [elements[:0]]
        for tile in tiles(elements, _BOX_TILE):
            decision, sure, points = halves.decide(self.plan, tile, self.sprt)
            self._record(tile, decision, sure, points)
            left.append(tile[~sure])
        return np.concatenate(left)

    def _by_draws_and_rays(self, elements: Array) -> None:
        """The two take turns at about equal cost, so an element pays little more than the one that suits it."""
        fans = rays.fans(len(self.plan.sources), self.sprt) if self.margins and not self.single else iter(())
        hits, fan = np.zeros(len(elements), dtype=np.int64), next(fans, None)
        for count, total in self.sprt.batches(_FIRST_DRAWS):
            if fan and total > fan.head_start:
                left = self.sprt.weigh(2 * hits, 2 * (total - count))[1]  # at this rate, the next batch settles them
                left[~left] = ~self._by_rays(elements[~left], fan)
                elements, hits, fan = elements[left], hits[left], next(fans, None)
            if not len(elements):
                break
            if total not in self.batches:
                self.batches[total] = Batch(self.plan, self.stream, count)
            hits += self.batches[total].hits(elements)
            decision, sure = self.sprt.weigh(hits, total)
            self._record(elements, decision, sure, count)
            elements, hits = elements[~sure], hits[~sure]

    def _by_rays(self, elements: Array, fan: Fan) -> Array:
        """Gives which of the elements are now decided."""
        assert self.margins
        decided = np.zeros(len(elements), dtype=bool)
        for places in tiles(np.arange(len(elements)), max(16, _RAY_POINTS // len(fan.points))):
            if len(places := places[rays.can_follow(self.margins, elements[places], self.sprt.alpha)]):
                decision, decided[places], points = rays.decide(
                    self.plan, self.margins, elements[places], fan, self.sprt
                )
                self._record(elements[places], decision, decided[places], points)
        return decided

    def _record(self, elements: Array, decision: Array, conclusive: Array, points: Array | int) -> None:
        self.decision[elements] = decision
        if self.details:
            self.conclusive[elements] = conclusive
            self.samples[elements] += points


def _kinds(plan: Plan, elements: Array) -> tuple[Array, Array]:
    constants = [arg for args in Program(plan, elements).args.values() for arg in args]
    columns = [each[:, None] for each in constants if isinstance(each, np.ndarray) and each.ndim]
    return codes(columns or [np.zeros((len(elements), 1))])


def _alike(plan: Plan, elements: Array) -> tuple[Array, Array]:
    """The element that stands for each, and the distinct ones. Many may be the same question, as 8-bit pixels are."""
    if not plan.aligned or plan.weights or len(elements) < _GLANCE:
        return elements, elements
    if len(_kinds(plan, elements[:: len(elements) // _GLANCE][:_GLANCE])[0]) > 0.95 * _GLANCE:
        return elements, elements
    firsts, kinds = _kinds(plan, elements)
    return elements[firsts[kinds]], elements[firsts]


def decide_each(plan: Plan, sprt: Sprt, plain: Array, *, details: bool) -> Verdict:
    """Every element on its own, as flat arrays. Elements without noise keep their `plain` answer."""
    stages, noisy = _Stages(plan, sprt, plain, details), plan.noisy_elements()
    for start in range(0, plan.size, plan.block):
        elements = np.arange(start, min(start + plan.block, plan.size))
        stages.decide(elements if noisy is None else elements[noisy[elements]])
    return Verdict(stages.decision, stages.conclusive, stages.samples)
