"""The quick fixes for one finding: the rewrite, and the comments that unlock, steer or silence it."""

import re
import tokenize
from collections.abc import Iterator
from contextlib import suppress

from lsprotocol import types

from uncertlint.files.notebook import Notebook
from uncertlint.problem import FileError
from uncertlint.report.diagnostic import Diagnostic, Fix, Location
from uncertlint.server.snapshot import Snapshot
from uncertlint.server.translate import Translator

_Changes = dict[str, list[types.TextEdit]]

_MARKER = "# uncertlint: "
_ALPHAS = {"0.99": "only on strong evidence", "0.5": "when more likely than not", "0.1": "unless clearly false"}
_ABOUT_ESTIMATES = ("UNC001", "UNC002", "UNC003")
_DECLARED = re.compile(r"uncertlint\s*:.*\b(sigma|gps-accuracy|exact)\b")


def quick_fixes(finding: Diagnostic, snapshot: Snapshot, translator: Translator) -> Iterator[types.CodeAction]:
    def action(title: str, changes: _Changes, *, is_preferred: bool = False) -> types.CodeAction:
        return types.CodeAction(
            title,
            kind=types.CodeActionKind.QuickFix,
            diagnostics=[translator.diagnostic(finding)],
            is_preferred=is_preferred,
            edit=types.WorkspaceEdit(changes),
        )

    if (fix := finding.fix) and (changes := _rewrite(fix, snapshot, translator)):
        yield action(f"Rewrite: {fix.message}", changes, is_preferred=True)
    for title, directive, where in _comments(finding):
        if translator.can_show(where) and (edit := _add_directive(directive, where, translator)):
            yield action(title, {translator.uri(where): [edit]})


def _rewrite(fix: Fix, snapshot: Snapshot, translator: Translator) -> _Changes:
    code = snapshot.document.code
    if not isinstance(code, Notebook):
        edits = [types.TextEdit(translator.range(edit.location), edit.content) for edit in fix.edits]
        return {snapshot.texts[0].uri: edits}
    # As `fix` does it, a cell at a time, since IPython's syntax has to be put back.
    text = code.text
    for edit in reversed(fix.edits):
        text = text[: edit.span[0]] + edit.content + text[edit.span[1] :]
    changes = {}
    with suppress(FileError):
        for cell, (old, new) in code.changed_cells(text).items():
            rows = re.split(r"\r\n?|\n", old)
            whole = Location(str(snapshot.path), cell, 1, 1, len(rows), len(rows[-1]) + 1)
            changes[translator.uri(whole)] = [types.TextEdit(translator.range(whole), new)]
    return changes


def _comments(finding: Diagnostic) -> Iterator[tuple[str, str, Location]]:
    """Each with its title and its place. A sigma is left blank, since only the user knows it."""
    unlock = finding.withheld and finding.withheld.unlock
    unlocking = unlock.comment.removeprefix(_MARKER) if unlock else ""
    binding = finding.binding if finding.code in _ABOUT_ESTIMATES else None
    if binding and _DECLARED.search("".join(binding.lines)):
        binding = None
    if unlock and unlocking.startswith("alpha"):
        yield f"Choose the cautious α: {unlocking}", unlocking, unlock.location
    elif unlock:
        yield f"Declare the reading's noise: {unlocking}", unlocking, unlock.location
    elif binding and finding.severity == "hint":
        yield "Declare the reading's noise: sigma=...", "sigma=...", binding
    if finding.code in ("UNC001", "UNC003") and not re.search(
        r"uncertlint.*\balpha\b", "".join(finding.location.lines)
    ):
        for alpha, meaning in _ALPHAS.items():
            if unlocking != f"alpha={alpha}" and (finding.fix or unlock):
                yield f"Choose α = {alpha}: take this branch {meaning}", f"alpha={alpha}", finding.location
    if binding:
        yield "Mark the value as exact", "exact", binding
    if finding.code != "UNC100":
        yield f"Ignore {finding.code} here", f"ignore[{finding.code}]", finding.location


def _add_directive(directive: str, where: Location, translator: Translator) -> types.TextEdit | None:
    """At the first line end from `where` on that can take a comment: not in a string, nor after a backslash."""
    lines = (line.rstrip("\r\n") + "\n" for line in translator.lines(where))
    comment = ""
    with suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(lines.__next__):
            if token.type in (tokenize.NEWLINE, tokenize.NL) and token.start[0] >= where.row:
                row = token.start[0]
                line = translator.lines(where)[row - 1].rstrip("\r\n")
                start, end = (translator.position(where, row, len(text) + 1) for text in (line.rstrip(), line))
                is_ours = re.search(r"#\s*uncertlint\s*:[^#]+$", comment)
                return types.TextEdit(
                    types.Range(start, end), f"; {directive}" if is_ours else f"  {_MARKER}{directive}"
                )
            comment = token.string if token.type == tokenize.COMMENT else ""
    return None
