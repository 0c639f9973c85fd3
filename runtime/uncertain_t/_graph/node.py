"""The immutable graph behind every uncertain value.

A node is an operation, its arguments (nodes, or constants ready for NumPy) and the value that the plain program
would have computed. Draws are never stored on nodes. Every random variable has a key that is unique across
processes, so a copy that went through a pickle is still the same variable.
"""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self, TypeVar

Shape = tuple[int, ...]
Terms = Sequence[tuple[Any, Any]]


class Keys:
    """Hands out increasing keys, from a random start in each process."""

    take: Callable[[], int]

    def restart(self) -> None:
        self.take = itertools.count(int.from_bytes(os.urandom(8)) >> 4).__next__


keys = Keys()
keys.restart()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=keys.restart)


class Op:
    """How a node's draws follow from its arguments' draws. Draws are arrays of shape (draws, elements)."""

    function: Callable[..., Any]
    elementwise = True  # each element depends only on the matching element of each argument
    keyed = False  # nodes of this kind that share a key are one and the same
    discrete = False  # known to take separate values, so `==` means something
    cost = 1  # of one draw, roughly, in NumPy operations

    def terms(self, args: Sequence[Any]) -> Terms | None:
        """(argument, factor) pairs that add up to the node, if it is linear in its noisy arguments."""
        return None


class _Exact(Op):
    def __reduce__(self) -> str:
        return "EXACT"


EXACT = _Exact()  # a value without noise; as an argument it is replaced by that value


class Node:
    """One value in the graph.

    Three caches keep scalar code fast. `_sigma` is None unless the node is a noisy scalar whose value is a double or
    an int; then it is 0.0, or the standard deviation if the node is known to be normal around that value. Such a
    normal depends only on keys from `_first` to `_last`, so two with separate ranges are independent. `_chance` is
    an event's probability, if known. A keyed node's key is `_first`.

    `_checkpoint` is unset until a question has walked a long linear history through the node. It changes no answer.
    """

    __slots__ = (
        "__weakref__",
        "_args",
        "_chance",
        "_checkpoint",
        "_first",
        "_last",
        "_op",
        "_shape",
        "_sigma",
        "_value",
    )

    _op: Op
    _args: tuple[Any, ...]
    _value: Any
    _shape: Shape
    _sigma: float | None
    _chance: float | None
    _first: int
    _last: int
    _checkpoint: Any

    @classmethod
    def _make(cls, op: Op, args: tuple[Any, ...], value: Any, shape: Shape = ()) -> Self:
        node = object.__new__(cls)
        node._op = op
        node._args = args
        node._value = value
        node._shape = shape
        node._sigma = node._chance = None
        if op.keyed:
            node._first = node._last = keys.take()
        return node

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickle recurses, so it is given a flat list.
        order = postorder([self])
        place = {node: index for index, node in enumerate(order)}
        records = [
            (
                tuple([None if isinstance(arg, Node) else arg for arg in node._args]),
                tuple([place[arg] if isinstance(arg, Node) else None for arg in node._args]),
                tuple([getattr(node, name, None) for name in _STORED]),
            )
            for node in order
        ]
        return _restore, (type(self), records)


N = TypeVar("N", bound=Node)
_STORED = ("_op", "_value", "_shape", "_sigma", "_chance", "_first", "_last")


def _restore(cls: type[N], records: list[tuple[Any, Any, Any]]) -> N:
    nodes: list[N] = []
    for constants, places, fields in records:
        node = object.__new__(cls)
        node._args = tuple([arg if at is None else nodes[at] for arg, at in zip(constants, places, strict=True)])
        node._op, node._value, node._shape, node._sigma, node._chance, node._first, node._last = fields
        nodes.append(node)
    return nodes[-1]


def postorder(roots: Iterable[Node], stop: Callable[[Node], Any] | None = None) -> list[Node]:
    """Every node under the roots once, each after its arguments. It doesn't look under those that `stop` picks."""
    order: list[Node] = []
    seen: set[Node] = set()
    path: list[Any] = []
    node, pending = None, iter(roots)
    while True:
        for arg in pending:
            if isinstance(arg, Node) and arg not in seen:
                seen.add(arg)
                path.append((node, pending))
                node, pending = arg, iter(() if stop and stop(arg) else arg._args)
                break
        else:
            if node is None:
                return order
            order.append(node)
            node, pending = path.pop()
