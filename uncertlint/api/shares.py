"""Which files each process starts with."""

from collections.abc import Sequence
from itertools import pairwise, takewhile
from pathlib import Path

from uncertlint.workspace import Workspace


def by_size(workspace: Workspace, paths: Sequence[Path], processes: int) -> list[list[Path]]:
    """For parsing: the largest first, so that no process is left alone with one at the end."""
    ordered = sorted(paths, key=lambda path: -len(workspace.documents[path].data))
    return [ordered[first::processes] for first in range(processes)]


def by_kinship(workspace: Workspace, paths: Sequence[Path], processes: int) -> list[list[Path]]:
    """For solving: files that lead to the same modules stay together, or each process would solve those again."""
    inits = {path.parent for path in workspace.paths if path.name == "__init__.py"}
    # A file is put with its own package, or with another of the project's that it imports.
    keys = {path: path.parts for path in paths}
    for package in sorted(folder for folder in inits if folder.parent not in inits):
        for path in workspace.paths_with("import", package.name):
            if path in keys and path.parts[: len(package.parts)] != package.parts:
                keys[path] = (*package.parts, "", *path.parts)
    ordered = sorted(paths, key=keys.__getitem__)
    kinship = [0, *(_shared_parts(keys[one], keys[other]) for one, other in pairwise(ordered))]
    share = len(paths) // processes

    def cut_near(even: int) -> int:
        candidates = range(even - share // 3, even + share // 3 + 1)
        return min(candidates, key=lambda cut: (kinship[cut], abs(cut - even)))

    cuts = [0, *(cut_near(len(paths) * number // processes) for number in range(1, processes)), len(paths)]
    return [ordered[start:end] for start, end in pairwise(cuts)]


def _shared_parts(one: tuple[str, ...], other: tuple[str, ...]) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))
