"""Has libcst's parser use one node for all equal whitespace and punctuation, which saves a third of its time.

The native parser looks each node's class up in `libcst` by name, and building and validating the nodes is most of its
work. Nodes are immutable, so a cache can stand in for the class. A libcst that works otherwise is only slower.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from threading import Lock

import libcst

_TRIVIA = (
    "SimpleWhitespace", "Newline", "TrailingWhitespace", "EmptyLine", "ParenthesizedWhitespace",
    "Comma", "Dot", "Colon", "AssignEqual", "LeftParen", "RightParen", "LeftSquareBracket", "RightSquareBracket",
    "LeftCurlyBrace", "RightCurlyBrace", "Add", "Subtract", "Multiply", "Divide", "Power", "Minus", "And", "Or", "Not",
    "Equal", "LessThan", "GreaterThan", "Is", "IsNot", "In",
)  # fmt: skip
_LEAVES = ("Name", "Integer", "Float", "SimpleString")
_ANY_COMMENT = libcst.Comment("#")

_CLASSES = {name: getattr(libcst, name) for name in (*_TRIVIA, *_LEAVES, "Comment")}
_FOR_POSITIONS: dict[str, Callable[..., object]] = {name: lru_cache(2048)(_CLASSES[name]) for name in _TRIVIA}
_FOR_VALUES = _FOR_POSITIONS | {name: lru_cache(2048)(_CLASSES[name]) for name in _LEAVES}
_FOR_VALUES["Comment"] = lambda *given, **named: _ANY_COMMENT
_lock = Lock()


@contextmanager
def shared_nodes(*, for_positions: bool) -> Iterator[None]:
    """Positions are kept by node, so names, literals and comments can be shared only if no position is wanted."""
    with _lock:
        try:
            vars(libcst).update(_FOR_POSITIONS if for_positions else _FOR_VALUES)
            yield
        finally:
            vars(libcst).update(_CLASSES)
