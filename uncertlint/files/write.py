"""Replace a file so that, whatever happens, it is wholly old or wholly new."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from uncertlint.problem import FileError


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` if the block ends without error."""
    draft = path.with_name(f".uncertlint-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
        os.replace(draft, path)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise


def replace_if_unchanged(path: Path, old: bytes, new: bytes) -> None:
    """Put `new` in the file that held `old`, keeping its mode, its owner and symbolic links to it. Raises FileError."""
    try:
        target = path.resolve()
        status = target.stat()
        if not status.st_mode & 0o222 or not os.access(target, os.W_OK):
            raise FileError("not rewritten, because it is read-only")
        with replacing(target, 0o600) as file:
            file.write(new)
            file.flush()
            if hasattr(os, "chown"):
                with suppress(PermissionError):
                    os.chown(file.name, status.st_uid, status.st_gid)
            os.chmod(file.name, stat.S_IMODE(status.st_mode))
            os.fsync(file.fileno())
            if target.read_bytes() not in (old, new):  # it is already new if a link to it came first
                raise FileError("not rewritten, because it changed while it was being checked")
    except OSError as error:
        raise FileError(f"not rewritten: {error.strerror}") from None
