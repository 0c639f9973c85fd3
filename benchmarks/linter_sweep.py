"""Run `check` and `fix` over a copy of installed packages: nothing may crash, and every rewritten file must compile.

python benchmarks/linter_sweep.py scipy pandas sklearn statsmodels matplotlib
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

from linter_rig import ENVIRONMENT, UNCERTLINT, copy_packages, row, table


def sweep(package: str, project: Path) -> list[str]:
    faults = []

    def run(*words: str) -> str:
        command = [*UNCERTLINT, *words]
        done = subprocess.run(command, cwd=project, env=ENVIRONMENT, capture_output=True, text=True, timeout=900)
        faults.extend(line for line in done.stderr.splitlines() if re.search(r"\berror: |^Traceback", line))
        if done.returncode not in (0, 1, 2):
            faults.append(f"`{words[0]}` ended with {done.returncode}")
        return done.stdout

    start = time.perf_counter()
    lines = copy_packages([package], project, with_tests=True)
    findings = json.loads(run("check", "--hints", "--output-format", "json"))
    # Few of these packages declare a sigma, so take every one that a finding asks for.
    flags = {each["unlock"]["flag"] for each in findings if each["unlock"] and each["unlock"]["flag"]}
    names = {found[1] for flag in flags if (found := re.fullmatch(r"--sigma '?(.+)=.*", flag))}
    sigmas = [f"--sigma={name}=0.01" for name in sorted(names)]
    before = {path: path.read_bytes() for path in project.rglob("*.py")}
    run("fix", "--diff", *sigmas)
    run("fix", *sigmas)
    changed = [path for path, data in before.items() if path.read_bytes() != data]
    for path in changed:
        try:
            with warnings.catch_warnings(action="ignore"):
                compile(path.read_bytes(), path, "exec", dont_inherit=True)
        except SyntaxError as error:
            faults.append(f"the rewrite doesn't compile: {error}")
    if changed and run("fix", "--diff", *sigmas):
        faults.append(f"{package}: a second fix would change it again")
    count = sum(each["severity"] == "warning" for each in findings)
    row(package, f"{lines:,}", count, len(changed), len(set(faults)), f"{time.perf_counter() - start:.0f} s")
    return sorted(set(faults))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("packages", nargs="+", help="installed packages, or folders by their full paths")
    table("package", "lines", "warnings", "files rewritten", "errors", "wall time")
    faults = []
    for package in parser.parse_args().packages:
        with tempfile.TemporaryDirectory() as project:
            faults += sweep(package, Path(project))
    print(*faults, sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
