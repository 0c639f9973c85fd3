"""When each open file is checked again, and what the editor is told."""

import asyncio

from lsprotocol import types
from msgspec.structs import replace
from pygls.lsp.server import LanguageServer

from uncertlint.api import Request
from uncertlint.problem import UsageError
from uncertlint.project.patience import Patience
from uncertlint.report.diagnostic import FileReport
from uncertlint.server.actions import quick_fixes
from uncertlint.server.buffer import Buffer
from uncertlint.server.checker import Checker
from uncertlint.server.tabs import Tabs
from uncertlint.server.translate import Translator

_BURST_SECONDS = 0.005  # edits that come together become one
_IDLE_SECONDS = 0.3  # the other open files wait for a pause in typing
# The first answer to an edit may take this many of the solver's steps, which is enough for nine files in ten.
_FIRST_STEPS, _FIRST_STEPS_EACH = 1500, 100


class Editor:
    def __init__(self, server: LanguageServer) -> None:
        self.tabs = Tabs(server)
        self._server = server
        self._checker = Checker()
        self._request = Request()
        self._refreshes: dict[str, asyncio.Task[None]] = {}
        self._published: dict[str, dict[str, list[types.Diagnostic]]] = {}
        self._complaints: dict[str, str] = {}

    def show_hints(self) -> None:
        self._request = replace(self._request, hints=True)

    def edited(self, buffer: Buffer | None) -> None:
        if buffer:
            self.refresh_soon()

    def closed(self, uri: str) -> None:
        if self.tabs.buffers.pop(uri, None):
            self._refreshes.pop(uri).cancel()
            for text_uri in self._published.pop(uri, ()):
                self._send(text_uri, [])
            self.refresh_soon()

    def refresh_soon(self) -> None:
        """Any file's findings may depend on any other, on the settings and on the baseline."""
        self._checker.interrupt()
        for uri, buffer in self.tabs.buffers.items():
            if uri in self._refreshes:
                self._refreshes[uri].cancel()
            self._refreshes[uri] = asyncio.create_task(self._refresh(buffer))

    async def actions(self, uri: str, selection: types.Range) -> list[types.CodeAction]:
        buffer = self.tabs.holding(uri)
        if buffer is None:
            return []
        snapshot = buffer.now
        while not buffer.is_exact and (refresh := self._refreshes.get(buffer.uri)) and not refresh.done():
            await asyncio.wait([refresh])
        if not buffer.is_exact or buffer.now is not snapshot:
            return []
        first, last = selection.start.line + 1, selection.end.line + 1
        near = [
            each
            for each in buffer.diagnostics
            if snapshot.text_at(each.location).uri == uri
            and each.location.row <= last
            and each.location.end_row >= first
        ]
        if any(each.fix for each in near):
            # Another file may have changed since, and the rewrite has to pass the checks that `fix` makes.
            patience = Patience()
            report = await self._check(buffer, replace(self._request, depth="rewrites"), patience)
            sound = [] if report.problem or patience.ran_out else report.diagnostics
            near = [each if each in sound else replace(each, fix=None) for each in near]
        if buffer.now is not snapshot:
            return []
        translator = self._translator()
        return [action for each in near for action in quick_fixes(each, snapshot, translator)]

    async def _refresh(self, buffer: Buffer) -> None:
        """Where comparisons lead into much of the project, what is quick to find is published first."""
        await asyncio.sleep(_IDLE_SECONDS if buffer.is_checked else _BURST_SECONDS)
        if buffer.has_been_checked_in_full and not buffer.is_checked:
            patience = Patience(_FIRST_STEPS, _FIRST_STEPS_EACH)
            await self._update(buffer, patience)
            if not patience.ran_out:
                return
        await self._update(buffer, Patience())

    async def _update(self, buffer: Buffer, patience: Patience) -> None:
        report = await self._check(buffer, self._request, patience)
        if report.problem:  # the editor's Python tools already mark syntax errors
            self._server.window_log_message(
                types.LogMessageParams(types.MessageType.Log, f"{buffer.uri}: {report.problem.cause}")
            )
        was_edited = not buffer.is_checked
        buffer.take(report, is_complete=not patience.ran_out)
        self._publish(buffer, even_if_same=was_edited)

    def _publish(self, buffer: Buffer, *, even_if_same: bool) -> None:
        translator = self._translator()
        found: dict[str, list[types.Diagnostic]] = {text.uri: [] for text in buffer.now.texts}
        for each in buffer.diagnostics:
            found[buffer.now.text_at(each.location).uri].append(translator.diagnostic(each))
        before, self._published[buffer.uri] = self._published.get(buffer.uri, {}), found
        for uri in before.keys() - found.keys():
            self._send(uri, [])
        for text in buffer.now.texts:
            if even_if_same or found[text.uri] != before.get(text.uri):
                self._send(text.uri, found[text.uri], text.version)

    def _send(self, uri: str, diagnostics: list[types.Diagnostic], version: int | None = None) -> None:
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, version))

    async def _check(self, buffer: Buffer, request: Request, patience: Patience) -> FileReport:
        others = [each.for_other_files for each in self.tabs.buffers.values() if each is not buffer]
        try:
            report = await self._checker.check(buffer.to_check.document, others, request, patience)
        except UsageError as error:
            if str(error) not in self._complaints.values():
                self._server.window_show_message(
                    types.ShowMessageParams(types.MessageType.Error, f"uncertlint: {error}")
                )
            self._complaints[buffer.uri] = str(error)
            return FileReport(str(buffer.now.path))
        self._complaints.pop(buffer.uri, None)
        return report

    def _translator(self) -> Translator:
        snapshots = (buffer.now for buffer in self.tabs.buffers.values())
        return Translator(snapshots, self._server.workspace.position_codec)
