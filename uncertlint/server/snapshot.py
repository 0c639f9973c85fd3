"""An open file at one moment, and where its findings are at a later one."""

import json
from contextlib import suppress
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from uncertlint.files.document import Document
from uncertlint.files.script import lines_of
from uncertlint.problem import FileError
from uncertlint.report.diagnostic import Diagnostic, Location
from uncertlint.server.text import Text


class Snapshot:
    """A script's one text, or a notebook's cells, at one moment."""

    def __init__(self, path: Path, texts: list[Text]) -> None:
        self.path = path
        self.texts = texts
        self.is_notebook = path.suffix == ".ipynb"

    @cached_property
    def document(self) -> Document:
        if not self.is_notebook:
            return Document.of_text(self.path, self.texts[0].source)
        cells = [{"cell_type": "code" if each.is_python else "raw", "source": each.source} for each in self.texts]
        return Document.of_text(self.path, json.dumps({"cells": cells}))

    def text_at(self, where: Location) -> Text:
        return self.texts[(where.cell or 1) - 1]

    def broken_cells(self) -> set[str]:
        with suppress(FileError):
            return {self.texts[error.cell - 1].uri for error in self.document.code.skipped if error.cell}
        return set()


def carried_over(old: Snapshot, diagnostics: list[Diagnostic], new: Snapshot) -> list[Diagnostic]:
    """Those on lines that haven't changed, moved with them."""
    if old is new:
        return diagnostics.copy()
    cells = {text.uri: cell for cell, text in enumerate(new.texts, 1)}
    texts = {old.text_at(each.location) for each in diagnostics}
    rows = {text: _new_rows(text.source, new.texts[cells[text.uri] - 1].source) for text in texts if text.uri in cells}
    kept = []
    for each in diagnostics:
        where, text = each.location, old.text_at(each.location)
        first, last = (rows.get(text, {}).get(row) for row in (where.row, where.end_row))
        if first and last:
            moved = replace(where, cell=where.cell and cells[text.uri], row=first, end_row=last)
            kept.append(replace(each, location=moved, trace=()))
    return kept


def _new_rows(old: str, new: str) -> dict[int, int]:
    blocks = SequenceMatcher(None, lines_of(old), lines_of(new)).get_matching_blocks()
    return {before + row: after + row for before, after, size in blocks for row in range(1, size + 1)}
