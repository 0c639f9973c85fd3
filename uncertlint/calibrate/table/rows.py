"""Split the rows below the header, and keep the two cells of each that holds data."""

import csv
from collections.abc import Iterator, Sequence
from itertools import accumulate, compress, islice
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from uncertlint.calibrate.errors import CalibrationError
from uncertlint.calibrate.table.layout import COMMENT_MARKS, Layout, split_rows
from uncertlint.calibrate.table.lines import Lines
from uncertlint.calibrate.table.numbers import Column

NO_NUMBER = "a blank cell or no number"
COMMENTED = "a comment mark at the start"
_BLOCK = 512  # rows; few enough that they are gone before the garbage collector looks at them

Row = list[str]


def collect_columns(lines: Lines, layout: Layout, dropped: dict[str, list[int]]) -> list[Column]:
    """The reading's column and the reference's. The lines left out are added to `dropped`."""
    texts: list[list[str]] = [[] for _ in layout.columns]
    kept: list[NDArray[np.int_]] = []
    for rows, numbers in _blocks(lines, layout):
        if not _all_regular(rows, layout):
            data = [_is_data(row, int(at), lines, layout, dropped) for row, at in zip(rows, numbers, strict=True)]
            rows, numbers = list(compress(rows, data)), numbers[data]
        if rows:
            kept.append(numbers)
            for text, column in zip(texts, layout.columns, strict=True):
                text.append(_one_to_a_line(list(map(itemgetter(column), rows))))
    if not kept:
        found = "".join(f"; line {numbers[0]} has {reason}" for reason, numbers in dropped.items())
        raise CalibrationError(f"no rows of numbers below the header on line {layout.line}{found}")
    numbers = np.concatenate(kept)
    return [Column(layout.names[at], "\n".join(text), numbers) for at, text in zip(layout.columns, texts, strict=True)]


def _blocks(lines: Lines, layout: Layout) -> Iterator[tuple[list[Row], NDArray[np.int_]]]:
    """Some rows at a time, with the line on which each ends."""
    reader, done = split_rows(lines.after(layout.line), layout.separator), layout.line
    while True:
        rows: list[Row] = []
        try:
            rows.extend(islice(reader, _BLOCK))
        except csv.Error as error:
            number = done + sum(map(_height, rows)) + 1
            raise CalibrationError(f"line {number}: can't split the row ({error}); look for a stray quote") from None
        if not rows:
            return
        start, done = done, layout.line + reader.line_num
        ends = np.arange(1, len(rows) + 1) if done - start == len(rows) else list(accumulate(map(_height, rows)))
        yield rows, np.add(start, ends)


def _height(row: Row) -> int:
    return 1 + sum(cell.count("\n") for cell in row)


def _one_to_a_line(cells: Sequence[str]) -> str:
    text = "\n".join(map(str.strip, cells))
    return text if text.count("\n") < len(cells) else "\n".join(cell.strip().replace("\n", " ") for cell in cells)


def _all_regular(rows: list[Row], layout: Layout) -> bool:
    if set(map(len, rows)) != {len(layout.names)}:
        return False
    starts = "".join(map(itemgetter(0), rows))
    return not any(mark in starts for mark in COMMENT_MARKS)


def _is_data(row: Row, number: int, lines: Lines, layout: Layout, dropped: dict[str, list[int]]) -> bool:
    width, needed = len(layout.names), max(layout.columns) + 1
    if len(row) == width and not row[0].startswith(COMMENT_MARKS):
        return True
    if not row or lines.is_blank(number):
        return False
    if row[0].startswith(COMMENT_MARKS):
        reason = COMMENTED
    elif any(cell.strip() for cell in row[width:]):
        if any(character.isdigit() for cell in row[:needed] for character in cell):
            raise CalibrationError(_too_wide_message(number, len(row), layout))
        reason = NO_NUMBER
    # Between spaces an empty cell leaves no trace, so there is no telling which one is missing.
    elif len(row) < (width if layout.separator == " " else needed) or _is_cut_off(row, number, lines, layout):
        reason = "too few cells"
    else:
        return True
    dropped[reason].append(number)
    return False


def _is_cut_off(row: Row, number: int, lines: Lines, layout: Layout) -> bool:
    """Whether a logger was stopped in the middle of this row, perhaps of its last number."""
    line = lines.line(number)
    shorter = line.count(layout.separator) < lines.line(number - 1).count(layout.separator)
    return shorter and not line.endswith("\n") and len(row) == max(layout.columns) + 1


def _too_wide_message(number: int, cells: int, layout: Layout) -> str:
    advice = {
        ",": "if the numbers have decimal commas, separate the cells with semicolons",
        " ": "if a cell has a space in it, put it in quotes or separate the cells with commas",
    }.get(layout.separator, "put cells that hold the separator in quotes")
    return f"line {number} has {cells} cells, but the header on line {layout.line} has {len(layout.names)}; {advice}"
