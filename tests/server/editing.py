"""What an editor does with the real LSP client."""

import asyncio

from lsprotocol import types


async def published(client, *uris):
    """The next diagnostics for each."""
    for uri in uris:
        client.diagnostics.pop(uri, None)
    async with asyncio.timeout(30):
        while not client.diagnostics.keys() >= set(uris):
            await client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    return [list(client.diagnostics[uri]) for uri in uris]


async def actions(client, uri, only=None):
    everything = types.Range(types.Position(0, 0), types.Position(99, 0))
    wish = types.CodeActionParams(types.TextDocumentIdentifier(uri), everything, types.CodeActionContext([], only))
    return await client.text_document_code_action_async(wish)


async def changes_of(client, uri, title):
    return next(action for action in await actions(client, uri) if action.title.startswith(title)).edit.changes


def applied(text, edits):
    units = [line.encode("utf-16-le") for line in text.splitlines(True)]
    data = b"".join(units)
    for edit in reversed(edits):
        start, end = (len(b"".join(units[: at.line])) + 2 * at.character for at in (edit.range.start, edit.range.end))
        data = data[:start] + edit.new_text.encode("utf-16-le") + data[end:]
    return data.decode("utf-16-le")


class Tab:
    """A script open in the editor."""

    def __init__(self, client, uri):
        self.client, self.uri, self.version, self.text = client, uri, 0, ""

    def send(self, text):
        self.text, self.version = text, self.version + 1
        if self.version == 1:
            item = types.TextDocumentItem(self.uri, "python", 1, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        else:
            name = types.VersionedTextDocumentIdentifier(self.version, self.uri)
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(name, [change]))

    async def type(self, text):
        self.send(text)
        return await self.published()

    async def published(self):
        return (await published(self.client, self.uri))[0]

    async def actions(self, only=None):
        return await actions(self.client, self.uri, only)

    async def pick(self, title):
        changes = await changes_of(self.client, self.uri, title)
        return await self.type(applied(self.text, changes[self.uri]))

    def close(self):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(self.uri)))
