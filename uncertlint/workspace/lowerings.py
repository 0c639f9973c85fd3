"""The graph and the outline of each distinct text, made once and then found in memory or in the cache."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from msgspec import Raw, Struct, msgpack

from uncertlint.cache import Cache
from uncertlint.files.document import Document
from uncertlint.files.nesting import overflows_parser
from uncertlint.flow import Graph, Module, Unreadable
from uncertlint.flow.module import lower_with_spans
from uncertlint.flow.outline import outline
from uncertlint.problem import TOO_DEEP, FileError, mishap
from uncertlint.stack import deep
from uncertlint.workspace.outlines import Outline, Outlines, packed

_INDEX = "summaries"
# A text that is not among the `outlines` is searched by itself. With more such than this, they are gathered anew.
_MOST_STRAYS = 20


class Summary(Struct, array_like=True, gc=False):
    outline: Outline
    refusal: tuple[str, int | None, int | None, int | None] | None = None
    """The arguments of a `FileError`."""
    is_lasting: bool = True
    """False if another run might do better, as with more memory."""


class Lowered(Struct, array_like=True, gc=False):
    summary: Summary
    graph: Raw


class Lowerings:
    def __init__(self, cache: Cache | None = None) -> None:
        self._cache = cache
        self._lowered: dict[str, Lowered] = {}
        self._indexed: frozenset[str] = frozenset()
        self._outlines = Outlines({})
        self._modules: dict[tuple[Path, str], Module] = {}

    def __getstate__(self) -> dict[str, object]:
        """A worker process that isn't forked makes its own modules."""
        return vars(self) | {"_modules": {}}

    @cached_property
    def summaries(self) -> dict[str, Summary]:
        """Those at hand, by digest."""
        index = self._cache and self._cache.get(_INDEX)
        summaries = msgpack.decode(index, type=dict[str, Summary]) if index else {}
        self._indexed = frozenset(summaries)
        return summaries

    def outlines(self) -> Outlines:
        """Nearly all of those at hand. They are kept from check to check, with the indexes that they have built."""
        lasting = {digest: each.outline for digest, each in self.summaries.items() if each.is_lasting}
        if not self._outlines.by_digest or len(lasting.keys() - self._outlines.by_digest.keys()) > _MOST_STRAYS:
            self._outlines = Outlines(lasting)
        return self._outlines

    def summary(self, document: Document) -> Summary:
        return self.summaries.get(document.digest) or self.lowered(document).summary

    def module(self, document: Document) -> Module | None:
        """A module depends on its text alone, so it serves every check until that changes."""
        key, encoded = (document.path, document.digest), self.lowered(document).graph
        if key not in self._modules and (graph := msgpack.decode(encoded, type=Graph | None)):
            self._modules[key] = Module(document.path, graph, lambda: document.code.text)
        return self._modules.get(key)

    def lowered(self, document: Document) -> Lowered:
        if document.digest not in self._lowered:
            self.add(document.digest, (self._cache and self._cache.get(document.digest)) or self._make(document))
        return self._lowered[document.digest]

    def _make(self, document: Document) -> bytes:
        try:
            entry = deep(lambda: self._lower(document))
        except Exception as error:
            return _refused(FileError(mishap(error)), is_lasting=False)
        if self._cache and not document.is_unsaved:
            self._cache.put(document.digest, entry)
        return entry

    def _lower(self, document: Document) -> bytes:
        try:
            module = _module(document)
        except FileError as error:
            return _refused(error)
        document.forget_code()
        self._modules[document.path, document.digest] = module
        return msgpack.encode([Summary(packed(outline(module))), module.graph])

    def add(self, digest: str, entry: bytes) -> None:
        """Take an encoded `Lowered`, such as another process made."""
        lowered = self._lowered[digest] = msgpack.decode(entry, type=Lowered)
        self.summaries[digest] = lowered.summary

    def give_up(self, document: Document, cause: str) -> None:
        """Treat a file as unreadable, for this run only."""
        self.add(document.digest, _refused(FileError(cause), is_lasting=False))

    def keep(self, documents: Iterable[Document]) -> None:
        """Forget every other text, and save the outlines of these for the next run."""
        is_saved = {document.digest: not document.is_unsaved for document in documents}
        self.summaries = {
            digest: each for digest, each in self.summaries.items() if digest in is_saved and each.is_lasting
        }
        self._lowered = {digest: lowered for digest, lowered in self._lowered.items() if digest in self.summaries}
        self._modules = {key: module for key, module in self._modules.items() if key[1] in self.summaries}
        index = {digest: summary for digest, summary in self.summaries.items() if is_saved[digest]}
        # Finding a few outlines in their own entries costs less than writing the whole index again.
        if self._cache and len(index.keys() - self._indexed) > len(index) // 100:
            self._cache.put(_INDEX, msgpack.encode(index))
            self._cache.prune([_INDEX, *is_saved])
            self._indexed = frozenset(index)


def _refused(error: FileError, *, is_lasting: bool = True) -> bytes:
    return msgpack.encode([Summary({}, error.args, is_lasting), None])


def _module(document: Document) -> Module:
    text = document.code.text
    if overflows_parser(text):
        raise FileError(TOO_DEEP)
    try:
        graph, spans = lower_with_spans(text)
    except Unreadable as error:
        cell, row, column = document.code.locate(error.line, error.column)
        raise FileError(error.cause, row, column, cell) from None
    return Module(document.path, graph, lambda: document.code.text, spans)
