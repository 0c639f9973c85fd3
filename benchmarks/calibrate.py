"""Time `uncertlint calibrate` beside a pandas, SciPy and scikit-learn script that does the core of the same job.

    python benchmarks/calibrate.py [ROWS ...] [--runs N]

Both run as fresh processes on the same generated tables. Each figure is the least CPU time of its runs.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

# The peer is told the separator and decimal mark, and checks nothing.
PEER = """
import sys
import numpy as np, pandas as pd
from scipy import stats
from sklearn.model_selection import TimeSeriesSplit

table = pd.read_csv(sys.argv[1], sep=sys.argv[2], decimal=sys.argv[3], usecols=["sensor", "reference"]).dropna()
reading, truth = table.sensor.to_numpy(), table.reference.to_numpy()
error = reading - truth
print(error.mean(), error.std(ddof=1), stats.kurtosis(error), pd.Series(error).autocorr())
print(stats.linregress(truth, reading), stats.spearmanr(abs(error), abs(reading)))
alphas = [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99]
counts = np.zeros((len(alphas), 4))
for earlier, block in TimeSeriesSplit(5).split(reading):
    chance = stats.norm.sf(20, reading[block] - error[earlier].mean(), error[earlier].std(ddof=1))
    real = truth[block] > 20
    counts += [np.bincount(2 * real + (chance > alpha), minlength=4) for alpha in alphas]
print(counts)
"""


def measure(command: list[str], repeats: int) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    runs = []
    for _ in range(repeats):
        process = subprocess.Popen([sys.executable, *command], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"error: {command[:2]} failed")
        runs.append((usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return min(runs)


def write_table(path: Path, rows: int, separator: str, decimal: str) -> None:
    rng = np.random.default_rng(0)
    with path.open("w") as table:
        print("time", "site", "sensor", "reference", sep=separator, file=table)
        for row in range(rows):
            truth = rng.uniform(0, 40)
            cells = (f"{value:.2f}".replace(".", decimal) for value in (truth + rng.normal(0.3, 2), truth))
            print(1_700_000_000 + row, "north", *cells, sep=separator, file=table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rows", nargs="*", type=int, default=[1_000, 100_000, 1_000_000])
    parser.add_argument("--runs", type=int, default=3, metavar="N", help="default: %(default)s")
    arguments = parser.parse_args()

    print(f"{'rows':>9} {'form':>5} {'calibrate':>18} {'script':>18} {'speed-up':>9}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for rows in arguments.rows:
            for separator, decimal in (",.", ";,"):
                write_table(path, rows, separator, decimal)
                options = ["--reading", "sensor", "--truth", "reference", "--above", "20"]
                ours = measure(["-m", "uncertlint", "calibrate", str(path), *options], arguments.runs)
                peer = measure(["-c", PEER, str(path), separator, decimal], arguments.runs)
                shown = " ".join(f"{seconds:8.2f} s {megabytes:4.0f} MB" for seconds, megabytes in (ours, peer))
                print(f"{rows:9} {f'1{decimal}5{separator}':>5} {shown} {peer[0] / ours[0]:8.1f}x")


if __name__ == "__main__":
    main()
