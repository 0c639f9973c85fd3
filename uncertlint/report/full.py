"""The default format: for each value, its way from the reading to the comparisons, and what `fix` would do."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from uncertlint.report.diagnostic import Diagnostic, Fix, Hunk, Step, by_fix
from uncertlint.report.excerpt import Excerpt
from uncertlint.report.style import Role, Style
from uncertlint.report.wording import message, place, printable, unlocking

_STEPS_AT_EACH_END = 3
_ROWS_LISTED = 5
_LONGEST_HANGING_LABEL = 6


def render(diagnostics: Sequence[Diagnostic], style: Style) -> Iterator[str]:
    groups: dict[object, list[Diagnostic]] = {}
    for each in diagnostics:
        value = each.trace[0].location if each.trace else each.location
        groups.setdefault((each.location.path, each.scope, each.code, each.message, value), []).append(each)
    shown: set[tuple[str, Hunk]] = set()  # a file's fixes all add the same import
    for group in groups.values():
        yield from _Group(group, style).lines(shown)
        yield ""


class _Group:
    """The findings that say the same of one value in one function."""

    def __init__(self, members: list[Diagnostic], style: Style) -> None:
        self._members = members
        self._first = members[0]
        self._style = style
        marks = [each.location for each in members] + [step.location for step in self._first.trace]
        self._gutter = len(str(max(location.end_row for location in marks)))
        self._excerpt = Excerpt(self._first.location, self._gutter, style)

    def lines(self, shown: set[tuple[str, Hunk]]) -> Iterator[str]:
        yield from self._heading()
        yield from self._story()
        if fixes := [fix for fix, _ in by_fix(self._members)]:
            yield from self._fixes(fixes, shown)
        by_reason: dict[tuple[str, str | None], list[Diagnostic]] = {}
        for each in self._members:
            if each.withheld and each.code != "UNC100":  # a bad comment's message already says what to do
                by_reason.setdefault((each.withheld.reason, unlocking(each.withheld)), []).append(each)
        for (reason, way_out), members in by_reason.items():
            yield from self._withheld(reason, way_out, members)

    def _heading(self) -> Iterator[str]:
        first, style = self._first, self._style
        where = place(first.location)
        start = f"{style('strong', where)}: {style(first.severity, first.code)}"
        used = len(where) + len(first.code) + 3
        if style.is_terminal and used + len(message(first)) > style.width:
            yield start
            yield from (f"  {style('strong', line)}" for line in style.wrap(message(first), 2))
        else:
            yield f"{start} {style('strong', message(first))}"

    def _story(self) -> Iterator[str]:
        yield self._excerpt.frame()
        # Of the steps on one line, the first says it all.
        steps = [next(same) for _, same in groupby(self._first.trace, lambda step: place(step.location, column=False))]
        skipped = len(steps) - 2 * _STEPS_AT_EACH_END
        if skipped > 1:
            yield from self._steps(steps[:_STEPS_AT_EACH_END])
            yield self._excerpt.frame(f"({skipped} more steps)")
            steps = steps[-_STEPS_AT_EACH_END:]
        yield from self._steps(steps)
        for each in self._members:
            yield from self._excerpt.mark(each.location, each.severity, "^", "" if each is self._first else "and here")
        yield self._excerpt.frame()

    def _steps(self, steps: Sequence[Step]) -> Iterator[str]:
        for step in steps:
            yield from self._excerpt.mark(step.location, "frame", "-", step.note)

    def _fixes(self, fixes: list[Fix], shown: set[tuple[str, Hunk]]) -> Iterator[str]:
        yield from self._remark("help", "fix", "; ".join(dict.fromkeys(fix.message for fix in fixes)))
        path = self._first.location.path
        hunks = {hunk: None for fix in fixes for hunk in fix.hunks if (path, hunk) not in shown}
        shown.update((path, hunk) for hunk in hunks)
        ordered = sorted(hunks, key=lambda hunk: (hunk.cell or 0, hunk.row, len(hunk.removed)))
        # An import at the left edge would leave no margin to save.
        shared = min(filter(None, map(_margin, ordered)), default=0)
        for cell, in_cell in groupby(ordered, lambda hunk: hunk.cell):
            if cell:
                yield self._excerpt.jump(f"cell {cell}")
            for hunk in in_cell:
                yield from self._hunk(hunk, min(shared, _margin(hunk)))
        for note in dict.fromkeys([*(fix.shift for fix in fixes), *(note for fix in fixes for note in fix.notes)]):
            if note:
                yield from self._remark("strong", "note", note)

    def _hunk(self, hunk: Hunk, margin: int) -> Iterator[str]:
        """Numbered by the file as it is now. Lines that are only inserted get the number of the line below them."""
        added = [line for line in hunk.added if line.strip()]
        for row, line in enumerate(hunk.removed, hunk.row):
            yield from self._change("removed", str(row), "-", line[margin:])
        for index, line in enumerate(added):
            yield from self._change("added", "" if hunk.removed or index else str(hunk.row), "+", line[margin:])

    def _change(self, role: Role, number: str, sign: str, code: str) -> Iterator[str]:
        indent = code[: len(code) - len(code.lstrip())]
        first, *rest = self._style.wrap(printable(code.lstrip()), self._gutter + len(indent) + 5)
        yield f"{self._style('frame', number.rjust(self._gutter))} {self._style(role, f'{sign} {indent}{first}')}"
        yield from (" " * (self._gutter + 5) + self._style(role, indent + line) for line in rest)

    def _withheld(self, reason: str, way_out: str | None, members: list[Diagnostic]) -> Iterator[str]:
        label = "no fix" if len(members) == len(self._members) else f"no fix for {_rows(members)}"
        yield from self._remark("warning", label, reason)
        if way_out:
            yield from self._remark("help", "help", way_out)
        previews = dict.fromkeys(each.withheld.preview for each in members if each.withheld)
        for preview in filter(None, previews):
            yield from self._remark("strong", "then", f"`{' '.join(preview.split())}`")

    def _remark(self, role: Role, label: str, text: str) -> Iterator[str]:
        used = self._gutter + min(len(label), _LONGEST_HANGING_LABEL) + 5
        first, *rest = self._style.wrap(printable(text), used, max(len(label) - _LONGEST_HANGING_LABEL, 0))
        yield f"{self._style('frame', '='.rjust(self._gutter + 2))} {self._style(role, label)}: {first}"
        yield from (" " * used + line for line in rest)


def _margin(hunk: Hunk) -> int:
    return min((len(line) - len(line.lstrip()) for line in (*hunk.removed, *hunk.added) if line.strip()), default=0)


def _rows(findings: Sequence[Diagnostic]) -> str:
    rows = list(dict.fromkeys(str(each.location.row) for each in findings))
    more = f" and {len(rows) - _ROWS_LISTED:,} more" if len(rows) > _ROWS_LISTED else ""
    return f"line{'s' * (len(rows) > 1)} {', '.join(rows[:_ROWS_LISTED])}{more}"
