"""The `uncertlint calibrate` command line."""

import argparse
import math
import sys
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import NoReturn

from uncertlint.calibrate.calibration import calibrate
from uncertlint.calibrate.errors import CalibrationError
from uncertlint.calibrate.report.json import as_json
from uncertlint.calibrate.report.text import as_text, reading_notes
from uncertlint.calibrate.table.read import Table, read_table
from uncertlint.calibrate.thresholds import Comparison

MAX_MEGABYTES = 200
_DECIMAL_MARKS = {"point": ".", "comma": ","}

_DESCRIPTION = """\
Measure how noisy a reading is, from a table of readings beside reference values,
and print the comment to paste. Given a threshold, also recommend an alpha."""
_EXAMPLES = """\
examples:
  uncertlint calibrate log.csv --reading sensor --truth reference
  uncertlint calibrate log.csv --reading sensor --truth reference --below 0 --costs 30 1000 --plot frost.png"""


def main(argv: Sequence[str]) -> int:
    try:
        _run(_parser().parse_args(argv))
    except CalibrationError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except SystemExit:  # --help
        return 0
    return 0


def _run(arguments: argparse.Namespace) -> None:
    comparison = _comparison(arguments)
    table = _load(arguments)
    for note in reading_notes(table):
        print(note, file=sys.stderr)
    calibration = calibrate(table, comparison)
    if arguments.plot:
        from uncertlint.calibrate.report.plot import save_plot  # matplotlib takes longer to load than the rest to run

        save_plot(calibration, arguments.plot)
    print(as_json(calibration) if arguments.output_format == "json" else as_text(calibration))


def _comparison(arguments: argparse.Namespace) -> Comparison | None:
    above = arguments.above is not None
    if not above and arguments.below is None:
        if arguments.costs:
            raise CalibrationError("--costs needs a threshold: add --above or --below")
        return None
    costs = arguments.costs or (1.0, 1.0)
    if min(costs) <= 0:
        raise CalibrationError("--costs: both costs must be above 0")
    return Comparison(arguments.above if above else arguments.below, above, *costs)


def _load(arguments: argparse.Namespace) -> Table:
    path, limit = arguments.table, MAX_MEGABYTES * 10**6
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            content = file.read(limit + 1)
        if len(content) > limit:
            raise CalibrationError(f"larger than the limit of {MAX_MEGABYTES} MB; a part of it will do as well")
        return read_table(content, arguments.reading, arguments.truth, _DECIMAL_MARKS.get(arguments.decimal))
    except OSError as error:
        raise CalibrationError(f"{path}: {error.strerror}") from None
    except CalibrationError as error:
        raise CalibrationError(f"{path}: {error}") from None


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise CalibrationError(f"{message} (see `{self.prog} --help`)")


def _number(text: str) -> float:
    with suppress(ValueError):
        if math.isfinite(value := float(text)):
            return value
    raise argparse.ArgumentTypeError(f"{text!r} isn't a number such as 2.5")


def _column(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("the column's name is empty")
    return text


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="uncertlint calibrate",
        description=_DESCRIPTION,
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("table", metavar="TABLE", help="a text table with a header, its rows in time order; - for stdin")
    add("--reading", metavar="COL", type=_column, required=True, help="the column that your program sees")
    add("--truth", metavar="COL", type=_column, required=True, help="the column of reference values, in the same unit")
    side = parser.add_mutually_exclusive_group()
    side.add_argument("--above", metavar="T", type=_number, help="score the decision `reading > T`")
    side.add_argument("--below", metavar="T", type=_number, help="score the decision `reading < T`")
    add("--costs", nargs=2, metavar=("FALSE_ALARM", "MISS"), type=_number, help="what each mistake costs (default 1 1)")
    add("--plot", metavar="FILE", type=Path, help="draw the result in a .png, .svg or .pdf file")
    add("--decimal", choices=list(_DECIMAL_MARKS), help="the decimal mark, if the numbers leave it in doubt")
    add("--output-format", choices=["full", "json"], default="full", help="text for people (the default), or JSON")
    return parser
