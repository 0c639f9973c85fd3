"""A Jupyter notebook as one Python module, so that names flow from cell to cell."""

import json
import re
from bisect import bisect_right
from typing import Any, NamedTuple

from uncertlint.files.notebook.magics import MARK, Masked, mask
from uncertlint.files.notebook.splice import replace_sources
from uncertlint.files.notebook.syntax import is_newer_python, syntax_error
from uncertlint.files.script import Code, Place, lines_of
from uncertlint.problem import FileError

# Stands before each cell, so that a rewritten module can be cut into cells again.
_DIVIDER = f"#{MARK * 2}"


class _Cell(NamedTuple):
    number: int  # from 1, counting cells of every kind
    source: str
    lines: list[str]
    masked: Masked
    first_row: int  # of its Python, in the joined text


class Notebook(Code):
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._cells: list[_Cell] = []
        self.skipped: list[FileError] = []
        row = 2
        for number, source in _code_cells(data):
            if (masked := mask(source)) is None:
                continue
            if (error := syntax_error(masked.python)) and not is_newer_python(masked.python):
                place = masked.in_source(error.lineno or 1, max(error.offset or 1, 1))
                self.skipped.append(FileError(f"syntax error: {error.msg}; this cell is skipped", *place, number))
            else:
                self._cells.append(_Cell(number, source, lines_of(source), masked, row))
                row += len(lines_of(masked.python)) + 1
        self._first_rows = [cell.first_row for cell in self._cells]
        super().__init__("".join(f"{_DIVIDER}\n{cell.masked.python}" for cell in self._cells))

    def locate(self, row: int, column: int) -> Place:
        if not self._cells:
            return Place(None, 1, 1)
        cell = self._cell_at(row)
        return Place(cell.number, *cell.masked.in_source(max(row - cell.first_row, 0) + 1, column))

    def _line(self, row: int) -> str:
        own_row = self.locate(row, 1).row
        return "".join(self._cell_at(row).lines[own_row - 1 : own_row])

    def changed_cells(self, text: str) -> dict[int, tuple[str, str]]:
        """The old and the new source of each cell that `text` changes. Raises FileError."""
        before, *pieces = re.split(f"{_DIVIDER}\r?\n", text)
        if len(pieces) != len(self._cells):
            raise FileError("not rewritten, because the rewrite would join or split cells")
        if before.strip():
            pieces[0] = before + pieces[0]
        changed = {}
        for cell, piece in zip(self._cells, pieces, strict=True):
            if piece != cell.masked.python:
                source = cell.masked.restore(piece)
                if source is None or cell.masked.restore(cell.masked.python) != cell.source:
                    raise FileError("not rewritten, because the rewrite would disturb IPython syntax", cell=cell.number)
                changed[cell.number] = (cell.source, source)
        return changed

    def encode(self, text: str) -> bytes:
        sources = {number - 1: new for number, (_, new) in self.changed_cells(text).items()}
        return replace_sources(self._data, sources) if sources else self._data

    def _cell_at(self, row: int) -> _Cell:
        return self._cells[max(bisect_right(self._first_rows, row) - 1, 0)]


def _code_cells(data: bytes) -> list[tuple[int, str]]:
    if not data.strip() or data.startswith(b"version https://git-lfs"):  # just created, or not yet downloaded
        return []
    try:
        notebook = json.loads(data)
    except json.JSONDecodeError as error:
        raise FileError(f"not a valid notebook: {error.msg}", error.lineno, error.colno) from None
    except (ValueError, RecursionError) as error:
        raise FileError(f"not a valid notebook: {error}") from None
    match notebook:
        case {"cells": list(cells)}:
            if not _is_python(notebook):
                return []
            return [(number, _source(cell, number)) for number, cell in enumerate(cells, 1) if _is_code(cell, number)]
        case {"worksheets": _}:
            raise FileError("a notebook in format 3; open and save it in Jupyter to convert it")
    raise FileError("not a valid notebook: it has no list of cells")


def _is_python(notebook: Any) -> bool:
    match notebook.get("metadata"):
        case {"kernelspec": {"language": str(language)}} | {"language_info": {"name": str(language)}}:
            return "python" in language.lower()
    return True


def _is_code(cell: Any, number: int) -> bool:
    match cell:
        case {"metadata": {"vscode": {"languageId": language}}} if language != "python":
            return False
        case {"cell_type": "code"}:
            return True
        case {"cell_type": "markdown" | "raw" | "heading"}:
            return False
    raise FileError("not a valid notebook: `cell_type` is not `code`, `markdown` or `raw`", cell=number)


def _source(cell: dict[str, Any], number: int) -> str:
    try:
        source = "".join(cell["source"])
        source.encode()
    except (KeyError, TypeError, UnicodeError):
        raise FileError("not a valid notebook: the cell's source is not text", cell=number) from None
    return source
