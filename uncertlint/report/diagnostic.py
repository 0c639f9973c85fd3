"""A finding with all that any format shows, so that showing it needs neither the files nor the analysis."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from uncertlint.problem import Problem


class Location(Struct, frozen=True, array_like=True, gc=False):
    """Rows and columns count from 1, in code points, within the cell if there is one. The end is exclusive."""

    path: str
    cell: int | None
    row: int
    column: int
    end_row: int
    end_column: int
    lines: tuple[str, ...] = ()
    """The first few lines that it touches."""


class Step(Struct, frozen=True, array_like=True, gc=False):
    location: Location
    note: str


class Edit(Struct, frozen=True, array_like=True, gc=False):
    location: Location
    content: str
    span: tuple[int, int]
    """Offsets into the file's code. In a notebook only these tell the end of one cell from the start of the next."""


class Hunk(Struct, frozen=True, array_like=True, gc=False):
    cell: int | None
    row: int
    removed: tuple[str, ...]
    added: tuple[str, ...]


class Fix(Struct, frozen=True, array_like=True, gc=False):
    message: str
    edits: tuple[Edit, ...]
    hunks: tuple[Hunk, ...]
    shift: str | None
    notes: tuple[str, ...]


class Unlock(Struct, frozen=True, array_like=True, gc=False):
    comment: str
    location: Location
    flag: str | None


class Withheld(Struct, frozen=True, array_like=True, gc=False):
    obstacle: str
    reason: str
    unlock: Unlock | None = None
    preview: str | None = None


class Diagnostic(Struct, frozen=True, array_like=True, gc=False):
    code: str
    rule: str
    summary: str
    """Of the rule."""
    severity: Literal["warning", "hint"]
    message: str
    location: Location
    scope: str
    """The dotted name of the function or class round it."""
    text: str
    """Its own source."""
    trace: tuple[Step, ...] = ()
    binding: Location | None = None
    """Where a `sigma` or `exact` comment about the estimate would go."""
    fix: Fix | None = None
    withheld: Withheld | None = None


def by_fix(diagnostics: Iterable[Diagnostic]) -> list[tuple[Fix, list[Diagnostic]]]:
    """Each fix once, with the findings that it settles. Comparisons that must change together share theirs."""
    groups: dict[int, tuple[Fix, list[Diagnostic]]] = {}
    for each in diagnostics:
        if each.fix:
            groups.setdefault(id(each.fix), (each.fix, []))[1].append(each)
    return list(groups.values())


class FileReport(Struct, array_like=True, gc=False):
    path: str
    diagnostics: list[Diagnostic] = []
    hidden_hints: int = 0
    baselined: int = 0
    problem: Problem | None = None
    rewritten: bytes | None = None
    """The whole file, if it was asked for and differs."""
    skipped_cells: tuple[Problem, ...] = ()
    """Unlike a `problem`, these leave the rest of a notebook checked."""
