"""Has libcst's parser use one node for all equal whitespace and punctuation, which saves a quarter of its time.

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
    "Comma", "Dot", "AssignEqual", "LeftParen", "RightParen", "LeftSquareBracket", "RightSquareBracket",
)  # fmt: skip
_LEAVES = ("Name", "Integer")

_CLASSES = {name: getattr(libcst, name) for name in (*_TRIVIA, *_LEAVES)}
_CACHES: dict[str, Callable[..., object]] = {name: lru_cache(2048)(each) for name, each in _CLASSES.items()}
_lock = Lock()


@contextmanager
def shared_nodes(*, leaves_too: bool) -> Iterator[None]:
    """Positions are kept by node, so names and numbers can be shared only if no position is wanted."""
    with _lock:
        try:
            vars(libcst).update(_CACHES if leaves_too else {name: _CACHES[name] for name in _TRIVIA})
            yield
        finally:
            vars(libcst).update(_CLASSES)
