"""How many findings each rule has, most first."""

from collections import Counter
from collections.abc import Iterator, Sequence

from uncertlint.report.diagnostic import Diagnostic
from uncertlint.report.json import dumps
from uncertlint.report.style import Style


def render(diagnostics: Sequence[Diagnostic], style: Style, *, as_json: bool) -> Iterator[str]:
    totals = Counter((each.code, each.rule, each.severity) for each in diagnostics)
    fixable = Counter((each.code, each.rule, each.severity) for each in diagnostics if each.fix)
    rows = [(*kind, totals[kind], fixable[kind]) for kind in sorted(totals, key=lambda kind: (-totals[kind], kind))]
    if as_json:
        yield dumps([dict(zip(("code", "name", "severity", "count", "fixable"), row, strict=True)) for row in rows])
        return
    digits = len(str(max(totals.values(), default=0)))
    for code, rule, severity, total, can_fix in rows:
        remark = f" ({can_fix} fixable)" if can_fix else ""
        if severity == "hint":
            remark = " (hints)"
        yield f"{total:>{digits}}  {style(severity, code)}  {rule}{remark}"
