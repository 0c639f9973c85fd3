"""The word lists of `catalogue/words/rewriting.toml`."""

import fnmatch
import tomllib
from functools import cache, lru_cache
from typing import Any

from uncertlint.catalogue.vocabulary import FOLDER, words


@cache
def table() -> dict[str, Any]:
    return tomllib.loads((FOLDER / "rewriting.toml").read_text("utf-8"))


@lru_cache(maxsize=4096)
def listed(name: str | None, *lists: str) -> bool:
    """Whether a name is in any of these lists."""
    entries = (entry for key in lists for entry in table()[key])
    return name is not None and any(
        fnmatch.fnmatchcase(name, each) if "*" in each else name == each for each in entries
    )


def has_word(text: str, key: str) -> bool:
    return any(listed(word, key) for word in words(text))
