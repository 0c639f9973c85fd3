"""Interval arithmetic: the least and the greatest that each node can be, when each reading is within a range.

Bounds may be too wide, never too narrow. A NaN at either end means that nothing is known, as near a pole, a wrap or
the edge of a domain. An event's bounds are whether it must hold, and whether it may.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np

from ..._graph import elementwise as ops
from ..._graph.node import Node
from ..._graph.sources import NORMAL
from ..plan import Plan
from ..program import Program

_MOST_CYCLES = 1.5  # of a repeating function; with more, a few points can't be trusted to follow it

Bounds = tuple[Any, Any]
Rule = Callable[..., Bounds]  # takes the operation's function, and then each argument's bounds


def _rising(function: Any, *args: Bounds) -> Bounds:
    return function(*(low for low, _ in args)), function(*(high for _, high in args))


def _falling(function: Any, arg: Bounds) -> Bounds:
    return function(arg[1]), function(arg[0])


def _difference(function: Any, left: Bounds, right: Bounds) -> Bounds:
    return function(left[0], right[1]), function(left[1], right[0])


def _at_corners(function: Any, *args: Bounds) -> Bounds:
    """For a function that goes one way along each argument, whichever way that is."""
    values = [function(*corner) for corner in itertools.product(*(arg[: 1 + (arg[0] is not arg[1])] for arg in args))]
    return reduce(np.minimum, values), reduce(np.maximum, values)


def _unless(unknown: Any, bounds: Bounds) -> Bounds:
    return (np.where(unknown, np.nan, bounds[0]), bounds[1]) if np.any(unknown) else bounds


def _spans_zero(arg: Bounds) -> Any:
    return (arg[0] <= 0) & (arg[1] >= 0)


def _size(arg: Bounds) -> Bounds:
    low, high = arg
    if np.result_type(low).kind == "b":
        return arg
    return np.maximum(np.maximum(low, 0.0 - high), 0.0), np.maximum(0.0 - low, high)


def _even(function: Any, *args: Bounds) -> Bounds:
    return _rising(function, *map(_size, args))


def _product(function: Any, left: Bounds, right: Bounds) -> Bounds:
    return _rising(function, *[_size(left)] * 2) if left is right else _at_corners(function, left, right)


def _quotient(function: Any, *args: Bounds) -> Bounds:
    return _unless(_spans_zero(args[-1]), _at_corners(function, *args))


def _power(function: Any, base: Bounds, exponent: Bounds) -> Bounds:
    low, high = _at_corners(function, base, exponent)
    if exponent[0] is not exponent[1]:
        return _unless(base[0] <= 0, (low, high))
    through_zero = _spans_zero(base)
    low = np.where(through_zero & (exponent[0] > 0), np.minimum(low, 0.0), low)
    return _unless(through_zero & (exponent[0] < 0), (low, high))


def _wave(crest: float, function: Any, arg: Bounds) -> Bounds:
    low, high = _at_corners(function, arg)
    start, end = ((each - crest) / math.tau for each in arg)
    trough = np.floor(start + 0.5) < np.floor(end + 0.5)
    bounds = np.minimum(low, 1.0 - 2 * trough), np.maximum(high, 2 * (np.floor(start) < np.floor(end)) - 1.0)
    return _unless(end - start > _MOST_CYCLES, bounds)


def _tangent(function: Any, arg: Bounds) -> Bounds:
    low, high = _rising(function, arg)
    return _unless((low > high) | (arg[1] - arg[0] >= math.pi), (low, high))


def _angle(function: Any, y: Bounds, x: Bounds) -> Bounds:
    return _unless(_spans_zero(y) & (x[0] <= 0), _at_corners(function, y, x))


def _remainder(function: Any, arg: Bounds, period: Bounds) -> Bounds:
    low, high = (function(each, period[0]) for each in arg)
    wraps = (low > high) | (np.subtract(arg[1], arg[0], dtype=float) >= period[0])
    return _unless(wraps | (period[0] != period[1]) | (period[0] <= 0), (low, high))


def _truth(arg: Bounds) -> Bounds:
    if np.result_type(arg[0]).kind == "b":
        return arg
    return ((arg[0] > 0) | (arg[1] < 0)) & (arg[0] <= arg[1]), (arg[0] != 0) | (arg[1] != 0)


def _logical(function: Any, *args: Bounds) -> Bounds:
    return _at_corners(function, *map(_truth, args))


def _choice(function: Any, condition: Bounds, chosen: Bounds, otherwise: Bounds) -> Bounds:
    must, may = _truth(condition)
    lows, highs = ([function(case, chosen[end], otherwise[end]) for case in (must, may)] for end in (0, 1))
    return np.minimum(*lows), np.maximum(*highs)


def _ordering(upward: bool, function: Any, left: Bounds, right: Bounds) -> Bounds:
    must, may = _difference(function, left, right)[:: 1 if upward else -1]
    known = (left[0] <= left[1]) & (right[0] <= right[1])
    return must & known, may | np.logical_not(known)


def _named(rule: Rule, names: str) -> dict[Any, Rule]:
    return {getattr(np, name): rule for name in names.split()}


_RULES: dict[Any, Rule] = {
    **_named(_rising, "add maximum minimum clip radians degrees sqrt cbrt exp exp2 expm1 log log2 log10 log1p"),
    **_named(_rising, "arcsin arctan sinh tanh arcsinh arccosh arctanh logaddexp sign floor ceil trunc rint round"),
    **_named(_falling, "negative arccos"),
    **_named(_even, "absolute square cosh"),
    **_named(_quotient, "divide floor_divide reciprocal"),
    **_named(_logical, "logical_and logical_or logical_xor logical_not"),
    **{op.function: partial(_ordering, upward) for op, upward in ops.UPWARD.items()},
    ops.SAME.function: _rising,
    ops.AS_FLOAT.function: _rising,
    ops.HYPOT.function: _even,
    ops.POWER.function: _power,
    np.subtract: _difference,
    np.multiply: _product,
    np.sin: partial(_wave, math.pi / 2),
    np.cos: partial(_wave, 0.0),
    np.tan: _tangent,
    np.arctan2: _angle,
    np.remainder: _remainder,
    np.where: _choice,
}


def _rule(node: Node) -> Rule | None:
    function = node._op.function
    return _RULES.get(function.func if isinstance(function, partial) else function)


def can_bound(plan: Plan) -> bool:
    """Whether the plan is made of normal readings, numbers, and operations that have a rule."""
    return plan.aligned and all(
        (node._op is NORMAL or _rule(node))
        and not any(isinstance(arg, np.ndarray) and arg.dtype == object for arg in node._args)
        for node in plan.order
    )


def root_bounds(program: Program, box: list[Bounds]) -> list[Bounds]:
    """Of the plan's roots, when each source's error, in sigmas, is within its side of the box."""
    plan = program.plan
    sides = dict(zip(plan.sources, box, strict=True))
    found: dict[Node, Bounds] = {}
    for node in plan.order:
        args, function = program.args.get(node, node._args), node._op.function
        if node in sides:
            found[node] = function(sides[node][0], *args), function(sides[node][1], *args)
        else:
            rule = _rule(node)
            assert rule
            found[node] = rule(function, *[found[arg] if isinstance(arg, Node) else (arg, arg) for arg in args])
        for arg in plan.last_reads.get(node, ()):
            del found[arg]
    return [found[root] for root in plan.roots]
