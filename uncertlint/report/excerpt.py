"""Lines of source with parts underlined, in a numbered frame."""

from collections.abc import Iterator
from unicodedata import combining, east_asian_width

from uncertlint.report.diagnostic import Location
from uncertlint.report.style import Role, Style
from uncertlint.report.wording import place, printable

_CUT = "..."


class Excerpt:
    """Takes marks in the order of their story, and names the file or cell again whenever that jumps."""

    def __init__(self, home: Location, gutter: int, style: Style) -> None:
        self._style = style
        self._gutter = gutter
        self._room = style.width - gutter - 3
        self._file = (home.path, home.cell)
        self._shown: tuple[int, str] | None = None

    def frame(self, text: str = "", number: int | str = "") -> str:
        return f"{self._style('frame', f'{number:>{self._gutter}} |')} {text}".rstrip()

    def jump(self, where: str) -> str:
        """The line that says that what follows is in another file or cell."""
        return self._style("frame", "::: ".rjust(self._gutter + 3)) + where

    def mark(self, location: Location, role: Role, stroke: str, note: str = "") -> Iterator[str]:
        if (location.path, location.cell) != self._file:
            self._file, self._shown = (location.path, location.cell), None
            yield self.jump(place(location))
        for row, line in enumerate(location.lines, location.row):
            start = location.column - 1 if row == location.row else len(line) - len(line.lstrip())
            end = location.end_column - 1 if row == location.end_row else len(line)
            before, marked, after = self._window(*map(_flat, (line[:start], line[start:end], line[end:])))
            yield from self._source(row, before + marked + after)
            is_last = row == location.row + len(location.lines) - 1
            yield from self._underline(_width(before), stroke * max(_width(marked), 1), role, note if is_last else "")

    def _source(self, row: int, text: str) -> Iterator[str]:
        """A line is shown once for all the marks on it in a row, and `:` stands for lines that are left out."""
        if self._shown == (row, text):
            return
        if self._shown and not 0 <= row - self._shown[0] <= 1:
            yield self._style("frame", ":".rjust(self._gutter + 2))
        self._shown = (row, text)
        yield self.frame(text, row)

    def _underline(self, indent: int, strokes: str, role: Role, note: str) -> Iterator[str]:
        note = printable(note)
        if indent + len(strokes) + len(note) < self._room:
            yield self.frame(" " * indent + self._style(role, f"{strokes} {note}".rstrip()))
            return
        yield self.frame(" " * indent + self._style(role, strokes))
        indent = max(min(indent, self._room - len(note)), 0)
        for line in self._style.wrap(note, self._gutter + 3) if note else ():
            yield self.frame(" " * indent + self._style(role, line))

    def _window(self, before: str, marked: str, after: str) -> tuple[str, str, str]:
        """Cut a line that is too long for the terminal down to the part round the mark."""
        spare = self._room - len(marked)
        if len(before) + len(after) <= spare:
            return before, marked, after
        if spare < 2 * len(_CUT):
            return _CUT if before.strip() else "", marked[: self._room - 2 * len(_CUT)], _CUT
        if len(before) > spare - min(len(after), len(_CUT)):
            keep = max(spare - len(after), spare // 2) - len(_CUT)
            before = _CUT + before[len(before) - keep :]
        if len(after) > spare - len(before):
            after = after[: spare - len(before) - len(_CUT)] + _CUT
        return before, marked, after


def _flat(text: str) -> str:
    return printable(text).replace("\t", "    ")


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if east_asian_width(letter) in ("W", "F") else 1 for letter in text if not combining(letter))
