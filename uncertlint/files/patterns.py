"""Path patterns in `.gitignore` syntax, which the settings use too."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path


class Patterns:
    """Patterns that apply below one folder."""

    def __init__(self, folder: Path, lines: Iterable[str]) -> None:
        self._prefix = folder.as_posix().rstrip("/") + "/"
        lines = [line.rstrip() for line in lines if line.strip() and not line.startswith("#")]
        self._lines = [(_plain_part(line), line) for line in reversed(lines)]

    @classmethod
    def of_settings(cls, folder: Path, patterns: Iterable[str]) -> "Patterns":
        """As in Ruff and unlike in git, `{a,b}.py` stands for both names."""
        return cls(folder, (each for pattern in patterns for each in _alternatives(pattern)))

    def verdict(self, path: str, *, is_folder: bool) -> bool | None:
        """Whether an absolute POSIX path itself matches, or None if no pattern speaks of it."""
        if not path.startswith(self._prefix):
            return None
        relative = path[len(self._prefix) :]
        for plain, line in self._lines:
            # Compiling the usual 150 lines takes longer than checking a file, and few of them can match at all.
            if plain in relative and (is_folder or not line.endswith("/")) and _matches(line, relative):
                return not line.startswith("!")
        return None

    def covers(self, file: Path) -> bool:
        """Whether a file matches, or a folder above it does."""
        return any(self.verdict(path.as_posix(), is_folder=path != file) for path in (file, *file.parents))

    def covers_all_in(self, folder: Path) -> bool:
        """Whether a Python file in `folder` would match, whatever its name."""
        return self.covers(folder / ".py")


def _alternatives(pattern: str) -> list[str]:
    choices = re.search(r"\{([^{}]*,[^{}]*)\}", pattern)
    if choices is None:
        return [pattern]
    before, after = pattern[: choices.start()], pattern[choices.end() :]
    return [each for choice in choices[1].split(",") for each in _alternatives(before + choice + after)]


def _plain_part(line: str) -> str:
    """A piece of text that every path matching `line` contains."""
    before_classes = re.split(r"[\[\\]", line.strip().removeprefix("!"), maxsplit=1)[0]
    return max(re.split(r"[*?/]", before_classes), key=len)


def _matches(line: str, path: str) -> bool:
    regex = _regex(line)
    found = regex and regex.search(path)
    # pathspec also matches what is inside a matching folder, and marks that with a named group.
    return found is not None and found.lastgroup is None


@cache
def _regex(line: str) -> re.Pattern[str] | None:
    from pathspec import GitIgnoreSpec

    try:
        patterns = GitIgnoreSpec.from_lines([line.removesuffix("/")]).patterns
    except (ValueError, re.error):  # to git, a malformed pattern is one that matches nothing
        return None
    return next((getattr(pattern, "regex", None) for pattern in patterns), None)
