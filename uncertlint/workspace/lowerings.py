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

_INDEX = "summaries"
_SEPARATOR = "\0"


class Summary(Struct, array_like=True, gc=False):
    outline: dict[str, str]
    """By role. Each role's names are one string, which loads far faster than a list."""
    refusal: tuple[str, int | None, int | None, int | None] | None = None
    """The arguments of a `FileError`."""
    is_lasting: bool = True
    """False if another run might do better, as with more memory."""


class Lowered(Struct, array_like=True, gc=False):
    summary: Summary
    graph: Raw


def names_in(role: str) -> list[str]:
    return role.split(_SEPARATOR)[1:-1]


def has_name(role: str, name: str) -> bool:
    return f"{_SEPARATOR}{name}{_SEPARATOR}" in role


class Lowerings:
    def __init__(self, cache: Cache | None = None) -> None:
        self._cache = cache
        self._lowered: dict[str, Lowered] = {}
        self._indexed: frozenset[str] = frozenset()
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
        names = {role: _SEPARATOR.join(["", *each, ""]) for role, each in outline(module).items()}
        return msgpack.encode([Summary(names), module.graph])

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
        if self._cache and not self._indexed.issuperset(index):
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
