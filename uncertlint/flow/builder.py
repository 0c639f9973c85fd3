"""A graph under construction: its values, scopes and blocks."""

from libcst import CSTNode

from uncertlint.flow.facts import NOTHING, Graph, Op, Row, ScopeKind, ScopeRow
from uncertlint.flow.rows import columns


class Builder:
    def __init__(self) -> None:
        self.scope = ScopeRow("module", 0, 0, NOTHING, NOTHING, {}, {}, [])
        self.scope_index = 0
        self.graph = Graph(columns([]), [], [self.scope], [0], [[NOTHING]], {}, [])
        self.rows: list[Row] = []
        self.syntax: list[CSTNode] = []
        """Where each value came from, for finding its position."""
        self.block = 0
        self.try_depth = 0

    def finish(self) -> None:
        self.scope.end = len(self.rows)
        self.graph.columns = columns(self.rows)

    def add(self, syntax: CSTNode, op: Op, name: str = "", args: tuple[int, ...] = ()) -> int:
        self.syntax.append(syntax)
        self.rows.append((op, name, args))
        return len(self.rows) - 1

    def start_block(self, *sources: int) -> int:
        self.graph.block_starts.append(len(self.rows))
        self.graph.block_sources.append(list(sources))
        self.block = len(self.graph.block_starts) - 1
        return self.block

    def bind(self, syntax: CSTNode, name: str, *args: int, op: Op = "bind") -> int:
        value = self.add(syntax, op, name, args)
        self.scope.bindings.setdefault(name, []).append(value)
        if self.try_depth:
            # A handler can see the state between any two bindings.
            self.start_block(self.block)
        return value

    def open_scope(self, kind: ScopeKind) -> tuple[int, int]:
        """Start a nested scope; give the result to `close_scope`."""
        suspended = self.block, self.try_depth
        self.scope = ScopeRow(kind, len(self.rows), 0, self.scope_index, NOTHING, {}, {}, [])
        self.scope_index = len(self.graph.scopes)
        self.graph.scopes.append(self.scope)
        self.try_depth = 0
        self.start_block(NOTHING)
        return suspended

    def close_scope(self, suspended: tuple[int, int], syntax: CSTNode, op: Op, name: str, args: list[int]) -> int:
        """End the current scope, and add the function or class value that it is the body of."""
        closed = self.scope
        closed.end = len(self.rows)
        self.scope_index = closed.parent
        self.scope = self.graph.scopes[closed.parent]
        block, self.try_depth = suspended
        self.start_block(block)
        closed.node = self.add(syntax, op, name, tuple(args))
        return closed.node
