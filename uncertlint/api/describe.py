"""From findings and plans, which point into graphs, to diagnostics, which stand alone."""

from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from uncertlint.api.hunks import hunks_of
from uncertlint.flow import Module, Node, Scope
from uncertlint.report.diagnostic import Diagnostic, Edit, Fix, Location, Step, Unlock, Withheld
from uncertlint.rules import RULES
from uncertlint.rules.finding import Finding
from uncertlint.workspace import Workspace

if TYPE_CHECKING:
    from uncertlint.rewrite import outcome

_LINES_KEPT = 4
_BINDINGS = ("bind", "parameter", "set_attribute", "set_item", "return")


def scope_name(finding: Finding) -> str:
    names: list[str] = []
    scope: Scope | None = finding.place.scope if isinstance(finding.place, Node) else None
    while scope is not None and scope.parent is not None:
        names.insert(0, scope.name)
        scope = scope.parent
    return ".".join(names)


def source_text(module: Module, finding: Finding) -> str:
    return module.text[finding.span.start : finding.span.end]


class Describer:
    def __init__(self, workspace: Workspace) -> None:
        self._documents = workspace.documents
        self._fixes: dict[int, Fix] = {}

    def diagnostic(self, module: Module, finding: Finding) -> Diagnostic:
        rule = RULES[finding.code]
        binding = _binding(finding)
        return Diagnostic(
            finding.code,
            rule.name,
            rule.summary,
            finding.severity,
            finding.message,
            self._location(module.path, *finding.span),
            scope_name(finding),
            source_text(module, finding),
            tuple(Step(self._of_node(step.node), step.note) for step in finding.trace),
            self._of_node(binding) if binding else None,
        )

    def with_outcome(
        self, diagnostic: Diagnostic, module: Module, plan: "outcome.Fix | outcome.Withheld"
    ) -> Diagnostic:
        from uncertlint.rewrite import outcome

        if isinstance(plan, outcome.Fix):
            if id(plan) not in self._fixes:
                self._fixes[id(plan)] = self._fix(module.path, plan)
            return replace(diagnostic, fix=self._fixes[id(plan)])
        unlock = None
        if way := plan.unlock:
            unlock = Unlock(way.comment, self._location(Path(way.path), way.offset, way.offset), way.flag)
        return replace(diagnostic, withheld=Withheld(plan.obstacle, plan.reason, unlock, plan.preview))

    def _fix(self, path: Path, fix: "outcome.Fix") -> Fix:
        edits = tuple(
            Edit(self._location(path, edit.start, edit.end, 0), edit.content, (edit.start, edit.end))
            for edit in fix.edits
        )
        return Fix(fix.message, edits, tuple(hunks_of(self._documents[path].code, fix.edits)), fix.shift, fix.notes)

    def _of_node(self, node: Node) -> Location:
        """Only its first line, since a function or a long call would bury the rest of the trace."""
        start, end = node.span
        return self._location(node.module.path, start, min(end, node.module.lines.end(start)))

    def _location(self, path: Path, start: int, end: int, lines_kept: int = _LINES_KEPT) -> Location:
        code = self._documents[path].code
        first, last = code.place(start), code.place(end)
        lines = tuple(code.lines(start, end)[:lines_kept]) if lines_kept else ()
        return Location(str(path), first.cell, first.row, first.column, last.row, last.column, lines)


def _binding(finding: Finding) -> Node | None:
    """The first place on the estimate's way where a comment can speak of it."""
    for step in finding.trace:
        if any(value.op in _BINDINGS for value in step.node.statement.own_values):
            return step.node
    definitions = (bind for estimate in finding.estimates if estimate.op == "name" for bind in estimate.definitions)
    return next(definitions, finding.estimates[0] if finding.estimates else None)
