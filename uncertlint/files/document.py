"""One file as it was when it was read, so that every stage of a run sees the same text."""

import os
import stat
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from uncertlint.files.script import Code, read_script
from uncertlint.problem import FileError

MAX_CODE_MB = 5
MAX_NOTEBOOK_MB = 200


class Document:
    """A file's bytes. A file that can't be read is a document too, whose `code` raises the reason."""

    def __init__(
        self, path: Path, data: bytes, *, is_unsaved: bool = False, is_utf8: bool = False, refusal: str | None = None
    ) -> None:
        self.path = path
        self.data = data
        self.is_notebook = _is_notebook(path)
        self.is_unsaved = is_unsaved
        self._is_utf8 = is_utf8
        self._refusal = refusal or (_too_large(path) if len(data) > size_limit(path) else None)
        content = sha256(repr((self.is_notebook, is_utf8, self._refusal)).encode())
        content.update(data)
        self.digest = content.hexdigest()[:32]

    @classmethod
    def read(cls, path: Path) -> "Document":
        try:
            status = os.stat(path)
            if not stat.S_ISREG(status.st_mode):
                return cls(path, b"", refusal="not a regular file")
            if status.st_size > size_limit(path):
                return cls(path, b"", refusal=_too_large(path))
            with open(path, "rb", buffering=0) as file:
                return cls(path, file.readall())
        except OSError as error:
            return cls(path, b"", refusal=error.strerror)

    @classmethod
    def of_text(cls, path: Path, text: str) -> "Document":
        """Text that is already decoded, as in an editor, so that its `# coding:` comment no longer applies."""
        return cls(path, text.removeprefix("\ufeff").encode(errors="replace"), is_unsaved=True, is_utf8=True)

    @cached_property
    def code(self) -> Code:
        """Raises FileError."""
        if self._refusal:
            raise FileError(self._refusal)
        if not self.is_notebook:
            return Code(self.data.decode()) if self._is_utf8 else read_script(self.data)
        from uncertlint.files.notebook import Notebook

        notebook = Notebook(self.data)
        if len(notebook.text) > MAX_CODE_MB << 20:
            raise FileError(f"holds more than the limit of {MAX_CODE_MB} MB of code")
        return notebook

    def forget_code(self) -> None:
        """Most files' text is needed only once, and it takes up to four times the memory of their bytes."""
        vars(self).pop("code", None)

    def rewritten(self, text: str) -> bytes:
        """The file with `text` for its code, and every other byte as it was. Raises FileError."""
        if self.code.encode(self.code.text) != self.data:
            raise FileError("not rewritten, because saving it would change bytes that the rewrite doesn't touch")
        return self.code.encode(text)


def size_limit(path: Path) -> int:
    return (MAX_NOTEBOOK_MB if _is_notebook(path) else MAX_CODE_MB) << 20


def _is_notebook(path: Path) -> bool:
    return path.name.endswith(".ipynb")


def _too_large(path: Path) -> str:
    return f"larger than the limit of {size_limit(path) >> 20} MB; add it to `exclude`"
