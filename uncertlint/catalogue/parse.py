"""Turn TOML tables into entries, or say which key is wrong."""

import ast
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields
from typing import Any

from uncertlint.catalogue.patterns import expand
from uncertlint.catalogue.schema import KINDS, OWNER, Argument, CatalogueError, Entry, Source
from uncertlint.problem import nearest

_ITSELF = "."
_SOURCE_KEYS = frozenset(field.name for field in fields(Source))
_ERROR_MODELS = ("sigma", "error", "usual_error", "accuracy", "error_keyword")
_MEMBER_LISTS = ("exact", "error_bar")
_NEEDS = {
    "passes": "callback",
    "passes_keywords": "callback",
    "accuracy": "coordinate",
    "confidence": "accuracy",
    "usual_error": "changed_by",
}
_OTHER_WORDS = dict.fromkeys(("std", "stddev", "std_dev", "stdev", "sd", "noise", "uncertainty"), "sigma")


def parse_sources(table: object) -> tuple[Entry, ...]:
    """The entries of a `[tool.uncertlint.sources]` table."""
    if not isinstance(table, Mapping):
        raise CatalogueError('sources: expected a table, with lines like "mylib.Probe.read" = { sigma = 0.3 }')
    return tuple(entry for path, body in table.items() for entry in _entries(path, body, {}))


def _entries(path: str, body: object, inherited: Mapping[str, Any]) -> Iterator[Entry]:
    if isinstance(body, str) and inherited:
        body = {"what": body}
    try:
        _check_pattern(path)
        if not isinstance(body, Mapping):
            raise CatalogueError(f"expected a table such as {{ sigma = 0.3 }}, not {body!r}")
        members = _members(body)
        own = {key: _read(key, value) for key, value in body.items() if not isinstance(value, Mapping)}
        listed = {role: own.pop(role) for role in _MEMBER_LISTS if isinstance(own.get(role), tuple)}
        described = {key: own.pop(key) for key in _SOURCE_KEYS & own.keys()}
        source = {"kind": "sensor", **inherited, **described}
        if any(own.values()):
            if described and not members and own.keys() & {*_MEMBER_LISTS, "returns"}:
                role = min(own.keys() & {*_MEMBER_LISTS, "returns"})
                raise CatalogueError(f"`{min(described)}` describes an estimate, so it can't go with `{role}`")
            yield Entry(path, **_complete(own))
        elif not members and (described or not listed):
            yield Entry(path, _source(source))
    except CatalogueError as error:
        raise CatalogueError(f'sources."{path}": {error}') from None
    for role, names in listed.items():
        for name in names:
            yield from _entries(f"{path}.{name}", {role: True}, {})
    for name, member in members.items():
        if name == _ITSELF:
            yield from _entries(path, member, source)
        else:
            named = {"name": f"{source['name'].removesuffix('.*')}.*"} if "name" in source else {}
            yield from _entries(f"{path}.{name}", member, source | named)


def _members(body: Mapping[str, object]) -> dict[str, object]:
    """The `fields`, and the tables that TOML makes of a path written without quotes."""
    members: dict[str, object] = {}
    for key, value in body.items():
        if not isinstance(value, Mapping):
            continue
        if key == "fields":
            members.update(value)
        elif key.lower() in ("field", "fields", "feilds", "fileds"):
            raise CatalogueError(f"unknown key `{key}`; did you mean `fields`?")
        else:
            members[key] = value
    return members


def _source(values: dict[str, Any]) -> Source:
    if values.get("relative"):
        values.setdefault("sigma", 0.0)
    if values.keys().isdisjoint(_ERROR_MODELS):
        values.pop("basis", None)  # inherited from a table whose other fields have a model
    return Source(**_complete(values))


def _complete(values: dict[str, Any]) -> dict[str, Any]:
    for key, needed in _NEEDS.items():
        if key in values and needed not in values:
            raise CatalogueError(f"`{key}` needs `{needed}` beside it")
    return values


def _check_pattern(path: str) -> None:
    if "(" in path:
        raise CatalogueError(f'leave calls out of a path: write "{re.sub(r"[(][^)]*[)]?", "", path)}"')
    if re.search(r"[^.{,]\[|\[[^]]", path):
        dotted = re.sub(r"\.?\[['\"]?([^]'\"]+)['\"]?\]", r".\1", path).replace("[]", ".[]").replace("..", ".")
        raise CatalogueError(f'an item is a segment of its own: write "{dotted}"')
    if "**" in path:
        raise CatalogueError("`*` stands for one segment, or part of one; there is no `**`")
    if "" in path.split(".") or path != path.strip():
        raise CatalogueError("a path is names joined by dots, such as mylib.Probe.read")
    for spelled in expand(path):
        if "{" in spelled or "}" in spelled:
            raise CatalogueError("its braces don't pair up")
        if not spelled.partition(".")[0].replace("*", "_").isidentifier():
            raise CatalogueError("a path starts with a module as it is imported, such as mylib.probe.read")


def _read(key: str, value: object) -> Any:
    if key not in _READERS:
        raise CatalogueError(f"unknown key `{key}`; {_suggestion(_OTHER_WORDS.get(key, key), _READERS)}")
    try:
        return _READERS[key](value)
    except CatalogueError as expected:
        raise CatalogueError(f"`{key}` is {value!r}, but must be {expected}") from None


def _suggestion(word: str, choices: Iterable[str]) -> str:
    close = nearest(word.lower(), choices)
    return f"did you mean `{close}`?" if close else f"choose from {', '.join(choices)}"


def _expect(description: str, holds: Callable[[Any], object]) -> Callable[[object], Any]:
    def read(value: object) -> object:
        if not holds(value):
            raise CatalogueError(description)
        return tuple(value) if isinstance(value, list) else value

    return read


def _is_number(value: Any, below: float = math.inf) -> bool:
    return type(value) in (int, float) and 0 <= value < below


def _is_path(value: object) -> bool:
    return isinstance(value, str) and re.fullmatch(r"(\w+|\[\])(\.(\w+|\[\]))*", value) is not None


def _is_list(value: object, holds: Callable[[object], bool]) -> bool:
    return isinstance(value, list) and all(map(holds, value))


def _one_of(*choices: str) -> Callable[[object], object]:
    def read(value: object) -> object:
        if value not in choices:
            raise CatalogueError(f"a known word; {_suggestion(str(value), choices)}")
        return value

    return read


def _is_template(value: object) -> bool:
    if not isinstance(value, str) or not value.isprintable():
        return False
    try:
        # It is written into a line of the user's code, where a comment would swallow the rest.
        ast.parse(value.replace(OWNER, "owner"), mode="eval")
        tree = ast.parse(f"f({value.replace(OWNER, 'owner')},)", mode="eval")
    except (SyntaxError, RecursionError, MemoryError):
        return False
    return len(getattr(tree.body, "args", ())) == 1 and not any(isinstance(node, ast.Set) for node in ast.walk(tree))


def _argument(value: object) -> Argument:
    parts = value if isinstance(value, list) else [value]
    positions = [part for part in parts if type(part) is int and part >= 0]
    keywords = [part for part in parts if isinstance(part, str)]
    if not parts or len(positions[:1] + keywords[:1]) != len(parts):
        raise CatalogueError('a position from 0, a keyword, or both: [2, "callback"]')
    return Argument(next(iter(positions), None), next(iter(keywords), None))


_text = _expect("one line of text", lambda value: isinstance(value, str) and value.strip() and value.isprintable())
_flag = _expect("true or false", lambda value: isinstance(value, bool))
_path = _expect("a dotted path, without `*` or braces", _is_path)
_template = _expect(f'one Python expression in quotes, such as "{OWNER}.std_dev"', _is_template)
_flag_or_members = _expect(
    "true, or a list of members' names",
    lambda value: value is True or _is_list(value, lambda name: isinstance(name, str)),
)

_READERS: dict[str, Callable[[object], object]] = {
    "name": _expect("a name without spaces or `=`", lambda value: re.fullmatch(r"[^\s=]+", _text(value))),
    "what": _text,
    "kind": _one_of(*KINDS),
    "unit": _text,
    "nullable": _flag,
    "sigma": _expect("a number, 0 or more, without quotes", _is_number),
    "relative": _expect("a share from 0 to below 1: write 3% as 0.03", lambda value: _is_number(value, below=1)),
    "basis": _text,
    "error": _template,
    "owner_depth": _expect("a whole number, 0 or more", lambda value: type(value) is int and value >= 0),
    "coordinate": _one_of("latitude", "longitude"),
    "accuracy": _template,
    "confidence": _expect("between 0 and 1: write 95% as 0.95", lambda value: _is_number(value, below=1) and value),
    "error_keyword": _expect("a keyword's name", lambda value: isinstance(value, str) and value.isidentifier()),
    "distance": _flag,
    "bare_call": _flag,
    "received": _flag,
    "maybe_probability": _flag,
    "maybe_setting": _flag,
    "usual_error": _template,
    "changed_by": _expect("a list of keywords' names", lambda value: _is_list(value, _is_path)),
    "exact": _flag_or_members,
    "error_bar": _flag_or_members,
    "returns": _path,
    "callback": _argument,
    "passes": _expect("a list of paths", lambda value: _is_list(value, lambda path: path == "" or _is_path(path))),
    "passes_keywords": _path,
    "typed_by": _argument,
    "fields": _expect("a table of members", lambda value: isinstance(value, Mapping)),
}
