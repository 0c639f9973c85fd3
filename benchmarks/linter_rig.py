"""What the linter's benchmarks share: projects copied from installed packages, and timed commands."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

UNCERTLINT = [str(Path(sys.executable).with_name("uncertlint"))]

# Every tool runs from compiled bytecode, as it does after `pip install`.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
ENVIRONMENT["PYTHONPYCACHEPREFIX"] = os.path.join(tempfile.gettempdir(), "uncertlint-benchmark-bytecode")


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float  # of the largest process


def installed(name: str) -> Path:
    """A package's folder. A folder's own path will do for a name."""
    spec = None if Path(name).is_absolute() else find_spec(name)
    folder = Path(next(iter(spec.submodule_search_locations or ()), name) if spec else name)
    if not folder.is_absolute() or not folder.is_dir():
        sys.exit(f"{name} is neither an installed package nor the full path of a folder")
    return folder


def copy_packages(names: list[str], project: Path, *, with_tests: bool = False) -> int:
    """Make a project of installed packages' Python files, and count its lines. Nothing in them is run."""
    lines = 0
    for name in names:
        package = installed(name)
        for source in package.rglob("*.py"):
            relative = source.relative_to(package.parent)
            if with_tests or not any("test" in part for part in relative.parts[1:]):
                (project / relative).parent.mkdir(parents=True, exist_ok=True)
                lines += Path(shutil.copyfile(source, project / relative)).read_bytes().count(b"\n")
    (project / "pyproject.toml").write_text("[tool.uncertlint]\ninclude-tests = true\n")
    return lines


def cost(command: list[str], folder: Path, *, cores: int = 1, statuses: tuple[int, ...] = (0, 1)) -> Cost:
    allowed = sorted(os.sched_getaffinity(0))[-cores:]
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=ENVIRONMENT,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        complaints = errors.read().decode(errors="replace")
        if process.returncode not in statuses or "Traceback" in complaints:
            sys.exit(f"{' '.join(command)} ended with {process.returncode}:\n{complaints[-2000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)


def least(costs: list[Cost]) -> Cost:
    """Whatever else the machine does only adds time."""
    return Cost(*map(min, zip(*costs, strict=True)))


def drop_cache(project: Path) -> None:
    shutil.rmtree(project / ".uncertlint_cache", ignore_errors=True)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(*headings: str) -> None:
    print()
    row(*headings)
    print("|" + "---|" * len(headings))
