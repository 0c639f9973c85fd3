"""A Python file's bytes as text, and back again."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from uncertlint.problem import FileError


class Place(NamedTuple):
    """A place as the user's editor shows it. All count from 1, and columns count code points."""

    cell: int | None
    row: int
    column: int


def lines_of(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, this splits only where Python does."""
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)


class Code:
    """The Python in a file, with its line ends untranslated and no byte order mark."""

    skipped: Sequence[FileError] = ()
    """Why parts of the file are not in `text`."""

    def __init__(self, text: str, encoding: str = "utf-8") -> None:
        self.text = text
        self._encoding = encoding

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(line) for line in self._lines if line[-1] in "\r\n")]

    def place(self, offset: int) -> Place:
        row = bisect_right(self._starts, offset)
        return self.locate(row, offset - self._starts[row - 1] + 1)

    def locate(self, row: int, column: int) -> Place:
        """Where a row and column of `text` are in the file."""
        return Place(None, row, column)

    def lines(self, start: int, end: int) -> list[str]:
        """The lines that a span touches, as the user wrote them, without their ends."""
        first, last = (bisect_right(self._starts, offset) for offset in (start, end))
        return [self._line(row).rstrip("\r\n") for row in range(first, last + 1)]

    def _line(self, row: int) -> str:
        return "".join(self._lines[row - 1 : row])

    @cached_property
    def _lines(self) -> list[str]:
        return lines_of(self.text)

    def encode(self, text: str) -> bytes:
        """The bytes that the file would have if it held `text`."""
        try:
            return text.encode(self._encoding)
        except UnicodeEncodeError as error:
            raise FileError(f"the rewrite can't be written in {self._encoding}: {error.reason}") from None


def read_script(data: bytes) -> Code:
    """Decode as Python itself would."""
    from tokenize import detect_encoding

    # Python itself allows bytes that aren't UTF-8 beside a `# coding:` comment, but `tokenize` doesn't.
    head = data[:4096].decode(errors="replace").encode()
    try:
        encoding, _ = detect_encoding(iter(head.splitlines(keepends=True)).__next__)
        return Code(data.decode(encoding), encoding)
    except UnicodeDecodeError as error:
        raise _undecodable(error) from None
    except (SyntaxError, LookupError, UnicodeError) as error:
        raise FileError(f"can't use its `# coding:` comment: {error}", 1) from None


def _undecodable(error: UnicodeDecodeError) -> FileError:
    if b"\0" in error.object:
        return FileError("saved as UTF-16, or not text at all, so Python can't run it; save it as UTF-8", 1)
    row = len(error.object[: error.start + 1].splitlines())
    return FileError(
        f"not valid {error.encoding}; save it as UTF-8, or name its encoding in a `# coding:` comment", row
    )
