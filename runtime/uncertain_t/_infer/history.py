"""The moments of an element-wise sum of normal readings, without walking the same history twice.

A filter that is asked about at every step would look through all of its earlier steps each time. So a long walk leaves
a checkpoint on its nodes: the means and covariances of the few values at which it ended. The next walk stops at the
nodes that carry it.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from .._graph.node import Node
from .._graph.sources import NORMAL
from .._graph.structure import Gather
from .affine import linear_parts, linear_walk

_LONG_WALK = 32  # nodes
_MOST_CARRIED = 16  # values from before a checkpoint; their covariances take time by the square
_CANCELLED = 1e-8  # a variance this small a share of its terms has lost too many digits


class _Reading(NamedTuple):
    """A normal source, or one element of it."""

    key: int
    element: int | None


class _Sum(NamedTuple):
    """A constant plus factors on variables: readings, or the `id` of a node from before a checkpoint."""

    constant: Any
    factors: dict[Hashable, Any]


class _Checkpoint:
    """The joint distribution of the variables at which a walk ended. It holds no node, so it keeps none alive."""

    def __init__(self, read: set[Hashable]) -> None:
        self.means: dict[Hashable, Any] = {}
        self.covariances: dict[Hashable, dict[Hashable, Any]] = {}  # a missing pair is independent
        self.read = read  # at least every reading behind the variables; later checkpoints add to the same set
        self.sums: dict[int, _Sum] = {}

    def _is_variable(self, node: Node) -> bool:
        return id(node) in self.means

    def sum_for(self, node: Node) -> _Sum:
        """A reading, or a node that the walk passed through, in terms of the variables."""
        if reading := _reading(node):
            return _Sum(0.0, {reading: 1.0})
        if id(node) not in self.sums:
            self.sums[id(node)] = _as_sum(*linear_parts(linear_walk(node, self._is_variable), self._is_variable))
        return self.sums[id(node)]

    def mean(self, value: _Sum) -> Any:
        return sum((factor * self.means[name] for name, factor in value.factors.items()), value.constant)

    def terms(self, a: _Sum, b: _Sum) -> list[Any]:
        """These add up to the covariance."""
        return [
            factor * covariance * b.factors[other]
            for name, factor in a.factors.items()
            for other, covariance in self.covariances[name].items()
            if other in b.factors
        ]

    def variance(self, value: _Sum) -> Any:
        """None if its terms cancel so nearly that rounding would show."""
        terms = self.terms(value, value)
        total = sum(terms)
        return None if len(terms) > len(value.factors) and np.any(total < _CANCELLED * sum(map(abs, terms))) else total

    def has_read(self, reading: _Reading) -> bool:
        whole = _Reading(reading.key, None)
        return reading in self.read or whole in self.read or (reading == whole and reading.key in self.read)


def _reading(node: Node) -> _Reading | None:
    if node._op is NORMAL:
        return _Reading(node._first, None)
    if node._sigma and isinstance(node._op, Gather):
        return _Reading(node._first, int(node._op.positions[0]))
    return None


def _as_sum(constant: Any, parts: dict[Node, Any]) -> _Sum:
    factors: dict[Hashable, Any] = {}
    for node, factor in parts.items():
        name = _reading(node) or id(node)
        factors[name] = factors.get(name, 0.0) + factor
    return _Sum(constant, factors)


def _joint(ends: list[Node], stops: dict[Node, _Checkpoint]) -> _Checkpoint | None:
    """Of the nodes at which a walk ended; None unless each is a new reading or known to one earlier checkpoint."""
    readings = {reading: node for node in ends if (reading := _reading(node))}
    carried: dict[Hashable, Node] = {id(node): node for node in ends if not _reading(node)}
    checkpoints = {stops.get(node) for node in carried.values()}
    if len(checkpoints) > 1 or None in checkpoints:
        return None
    if any(element is not None and (key, None) in readings for key, element in readings):
        return None
    earlier = (checkpoints and checkpoints.pop()) or _Checkpoint(set())
    joint = _Checkpoint(earlier.read)
    for reading, node in readings.items():
        if reading in earlier.means:
            carried[reading] = node
        elif earlier.has_read(reading):
            return None
        else:
            mean, sigma = node._args if node._op is NORMAL else (float(node._value), node._sigma)
            joint.means[reading], joint.covariances[reading] = mean, {reading: sigma * sigma}
    if len(carried) > _MOST_CARRIED:
        return None
    sums = {name: earlier.sum_for(node) for name, node in carried.items()}
    for name, value in sums.items():
        if (variance := earlier.variance(value)) is None:
            return None
        joint.means[name] = earlier.mean(value)
        joint.covariances[name] = {
            other: variance if theirs is value else sum(earlier.terms(value, theirs)) for other, theirs in sums.items()
        }
    return joint


def _of_readings(mean: Any, parts: dict[Node, Any]) -> tuple[Any, Any]:
    """A short cut for a few separate readings."""
    variance: Any = 0.0
    for node, factor in parts.items():
        spread = factor * node._args[1]
        mean, variance = mean + factor * node._args[0], variance + spread * spread
    return mean, variance**0.5


def _moments(order: list[Node], stops: dict[Node, _Checkpoint]) -> tuple[Any, Any] | None:
    constant, parts = linear_parts(order, stops.get)
    if len(order) <= _LONG_WALK and len({node._first for node in parts if node._op is NORMAL}) == len(parts):
        return _of_readings(constant, parts)
    if (joint := _joint(list(parts), stops)) is None:
        return None
    value = _as_sum(constant, parts)
    if (variance := joint.variance(value)) is None:
        return None
    if len(order) > _LONG_WALK:
        joint.read.update(each for name in joint.means if isinstance(name, _Reading) for each in (name, name.key))
        for node in order:
            if not _reading(node):
                node._checkpoint = joint
    return joint.mean(value), variance**0.5


def elementwise_moments(root: Node) -> tuple[Any, Any] | None:
    """The mean and standard deviation, if the root is linear in normal readings, element by element."""
    stops: dict[Node, _Checkpoint] = {}

    def at_checkpoint(node: Node) -> bool:
        if checkpoint := getattr(node, "_checkpoint", None):
            stops[node] = checkpoint
        return checkpoint is not None

    moments = _moments(linear_walk(root, at_checkpoint), stops)
    return _moments(linear_walk(root), {}) if moments is None and stops else moments
