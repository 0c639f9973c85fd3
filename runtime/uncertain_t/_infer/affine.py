"""Seeing through the shifts, multiples and sums at the top of a graph."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from .._graph.node import Node, postorder


def _one_sign(factor: Any) -> bool:
    if isinstance(factor, np.ndarray):
        return not ((factor <= 0).any() and (factor >= 0).any())
    return bool(factor)


def is_negative(slope: Any) -> bool:
    return bool((slope < 0).any() if isinstance(slope, np.ndarray) else slope < 0)


def peel(node: Node) -> tuple[Node, Any, Any]:
    """(pivot, slope, offset), such that the node is `slope * pivot + offset`. The slope has one sign, and isn't 0."""
    slope: Any = 1.0
    offset: Any = 0.0
    while (terms := node._op.terms(node._args)) is not None:
        inner, factor = terms[0]
        if len(terms) == 2:
            shift, sign = terms[1]
            if not isinstance(inner, Node):
                inner, factor, shift, sign = shift, sign, inner, factor
            elif isinstance(shift, Node):
                break
            offset = offset + slope * sign * shift
        elif not _one_sign(slope * factor):
            break
        node, slope = inner, slope * factor
    return node, slope, offset


def linear_walk(root: Node, stop: Callable[[Node], Any] | None = None) -> list[Node]:
    """The nodes from the root down to the outermost that aren't linear, or are a `stop`."""
    return postorder([root], lambda node: (stop and stop(node)) or node._op.terms(node._args) is None)


def linear_parts(order: list[Node], stop: Callable[[Node], Any] | None = None) -> tuple[Any, dict[Node, Any]]:
    """An element-wise graph as a constant, plus a factor on each outermost node that isn't linear or is a `stop`."""
    factors: dict[Node, Any] = {order[-1]: 1.0}
    constant: Any = 0.0
    for node in reversed(order):
        if node in factors and not (stop and stop(node)) and (terms := node._op.terms(node._args)) is not None:
            factor = factors.pop(node)
            for arg, scale in terms:
                if isinstance(arg, Node):
                    factors[arg] = factors.get(arg, 0.0) + factor * scale
                else:
                    constant = constant + factor * scale * arg
    return constant, factors
