"""Which texts hold a word."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Generic, TypeVar

Key = TypeVar("Key")

# Building the index costs about as much as this many scans. Checking one file rarely needs more.
_SCANS = 30

_words = re.compile(r"\w+").findall


def _has_word(text: str, word: str) -> bool:
    return re.search(rf"{word}(?<!\w{word})(?!\w)", text) is not None


class Concordance(Generic[Key]):
    def __init__(
        self,
        texts: Mapping[Key, str],
        words: Callable[[str], Iterable[str]] = _words,
        has_word: Callable[[str, str], bool] = _has_word,
    ) -> None:
        self._texts = texts
        self._words = words
        self._has_word = has_word
        self._scans = 0
        self._index: dict[str, list[Key]] | None = None

    def containing(self, word: str) -> list[Key]:
        if self._index is None:
            self._scans += 1
            if self._scans <= _SCANS:
                return [key for key, text in self._texts.items() if word in text and self._has_word(text, word)]
            self._index = defaultdict(list)
            for key, text in self._texts.items():
                for each in set(self._words(text)):
                    self._index[each].append(key)
        return self._index.get(word, [])

    def containing_words_of(self, name: str) -> list[Key]:
        """At least the texts that can spell `name`, which may be dotted or have no word in it at all."""
        words = _words(name)
        return self.containing(words[-1]) if words else list(self._texts)
