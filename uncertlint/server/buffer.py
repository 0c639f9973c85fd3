"""One open script or notebook. While it is half typed, its findings stay on the lines that haven't changed."""

from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from uncertlint.files.document import Document
from uncertlint.report.diagnostic import Diagnostic, FileReport
from uncertlint.server.snapshot import Snapshot, carried_over
from uncertlint.server.text import Text


class Buffer:
    def __init__(self, uri: str, path: Path) -> None:
        self.uri = uri
        self.now = Snapshot(path, [])
        self.is_checked = False
        self.is_exact = False
        """Whether `diagnostics` are just what the command line would say of the text as it is now."""
        self.diagnostics: list[Diagnostic] = []
        self._parses = False
        self._last_good: tuple[Snapshot, list[Diagnostic]] | None = None

    @property
    def has_been_checked_in_full(self) -> bool:
        return self._last_good is not None

    @property
    def for_other_files(self) -> Document:
        is_broken = self.is_checked and not self._parses
        return (self._last_good[0] if self._last_good and is_broken else self.to_check).document

    @cached_property
    def to_check(self) -> Snapshot:
        """A cell that doesn't parse is checked as it last was, since the other cells may need its names."""
        if not self.now.is_notebook or self._last_good is None:
            return self.now
        broken = self.now.broken_cells()
        earlier = {text.uri: text for text in self._last_good[0].texts if text.uri in broken}
        for uri in self._last_good[0].broken_cells():
            earlier.pop(uri, None)
        return (
            Snapshot(self.now.path, [earlier.get(text.uri, text) for text in self.now.texts]) if earlier else self.now
        )

    def edit(self, texts: list[Text]) -> None:
        self.now = Snapshot(self.now.path, texts)
        self.is_checked = self.is_exact = False
        vars(self).pop("to_check", None)

    def take(self, report: FileReport, *, is_complete: bool) -> None:
        """An incomplete report, of `to_check` like any other, can add findings but take none away."""
        self.is_checked, self._parses = True, report.problem is None
        self.is_exact = self._parses and is_complete and self.to_check is self.now
        if self._parses and is_complete:
            self._last_good = (self.to_check, report.diagnostics)
        self.diagnostics = carried_over(*self._last_good, self.now) if self._last_good else []
        if not is_complete:
            taken = {_start(each) for each in self.diagnostics}
            found = carried_over(self.to_check, report.diagnostics, self.now)
            self.diagnostics += [replace(each, fix=None, withheld=None) for each in found if _start(each) not in taken]


def _start(diagnostic: Diagnostic) -> tuple[int | None, int, int]:
    return diagnostic.location.cell, diagnostic.location.row, diagnostic.location.column
