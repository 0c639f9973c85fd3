"""Lowers libcst statements, and records how control moves between them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import libcst as cst

from uncertlint.flow.expressions import OPERATORS, ExpressionLowering
from uncertlint.flow.facts import NOTHING, Arm, StatementKind, StatementRow


@dataclass(slots=True)
class Loop:
    """The blocks that jump out of a loop, and back to its top."""

    breaks: list[int] = field(default_factory=list)
    continues: list[int] = field(default_factory=list)


class Lowering(ExpressionLowering):
    def __init__(self, tree: cst.Module) -> None:
        super().__init__()
        self.statement_syntax: list[cst.CSTNode] = []
        self.parent = NOTHING
        self.loop = Loop()
        self.statements(tree.body, "body")
        self.finish()

    def statements(self, nodes: Sequence[cst.CSTNode], arm: Arm) -> None:
        for node in nodes:
            if type(node) is cst.SimpleStatementLine:
                for small in node.body:
                    self.statement(small, arm)
            else:
                self.statement(node, arm)

    def statement(self, node: cst.CSTNode, arm: Arm, kind: StatementKind | None = None) -> None:
        usual_kind, handler = HANDLERS.get(type(node), OTHER)
        row = StatementRow(kind or usual_kind, len(self.rows), 0, self.parent, arm, NOTHING)
        self.parent = len(self.statement_syntax)
        self.statement_syntax.append(node)
        self.graph.statements.append(row)
        head = handler(self, node)
        row.head = NOTHING if head is None else head
        row.end = len(self.rows)
        self.parent = row.parent

    def nothing(self, node: cst.CSTNode) -> None:
        pass

    def evaluated(self, node: cst.Expr) -> int:
        return self.expression(node.value)

    def assignment(self, node: cst.Assign) -> int:
        value = self.expression(node.value)
        for target in node.targets:
            self.assign(target.target, value)
        return value

    def annotated(self, node: cst.AnnAssign) -> int | None:
        self.annotation(node.annotation, dotted(node.target).rpartition(".")[2])
        if node.value is None:
            return None
        value = self.expression(node.value)
        self.assign(node.target, value)
        return value

    def augmented(self, node: cst.AugAssign) -> int:
        old = self.expression(node.target)
        new = self.add(node, "binary", OPERATORS[type(node.operator)], (old, self.expression(node.value)))
        op, name, args = self.rows[old]
        if op == "name":
            self.bind(node.target, name, new)
        else:
            self.add(node.target, "set_attribute" if op == "attribute" else "set_item", name, (*args, new))
        return new

    def deletion(self, node: cst.Del) -> None:
        targets = [each.value for each in node.target.elements] if type(node.target) is cst.Tuple else [node.target]
        for target in targets:
            if type(target) is cst.Name:
                self.bind(target, target.value, self.add(target, "opaque", "del"))
            else:
                self.add(target, "opaque", "del", (self.expression(target),))

    def returned(self, node: cst.Return) -> int:
        value = self.or_none(node.value, node)
        self.add(node, "return", "", (value,))
        self.start_block()
        return value

    def raised(self, node: cst.Raise) -> int | None:
        value = None if node.exc is None else self.expression(node.exc)
        if node.cause is not None:
            self.expression(node.cause.item)
        self.start_block()
        return value

    def assertion(self, node: cst.Assert) -> int:
        test = self.expression(node.test)
        if node.msg is not None:
            self.optional(node.msg)
        return test

    def jump(self, node: cst.Break | cst.Continue) -> None:
        (self.loop.breaks if type(node) is cst.Break else self.loop.continues).append(self.block)
        self.start_block()

    def declaration(self, node: cst.Global | cst.Nonlocal) -> None:
        if self.scope_index:
            for item in node.names:
                self.scope.declared[item.name.value] = "global" if type(node) is cst.Global else "nonlocal"

    def plain_import(self, node: cst.Import) -> None:
        for alias in node.names:
            path = dotted(alias.name)
            if alias.asname is None:
                package = path.partition(".")[0]
                self.bind(alias.name, package, self.add(alias.name, "import", package))
            else:
                self.assign(alias.asname.name, self.add(alias.name, "import", path))

    def from_import(self, node: cst.ImportFrom) -> None:
        prefix = "." * len(node.relative) + ("" if node.module is None else dotted(node.module) + ".")
        if isinstance(node.names, cst.ImportStar):
            self.add(node, "import", prefix + "*")
            return
        for alias in node.names:
            value = self.add(alias.name, "import", prefix + dotted(alias.name))
            self.assign(alias.name if alias.asname is None else alias.asname.name, value)

    def branch(self, node: cst.If) -> int:
        test = self.expression(node.test)
        tested = self.block
        self.start_block(tested)
        self.statements(node.body.body, "body")
        taken = self.block
        if node.orelse is not None:
            self.start_block(tested)
            if isinstance(node.orelse, cst.If):
                self.statement(node.orelse, "else", "elif")
            else:
                self.statements(node.orelse.body.body, "else")
            tested = self.block
        self.start_block(taken, tested)
        return test

    def while_loop(self, node: cst.While) -> int:
        top = self.start_block(self.block)
        test = self.expression(node.test)
        tested = self.block
        self.start_block(tested)
        endless = self.rows[test][:2] in (("literal", "True"), ("literal", "1"))
        self.loop_body(node, top, [] if endless else [tested])
        return test

    def for_loop(self, node: cst.For) -> int:
        iterable = self.expression(node.iter)
        top = self.start_block(self.block)
        self.start_block(top)
        self.assign(node.target, self.add(node.iter, "each", "", (iterable,)))
        self.loop_body(node, top, [top])
        return iterable

    def loop_body(self, node: cst.For | cst.While, top: int, exits: list[int]) -> None:
        outer, loop = self.loop, Loop()
        self.loop = loop
        self.statements(node.body.body, "body")
        self.loop = outer
        self.graph.block_sources[top] += [*loop.continues, self.block]
        self.start_block(*exits)
        if node.orelse is not None:
            self.statements(node.orelse.body.body, "else")
        if loop.breaks:
            self.start_block(self.block, *loop.breaks)

    def context(self, node: cst.With) -> None:
        for item in node.items:
            manager = self.expression(item.item)
            if item.asname is not None:
                self.assign(item.asname.name, self.add(item.item, "enter", "", (manager,)))
        self.statements(node.body.body, "body")

    def attempt(self, node: cst.Try | cst.TryStar) -> None:
        before, jumps = self.block, (len(self.loop.breaks), len(self.loop.continues))
        self.try_depth += 1
        self.start_block(before)
        self.statements(node.body.body, "body")
        finished = self.block
        interrupted = range(before, finished + 1)
        self.start_block(finished)
        if node.orelse is not None:
            self.statements(node.orelse.body.body, "else")
        ends = [self.block]
        for handler in node.handlers:
            self.start_block(*interrupted)
            self.statement(handler, "handler")
            ends.append(self.block)
        self.try_depth -= 1
        if node.finalbody is None:
            self.start_block(*ends)
            return
        self.start_block(*range(before, self.block + 1))
        self.statements(node.finalbody.body.body, "finally")
        for taken, count in zip((self.loop.breaks, self.loop.continues), jumps, strict=True):
            if len(taken) > count:
                taken.append(self.block)
        self.start_block(self.block)

    def handler(self, node: cst.ExceptHandler | cst.ExceptStarHandler) -> int | None:
        caught = None if node.type is None else self.expression(node.type)
        if node.name is not None:
            self.assign(node.name.name, self.add(node.name.name, "opaque", "exception"))
        self.statements(node.body.body, "body")
        return caught

    def match(self, node: cst.Match) -> int:
        subject = self.graph.statements[self.parent].head = self.expression(node.subject)
        unmatched, ends = [self.block], []
        for case in node.cases:
            self.start_block(*unmatched)
            self.statement(case, "body")
            ends.append(self.block)
        self.start_block(*unmatched, *ends)
        return subject

    def case(self, node: cst.MatchCase) -> int | None:
        statements = self.graph.statements
        self.captures(node.pattern, statements[statements[self.parent].parent].head)
        guard = None if node.guard is None else self.expression(node.guard)
        self.statements(node.body.body, "body")
        return guard

    def captures(self, pattern: cst.CSTNode, value: int) -> None:
        if isinstance(pattern, cst.MatchSequence) and not any(type(each) is cst.MatchStar for each in pattern.patterns):
            for position, element in enumerate(pattern.patterns):
                self.captures(element, self.add(element, "part", str(position), (value,)))
            return
        if isinstance(pattern, cst.MatchKeywordElement):
            value = self.add(pattern, "attribute", pattern.key.value, (value,))
        elif isinstance(pattern, cst.MatchMappingElement):
            value = self.add(pattern, "item", "", (value, self.expression(pattern.key)))
        elif isinstance(pattern, cst.MatchSequence | cst.MatchStar):
            value = self.add(pattern, "each" if isinstance(pattern, cst.MatchSequence) else "opaque", "", (value,))
        name = getattr(pattern, "name", None) or getattr(pattern, "rest", None)
        if isinstance(name, cst.Name):
            self.bind(name, name.value, value)
        by_position = pattern.patterns if isinstance(pattern, cst.MatchClass) else ()
        for child in pattern.children:
            if type(child).__name__.startswith("Match"):
                self.captures(child, self.add(child, "opaque", "", (value,)) if child in by_position else value)

    def function(self, node: cst.FunctionDef) -> int:
        details = [self.expression(each.decorator) for each in node.decorators]
        if node.returns is not None:
            details.append(self.annotation(node.returns, "return"))
        suspended = self.open_function(node.params)
        self.scope.is_async = node.asynchronous is not None
        self.statements(node.body.body, "body")
        value = self.close_scope(suspended, node.name, "function", node.name.value, details)
        self.bind(node.name, node.name.value, value)
        return value

    def class_definition(self, node: cst.ClassDef) -> int:
        decorators = [
            self.add(each.decorator, "keyword", "decorator", (self.expression(each.decorator),))
            for each in node.decorators
        ]
        details = [*self.arguments([*node.bases, *node.keywords]), *decorators]
        suspended = self.open_scope("class")
        self.statements(node.body.body, "body")
        value = self.close_scope(suspended, node.name, "class", node.name.value, details)
        self.bind(node.name, node.name.value, value)
        return value


def dotted(node: cst.BaseExpression) -> str:
    if isinstance(node, cst.Attribute):
        return f"{dotted(node.value)}.{node.attr.value}"
    return node.value if isinstance(node, cst.Name) else ""


Handler = tuple[StatementKind, Callable[[Lowering, Any], int | None]]
OTHER: Handler = ("other", Lowering.nothing)
HANDLERS: dict[type, Handler] = {
    cst.Expr: ("expression", Lowering.evaluated),
    cst.Assign: ("assign", Lowering.assignment),
    cst.AnnAssign: ("assign", Lowering.annotated),
    cst.AugAssign: ("augment", Lowering.augmented),
    cst.Del: ("other", Lowering.deletion),
    cst.Return: ("return", Lowering.returned),
    cst.Raise: ("raise", Lowering.raised),
    cst.Assert: ("assert", Lowering.assertion),
    cst.Break: ("break", Lowering.jump),
    cst.Continue: ("continue", Lowering.jump),
    cst.Global: ("other", Lowering.declaration),
    cst.Nonlocal: ("other", Lowering.declaration),
    cst.Import: ("import", Lowering.plain_import),
    cst.ImportFrom: ("import", Lowering.from_import),
    cst.If: ("if", Lowering.branch),
    cst.While: ("while", Lowering.while_loop),
    cst.For: ("for", Lowering.for_loop),
    cst.With: ("with", Lowering.context),
    cst.Try: ("try", Lowering.attempt),
    cst.TryStar: ("try", Lowering.attempt),
    cst.ExceptHandler: ("except", Lowering.handler),
    cst.ExceptStarHandler: ("except", Lowering.handler),
    cst.Match: ("match", Lowering.match),
    cst.MatchCase: ("case", Lowering.case),
    cst.FunctionDef: ("def", Lowering.function),
    cst.ClassDef: ("class", Lowering.class_definition),
}
