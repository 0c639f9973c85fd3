"""Room for deeply nested code.

libcst's parser and every later stage recurse once or more for each level of nesting.
"""

import sys
import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_STACK_BYTES = 255 << 20  # address space, not memory; Windows refuses 256 MB
_RECURSION_LIMIT = 40_000

_state = threading.local()


def _in_large_chunk(work: Callable[[], T]) -> T:
    return work()


# CPython keeps frames in 16 kB chunks, and maps and unmaps one each time that recursion crosses its edge. A frame this
# large makes it take one of a megabyte, half of which is left for the frames of `work`.
_in_large_chunk.__code__ = _in_large_chunk.__code__.replace(co_stacksize=1 << 16)


def deep(work: Callable[[], T]) -> T:
    """Do `work` on a large stack. It may still raise RecursionError."""
    if getattr(_state, "is_deep", False):
        return work()
    results: list[T] = []
    errors: list[Exception] = []

    def run() -> None:
        _state.is_deep = True
        try:
            results.append(_in_large_chunk(work))
        except Exception as error:
            errors.append(error)
        except BaseException as panic:  # how the native parser fails
            errors.append(RuntimeError(panic))

    thread = threading.Thread(target=run, daemon=True)
    limit, size = sys.getrecursionlimit(), threading.stack_size(_STACK_BYTES)
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    try:
        thread.start()
        thread.join()
    finally:
        threading.stack_size(size)
        if not thread.is_alive():  # after Ctrl-C it may still be far down
            sys.setrecursionlimit(limit)
    if errors:
        raise errors.pop()
    return results[0]
