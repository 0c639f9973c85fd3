"""Turning a graph that mixes neighbouring elements into an element-wise one, for questions about each element alone.

In `hypot(dx, dy)` of an image's differences, a pixel's answer depends on its neighbours only through `dx` and `dy`,
which are jointly normal. So those two are drawn in place of the image. Each element keeps its own distribution; how
the elements move together is lost.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from .._graph.elementwise import ADD, MULTIPLY
from .._graph.node import Node, Shape, postorder
from .._graph.plain import Array
from .._graph.sources import NORMAL
from .._graph.structure import Structural, broadcast_elements
from .linear import Expansion
from .plan import Plan

_FEWEST_ELEMENTS = 64  # below this, drawing every reading is as quick
_MOST_INPUTS = 9
_MOST_TERMS = 64  # in one sum
_BLOCK = 1 << 14
_ROUNDING = 1e-12


def marginal_plan(plan: Plan) -> Plan:
    """An aligned plan in which each element has the same distribution, or else the plan itself."""
    if plan.aligned or plan.size < _FEWEST_ELEMENTS or (split := _split(plan)) is None:
        return plan
    inputs, outer = split
    moments = joint_moments(inputs, plan.shape) if len(inputs) <= _MOST_INPUTS else None
    if moments is None:
        return plan
    rebuilt = dict(zip(inputs, _correlated_normals(*moments, plan.shape), strict=True))
    for node in outer:
        args = tuple(rebuilt[arg] if isinstance(arg, Node) else arg for arg in node._args)
        rebuilt[node] = Node._make(node._op, args, None, plan.shape)
    return Plan([rebuilt[plan.roots[0]]])


def _split(plan: Plan) -> tuple[list[Node], list[Node]] | None:
    """The outermost nodes that may be linear in normal readings, and the element-wise nodes built on those."""
    outer: dict[Node, list[Node]] = {}
    for node in plan.order:
        op, args = node._op, [arg for arg in node._args if isinstance(arg, Node)]
        curved = any(arg in outer for arg in args)
        if (op.keyed and op is not NORMAL) or (isinstance(op, Structural) and curved):
            return None
        if op.elementwise and op is not NORMAL and (curved or op.terms(node._args) is None):
            if not node._shape:  # its function may take only one column of draws, as a lifted one does
                return None
            outer[node] = args
    inputs = dict.fromkeys(arg for args in outer.values() for arg in args if arg not in outer)
    return (list(inputs), list(outer)) if outer else None


def _may_expand(node: Node) -> bool:
    op = node._op
    if isinstance(op, Structural):
        return op.fan_in <= _MOST_TERMS
    return op is NORMAL or (not op.keyed and op.terms(node._args) is not None)


def joint_moments(inputs: list[Node], shape: Shape) -> tuple[Array, list[Array]] | None:
    """Each input's mean, and its covariance with each earlier input and itself, at every element."""
    if not all(map(_may_expand, postorder(inputs))):
        return None
    size = math.prod(shape)
    means = np.empty((len(inputs), size))
    covariances = [np.empty((place + 1, size)) for place in range(len(inputs))]
    for start in range(0, size, _BLOCK):
        elements, block = np.arange(start, min(start + _BLOCK, size)), slice(start, start + _BLOCK)
        earlier: list[Expansion] = []
        for node, mean, covariance in zip(inputs, means, covariances, strict=True):
            expansion = Expansion(node, broadcast_elements(elements, shape, node._shape), share=False)
            if not expansion.linear:
                return None
            mean[block] = expansion.mean
            covariance[:, block] = [*map(expansion.covariance, earlier), expansion.variance()]
            earlier.append(expansion)
    if any(np.isinf(each).any() for each in covariances):
        return None
    return means, [np.nan_to_num(each, copy=False) for each in covariances]


def _correlated_normals(means: Array, covariances: list[Array], shape: Shape) -> list[Node]:
    """Each input as multiples of the earlier ones' errors, plus an error of its own.

    This is the LDL decomposition, which keeps two inputs that are one and the same exactly equal in every draw.
    """

    def constant(values: Array) -> Any:
        return float(values[0]) if values[0] and (values == values[0]).all() else values.reshape(shape)

    errors: list[tuple[Node, Array, list[Array]]] = []  # each with its variance, and its input's factors
    inputs = []
    for mean, covariance in zip(means, covariances, strict=True):
        factors: list[Array] = []
        for (_, variance, theirs), shared in zip(errors, covariance, strict=False):
            left = shared - _explained(factors, theirs, errors)
            factors.append(np.divide(left, variance, out=np.zeros_like(left), where=variance > 0))
        own = covariance[-1] - _explained(factors, factors, errors)
        own[own <= _ROUNDING * covariance[-1]] = 0.0
        total = error = Node._make(NORMAL, (0.0, constant(np.sqrt(own))), None, shape)
        for (earlier, _, _), factor in zip(errors, factors, strict=True):
            if factor.any():
                part = Node._make(MULTIPLY, (earlier, constant(factor)), None, shape)
                total = Node._make(ADD, (total, part), None, shape)
        inputs.append(Node._make(ADD, (total, mean.reshape(shape)), None, shape))
        errors.append((error, own, factors))
    return inputs


def _explained(mine: list[Array], theirs: list[Array], errors: list[tuple[Node, Array, list[Array]]]) -> Any:
    """The part of two inputs' covariance that comes from earlier errors."""
    return sum(a * b * error[1] for a, b, error in zip(mine, theirs, errors, strict=False))
