"""The text of an open script or notebook cell."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from lsprotocol import types
from pygls.workspace import PositionCodec

from uncertlint.files.script import lines_of


class Text(NamedTuple):
    uri: str
    version: int
    source: str
    is_python: bool

    @classmethod
    def of_item(cls, item: types.TextDocumentItem) -> "Text":
        return cls(item.uri, item.version, item.text, item.language_id in ("python", ""))

    def changed(
        self, version: int, changes: Iterable[types.TextDocumentContentChangeEvent], codec: PositionCodec
    ) -> "Text":
        source = self.source
        for change in changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                lines = lines_of(source)
                start, end = (_offset(lines, place, codec) for place in (change.range.start, change.range.end))
                source = source[:start] + change.text + source[end:]
            else:
                source = change.text
        return self._replace(version=version, source=source)


def _offset(lines: list[str], position: types.Position, codec: PositionCodec) -> int:
    line = "".join(lines[position.line : position.line + 1]).rstrip("\r\n")
    column = bisect_left(range(len(line)), position.character, key=lambda end: codec.client_num_units(line[:end]))
    return sum(map(len, lines[: position.line])) + column
