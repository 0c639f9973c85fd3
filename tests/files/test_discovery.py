import random
import subprocess
from pathlib import Path

import pytest

from tests.cli.sandbox import SENSOR, USER, WALK
from uncertlint.files.discovery import Tree
from uncertlint.settings import Settings

SKIPPED = [
    ".venv/lib/a.py",
    "build/a.py",
    "pkg/build/a.py",
    "myenv/lib/a.py",
    "tests/a.py",
    "pkg/test_a.py",
    "pkg/a_test.py",
    "ignored/a.py",
    "pkg/local.py",
    "gen/a.py",
    "gen/vendored/a.py",
    "._a.py",
]


@pytest.fixture
def crowded(project):
    project.write(dict.fromkeys([*SKIPPED, "a.py", "pkg/latest.py"], WALK))
    project.write(
        {"myenv/pyvenv.cfg": "", ".gitignore": "\ufeffignored/\r\n", "pkg/.gitignore": b"# caf\xe9\n/local.py"}
    )
    project.write({"gen/vendored/pyproject.toml": "[tool.uncertlint]", "bin/node": f"#!/usr/bin/env python3\n{WALK}"})
    project.configure('exclude = ["gen"]')
    (project.root / "bin/node").chmod(0o755)
    (project.root / "loop").symlink_to(".")
    return project


def test_what_is_checked(crowded):
    assert crowded.flagged() == ["a.py", "bin/node", "pkg/latest.py"]


def test_the_hook_agrees_with_a_whole_run(crowded):
    assert crowded.flagged("--force-exclude", *SKIPPED, "a.py", "bin/node", "pkg/latest.py") == crowded.flagged()
    assert crowded.run("check", "--force-exclude", "gen/a.py") == (0, b"", "")


def test_what_is_named_is_checked(crowded):
    assert crowded.flagged(*SKIPPED) == sorted(SKIPPED)
    assert crowded.flagged("build", "tests", "ignored") == ["build/a.py", "ignored/a.py", "tests/a.py"]


def test_the_settings_bring_files_back(crowded):
    crowded.configure('include-tests = true\nexclude = ["gen", "!/build"]')
    assert set(crowded.flagged()) & set(SKIPPED) == {"build/a.py", "tests/a.py", "pkg/test_a.py", "pkg/a_test.py"}


def test_folders_above_the_root_do_not_count(project, monkeypatch):
    project.write(
        {"build/tests/app/pyproject.toml": "", "build/tests/app/a.py": WALK, ".gitignore": "build", ".git/x": ""}
    )
    monkeypatch.chdir("build/tests/app")
    assert project.flagged() == project.flagged("--force-exclude", "a.py") == ["a.py"]


def test_naming_an_excluded_file_does_not_change_the_others(project):
    caller = "from rules import fast\nx = read()  # uncertlint: sigma=1\nfast(x)\n"
    project.write({"rules.py": "def fast(x):\n    if x > 4: go()\n", "test_rules.py": caller})
    assert project.flagged("rules.py", "test_rules.py") == []


def test_a_testing_folder_is_checked_but_says_nothing_of_the_program(project):
    caller = "from rules import fast\nx = read()  # uncertlint: sigma=1\nfast(x)\nif x > 9: go()\n"
    project.write({"rules.py": "def fast(x):\n    if x > 4: go()\n", "testing/bench.py": caller})
    assert project.flagged() == ["testing/bench.py"]
    (project.root / "testing").rename("tools")
    assert project.flagged() == ["rules.py", "tools/bench.py"]


def test_without_a_project_a_file_is_seen_with_its_siblings(project):
    (project.root / "pyproject.toml").unlink()
    project.write({"sensor.py": SENSOR, "user.py": USER})
    assert project.flagged("user.py") == project.flagged() == ["user.py"]


def test_gitignore_means_what_it_means_to_git(project):
    rng = random.Random(4)
    names = ["/".join(parts) + ".py" for parts in ("a", "b", "xa", "xb", "ya", "xya", "yxb", "xxa")]
    pieces = [
        "a.py",
        "b.py",
        "*.py",
        "x",
        "y",
        "x/",
        "/x",
        "/a.py",
        "x/a.py",
        "x/*",
        "**/y",
        "x/**/a.py",
        "[ab].py",
        "?.py",
    ]
    project.write(dict.fromkeys(names, ""))
    subprocess.run(["git", "init", "-q"], check=True)
    for _ in range(150):
        for folder in (".", "x"):
            lines = [rng.choice(["", "", "!"]) + rng.choice([*pieces, "[", "\\"]) for _ in range(rng.randrange(4))]
            project.write({f"{folder}/.gitignore": "\n".join(lines)})
        listed = subprocess.run(["git", "ls-files", "-o", "--exclude-standard", "*.py"], capture_output=True, text=True)
        expected = {project.root / name for name in listed.stdout.split()}
        tree = Tree(project.root, Settings(project.root))
        assert set(tree.walk()) == expected, (Path(".gitignore").read_text(), Path("x/.gitignore").read_text())
        assert {project.root / name for name in names if tree.admits(project.root / name)} == expected
