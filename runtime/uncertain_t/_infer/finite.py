"""Exact answers for graphs whose every source has finitely many outcomes.

A table holds one row for each possible world. Each source multiplies the rows. Worlds that agree on everything still
to be read are merged, so the sum of a hundred coins takes 101 rows, not 2**100.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from .._graph.node import Node
from .._graph.plain import Array
from .._graph.sources import Source, Weighted
from .plan import Plan
from .program import Program

_MAX_VALUES = 1 << 22  # in the table
_MERGE_FROM = 256  # rows


class Worlds(NamedTuple):
    """The roots' values in each possible world, the worlds' probabilities, and the log of their total weight."""

    values: list[Array]
    probabilities: Array
    log_evidence: Array


def is_finite(plan: Plan) -> bool:
    return all(isinstance(node._op, Source) and node._op.finite for node in plan.sources)


def codes(columns: list[Array]) -> tuple[Array, Array]:
    """Numbers the distinct rows. Gives the place of one row of each kind, and each row's number."""
    numbers = np.zeros(len(columns[0]), dtype=np.int64)
    for column in (each for table in columns for each in table.T):
        if column.dtype == object:
            seen: dict[Any, int] = {}
            labels = (value if value.__hash__ else id(value) for value in column)
            column = np.array([seen.setdefault(label, len(seen)) for label in labels])
        kinds, which = np.unique(column, return_inverse=True)
        if len(kinds) * (int(numbers.max()) + 1) >= 1 << 62:
            numbers = np.unique(numbers, return_inverse=True)[1]
        numbers = numbers * len(kinds) + which
    return np.unique(numbers, return_index=True, return_inverse=True)[1:]


class _Table:
    def __init__(self) -> None:
        self.draws: dict[Node, Array] = {}
        self.weights: Array = np.ones((1, 1))
        self.log_scale: Array = np.zeros(1)
        self.merged_at = _MERGE_FROM // 2

    def keep(self, rows: Array) -> None:
        self.draws = {node: draws[rows] for node, draws in self.draws.items()}
        self.weights = self.weights[rows]

    def width(self) -> int:
        return int(self.weights.shape[1] + sum(draws.shape[1] for draws in self.draws.values()))

    def merge(self) -> None:
        if len(self.weights) < 2 * self.merged_at or self.width() > 64:
            return
        firsts, numbers = codes(list(self.draws.values()) or [np.zeros((len(self.weights), 1))])
        totals = np.zeros((len(firsts), self.weights.shape[1]))
        np.add.at(totals, numbers, self.weights)
        self.keep(firsts)
        self.weights, self.merged_at = totals, max(len(totals), _MERGE_FROM // 2)

    def branch(self, node: Node, values: Array, probabilities: Array) -> bool:
        """Split every world by the outcomes of a source, adding columns to its draws; False if that is too many."""
        rows, count = len(self.weights), len(values)
        if rows * count * (self.width() + probabilities.shape[1]) > _MAX_VALUES:
            return False
        self.keep(np.repeat(np.arange(rows), count))
        self.weights = self.weights * np.tile(probabilities, (rows, 1))
        values = np.tile(values, (rows, 1))
        self.draws[node] = np.hstack([self.draws[node], values]) if node in self.draws else values
        return True

    def weigh(self, logs: Array) -> None:
        logs = np.where(self.weights > 0, logs, -np.inf)
        top = np.nan_to_num(logs.max(axis=0), neginf=0.0)
        weights = self.weights * np.exp(logs - top)
        total = weights.sum(axis=0)
        self.weights, self.log_scale = weights / np.where(total > 0, total, 1), self.log_scale + top + np.log(total)
        if (possible := self.weights.any(axis=1)).any():
            self.keep(np.flatnonzero(possible))


def enumerate_worlds(program: Program) -> Worlds | None:
    """Every possible world of a finite plan, or None if there are too many."""
    plan, table, roots = program.plan, _Table(), set(program.plan.roots)
    reader = {arg: node for node in plan.order for arg in node._args if isinstance(arg, Node)}
    for node in plan.order:
        if isinstance(node._op, Source):
            table.merge()
            values, probabilities = node._op.outcomes(*program.inputs(node, table.draws))
            if program.aligned:
                branches = [(values, probabilities)]
            else:
                shape = len(values), program.width_of(node)
                if shape[1] > 24:
                    return None
                values, probabilities = np.broadcast_to(values, shape), np.broadcast_to(probabilities, shape)
                branches = [(values[:, [each]], probabilities[:, [each]]) for each in range(shape[1])]
            if not branches or not all(table.branch(node, *branch) for branch in branches):
                return None
            continue
        if len(table.weights) * program.widest > 4 * _MAX_VALUES:
            return None
        table.draws[node] = program.compute(node, table.draws)
        if isinstance(node._op, Weighted):
            table.weigh(program.log_weight(node, table.draws))
        for arg in node._args:
            if isinstance(arg, Node) and reader[arg] is node and arg not in roots:
                table.draws.pop(arg, None)
    probabilities = table.weights / table.weights.sum(axis=0)
    return Worlds(program.results(table.draws), probabilities, table.log_scale)


def possible_worlds(program: Program) -> Worlds | None:
    worlds = enumerate_worlds(program) if is_finite(program.plan) else None
    if worlds is not None and np.any(worlds.log_evidence == -np.inf):
        raise ValueError("the condition is impossible: no outcome satisfies it")
    return worlds
