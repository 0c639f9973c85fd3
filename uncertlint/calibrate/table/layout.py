"""Find the header row and the separator.

The user has named two columns, so nothing is sniffed: the header is a line that holds both names under some
separator, with numbers below them.
"""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

from uncertlint.calibrate.errors import CalibrationError

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = ("\t", ";", ",", "|", " ")
COMMENT_MARKS = ("#", "%", "//")
SEARCHED_LINES = 2000

_NUMERIC = re.compile(r"[^\w\s]{0,2} ?\d.*(?<![,;|])")
_UNIT = re.compile(r"(?<=.)[(\[].*[)\]]$")
_DATE, _TIME = re.compile(r"\d+[-/.]\d+[-/.]\d+"), re.compile(r"\d+:\d\d.*")
_LEADING_MARK = re.compile(r"^(#+|%+(?= )|//) *")


@dataclass(frozen=True)
class Layout:
    line: int  # of the header, from 1
    separator: str
    names: tuple[str, ...]
    columns: tuple[int, ...]  # where the reading and the reference are


def split_rows(lines: Iterable[str], separator: str) -> "Reader":
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def matching_columns(names: Sequence[str], wanted: str) -> list[int]:
    """The columns called `wanted`: exactly, or else in any case and spacing, or else with a unit after the name."""
    folded = _fold(wanted)
    return (
        [index for index, name in enumerate(names) if name.strip() == wanted.strip()]
        or [index for index, name in enumerate(names) if _fold(name) == folded]
        or [index for index, name in enumerate(names) if _UNIT.sub("", _fold(name)) == folded]
    )


def find_layout(head: Sequence[str], wanted: Sequence[str]) -> Layout:
    ranked = [(_distance_to_data(head, layout), layout) for layout in _headers_with(head, wanted)]
    if not ranked:
        raise CalibrationError(_no_header_message(head, wanted))
    nearest = min(rank for rank, _ in ranked)
    tied = [layout for rank, layout in ranked if rank == nearest]
    # A title may use both names too, so the line nearest the data wins.
    layout = max(tied, key=lambda layout: layout.line)
    if head[layout.line - 1].startswith(COMMENT_MARKS):
        for other in tied:
            if other.columns != layout.columns and not head[other.line - 1].startswith(COMMENT_MARKS):
                raise CalibrationError(f"line {other.line} or line {layout.line} could be the header; remove one")
    for name in wanted:
        if len(found := matching_columns(layout.names, name)) > 1:
            places = " and ".join(f"{index + 1} ({layout.names[index]!r})" for index in found[:2])
            raise CalibrationError(f"line {layout.line}: {name!r} could be column {places}; rename one")
    if len(set(layout.columns)) < len(wanted):
        raise CalibrationError(f"--reading and --truth both name the column {layout.names[layout.columns[0]]!r}")
    return layout


def check_repeated_header(line: str, number: int, layout: Layout) -> None:
    """Logs joined end to end repeat their header, which is harmless unless the columns have moved."""
    names = _header_cells(line, layout.separator)
    if line.startswith(COMMENT_MARKS) and len(names) != len(layout.names):  # a remark may mention the columns
        return
    found = [matching_columns(names, layout.names[column]) for column in layout.columns]
    if all(found) and tuple(columns[0] for columns in found) != layout.columns:
        raise CalibrationError(f"line {number} starts a second table with its columns in another order; split the file")


def _fold(name: str) -> str:
    return re.sub(r"[\s_]+", "", unicodedata.normalize("NFKC", name).casefold())


def _cells(line: str, separator: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(split_rows([line], separator), [])]
    except csv.Error:
        return []


def _header_cells(line: str, separator: str) -> list[str]:
    line = line.removeprefix("\ufeff")
    names = _cells(_LEADING_MARK.sub("", line), separator)
    if separator == " " and names and names[0].endswith(":"):
        return names[1:]  # a label, as in "Data:  y  x"
    return names


def _headers_with(head: Sequence[str], wanted: Sequence[str]) -> Iterator[Layout]:
    folded = [_fold(name) for name in wanted]
    for number, line in enumerate(head, 1):
        text = _fold(line).replace('""', '"')
        if all(name in text for name in folded):
            for separator in SEPARATORS:
                names = _header_cells(line, separator)
                found = [matching_columns(names, name) for name in wanted]
                if all(found):
                    layout = Layout(number, separator, tuple(names), tuple(columns[0] for columns in found))
                    yield _with_unnamed_column(layout, head[number : number + 3])


def _with_unnamed_column(layout: Layout, below: Sequence[str]) -> Layout:
    """R and pandas give their row numbers no heading, and a date and time between spaces share one."""
    rows = [_cells(line, layout.separator) for line in below]
    if len(rows) < 3 or any(len(row) != len(layout.names) + 1 for row in rows):
        return layout
    spaced = layout.separator == " "
    times = [at for at, (a, b) in enumerate(pairwise(rows[0]), 1) if _DATE.fullmatch(a) and _TIME.fullmatch(b)]
    numbered = [row[0] for row in rows] in (["0", "1", "2"], ["1", "2", "3"])
    if spaced and len(times) == 1 and not numbered:
        place = times[0]
    elif numbered and not times and (spaced or below[0].startswith('"')):
        place = 0
    else:
        return layout
    names = (*layout.names[:place], "", *layout.names[place:])
    return replace(layout, names=names, columns=tuple(at + (at >= place) for at in layout.columns))


def _distance_to_data(head: Sequence[str], layout: Layout) -> tuple[int, int]:
    """Rank a header by the first row of numbers below it; one as wide as the header counts for more."""
    rank = (2, 0)
    for number in range(layout.line, min(layout.line + 200, len(head))):
        cells = _cells(head[number], layout.separator)
        if len(cells) > max(layout.columns) and all(_NUMERIC.fullmatch(cells[index]) for index in layout.columns):
            if len(cells) == len(layout.names):
                return 0, number
            rank = min(rank, (1, number))
    return rank


def _no_header_message(head: Sequence[str], wanted: Sequence[str]) -> str:
    for separator in SEPARATORS:
        for number, (line, below) in enumerate(pairwise(head), 1):
            names, cells = _header_cells(line, separator), _cells(below, separator)
            numbers_below = sum(bool(_NUMERIC.fullmatch(cell)) for cell in cells)
            are_words = all(name.isprintable() and not _NUMERIC.fullmatch(name) for name in names)
            if len(names) == len(cells) > 1 and numbers_below and are_words:
                missing = " or ".join(repr(name) for name in wanted if not matching_columns(names, name))
                listed = ", ".join(repr(name[:40]) for name in names[:30] if name)
                advice = "; to keep its accents, save the table as UTF-8" if "\ufffd" in line else ""
                return f"no column named {missing}; line {number} has {listed}{advice}"
    return (
        f"no header row names both {wanted[0]!r} and {wanted[1]!r}; "
        f"the table needs one above its numbers, within the first {SEARCHED_LINES} lines"
    )
