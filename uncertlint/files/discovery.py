"""Which files belong to a project."""

import os
import re
from pathlib import Path

from uncertlint.files.patterns import Patterns
from uncertlint.files.suites import TEST_FILE, TEST_FOLDERS
from uncertlint.problem import Problem
from uncertlint.settings import Settings

_SUFFIXES = (".py", ".pyw", ".ipynb")
_TOOL_FOLDERS = frozenset({
    ".bzr", ".direnv", ".eggs", ".git", ".hg", ".ipynb_checkpoints", ".mypy_cache", ".nox", ".pixi", ".pyenv",
    ".pytest_cache", ".ruff_cache", ".svn", ".tox", ".uncertlint_cache", ".venv", "__MACOSX", "__pycache__",
    "__pypackages__", "_build", "build", "dist", "dist-packages", "node_modules", "site-packages", "venv",
})  # fmt: skip
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_PYTHON_SHEBANG = re.compile(rb"#![^\n]*\b(python|uv run)")


class Tree:
    """The files below `top` that a run without file names would check. No rule applies to `top` or above it."""

    def __init__(self, top: Path, settings: Settings, *, recursive: bool = True, is_excluded: bool = False) -> None:
        """`is_excluded` is for a folder that its project leaves out, but that the user has asked for by name."""
        self.top = top
        self.unlisted: list[Problem] = []  # folders that `walk` could not open
        self._recursive = recursive
        self._exclude = Patterns.of_settings(settings.folder, settings.exclude)
        self._with_tests = settings.include_tests or (is_excluded and top.name in TEST_FOLDERS)
        if is_excluded and self._exclude.covers_all_in(top):
            self._exclude = Patterns(top, ())
        self._inherited = [] if is_excluded else _ignores_above(top)

    def walk(self) -> list[Path]:
        found = []
        self.unlisted = []
        folders = [(self.top, self._inherited)]
        while folders:
            folder, ignores = folders.pop()
            try:
                with os.scandir(folder) as listing:
                    entries = {entry.name: entry for entry in listing}
            except OSError as error:
                self.unlisted.append(Problem(str(folder), error.strerror or "can't be listed"))
                continue
            if folder != self.top and any(mark in entries for mark in _ENVIRONMENT_MARKS):
                continue
            if ".gitignore" in entries:
                ignores = _ignores_in(folder, ".gitignore") + ignores
            prefix = folder.as_posix().rstrip("/")  # text, as a Path for each entry would be slow
            for name, entry in entries.items():
                path = f"{prefix}/{name}"
                if entry.is_dir(follow_symlinks=False):
                    if self._recursive and self._admits_folder(path, name, ignores):
                        folders.append((folder / name, ignores))
                elif _may_be_python(name) and self._admits_file(path, name, ignores) and _is_python(entry):
                    found.append(folder / name)
        return found

    def admits(self, path: Path, *, is_folder: bool = False) -> bool:
        """Do the rules let `walk` reach `path`? It need not exist."""
        folder, ignores = self.top, _ignores_in(self.top, ".gitignore") + self._inherited
        parts = path.relative_to(self.top).parts
        for name in parts if is_folder else parts[:-1]:
            folder /= name
            if not self._admits_folder(folder.as_posix(), name, ignores):
                return False
            if any(os.path.lexists(folder / mark) for mark in _ENVIRONMENT_MARKS):
                return False
            ignores = _ignores_in(folder, ".gitignore") + ignores
        return is_folder or self._admits_file(path.as_posix(), path.name, ignores)

    def _admits_folder(self, path: str, name: str, ignores: list[Patterns]) -> bool:
        by_default = name not in _TOOL_FOLDERS and (self._with_tests or name not in TEST_FOLDERS)
        return self._admits(path, by_default, ignores, is_folder=True)

    def _admits_file(self, path: str, name: str, ignores: list[Patterns]) -> bool:
        is_resource_fork = name.startswith("._")  # macOS leaves these on other systems' disks
        by_default = not is_resource_fork and (self._with_tests or not TEST_FILE.fullmatch(name))
        return self._admits(path, by_default, ignores)

    def _admits(self, path: str, by_default: bool, ignores: list[Patterns], *, is_folder: bool = False) -> bool:
        if excluded := self._exclude.verdict(path, is_folder=is_folder):
            return False
        if excluded is None and not by_default:  # `!build` in the settings brings a folder back
            return False
        for patterns in ignores:
            if (ignored := patterns.verdict(path, is_folder=is_folder)) is not None:
                return not ignored
        return True


def _may_be_python(name: str) -> bool:
    return name.endswith(_SUFFIXES) or "." not in name


def _is_python(entry: os.DirEntry[str]) -> bool:
    """A file without a suffix must be executable, and start Python on its first line."""
    try:
        if not entry.is_file():
            return False
        if "." in entry.name:
            return True
        if not entry.stat().st_mode & 0o111:
            return False
        with open(entry, "rb") as script:
            return bool(_PYTHON_SHEBANG.match(script.read(200)))
    except OSError:
        return False


def _ignores_in(folder: Path, name: str) -> list[Patterns]:
    try:
        return [Patterns(folder, (folder / name).read_text("utf-8-sig", "surrogateescape").split("\n"))]
    except OSError:
        return []


def _ignores_above(top: Path) -> list[Patterns]:
    """What the enclosing repository ignores, nearest first."""
    ignores = []
    for folder in (top, *top.parents):
        if folder != top:
            ignores += _ignores_in(folder, ".gitignore")
        if os.path.lexists(folder / ".git"):
            ignores += _ignores_in(folder, ".git/info/exclude")
            # A project in an ignored folder is no part of that repository.
            return [patterns for patterns in ignores if not patterns.covers_all_in(top)]
    return []
