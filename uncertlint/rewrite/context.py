"""What all the fixes of one module share."""

from uncertlint import rules
from uncertlint.flow import Module, Node
from uncertlint.project import Project
from uncertlint.rewrite.code.draft import Namespace
from uncertlint.rewrite.outcome import Options
from uncertlint.rewrite.program.combinations import Combinations
from uncertlint.rewrite.program.constants import ARITHMETIC, calculate, callee, constant
from uncertlint.rewrite.program.effects import Effects
from uncertlint.rewrite.program.given import Given
from uncertlint.rewrite.program.provenance import Provenance
from uncertlint.rewrite.program.site import Site
from uncertlint.rewrite.refusal import Refusal
from uncertlint.rules.shapes import ORDERINGS


class Context:
    def __init__(self, project: Project, module: Module, options: Options) -> None:
        self.project, self.module, self.options = project, module, options
        self.effects = Effects(project)
        self.given = Given(project, options.sigmas)
        self.provenance = Provenance(self.effects, self.given)
        self.combinations = Combinations(self.provenance)
        self.reported: set[Node] = set()
        """The comparisons that have a finding."""
        self._reported_in: dict[Module, set[object]] = {}
        self.names = Namespace(project, module)

    def is_noisy(self, node: Node) -> bool:
        return bool(self.project.readings(node))

    def is_reported(self, comparison: Node) -> bool:
        """Whether a comparison has a finding, in whichever module it is."""
        module = comparison.module
        if module is not self.module and module not in self._reported_in:
            self._reported_in[module] = {finding.place for finding in rules.check(self.project, module)}
        return comparison in self._reported_in.get(module, self.reported)

    def orders_a_reading(self, node: Node) -> bool:
        return node.op == "compare" and not ORDERINGS.isdisjoint(node.operators) and any(map(self.is_noisy, node.args))

    def is_uncertain(self, node: Node) -> bool:
        """Whether it is already one of the runtime's values."""
        return self.project.uses_runtime and "uncertain" in self.project.evidence(node).qualities

    def constant(self, node: Node) -> float | None:
        return constant(self.project, node)

    def threshold(self, node: Node) -> float | None:
        """Like `constant`, but also through tables, defaults and callers that all give one number."""
        if (number := self.constant(node)) is not None or self.is_noisy(node):
            return number
        if node.op == "binary" and node.name in ARITHMETIC:
            left, right = map(self.threshold, node.args)
            return None if left is None or right is None else calculate(node.name, left, right)
        try:
            origins = self.provenance.origins(node)
        except Refusal:
            return None
        numbers = {None if origin.trail.altered else self.constant(origin.node) for origin in origins}
        return numbers.pop() if len(numbers) == 1 else None

    def keeps_until(self, node: Node, later: Node) -> bool:
        return Site(self.effects, later.scope, later.statement, later.id).keeps(node)

    def callee(self, node: Node) -> str | None:
        return callee(self.project, node)

    def may_be_set_from_outside(self, name: str) -> bool:
        """Whether the project has an `other.name = ...` anywhere."""
        return bool(self.project.workspace.paths_with("store", name))
