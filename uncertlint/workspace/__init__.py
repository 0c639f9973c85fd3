"""A project's modules as the solver sees them. A file is parsed only when something asks about it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from uncertlint.files.document import Document
from uncertlint.flow import Module
from uncertlint.problem import FileError, Problem
from uncertlint.workspace.concordance import Concordance
from uncertlint.workspace.lowerings import Lowerings
from uncertlint.workspace.outlines import Outlines, has_name

__all__ = ["Lowerings", "Workspace"]


class Workspace:
    def __init__(self, root: Path, documents: Iterable[Document], lowerings: Lowerings | None = None) -> None:
        self.root = root
        self.documents = {document.path: document for document in documents}
        self.paths: Sequence[Path] = sorted(self.documents, key=_order)
        self.lowerings = lowerings or Lowerings()
        self._modules: dict[Path, Module | None] = {}
        self._answers: dict[tuple[str, str], Sequence[Path]] = {}

    @classmethod
    def from_texts(cls, texts: Mapping[str, str] | Mapping[Path, str], root: Path = Path("/project")) -> "Workspace":
        """A workspace that never touches the disk: `Workspace.from_texts({"pkg/a.py": "x = 1"})`."""
        return cls(root, (Document.of_text(root / name, text) for name, text in texts.items()))

    def module(self, path: Path) -> Module | None:
        """The same object each time. None if the file is unreadable, or isn't the project's."""
        if path not in self._modules:
            document = self.documents.get(path)
            self._modules[path] = self.lowerings.module(document) if document else None
        return self._modules[path]

    def problem(self, path: Path) -> Problem | None:
        """Why `module` gives None for one of the project's files."""
        refusal = self.lowerings.summary(self.documents[path]).refusal
        return refusal and FileError(*refusal).at(path)

    def paths_with(self, role: str, name: str) -> Sequence[Path]:
        """The files whose outline has `name` in `role`, sorted."""
        if (role, name) not in self._answers:
            digests = self._outlines.digests_with(role, name)
            found = [path for digest in digests for path in self._paths_by_digest.get(digest, ())]
            for path in self._others.containing_words_of(name):
                if has_name(self.lowerings.summary(self.documents[path]).outline.get(role, ""), name):
                    found.append(path)
            self._answers[role, name] = sorted(found, key=_order)
        return self._answers[role, name]

    @cached_property
    def _outlines(self) -> Outlines:
        return self.lowerings.outlines()

    @cached_property
    def _paths_by_digest(self) -> dict[str, list[Path]]:
        paths = defaultdict(list)
        for document in self.documents.values():
            paths[document.digest].append(document.path)
        return paths

    @cached_property
    def _others(self) -> Concordance[Path]:
        """A file can't have a name in its outline without having it in its text, so most need never be parsed."""
        others = (each for each in self.documents.values() if each.digest not in self._outlines.by_digest)
        return Concordance({document.path: _text(document) for document in others})


def _order(path: Path) -> tuple[str, ...]:
    return path.parts


def _text(document: Document) -> str:
    try:
        return document.code.text
    except FileError:
        return ""
