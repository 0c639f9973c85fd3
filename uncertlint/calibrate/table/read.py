"""Read the two named columns, and account for every row that is left out."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from uncertlint.calibrate.errors import CalibrationError
from uncertlint.calibrate.table.layout import COMMENT_MARKS, SEARCHED_LINES, Layout, check_repeated_header, find_layout
from uncertlint.calibrate.table.lines import Lines
from uncertlint.calibrate.table.numbers import Floats, read_numbers, take_unit
from uncertlint.calibrate.table.rows import COMMENTED, NO_NUMBER, collect_columns
from uncertlint.calibrate.table.strays import coded_rows, summary_rows

MIN_ROWS = 3
LARGEST_VALUE = 1e100  # squares and their sums stay finite


@dataclass(frozen=True)
class Table:
    reading_name: str
    truth_name: str
    reading: Floats
    truth: Floats
    lines: NDArray[np.int_]  # of the rows
    unit: str | None  # that every cell carries
    dropped: dict[str, list[int]]  # the lines left out, by reason


def read_table(content: bytes, reading: str, truth: str, decimal: str | None = None) -> Table:
    lines = Lines(content)
    layout = find_layout(list(islice(lines.after(0), SEARCHED_LINES)), (reading, truth))
    dropped: dict[str, list[int]] = defaultdict(list)
    columns = collect_columns(lines, layout, dropped)
    unit = take_unit(columns)
    values = np.array(read_numbers(columns, layout.separator, decimal))
    line_numbers = columns[0].lines
    kept = np.ones(len(line_numbers), dtype=bool)

    def drop(reason: str, rows: NDArray[np.bool_]) -> None:
        dropped[reason] += line_numbers[rows & kept].tolist()
        kept[rows] = False

    unreadable = np.asarray(~(np.abs(values) < LARGEST_VALUE).all(axis=0))
    _check_headers(lines, layout, line_numbers[unreadable].tolist(), dropped.get(COMMENTED, []))
    # Blank rows are left out here, so that they aren't counted as dropped.
    kept[unreadable] = [not lines.is_blank(number) for number in line_numbers[unreadable].tolist()]
    drop(NO_NUMBER, unreadable)
    drop("a summary such as a total", summary_rows(values, kept, lines, line_numbers, layout))
    drop("a missing-value code such as -999", coded_rows(values, kept))

    if kept.sum() < MIN_ROWS:
        raise CalibrationError(
            f"only {kept.sum()} of the {len(kept)} rows have a number in both {columns[0].name!r} and "
            f"{columns[1].name!r}; at least {MIN_ROWS} are needed"
        )
    reasons = {reason: numbers for reason, numbers in dropped.items() if numbers}
    return Table(columns[0].name, columns[1].name, values[0, kept], values[1, kept], line_numbers[kept], unit, reasons)


def _check_headers(lines: Lines, layout: Layout, wordy: list[int], commented: list[int]) -> None:
    """A second header is a row of words, or a comment if the first one is."""
    name = layout.names[layout.columns[0]].casefold()
    for number in wordy + commented if lines.line(layout.line).startswith(COMMENT_MARKS) else wordy:
        if name in (line := lines.line(number)).casefold():
            check_repeated_header(line, number, layout)
