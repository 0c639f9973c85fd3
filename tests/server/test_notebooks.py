import json
from itertools import count

import pytest
from lsprotocol import types

from tests.cli.sandbox import COMPARISON, READING, SENSOR
from tests.server.editing import actions, applied, changes_of, published

pytestmark = pytest.mark.asyncio(loop_scope="module")

NUMBERS = count()


class Notebook:
    """Sends what VS Code sends. A cell that starts with `#` is Markdown."""

    def __init__(self, client, uri):
        self.client, self.uri, self.cells, self.texts = client, uri, [], {}

    def new(self, sources):
        items = [
            types.TextDocumentItem(
                f"vscode-notebook-cell:/n.ipynb#W{next(NUMBERS)}%3D", "markdown" if s[:1] == "#" else "python", 1, s
            )
            for s in sources
        ]
        self.texts |= {item.uri: item.text for item in items}
        kinds = {"python": types.NotebookCellKind.Code, "markdown": types.NotebookCellKind.Markup}
        return [types.NotebookCell(kinds[item.language_id], item.uri) for item in items], items

    async def open(self, *sources):
        cells, items = self.new(sources)
        self.cells = [item.uri for item in items]
        document = types.NotebookDocument(self.uri, "jupyter-notebook", 1, cells)
        self.client.notebook_document_did_open(types.DidOpenNotebookDocumentParams(document, items))
        return await published(self.client, *self.cells)

    async def change(self, *also_published, **change):
        name = types.VersionedNotebookDocumentIdentifier(next(NUMBERS), self.uri)
        event = types.NotebookDocumentChangeEvent(cells=types.NotebookDocumentCellChanges(**change))
        self.client.notebook_document_did_change(types.DidChangeNotebookDocumentParams(name, event))
        return await published(self.client, *self.cells, *also_published)

    async def splice(self, start, removed, *sources):
        """The diagnostics of the removed cells come last."""
        cells, items = self.new(sources)
        gone = self.cells[start : start + removed]
        self.cells[start : start + removed] = [item.uri for item in items]
        array = types.NotebookCellArrayChange(start, removed, cells)
        structure = types.NotebookDocumentCellChangeStructure(array, items, [*map(types.TextDocumentIdentifier, gone)])
        return await self.change(*gone, structure=structure)

    async def edit(self, changes):
        contents = []
        for uri, edits in changes.items():
            self.texts[uri] = applied(self.texts[uri], edits)
            parts = [types.TextDocumentContentChangePartial(edit.range, edit.new_text) for edit in reversed(edits)]
            name = types.VersionedTextDocumentIdentifier(next(NUMBERS), uri)
            contents.append(types.NotebookDocumentCellContentChanges(name, parts))
        return await self.change(text_content=contents)

    async def insert(self, cell, text):
        start = types.Position(0, 0)
        return await self.edit({self.cells[cell]: [types.TextEdit(types.Range(start, start), text)]})

    async def pick(self, cell, title):
        return await self.edit(await changes_of(self.client, self.cells[cell], title))

    @property
    def sources(self):
        return [self.texts[uri] for uri in self.cells]

    def saved(self):
        cells = [{"cell_type": "markdown" if s[:1] == "#" else "code", "source": s} for s in self.sources]
        return json.dumps({"cells": cells})

    def close(self):
        name, cells = types.NotebookDocumentIdentifier(self.uri), [*map(types.TextDocumentIdentifier, self.cells)]
        self.client.notebook_document_did_close(types.DidCloseNotebookDocumentParams(name, cells))


@pytest.fixture
def notebook(client, project):
    opened = Notebook(client, (project.root / "walk.ipynb").as_uri())
    yield opened
    opened.close()


def counts(diagnostics):
    return [len(each) for each in diagnostics]


async def test_a_reading_is_followed_from_cell_to_cell_as_on_the_command_line(project, notebook):
    project.write({"sensor.py": SENSOR})
    cells = "# if speed > 4", "%pip install x\nfrom sensor import sample\nspeed = sample()", f"%%time\n{COMPARISON}"
    markdown, reading, (found,), shell = await notebook.open(*cells, "%%bash\nspeed > 4")
    assert markdown == reading == shell == []
    project.write({"walk.ipynb": notebook.saved()})
    assert (project.places(), str(found.range)) == (["walk.ipynb:cell 3:2:4"], "1:3-1:12")
    stops = [(each.location.uri, each.location.range.start.line) for each in found.related_information]
    assert (stops[0], stops[-1]) == (((project.root / "sensor.py").as_uri(), 1), (notebook.cells[1], 2))


@pytest.mark.parametrize(
    "cells",
    [
        ("import os\nimport sys", READING, "print('😀', 'fast' if speed > 4 else 'slow')"),
        ("# Walk", f"%%time\n{READING}", f"!ls\r\n{COMPARISON}"),
        (f"  {READING}", f"  {COMPARISON}"),
    ],
)
async def test_the_rewrite_is_that_of_the_command_line(project, notebook, cells):
    assert counts(await notebook.open(*cells))[-1] == 1
    project.write({"walk.ipynb": notebook.saved()})
    assert not any(await notebook.pick(-1, "Rewrite"))
    project.run("fix")
    assert notebook.sources == ["".join(cell["source"]) for cell in json.loads(project.read("walk.ipynb"))["cells"]]


async def test_a_comment_goes_in_the_cell_of_the_reading(notebook):
    await notebook.open("%time x = 1\nspeed = gps.get_speed()", COMPARISON)
    assert not await actions(notebook.client, notebook.cells[0])
    await notebook.pick(1, "Declare")
    assert notebook.sources == ["%time x = 1\nspeed = gps.get_speed()  # uncertlint: sigma=...", COMPARISON]


async def test_cells_come_and_go(notebook):
    assert counts(await notebook.open(READING, COMPARISON)) == [0, 1]
    assert counts(await notebook.splice(1, 0, "speed = 3")) == [0, 0, 0]
    assert counts(await notebook.splice(1, 1, "# Note", COMPARISON)) == [0, 0, 1, 1, 0]
    assert counts(await notebook.splice(3, 1)) == [0, 0, 1, 0]
    notebook.close()
    assert not any(await published(notebook.client, *notebook.cells))


async def test_a_half_typed_cell_takes_no_finding_away(notebook):
    assert counts(await notebook.open(READING, COMPARISON, "never ( parsed")) == [0, 1, 0]
    assert counts(await notebook.insert(0, "def f(\n")) == [0, 1, 0]
    assert not await actions(notebook.client, notebook.cells[1])
    _, (found,), _ = await notebook.insert(1, "if (\n")
    assert found.range.start.line == 1


async def test_a_notebook_that_was_never_saved(notebook):
    notebook.uri = "untitled:Untitled-1.ipynb"
    assert counts(await notebook.open(READING, COMPARISON)) == [0, 1]
    assert await notebook.splice(0, 2) == [[], []]
