"""Our paths, rows and code points as the protocol's URIs, lines and code units."""

from collections.abc import Iterable
from pathlib import Path

from lsprotocol import types
from pygls.workspace import PositionCodec

from uncertlint.files.document import Document
from uncertlint.files.script import lines_of
from uncertlint.problem import FileError
from uncertlint.report.diagnostic import Diagnostic, Location
from uncertlint.report.wording import outlook, place
from uncertlint.server.snapshot import Snapshot
from uncertlint.server.text import Text


class Translator:
    def __init__(self, snapshots: Iterable[Snapshot], codec: PositionCodec) -> None:
        self._open = {str(each.path): each for each in snapshots}
        self._codec = codec
        self._lines: dict[str, list[str]] = {}

    def uri(self, where: Location) -> str:
        text = self._open_text(where)
        return text.uri if text else Path(where.path).as_uri()

    def can_show(self, where: Location) -> bool:
        """The rows of a cell are not rows of its file, so only an open notebook's can be pointed at."""
        return where.cell is None or self._open_text(where) is not None

    def lines(self, where: Location) -> list[str]:
        """All those of its script or cell."""
        uri = self.uri(where)
        if uri not in self._lines:
            text = self._open_text(where)
            try:
                source = text.source.removeprefix("\ufeff") if text else Document.read(Path(where.path)).code.text
            except FileError:
                source = ""
            self._lines[uri] = lines_of(source)
        return self._lines[uri]

    def position(self, where: Location, row: int, column: int) -> types.Position:
        line = "".join(self.lines(where)[row - 1 : row])
        return types.Position(row - 1, self._codec.client_num_units(line[: column - 1]))

    def range(self, where: Location) -> types.Range:
        if not self.can_show(where):
            return types.Range(types.Position(0, 0), types.Position(0, 0))
        start = self.position(where, where.row, where.column)
        return types.Range(start, self.position(where, where.end_row, where.end_column))

    def _open_text(self, where: Location) -> Text | None:
        snapshot = self._open.get(where.path)
        return snapshot.text_at(where) if snapshot and (where.cell or 1) <= len(snapshot.texts) else None

    def diagnostic(self, finding: Diagnostic) -> types.Diagnostic:
        trace = [
            types.DiagnosticRelatedInformation(
                types.Location(self.uri(step.location), self.range(step.location)),
                step.note if self.can_show(step.location) else f"{place(step.location)}: {step.note}",
            )
            for step in finding.trace
        ]
        is_warning = finding.severity == "warning"
        advice = outlook(finding) if is_warning and finding.code != "UNC100" else ""
        return types.Diagnostic(
            range=self.range(finding.location),
            message=f"{finding.message}\n{advice}".rstrip(),
            severity=types.DiagnosticSeverity.Warning if is_warning else types.DiagnosticSeverity.Hint,
            code=finding.code,
            source="uncertlint",
            related_information=trace,
        )
