"""Recognising the length of a vector of independent normals with one sigma, however it is spelled."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._graph.elementwise import ABSOLUTE, HYPOT, MULTIPLY, POWER
from .._graph.node import Node
from .._graph.plain import Array, floats
from .._graph.structure import Gather, Reduce, size_of
from . import chi
from .affine import linear_parts, linear_walk
from .linear import independent, normal_moments, same
from .marginal import joint_moments

_OUTERMOST = (HYPOT.function, POWER.function, np.sqrt, np.square, np.add, np.subtract, np.multiply)
_BLOCK = 1 << 15
_ROUNDING = 1e-9  # sigmas this close are equal, and a correlation this small is none


class Length(NamedTuple):
    """`constant` plus the sum of the axes' squares; or the root of that."""

    rooted: bool
    constant: Any
    sigma: Any
    means: Sequence[Any]

    def _in_sigmas(self, cut: Any) -> tuple[Any, Any]:
        """The chi's radius, which isn't finite where there is no noise or no number, and a threshold on the chi."""
        cut = np.divide(cut, self.sigma)  # before squaring, which may leave the range of a double
        square = cut * abs(cut) if self.rooted else cut / self.sigma
        radius = np.sqrt(sum(np.square(np.divide(mean, self.sigma)) for mean in self.means))
        return radius, np.sqrt(np.maximum(square - np.divide(self.constant, self.sigma) / self.sigma, 0.0))

    def below(self, cut: float) -> float:
        """For a scalar, the probability of being below a threshold, or NaN."""
        radius, cut = self._in_sigmas(cut)
        return float(chi.cdf(len(self.means), radius, cut)) if math.isfinite(radius) else math.nan

    def decide(self, cut: Any, upward: bool, alpha: float, plain: Array) -> Array:
        """Whether each element is beyond a threshold with a probability above α, or else its `plain` answer."""

        def block(plain: Array, cut: Any, constant: Any, sigma: Any, *means: Any) -> Any:
            radius, cut = Length(self.rooted, constant, sigma, means)._in_sigmas(cut)
            decision = chi.quantile_is_above(len(means), radius, cut, 1 - alpha if upward else alpha) == upward
            return np.where(np.isfinite(radius) & (cut == cut), decision, plain)

        return _by_blocks(block, plain, cut, self.constant, self.sigma, *self.means)


def _by_blocks(decide: Callable[..., Any], *operands: Any) -> Array:
    """So that the working arrays stay small. Scalars stay scalars."""
    arrays = [each for each in operands if np.ndim(each)]
    decisions = np.empty(np.broadcast(*arrays).shape, dtype=bool)
    start = 0
    for parts in np.nditer(
        [decisions, *arrays], ["external_loop", "buffered", "zerosize_ok"], order="C", buffersize=_BLOCK
    ):
        count, blocks = len(parts[0]), iter(parts[1:])
        decisions.ravel()[start : start + count] = decide(
            *(next(blocks) if np.ndim(each) else each for each in operands)
        )
        start += count
    return decisions


def _is_power(node: Node, ufunc: np.ufunc, exponent: float) -> bool:
    if node._op is POWER:
        return isinstance(node._args[1], int | float) and node._args[1] == exponent
    return getattr(node._op, "function", None) is ufunc


def _base(node: Node) -> Node | None:
    """What the node is the square of."""
    if node._op is MULTIPLY and all(isinstance(arg, Node) for arg in node._args):
        left, right = node._args
        alike = left is right or (_equal_values(left, right) and same(left, right))
        return left if alike else None
    return node._args[0] if _is_power(node, np.square, 2) else None


def _equal_values(a: Node, b: Node) -> bool:
    return a._value == b._value if a._sigma and b._sigma else np.array_equal(floats(a._value), floats(b._value), True)


def _is_norm(node: Node) -> bool:
    function: Any = node._op.function if isinstance(node._op, Reduce) else None
    return getattr(function, "func", None) is np.linalg.norm and function.keywords["ord"] in (None, 2)


class _Squares:
    """A sum of squares, as it is collected. Each method says whether its node had the form."""

    def __init__(self) -> None:
        self.axes: list[Node] = []
        self.factors: list[Any] = []
        self.constant: Any = 0.0
        self.budget = 8 * chi.MOST_AXES  # of squares to look into: they may be nested very deeply

    def add_square(self, node: Any, factor: Any) -> bool:
        self.budget -= 1
        if not isinstance(node, Node):
            self.constant = self.constant + factor * floats(node) ** 2
            return True
        if self.budget < 0:
            return False
        if node._op is HYPOT or node._op is ABSOLUTE:
            return all(self.add_square(arg, factor) for arg in node._args)
        if _is_power(node, np.sqrt, 0.5):
            return self.add_sum(node._args[0], factor)
        if _is_norm(node):
            return self._add_each(node, node._args[0], factor)
        self.axes.append(node)
        self.factors.append(factor)
        return True

    def add_sum(self, node: Node, factor: Any) -> bool:
        if node._sigma:  # it is normal
            return False
        constant, parts = linear_parts(linear_walk(node))
        self.constant = self.constant + factor * constant
        added = all(_everywhere(scale > 0) and self._add_part(part, factor * scale) for part, scale in parts.items())
        return added and _everywhere(constant >= 0)

    def _add_part(self, node: Node, factor: Any) -> bool:
        op = node._op
        if isinstance(op, Reduce) and isinstance(op.factors, float):  # a sum or a mean
            base = _base(node._args[0])
            return base is not None and self._add_each(node, base, factor * op.factors)
        return (base := _base(node)) is not None and self.add_square(base, factor)

    def _add_each(self, reduced: Node, vectors: Node, factor: Any) -> bool:
        assert isinstance(reduced._op, Reduce)
        if reduced._op.fan_in > chi.MOST_AXES or vectors._shape != reduced._args[0]._shape:
            return False
        for positions in reduced._op.groups.T:
            self.add_square(Node._make(Gather(positions, [size_of(vectors)]), (vectors,), None, reduced._shape), factor)
        return True


def _everywhere(holds: Any) -> bool:
    return holds if type(holds) is bool else bool(holds.all())


def _uncorrelated_moments(axes: list[Node], root: Node) -> list[Any] | None:
    """Each axis's mean and sigma, if all are normal and uncorrelated, as a Sobel filter's two are."""
    if all(independent(*pair) for pair in itertools.combinations(axes, 2)):
        moments = list(itertools.takewhile(bool, map(normal_moments, axes)))
        return moments if len(moments) == len(axes) else None
    if (joint := joint_moments(axes, root._shape)) is None:
        return None
    if not all((np.abs(rows[:-1]) <= _ROUNDING * rows[-1]).all() for rows in joint[1]):
        return None
    shape = root._shape
    return [(mean.reshape(shape), np.sqrt(rows[-1]).reshape(shape)) for mean, rows in zip(*joint, strict=True)]


def as_length(node: Node) -> Length | None:
    if getattr(node._op, "function", None) not in _OUTERMOST and not isinstance(node._op, Reduce):
        return None
    squares, rooted = _Squares(), node._op is HYPOT or _is_power(node, np.sqrt, 0.5) or _is_norm(node)
    if not (squares.add_square if rooted else squares.add_sum)(node, 1.0) or len(squares.axes) > chi.MOST_AXES:
        return None
    if not _everywhere(squares.constant != math.inf) or (moments := _uncorrelated_moments(squares.axes, node)) is None:
        return None
    scaled = (
        (mean, sigma) if _everywhere(factor == 1) else (mean * factor**0.5, sigma * factor**0.5)
        for (mean, sigma), factor in zip(moments, squares.factors, strict=True)
    )
    means, (sigma, *others) = zip(*scaled, strict=True)
    if not all(_everywhere(abs(other - sigma) <= _ROUNDING * sigma) for other in others):
        return None
    return Length(rooted, squares.constant, sigma, means)
