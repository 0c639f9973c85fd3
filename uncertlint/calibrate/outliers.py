"""The few rows, if any, that set sigma by themselves. They may be typos or real, so they are named and not dropped."""

from dataclasses import dataclass

import numpy as np

from uncertlint.calibrate.table.read import Table

FAR = 6.0  # in sigmas of the other rows
MOST_ROWS = 0.02  # as a share; more than this is a tail
SIGMA_THAT_MATTERS = 0.75  # without them, over with them
_FEWEST_ROWS = 10


@dataclass(frozen=True)
class Outliers:
    lines: list[int]  # the worst first
    bias_without: float
    sigma_without: float


def find_outliers(table: Table) -> Outliers | None:
    error = table.reading - table.truth
    if len(error) < _FEWEST_ROWS:
        return None
    miss, most = np.abs(error - np.median(error)), max(2, int(MOST_ROWS * len(error)))
    suspects = np.argpartition(miss, -most)[-most:]
    typical = np.delete(error, suspects).std(ddof=1)
    # A coarse sensor is mostly spot on, so its rare errors of one step must not count as far.
    far = suspects[miss[suspects] > max(FAR * typical, 2 * np.delete(miss, suspects).max())]
    rest = np.delete(error, far)
    is_only_rounding = typical <= 1e-9 * np.abs(table.truth).max()
    if is_only_rounding or rest.std(ddof=1) > SIGMA_THAT_MATTERS * error.std(ddof=1):
        return None
    return Outliers(table.lines[far[np.argsort(-miss[far])]].tolist(), float(rest.mean()), float(rest.std(ddof=1)))
