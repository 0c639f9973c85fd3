"""The findings that a project has accepted for now, so that only new ones fail.

A finding is known by its file, its code, its function and its own text, and never by its line.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from uncertlint.files.write import replacing
from uncertlint.problem import UsageError

FILE = ".uncertlint-baseline.json"
_VERSION = 1
_WAY_OUT = "restore it, or delete it and run `uncertlint baseline`"


class Entry(NamedTuple):
    code: str
    scope: str
    text: str


Baseline = Mapping[str, Sequence[Entry]]
"""By POSIX path from the project's root."""


def entry(code: str, scope: str, source: str) -> Entry:
    return Entry(code, scope, " ".join(source.split()))


def accepted(found: Sequence[Entry], recorded: Sequence[Entry]) -> list[bool]:
    """Which of a file's findings are in its baseline. Each entry excuses one, in its own function if it can."""
    spare = Counter((code, scope, _bare(text)) for code, scope, text in recorded)
    verdicts = [_take(spare, (code, scope, _bare(text))) for code, scope, text in found]
    # What is left over may have moved, or its function may have been renamed.
    moved = Counter((code, "", text) for code, _, text in spare.elements())
    return [was or _take(moved, (each.code, "", _bare(each.text))) for was, each in zip(verdicts, found, strict=True)]


def _take(counts: Counter[tuple[str, str, str]], key: tuple[str, str, str]) -> bool:
    if counts[key] <= 0:
        return False
    counts[key] -= 1
    return True


def _bare(text: str) -> str:
    """Without what a formatter changes: spaces, brackets round operands, quotes, trailing commas, `.5` for `0.5`."""
    text = re.sub(r"\b0(?=\.\d)|(?<=\d)\.0*(?!\w)", "", text)
    return re.sub(r"""[\s\\()'",]""", "", text).lower()


def read(root: Path) -> Baseline:
    """Raises UsageError."""
    path = root / FILE
    try:
        document = json.loads(path.read_bytes())
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except json.JSONDecodeError as error:
        cause = "an unfinished merge" if error.doc.startswith("<<<<<<<", error.pos) else f"bad JSON ({error.msg})"
        raise UsageError(f"{path}:{error.lineno}: the baseline holds {cause}; {_WAY_OUT}") from None
    except (ValueError, RecursionError):
        raise UsageError(f"{path}: the baseline is not JSON text; {_WAY_OUT}") from None
    return _entries(document, path)


def _entries(document: object, path: Path) -> Baseline:
    match document:
        case {"version": int(version)} if version > _VERSION:
            raise UsageError(f"{path}: a newer uncertlint wrote this baseline (version {version}); upgrade to read it")
        case {"version": int(), "findings": list(findings)}:
            baseline: dict[str, list[Entry]] = {}
            for number, finding in enumerate(findings, 1):
                match finding:
                    case {"file": str(file), "code": str(code), "in": str(scope), "text": str(text)}:
                        baseline.setdefault(file, []).append(Entry(code, scope, text))
                    case _:
                        raise UsageError(f"{path}: finding {number} needs `file`, `code`, `in` and `text`; {_WAY_OUT}")
            return baseline
    raise UsageError(f"{path}: a baseline needs a whole number for `version` and a list of `findings`; {_WAY_OUT}")


def write(root: Path, baseline: Mapping[str, Iterable[Entry]]) -> None:
    """One finding a line, sorted, so that diffs are small and merges easy. Raises UsageError."""
    lines = [
        json.dumps({"file": file, "code": code, "in": scope, "text": text})
        for file in sorted(baseline)
        for code, scope, text in sorted(baseline[file])
    ]
    findings = ",".join(f"\n    {line}" for line in lines) + "\n  " * bool(lines)
    try:
        with replacing((root / FILE).resolve()) as file:
            file.write(f'{{\n  "version": {_VERSION},\n  "findings": [{findings}]\n}}\n'.encode())
    except OSError as error:
        raise UsageError(f"{root / FILE}: {error.strerror}") from None
