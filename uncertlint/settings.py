"""Where a project starts, and what its `[tool.uncertlint]` table says."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct

from uncertlint.problem import UsageError, nearest

FILE = "pyproject.toml"
CODES = ("UNC001", "UNC002", "UNC003", "UNC004", "UNC005", "UNC006", "UNC007", "UNC100")

# What users of other linters are likely to try.
_OTHER_WORDS = {
    "extend-exclude": "exclude",
    "extend-ignore": "ignore",
    "extend-select": "select",
    "extend-per-file-ignores": "per-file-ignores",
    "disable": "ignore",
    "enable": "select",
    "tests": "include-tests",
    "sigma": "sources",
    "confidence": "alpha",
}


class Settings(Struct, frozen=True):
    folder: Path
    """Patterns are relative to it."""
    select: tuple[str, ...] = ("UNC",)
    ignore: tuple[str, ...] = ()
    alpha: float | None = None
    exclude: tuple[str, ...] = ()
    include_tests: bool = False
    per_file_ignores: dict[str, tuple[str, ...]] = {}
    sources: dict[str, Any] = {}


def is_root(folder: Path) -> bool:
    """Whether a project starts here."""
    return os.path.isfile(os.path.join(folder, FILE)) or os.path.lexists(os.path.join(folder, ".git"))


def load_settings(root: Path) -> Settings:
    """From the nearest `pyproject.toml` of the repository that has our table. Raises UsageError."""
    for folder in (root, *root.parents):
        if os.path.isfile(folder / FILE) and (table := _table(folder / FILE)) is not None:
            return _settings(folder, table)
        if os.path.lexists(folder / ".git"):
            break
    return Settings(root)


def enabled_codes(select: Iterable[str], ignore: Iterable[str], among: Iterable[str] = CODES) -> frozenset[str]:
    """Where both lists have a prefix of a code, the longer one wins, and on a tie `ignore`."""

    def precision(code: str, prefixes: Iterable[str]) -> int:
        return max((len(prefix) for prefix in prefixes if code.startswith(prefix)), default=0)

    return frozenset(code for code in among if precision(code, select) > precision(code, ignore))


def read_codes(value: object) -> tuple[str, ...]:
    """Codes or their prefixes, as a list or separated by commas. Raises ValueError."""
    codes = [code.upper() for each in _strings(value) for code in re.findall(r"[^,\s]+", each)]
    codes = ["UNC" if code == "ALL" else code for code in codes]
    for code in codes:
        if not any(known.startswith(code) for known in CODES):
            raise ValueError(f"`{code}` is not a rule code; the codes are {', '.join(CODES)}")
    return tuple(codes)


def read_alpha(value: object) -> float:
    """Raises ValueError."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ValueError(f"must be a number between 0 and 1, such as 0.9, not {value!r}")
    if not 0 < value < 1:
        advice = f"; for {value:g}% write {value / 100:g}" if 1 < value < 100 else ""
        raise ValueError(f"must be between 0 and 1, not {str(value).removesuffix('.0')}{advice}")
    return float(value)


def _table(path: Path) -> object:
    """Our table, or None. A file that never mentions us isn't parsed, so its mistakes aren't ours to report."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        row = error.object.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{path}:{row}: not UTF-8, which TOML requires; save it as UTF-8") from None
    if "uncertlint" not in text.lower():
        return None
    import tomllib

    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        where = f"{path}:{line[1]}" if line else path
        raise UsageError(f"{where}: not valid TOML: {error}") from None
    match document:
        case {"tool": {"uncertlint": table}}:
            return table
    if near_miss := re.search(r"^[ \t]*\[((?:tools?\.)?uncertlint)[].]", text, re.IGNORECASE | re.MULTILINE):
        raise UsageError(f"{path}:{_row(near_miss)}: unknown table `{near_miss[1]}`; did you mean `tool.uncertlint`?")
    return None


def _settings(folder: Path, table: object) -> Settings:
    if not isinstance(table, Mapping):
        raise UsageError(f"{folder / FILE}: `tool.uncertlint` must be a table")
    values = {}
    for key, value in table.items():
        if key not in _READERS:
            raise UsageError(f"{_place(folder / FILE, key)}: unknown setting `{key}`; {_suggestion(key)}")
        try:
            values[key.replace("-", "_")] = _READERS[key](value)
        except ValueError as error:
            raise UsageError(f"{_place(folder / FILE, key)}: `{key}`: {error}") from None
    return Settings(folder, **values)


def _suggestion(key: str) -> str:
    if key == "lint":
        return "its keys go directly under `[tool.uncertlint]`"
    if close := nearest(key.lower().replace("_", "-"), [*_READERS, *_OTHER_WORDS]):
        return f"did you mean `{_OTHER_WORDS.get(close, close)}`?"
    return f"the settings are {', '.join(_READERS)}"


def _place(path: Path, key: str) -> str:
    """`path:line` of a key in our table. tomllib keeps no positions."""
    text = path.read_text(encoding="utf-8-sig")
    start = text.rfind("\n", 0, max(text.find("tool.uncertlint"), 0)) + 1
    pattern = rf"""^[ \t]*(?:\[?tool\.uncertlint\.)?["']?{re.escape(key)}["']?[ \t]*[=.\]]"""
    found = re.compile(pattern, re.MULTILINE).search(text, start)
    return f"{path}:{_row(found)}" if found else str(path)


def _row(found: re.Match[str]) -> int:
    return found.string.count("\n", 0, found.start()) + 1


def _strings(value: object) -> tuple[str, ...]:
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in items):
        raise ValueError(f"must be a list of strings, not {value!r}")
    return tuple(map(str, items))


def _pattern(text: str) -> str:
    """Paths as people type them: `./build`, or `src\\generated` on Windows."""
    with_slashes = re.sub(r"\\(?=\w|$|\*)", "/", text)
    return re.sub(r"^(!?)\./", r"\1/", with_slashes)


def _boolean(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"must be true or false, not {value!r}")
    return value


def _per_file_ignores(value: object) -> dict[str, tuple[str, ...]]:
    if not isinstance(value, Mapping) or any(isinstance(codes, Mapping) for codes in value.values()):
        raise ValueError('must be a table of quoted patterns, with lines like "scripts/*.py" = ["UNC002"]')
    return {_pattern(pattern): read_codes(codes) for pattern, codes in value.items()}


def _sources(value: object) -> object:
    from uncertlint.catalogue import CatalogueError, parse_sources

    try:
        parse_sources(value)
    except CatalogueError as error:
        raise ValueError(str(error).removeprefix("sources").lstrip(".: ")) from None
    return value


_READERS: dict[str, Callable[[object], Any]] = {
    "select": read_codes,
    "ignore": read_codes,
    "alpha": read_alpha,
    "exclude": lambda value: tuple(map(_pattern, _strings(value))),
    "include-tests": _boolean,
    "per-file-ignores": _per_file_ignores,
    "sources": _sources,
}
