"""The language server: diagnostics as you type, and quick fixes that are applied only when picked."""

import logging
from contextlib import suppress

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from uncertlint import __version__, baseline, settings
from uncertlint.server.editor import Editor

_WATCHED = ("*.py", "*.ipynb", ".gitignore", settings.FILE, baseline.FILE)


def create_server() -> LanguageServer:
    # With no filter on cells, a client sends them all, so they have the numbers that the command line gives them.
    notebooks = types.NotebookDocumentSyncOptions([types.NotebookDocumentFilterWithNotebook("*")])
    # pygls applies changes by range wrongly after a form feed, and alters the range as it does. So whole texts are
    # asked for. Cells still come by range, which `Text` applies, and of which pygls would complain at each keystroke.
    whole = types.TextDocumentSyncKind.Full
    logging.getLogger("pygls.workspace.text_document").disabled = True
    server = LanguageServer("uncertlint", __version__, text_document_sync_kind=whole, notebook_document_sync=notebooks)
    editor = Editor(server)

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        match params.initialization_options:
            case {"hints": True}:
                editor.show_hints()

    @server.feature(types.INITIALIZED)
    async def watch_files(params: types.InitializedParams) -> None:
        abilities = server.client_capabilities.workspace
        if abilities and abilities.did_change_watched_files and abilities.did_change_watched_files.dynamic_registration:
            watchers = [types.FileSystemWatcher(f"**/{name}") for name in _WATCHED]
            options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
            wish = types.Registration("uncertlint-files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            with suppress(JsonRpcException):  # then changes on disk are noticed at the next edit
                await server.client_register_capability_async(types.RegistrationParams([wish]))

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        editor.edited(editor.tabs.open_script(params.text_document))

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        editor.edited(editor.tabs.change_script(params))

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        editor.closed(params.text_document.uri)

    @server.feature(types.NOTEBOOK_DOCUMENT_DID_OPEN)
    def notebook_opened(params: types.DidOpenNotebookDocumentParams) -> None:
        editor.edited(editor.tabs.open_notebook(params))

    @server.feature(types.NOTEBOOK_DOCUMENT_DID_CHANGE)
    def notebook_changed(params: types.DidChangeNotebookDocumentParams) -> None:
        editor.edited(editor.tabs.change_notebook(params))

    @server.feature(types.NOTEBOOK_DOCUMENT_DID_CLOSE)
    def notebook_closed(params: types.DidCloseNotebookDocumentParams) -> None:
        editor.closed(params.notebook_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        editor.refresh_soon()

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def changed_on_disk(params: types.DidChangeWatchedFilesParams) -> None:
        editor.refresh_soon()

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def reconfigured(params: types.DidChangeConfigurationParams) -> None:
        editor.refresh_soon()

    # Editors run "source" actions on save. Offering none is what keeps a rewrite a deliberate choice.
    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    async def code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        if params.context.only and types.CodeActionKind.QuickFix not in params.context.only:
            return []
        return await editor.actions(params.text_document.uri, params.range)

    return server
