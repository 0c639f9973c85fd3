"""How the linter's time grows with ten times the input, for each shape of input and each command.

python benchmarks/linter_growth.py
"""

import argparse
import json
import tempfile
from collections.abc import Callable
from pathlib import Path

from linter_rig import UNCERTLINT, Cost, cost, least, row, table

Files = dict[str, str]

READING = "speed = gps.get_speed()  # uncertlint: sigma=0.8\n"


def function(number: int) -> str:
    return f"def watch_{number}(gps):\n    {READING}    if speed > {number + 4}:\n        print(speed)\n\n\n"


def plain(number: int) -> str:
    return f"def total_{number}(rows):\n    count = len(rows)\n    if count > {number}:\n        return rows[0]\n\n\n"


def lines(size: int) -> Files:
    return {"a.py": "".join(map(plain, range(size * 3))) + function(0)}


def files(size: int) -> Files:
    return {f"module_{number}.py": plain(number) + function(number) for number in range(size)}


def findings(size: int) -> Files:
    return {"a.py": "".join(map(function, range(size)))}


def one_value(size: int) -> Files:
    return {"a.py": READING + "".join(f"if speed > {number + 4}:\n    print({number})\n" for number in range(size))}


def call_depth(size: int) -> Files:
    chain = "".join(f"def step_{number + 1}():\n    return step_{number}()\n" for number in range(size))
    return {"a.py": f"def step_0():\n    {READING}    return speed\n{chain}if step_{size}() > 4:\n    print()\n"}


def notebook(size: int) -> Files:
    cells = [{"cell_type": "code", "source": f"%time x = 1\n{function(number)}"} for number in range(size)]
    return {"a.ipynb": json.dumps({"cells": cells}, indent=1)}


CASES: list[tuple[Callable[[int], Files], str]] = [
    *((shape, "check") for shape in (lines, files, findings, one_value, call_depth, notebook)),
    *((findings, f"check --output-format {form}") for form in ("concise", "json", "sarif", "github")),
    *((shape, "fix") for shape in (files, findings, notebook)),
    (findings, "fix --diff"),
    (findings, "baseline"),
]


def measure(contents: Files, command: str) -> Cost:
    with tempfile.TemporaryDirectory() as project:
        for name, text in contents.items():
            Path(project, name).write_text(text)
        return cost([*UNCERTLINT, *command.split()], Path(project))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--size", type=int, default=200, help="the smaller of the two sizes")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--only", nargs="+", metavar="SHAPE", choices=sorted({shape.__name__ for shape, _ in CASES}))
    arguments = parser.parse_args()
    sizes = (1, arguments.size, 10 * arguments.size)
    table("ten times the", "command", *(f"{size:,}" for size in sizes[1:]), "growth", "less start-up")
    for shape, command in CASES:
        if arguments.only and shape.__name__ not in arguments.only:
            continue
        rounds = range(arguments.rounds)
        tiny, small, large = (least([measure(shape(size), command) for _ in rounds]).cpu for size in sizes)
        growth = f"{large / small:.1f}×", f"{(large - tiny) / max(small - tiny, 0.001):.0f}×"
        row(shape.__name__.replace("_", " "), f"`{command}`", f"{small:.2f} s", f"{large:.2f} s", *growth)


if __name__ == "__main__":
    main()
