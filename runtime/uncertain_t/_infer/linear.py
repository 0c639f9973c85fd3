"""The mean and standard deviation of anything that is linear in normal readings.

Factors are pushed from the root down to the readings in one pass, so shared subgraphs cost nothing extra.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from .._graph.elementwise import SUBTRACT
from .._graph.node import Node, postorder
from .._graph.plain import Array
from .._graph.sources import NORMAL
from .._graph.structure import Link, Structural, broadcast_elements, size_of
from .history import elementwise_moments

_FEW = 32
_MAX_TERMS = 1 << 23  # beyond this the bookkeeping takes more memory than sampling does

# A sparse matrix: for each entry, an element of the root, an element of some node, and the factor between them.
Entries = tuple[Array, Array, Array]


def normal_moments(root: Node) -> tuple[Any, Any] | None:
    """The mean and standard deviation, broadcastable to the root's shape, if it is normal."""
    if root._sigma:
        return float(root._value), root._sigma
    if root._op is NORMAL:
        return root._args[0], root._args[1]
    if root._op.elementwise and root._op.terms(root._args) is None:
        return None
    with np.errstate(all="ignore"):
        if moments := elementwise_moments(root):
            return moments
        order = postorder([root])
        if any(node._op.keyed and node._op is not NORMAL for node in order):
            return None
        return _sparse(order)


def same(a: Node, b: Node) -> bool:
    """Whether two nodes are one value, as `x + y` written twice is."""
    if a is b:
        return True
    if a._shape != b._shape or independent(a, b):
        return False
    gap = normal_moments(Node._make(SUBTRACT, (a, b), None, a._shape))
    return gap is not None and not np.any(gap[0]) and not np.any(gap[1])


def independent(a: Any, b: Any) -> bool:
    if getattr(a, "_sigma", None) and getattr(b, "_sigma", None) and (a._last < b._first or b._last < a._first):
        return True
    left, right = ({node._first for node in postorder([side]) if node._op.keyed} for side in (a, b))
    return left.isdisjoint(right)


def _merged(parts: list[Entries], size: int) -> Entries:
    """One entry for each pair of elements."""
    rows, columns, factors = (
        parts[0] if len(parts) == 1 else (np.concatenate(each) for each in zip(*parts, strict=True))
    )
    pairs = rows * size + columns
    if len(pairs) < 2 or (pairs[1:] > pairs[:-1]).all():
        return rows, columns, factors
    order = np.argsort(pairs, kind="stable")
    firsts = np.flatnonzero(np.diff(pairs[order], prepend=-1))
    return rows[order[firsts]], columns[order[firsts]], np.add.reduceat(factors[order], firsts)


def _at(constant: Any, columns: Array, node: Node) -> Any:
    if not np.ndim(constant):
        return constant
    return np.ravel(constant)[broadcast_elements(columns, node._shape, constant.shape)]


def _links(node: Node, columns: Array) -> list[Link] | None:
    op = node._op
    if isinstance(op, Structural):
        return op.links(node._args, columns) if len(columns) * op.fan_in <= _limit(node) else None
    terms = op.terms(node._args)
    if terms is None:
        return None
    places = np.arange(len(columns))
    shapes = [arg._shape if isinstance(arg, Node) else np.shape(arg) for arg, _ in terms]
    return [
        (arg, places, broadcast_elements(columns, node._shape, shape), _at(scale, columns, node))
        for (arg, scale), shape in zip(terms, shapes, strict=True)
    ]


def _limit(node: Node) -> int:
    return max(_MAX_TERMS, size_of(node), size_of(node._args[0]))


class Expansion:
    """Some elements of a node, one a row, as a mean plus factors on the readings' standardised errors.

    A total that many rows share, as in `x - x.mean()`, would put every reading in every row. With `share`, such a
    node is left as it is, in `shared`.
    """

    def __init__(self, root: Node, elements: Array, *, share: bool) -> None:
        self.size, self.share = len(elements), share
        self.mean = np.zeros(self.size)
        self.errors: dict[int, Entries] = {}
        self.shared: list[tuple[Node, Entries]] = []
        self.linear = self._push(root, (np.arange(self.size), elements, np.ones(self.size)))

    def _push(self, root: Node, start: Entries) -> bool:
        pending: dict[Node, list[Entries]] = {root: [start]}
        readings: dict[int, tuple[Node, list[Entries]]] = {}
        for node in reversed(postorder([root])):
            if node not in pending:
                continue
            op = node._op
            if op is NORMAL:
                readings.setdefault(node._first, (node, []))[1].extend(pending.pop(node))
                continue
            rows, columns, factors = _merged(pending.pop(node), size_of(node))
            dense = isinstance(op, Structural) and min(len(rows), op.fan_in) > _FEW >= size_of(node)
            if dense and self.share:
                self.shared.append((node, (rows, columns, factors)))
                continue
            links = _links(node, columns)
            if links is None:
                return False
            for arg, places, elements, scale in links:
                kept = scale != 0 if isinstance(op, Structural) and op.skips_zeros and np.ndim(scale) else slice(None)
                entries = rows[places][kept], elements[kept], (factors[places] * scale)[kept]
                if isinstance(arg, Node):
                    pending.setdefault(arg, []).append(entries)
                else:
                    self.mean += self.by_row(entries[0], entries[2] * np.ravel(arg)[entries[1]])
        for key, (node, parts) in readings.items():
            rows, columns, factors = _merged(parts, size_of(node))
            self.mean += self.by_row(rows, factors * _at(node._args[0], columns, node))
            self.errors[key] = rows, columns, factors * _at(node._args[1], columns, node)
        return True

    def by_row(self, rows: Array, terms: Array) -> Array:
        return np.bincount(rows, terms, self.size)

    def variance(self) -> Array:
        return sum((self.by_row(rows, factors**2) for rows, _, factors in self.errors.values()), np.zeros(self.size))

    def covariance(self, other: Expansion) -> Array:
        """Of each row with the same row of another expansion, or with its only row."""
        total = np.zeros(self.size)
        for key in sorted(self.errors.keys() & other.errors.keys()):
            (rows, columns, factors), (their_rows, held, theirs) = self.errors[key], other.errors[key]
            if len(held) and len(columns):
                if other.size > 1:
                    stride = max(columns.max(), held.max()) + 1
                    columns, held = rows * stride + columns, their_rows * stride + held
                places = np.searchsorted(held, columns).clip(max=len(held) - 1)
                total += self.by_row(rows, np.where(held[places] == columns, factors * theirs[places], 0.0))
        return total


def _sparse(order: list[Node]) -> tuple[Any, Any] | None:
    root = order[-1]
    if any(node._op is not NORMAL and node._op.elementwise and node._op.terms(node._args) is None for node in order):
        return None
    direct = Expansion(root, np.arange(size_of(root)), share=True)
    if not direct.linear:
        return None
    mean, variance = direct.mean, direct.variance()
    totals: list[tuple[Array, Expansion]] = []
    for node, (rows, columns, factors) in direct.shared:
        for element in np.unique(columns):
            total = Expansion(node, element[None], share=False)
            if not total.linear:
                return None
            factor = direct.by_row(rows, factors * (columns == element))
            with_others = sum(other_factor * other.covariance(total) for other_factor, other in totals)
            mean = mean + np.where(factor == 0, 0.0, factor * total.mean)
            variance += factor * (factor * total.variance() + 2 * (direct.covariance(total) + with_others))
            totals.append((factor, total))
    sigma = np.sqrt(variance.clip(0))
    if not root._shape:
        return float(mean[0]), float(sigma[0])
    return mean.reshape(root._shape), sigma.reshape(root._shape)
