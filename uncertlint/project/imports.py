"""Which of the project's files an import means, without running anything or knowing `sys.path`."""

import os
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Protocol

from uncertlint.catalogue import Catalogue
from uncertlint.files.document import Document
from uncertlint.files.suites import is_for_testing
from uncertlint.flow import Module
from uncertlint.flow.outline import outline

RUNTIME = "uncertain_t"
INIT = f"{os.sep}__init__"


class Workspace(Protocol):
    @property
    def root(self) -> Path: ...

    @property
    def paths(self) -> Sequence[Path]: ...

    @property
    def documents(self) -> Mapping[Path, Document]: ...

    def module(self, path: Path) -> Module | None: ...

    def paths_with(self, role: str, name: str) -> Sequence[Path]: ...


class Alone:
    """A workspace of one module."""

    def __init__(self, root: Path, only: Module) -> None:
        self.root, self.paths, self._only = root, [only.path], only
        self.documents: Mapping[Path, Document] = {}

    def module(self, path: Path) -> Module | None:
        return self._only

    def paths_with(self, role: str, name: str) -> Sequence[Path]:
        return self.paths if name in self._outline[role] else ()

    @cached_property
    def _outline(self) -> dict[str, set[str]]:
        return {role: set(names) for role, names in outline(self._only).items()}


class Imports:
    """A *stem* is a module's or a package's path without `.py` or `__init__`."""

    def __init__(self, workspace: Workspace, catalogue: Catalogue) -> None:
        self._workspace = workspace
        self._catalogue = catalogue
        self._root = str(workspace.root)
        self.top_of = cache(self._top_of)
        self._tops: dict[tuple[str, ...], str | None] = {}

    @cached_property
    def _files(self) -> dict[str, Path]:
        return {stem_of(path): path for path in self._workspace.paths if str(path).endswith(".py")}

    @cached_property
    def _stems(self) -> set[str]:
        stems: set[str] = set()
        for stem in self._files:
            while stem not in stems and len(stem) >= len(self._root):
                stems.add(stem)
                stem = stem.rpartition(os.sep)[0]
        return stems

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for stem in self._stems:
            by_name[stem.rpartition(os.sep)[2]].append(stem)
        return by_name

    def module(self, stem: str) -> Module | None:
        return self._workspace.module(self._files[stem]) if stem in self._files else None

    def child(self, stem: str, name: str) -> str | None:
        return child if (child := f"{stem}{os.sep}{name}") in self._stems else None

    def start(self, importer: Module, dotted: str) -> tuple[str | None, list[str]]:
        """The package that an import starts from, if it is the project's, and the names that follow."""
        names = dotted.lstrip(".").split(".")
        folder = str(importer.path)
        if level := len(dotted) - len(dotted.lstrip(".")):
            return folder.rsplit(os.sep, level)[0], names
        key = folder, *names[:2]
        if key not in self._tops:
            self._tops[key] = self._top(importer.path, *names[:2])
        return self._tops[key], names[1:]

    def files(self, importer: Module, dotted: str) -> Iterator[Path]:
        """The project's files that an import names, found without parsing any."""
        stem, names = self.start(importer, dotted)
        for name in (*names, ""):
            if stem in self._files:
                yield self._files[stem]
            stem = self.child(stem, name) if stem else None

    def is_outside_library(self, package: str) -> bool:
        return self._catalogue.leads_on(package) and package not in self._by_name

    def is_inside(self, importer: Module, package: str) -> bool:
        return str(importer.path).startswith(f"{self.start(importer, package)[0]}{os.sep}")

    def _top(self, importer: Path, name: str, inner: str = "") -> str | None:
        if name == RUNTIME or name in sys.stdlib_module_names:
            return None
        own, ranked = str(importer), []
        for stem in self._by_name.get(name, ()):
            base = stem.rpartition(os.sep)[0] + os.sep
            is_near, is_importable = own.startswith(base), not self._is_package(base[:-1])
            # A script may import its neighbours, and a build may put any folder on the path. But a file that merely
            # shares a library's name isn't that library.
            is_plain = is_near and is_importable and stem in self._files
            if f"{stem}.py" != own and (is_plain or ((is_near or is_importable) and not self._is_library(name))):
                shared = len(os.path.commonpath([own, stem]))
                lacks = self.child(stem, inner) is None
                ranked.append(
                    (lacks, stem not in self._files, not is_near, not is_importable, -shared, len(stem), stem)
                )
        return min(ranked)[-1] if ranked else None

    def _is_library(self, name: str) -> bool:
        return self._catalogue.leads_on(name) and not self._catalogue.is_users(name)

    def _is_package(self, stem: str) -> bool:
        return stem in self._files and self._files[stem].name == "__init__.py"

    def dotted(self, path: Path) -> str:
        """The name that others would import a module by."""
        folder, _, name = stem_of(path).rpartition(os.sep)
        while self._is_package(folder):
            folder, _, package = folder.rpartition(os.sep)
            name = f"{package}.{name}"
        return name

    def _top_of(self, path: Path) -> tuple[str, str]:
        """The first part of a module's dotted name; and that package's folder or, for a script, the one it is in."""
        package, *inner = self.dotted(path).split(".")
        stem = stem_of(path)
        depth = len(inner) if inner or self._is_package(stem) else 1
        return package, stem.rsplit(os.sep, depth)[0] + os.sep

    def is_test(self, path: Path) -> bool:
        *folders, name = str(path).removeprefix(self._root).split(os.sep)
        return is_for_testing(folders, name)


def stem_of(path: Path) -> str:
    return str(path).rpartition(".")[0].removesuffix(INIT)
