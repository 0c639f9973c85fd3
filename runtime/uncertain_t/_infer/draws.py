"""Draws of one value, in its own shape and type."""

from __future__ import annotations

import numpy as np

from .._graph.node import EXACT, Node
from .._graph.plain import Array, boxed
from .._graph.streams import Stream
from .finite import possible_worlds
from .plan import Plan
from .program import Program
from .sampling import draw, proposals


def whole_if_counted(draws: Array, node: Node) -> Array:
    """Draws are floats, so that they can't overflow. A die or a count is given back as integers."""
    counted = type(node._value) is int or getattr(getattr(node._value, "dtype", None), "kind", "") in ("i", "u")
    if (
        counted
        and draws.dtype.kind == "f"
        and draws.size
        and np.all((np.abs(draws) < 2**53) & (np.rint(draws) == draws))
    ):
        return draws.astype(np.int64)
    return draws


def sample(node: Node, count: int, stream: Stream) -> Array:
    """Joint draws, of shape (count, *shape)."""
    if node._op is EXACT or not count:
        plain = np.asarray(node._value) if node._shape or np.isscalar(node._value) else boxed(node._value)
        return np.broadcast_to(plain, (count, *node._shape)).copy()
    plan = Plan([node])
    program = Program(plan, jointly=any(each._shape not in ((), plan.shape) for each in plan.sources))
    with np.errstate(all="ignore"):
        worlds = possible_worlds(program) if plan.weights and not (plan.shape and program.aligned) else None
        if worlds is None:
            draws = draw(program, stream, count)[0]
        else:
            draws = worlds.values[0][stream.rng.choice(len(worlds.values[0]), count, p=worlds.probabilities[:, 0])]
    return whole_if_counted(np.array(draws), node).reshape(count, *node._shape)


def probe(node: Node) -> Array:
    """A few draws of a few elements, the same every time, ignoring any evidence."""
    plan, stream = Plan([node]), Stream()
    program = Program(plan, np.unique(np.linspace(0, plan.size - 1, min(plan.size, 16)).astype(int)))
    with np.errstate(all="ignore"):
        return next(proposals(program, stream, 64))[0][0] if plan.weights else draw(program, stream, 64)[0]
