"""Finds where each value and statement stands in the text.

libcst's own positions are slow, and drift wherever its output differs from its input. Here each token that it
generates is looked up in the real text, so whitespace can't move anything.
"""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import libcst as cst
from libcst._nodes.internal import CodegenState

from uncertlint.flow.facts import Graph, Span, Spans, Unreadable
from uncertlint.flow.parsing import TOO_NESTED, parse_and_lower

BLANK = " \t\r\n\f\\"
NO_CONTEXT = nullcontext()


class TokenFinder(CodegenState):
    def __init__(self, text: str) -> None:
        super().__init__(default_indent="", default_newline="\n")
        self.text = text
        self.offset = 0
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.comments: list[Span] = []
        self.extents: dict[int, tuple[int, int]] = {}
        """The tokens of each node, by its `id`."""
        self.opened: list[int] = []

    def add_token(self, value: str) -> None:
        if value.strip(BLANK):
            start = self.text.find(value, self.offset)
            if start < 0:
                raise Unreadable("libcst doesn't keep this file's text", self.text.count("\n", 0, self.offset) + 1)
            self.offset = start + len(value)
            self.starts.append(start)
            self.ends.append(self.offset)

    def add_indent_tokens(self) -> None:
        pass

    def before_codegen(self, node: cst.CSTNode) -> None:
        self.opened.append(len(self.starts))

    def after_codegen(self, node: cst.CSTNode) -> None:
        self.extents[id(node)] = self.opened.pop(), len(self.starts)
        if type(node) is cst.Comment:
            self.comments.append(Span(self.starts.pop(), self.ends.pop()))

    def record_syntactic_position(self, node: cst.CSTNode, **ends: Any) -> AbstractContextManager[None]:  # type: ignore[override]
        return NO_CONTEXT

    def span(self, first: int, end: int) -> Span:
        return Span(self.starts[first], self.ends[end - 1])


def locate(text: str) -> tuple[Graph, Spans]:
    """A text's graph, with the spans of its values, statements and comments. Raises `Unreadable`."""
    tree, lowering = parse_and_lower(text, for_positions=True)
    tokens = TokenFinder(text)
    try:
        tree._codegen(tokens)
    except RecursionError:
        raise Unreadable(TOO_NESTED) from None
    spans = Spans({}, {}, {}, {}, tokens.comments)
    for value, syntax in enumerate(lowering.syntax):
        first, end = tokens.extents[id(syntax)]
        if text[tokens.starts[end - 1]] in ",;" and type(syntax) is not cst.Tuple:
            end -= 1
        if depth := len(syntax.lpar) if isinstance(syntax, cst.BaseExpression) else 0:
            spans.parenthesised[value] = tokens.span(first, end)
            depth -= isinstance(syntax, cst.Tuple | cst.GeneratorExp)  # one pair is part of these
        spans.values[value] = tokens.span(first + depth, end - depth)
    for index, syntax in enumerate(lowering.statement_syntax):
        first, end = tokens.extents[id(syntax)]
        spans.statements[index] = tokens.span(first, end)
        body = syntax.cases[0] if isinstance(syntax, cst.Match) else getattr(syntax, "body", None)
        spans.headers[index] = tokens.span(first, end if body is None else tokens.extents[id(body)][0])
    return lowering.graph, spans
