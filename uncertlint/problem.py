"""The two ways that input can be bad: one file that is skipped, and a mistake that stops the run."""

import os
from collections.abc import Iterable

from msgspec import Struct

TOO_DEEP = "nested too deeply to analyse; split the longest chain in it, or add the file to `exclude`"


class Problem(Struct, frozen=True):
    """Why one file could not be read or written. The other files are still done."""

    path: str
    cause: str
    row: int | None = None
    column: int | None = None
    cell: int | None = None


class FileError(Exception):
    """Raised where a `Problem` is met, by code that need not know the file's name. Positions start at 1."""

    def __init__(self, cause: str, row: int | None = None, column: int | None = None, cell: int | None = None) -> None:
        super().__init__(cause, row, column, cell)
        self.cause, self.row, self.column, self.cell = cause, row, column, cell

    def at(self, path: object) -> Problem:
        return Problem(str(path), self.cause, self.row, self.column, self.cell)


class UsageError(Exception):
    """A wrong flag, setting or baseline. The message is complete, and nothing has been written."""


def mishap(error: Exception) -> str:
    """The cause to give for an exception that no stage meant to raise."""
    if isinstance(error, RecursionError):
        return TOO_DEEP
    if isinstance(error, MemoryError):
        return "there is not enough memory to analyse it"
    if os.environ.get("UNCERTLINT_DEBUG"):
        raise error
    return f"a fault in uncertlint ({error!r}); please report it, with the output under UNCERTLINT_DEBUG=1"


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """What a mistyped word may have been."""
    from difflib import get_close_matches

    return next(iter(get_close_matches(word, known, 1, cutoff)), None)
