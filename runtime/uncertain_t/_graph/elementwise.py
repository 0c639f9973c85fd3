"""The element-wise operations, as one table."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .node import Node, Op, Terms

_BY_NAME: dict[str, Elementwise] = {}


class Elementwise(Op):
    """A function that is applied to whole arrays of draws. `logical` ones take events as they are, not as 0 and 1."""

    def __init__(
        self,
        function: Callable[..., Any],
        terms: Callable[[Sequence[Any]], Terms | None] | None = None,
        *,
        name: str = "",
        discrete: bool = False,
        logical: bool = False,
    ) -> None:
        self.function, self.name, self.discrete, self.logical = function, name, discrete or logical, logical
        if terms:
            self.terms = terms  # type: ignore[method-assign, assignment]
        if name:
            _BY_NAME[name] = self

    def __reduce_ex__(self, protocol: Any) -> Any:
        # The named operations are compared by identity.
        return (_named, (self.name,)) if self.name else super().__reduce_ex__(protocol)


def _named(name: str) -> Elementwise:
    return _BY_NAME[name]


def for_ufunc(ufunc: np.ufunc) -> Elementwise:
    return _BY_UFUNC.get(ufunc) or Elementwise(ufunc)


def _product_terms(args: Sequence[Any]) -> Terms | None:
    left, right = args
    if not isinstance(right, Node):
        return ((left, right),)
    return None if isinstance(left, Node) else ((right, left),)


def _quotient_terms(args: Sequence[Any]) -> Terms | None:
    left, right = args
    if isinstance(right, Node) or not (right.all() if isinstance(right, np.ndarray) else right):
        return None
    return ((left, 1 / right),)


def _times(factor: float) -> Callable[[Sequence[Any]], Terms]:
    return lambda args: ((args[0], factor),)


def _hypot(x: Any, y: Any) -> Any:
    """Several times faster than np.hypot, which is only needed where the squares leave the range of a double."""
    try:
        with np.errstate(over="raise", under="raise"):
            squares = np.square(x, dtype=float) + np.square(y, dtype=float)
    except FloatingPointError:
        return np.hypot(x, y)
    if math.isnan(squares.max(initial=0.0)):  # an infinite side outweighs a missing one
        squares = np.where(np.isinf(x) | np.isinf(y), np.inf, squares)
    return np.sqrt(squares, out=squares if squares.ndim else None)


def _power(base: Any, exponent: Any) -> Any:
    # The operator knows that squares and roots are cheap.
    return np.asarray(base, dtype=float) ** exponent


def _bitwise(on_integers: np.ufunc) -> Callable[..., Any]:
    return lambda *args: on_integers(*(np.rint(arg).astype(np.int64) for arg in args))


ADD = Elementwise(np.add, lambda args: ((args[0], 1.0), (args[1], 1.0)), name="add")
SUBTRACT = Elementwise(np.subtract, lambda args: ((args[0], 1.0), (args[1], -1.0)), name="subtract")
MULTIPLY = Elementwise(np.multiply, _product_terms, name="multiply")
DIVIDE = Elementwise(np.divide, _quotient_terms, name="divide")
NEGATIVE = Elementwise(np.negative, _times(-1.0), name="negative")
SAME = Elementwise(lambda draws: draws, _times(1.0), name="same")
AS_FLOAT = Elementwise(lambda draws: np.asarray(draws, dtype=float), _times(1.0), name="as_float")
RADIANS = Elementwise(np.radians, _times(math.pi / 180), name="radians")
DEGREES = Elementwise(np.degrees, _times(180 / math.pi), name="degrees")
ABSOLUTE = Elementwise(np.absolute, name="absolute")
POWER = Elementwise(_power, name="power")
HYPOT = Elementwise(_hypot, name="hypot")
WHERE = Elementwise(np.where, name="where")

GREATER = Elementwise(np.greater, name="greater", logical=True)
GREATER_EQUAL = Elementwise(np.greater_equal, name="greater_equal", logical=True)
LESS = Elementwise(np.less, name="less", logical=True)
LESS_EQUAL = Elementwise(np.less_equal, name="less_equal", logical=True)
EQUAL = Elementwise(np.equal, name="equal", logical=True)
NOT_EQUAL = Elementwise(np.not_equal, name="not_equal", logical=True)
AND = Elementwise(np.logical_and, name="and", logical=True)
OR = Elementwise(np.logical_or, name="or", logical=True)
XOR = Elementwise(np.logical_xor, name="xor", logical=True)
NOT = Elementwise(np.logical_not, name="not", logical=True)

# For each ordering, whether it holds when its left side is the larger.
UPWARD: dict[Op, bool] = {GREATER: True, GREATER_EQUAL: True, LESS: False, LESS_EQUAL: False}

# What `&`, `|`, `^` and `~` mean when no operand is an event.
ON_INTEGERS: dict[Op, Elementwise] = {
    op: Elementwise(_bitwise(ufunc), name=ufunc.__name__, discrete=True)
    for op, ufunc in ((AND, np.bitwise_and), (OR, np.bitwise_or), (XOR, np.bitwise_xor), (NOT, np.invert))
}

_BY_UFUNC: dict[Any, Elementwise] = {
    **{op.function: op for op in _BY_NAME.values() if isinstance(op.function, np.ufunc)},
    **{ufunc: Elementwise(ufunc, discrete=True) for ufunc in (np.floor, np.ceil, np.trunc, np.rint, np.floor_divide)},
    **{ufunc: Elementwise(ufunc) for ufunc in (np.sin, np.cos, np.sqrt, np.exp, np.log, np.arcsin, np.arctan2)},
    np.positive: SAME,
    np.deg2rad: RADIANS,
    np.rad2deg: DEGREES,
    np.fabs: ABSOLUTE,
    np.power: POWER,
    np.hypot: HYPOT,
    np.bitwise_and: AND,
    np.bitwise_or: OR,
    np.bitwise_xor: XOR,
    np.invert: NOT,
}
