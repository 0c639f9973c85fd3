"""What the editor has open, kept in step with its notifications."""

from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from uncertlint.api import absolute
from uncertlint.server.buffer import Buffer
from uncertlint.server.text import Text


class Tabs:
    """Each method that takes a notification gives the buffer that it changed, if that is one of ours."""

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self.buffers: dict[str, Buffer] = {}

    def holding(self, uri: str) -> Buffer | None:
        """Of a script or a cell."""
        return next((each for each in self.buffers.values() if any(text.uri == uri for text in each.now.texts)), None)

    def open_script(self, item: types.TextDocumentItem) -> Buffer | None:
        text, path = Text.of_item(item), self._file(item.uri) or self._untitled(item.uri, ".py")
        if path.suffix == ".ipynb" or not (text.is_python or path.suffix in (".py", ".pyw")):
            return None
        buffer = self.buffers[item.uri] = Buffer(item.uri, path)
        buffer.edit([text])
        return buffer

    def change_script(self, params: types.DidChangeTextDocumentParams) -> Buffer | None:
        name = params.text_document
        if buffer := self.holding(name.uri):
            codec = self._server.workspace.position_codec
            buffer.edit(
                [
                    text.changed(name.version, params.content_changes, codec) if text.uri == name.uri else text
                    for text in buffer.now.texts
                ]
            )
        return buffer

    def open_notebook(self, params: types.DidOpenNotebookDocumentParams) -> Buffer:
        uri = params.notebook_document.uri
        path = self._file(uri)
        if path is None or path.suffix != ".ipynb":
            path = self._untitled(uri, ".ipynb")
        buffer = self.buffers[uri] = Buffer(uri, path)
        buffer.edit(self._cells(uri, {item.uri: Text.of_item(item) for item in params.cell_text_documents}))
        return buffer

    def change_notebook(self, params: types.DidChangeNotebookDocumentParams) -> Buffer | None:
        buffer, change = self.buffers.get(params.notebook_document.uri), params.change.cells
        if buffer is None or change is None:
            return None
        texts = {text.uri: text for text in buffer.now.texts}
        texts |= {item.uri: Text.of_item(item) for item in (change.structure and change.structure.did_open) or ()}
        for edit in change.text_content or ():
            if text := texts.get(edit.document.uri):
                codec = self._server.workspace.position_codec
                texts[text.uri] = text.changed(edit.document.version, edit.changes, codec)
        cells = self._cells(buffer.uri, texts)
        if cells == buffer.now.texts:  # a cell was only run
            return None
        buffer.edit(cells)
        return buffer

    def _cells(self, uri: str, texts: dict[str, Text]) -> list[Text]:
        """In the order that pygls keeps track of."""
        notebook = self._server.workspace.get_notebook_document(notebook_uri=uri)
        cells = []
        for cell in notebook.cells if notebook else ():
            text = texts.get(cell.document, Text(cell.document, 0, "", is_python=False))
            cells.append(text._replace(is_python=text.is_python and cell.kind == types.NotebookCellKind.Code))
        return cells

    def _file(self, uri: str) -> Path | None:
        path = to_fs_path(uri) if uri.startswith("file:") else None
        return absolute(path) if path else None

    def _untitled(self, uri: str, suffix: str) -> Path:
        """A buffer that was never saved counts as a file at the top of the workspace."""
        return absolute(Path(self._server.workspace.root_path or ".", f"untitled-{abs(hash(uri))}{suffix}"))
