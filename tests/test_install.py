"""The README's first commands, and the package as it is installed away from its checkout."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests import manual
from tests.manual import ROOT

SHIPPED = ("uncertlint", "runtime", "fixtures", "pyproject.toml", "README.md", "Makefile")

needs_make = pytest.mark.skipif(not shutil.which("make"), reason="needs make")


def call(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def make(*words, cwd):
    """The environment that runs the tests stands in for the one that make would set up."""
    in_place = [f"--old-file={sys.prefix}/{mark}" for mark in ("installed", "installed-dev")]
    return call("make", *words, f"VENV={sys.prefix}", *in_place, cwd=cwd)


def cheers(output):
    return [int(count) for count in re.findall(r"Cheered (\d+) times", output)]


@pytest.fixture
def checkout(tmp_path):
    copy = tmp_path / "checkout"
    copy.mkdir()
    for name in SHIPPED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, copy / name)
    return copy


@needs_make
def test_the_demo_stops_the_false_cheers(checkout):
    before, after = cheers(make("demo", cwd=checkout))
    assert after <= before / 4
    assert f"{before} times" in manual.text("README")


@needs_make
def test_make_test_runs_the_tests(checkout):
    (checkout / "tests").mkdir()
    (checkout / "tests/test_one.py").write_text("def test_one():\n    import uncertain_t\n")
    assert "1 passed" in make("test", "ARGS=-n0", cwd=checkout)


@needs_make
def test_make_fixtures_writes_an_after_file_only_if_the_fix_works(checkout):
    shutil.rmtree(checkout / "fixtures/gps")
    shutil.rmtree(checkout / "fixtures/sobel")
    after, expected = (top / "fixtures/life/life_after.py" for top in (checkout, ROOT))
    after.write_text("")
    make("fixtures", cwd=checkout)
    assert after.read_bytes() == expected.read_bytes()
    after.with_name("life.py").write_text("def broken(:\n")
    with pytest.raises(subprocess.CalledProcessError):
        make("fixtures", cwd=checkout)
    assert after.read_bytes() == expected.read_bytes()


def test_an_install_fixes_and_runs_a_walk(checkout, tmp_path):
    (command,) = manual.commands("README", "pip install")
    target = tmp_path / "installed"
    call(sys.executable, "-m", *command, "--no-deps", "--target", target, cwd=checkout)
    assert all((target / package / "py.typed").exists() for package in ("uncertlint", "uncertain_t"))
    shutil.copy(checkout / "fixtures/gps/walk.py", tmp_path)
    shutil.rmtree(checkout)
    python = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(target)}}
    assert call(sys.executable, "-c", "import uncertlint; print(uncertlint.__file__)", **python).startswith(str(target))
    call(sys.executable, "-m", "uncertlint", "fix", "walk.py", **python)
    assert (tmp_path / "walk.py").read_bytes() == (ROOT / "fixtures/gps/walk_after.py").read_bytes()
    assert cheers(call(sys.executable, "walk.py", "--mph", "7", "--accuracy", "3.5", **python)) == [60]


def test_the_readmes_commands_for_your_own_code(checkout):
    for command in manual.commands("README", "uncertlint"):
        words = [word.replace("path/to/project", "fixtures/gps") for word in command]
        done = subprocess.run([sys.executable, "-m", *words], cwd=checkout, capture_output=True, text=True)
        assert done.returncode == 1
        assert "gps.distance(" in done.stdout
