"""Rows whose numbers aren't measurements: a spreadsheet's totals, and a logger's codes for a missing value."""

import re
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from uncertlint.calibrate.table.layout import Layout
from uncertlint.calibrate.table.lines import Lines
from uncertlint.calibrate.table.numbers import Floats

_NINES = (99.9, 99.99, 999, 999.9, 999.99, 6999, 7999, 9999, 9999.9, 99999)
_INTEGER_LIMITS = (-32768, -127, 32767, 65535)
MISSING_VALUE_CODES = (-99, *(-code for code in _NINES), *(code for code in _NINES if code > 999), *_INTEGER_LIMITS)

_SUMMARY_LABEL = re.compile(
    r"((grand|sub) ?)?(totals?|sum|mean|average|avg|median|min(imum)?|max(imum)?|count|variance|range|rmse?"
    r"|std?\.? ?dev|std|standard (deviation|error))\.?:?",
    re.IGNORECASE,
)
_SUMMARY_ROWS = 8


def summary_rows(
    values: Floats, kept: NDArray[np.bool_], lines: Lines, numbers: NDArray[np.int_], layout: Layout
) -> NDArray[np.bool_]:
    """The first and last rows that are labelled as totals or averages, and a last row that is the sum of the others."""
    summary = np.zeros_like(kept)
    rows = np.flatnonzero(kept)

    def is_labelled(row: int) -> bool:
        cells = lines.line(numbers[row]).split(layout.separator)
        return any(_SUMMARY_LABEL.fullmatch(cell.strip(' \t\n"')) for cell in cells)

    if len(rows) <= 3:
        return summary
    closing = rows[-_SUMMARY_ROWS:]
    # A block of statistics that is set off by a blank line may have labels that we don't know, such as "N".
    gaps = [at for at, row in enumerate(closing[:-1], 1) if lines.is_blank(numbers[row] + 1)]
    if gaps and sum(map(is_labelled, closing[gaps[-1] :])) * 2 >= len(closing) - gaps[-1]:
        summary[closing[gaps[-1] :]] = True
    for end in (rows[:_SUMMARY_ROWS], closing[::-1]):
        summary[list(takewhile(is_labelled, end))] = True
    others = rows[~summary[rows]]
    if len(others) < 3 or any(map(is_labelled, others[:_SUMMARY_ROWS])):  # such labels are data in this table
        summary[:] = False
    summary[rows[-1]] |= _ends_with_total(values[:, rows])
    return summary


def _ends_with_total(values: Floats) -> bool:
    last, totals = values[:, -1], values[:, :-1].sum(axis=1)
    return bool(last.all() and np.allclose(last, totals, rtol=1e-6, atol=0))


def coded_rows(values: Floats, kept: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Rows with a code that lies far outside all the other values."""
    codes = np.isin(values, MISSING_VALUE_CODES)
    others = values[~codes & kept]
    if not others.size:
        return np.zeros_like(kept)
    low, high = others.min(), others.max()
    margin = (high - low) / 2
    has_far_code = (codes & ((values < low - margin) | (values > high + margin))).any(axis=0)
    # A reading and its reference that agree are a measurement, unless both are codes.
    reading, truth = np.where(kept, values, 0)
    agree = (np.abs(reading - truth) <= margin) & ~codes.all(axis=0)
    coded: NDArray[np.bool_] = has_far_code & ~agree
    return coded
