"""Where a module's values and statements stand in its text.

That takes a second parse, so it is worked out on first use, and if possible only for the function that is asked about.
"""

import re
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from uncertlint.flow.facts import Span, Spans, Unreadable

if TYPE_CHECKING:
    from uncertlint.flow.module import Module
    from uncertlint.flow.nodes import Statement

_DEF = re.compile(r"def(?<!\wdef)(?=[\s\\]+(\w+))")
_FIRST_DEFINITION = re.compile(r"[\r\n](?=def |class |async |@)")
_INDENT = re.compile(r"[ \t]*")


class Layout:
    def __init__(self, module: "Module", whole: Spans | None = None) -> None:
        self._module = module
        self._known = whole or Spans({}, {}, {}, {}, [])
        self._is_whole = whole is not None
        self._parsed = 0

    def value(self, index: int) -> Span:
        if index not in self._known.values:
            self._locate_part(self._module.statement_at(index))
        return self._known.values.get(index) or self._whole.values[index]

    def with_parentheses(self, index: int) -> Span:
        bare = self.value(index)
        return self._known.parenthesised.get(index, bare)

    def statement(self, statement: "Statement") -> Span:
        if statement.index not in self._known.statements:
            self._locate_part(statement)
        return self._known.statements.get(statement.index) or self._whole.statements[statement.index]

    def header(self, statement: "Statement") -> Span:
        self.statement(statement)
        return self._known.headers[statement.index]

    def has_comment(self, span: Span) -> bool:
        """Unlike `comments`, this rarely needs the whole module's positions."""
        has_mark = "#" in self._module.text[span.start : span.end]
        return has_mark and any(span.start < comment.start < span.end for comment in self.comments)

    @property
    def parenthesised(self) -> dict[int, Span]:
        return self._whole.parenthesised

    @property
    def comments(self) -> list[Span]:
        return self._whole.comments

    @property
    def _whole(self) -> Spans:
        if not self._is_whole:
            from uncertlint.flow.spans import locate

            graph, spans = locate(self._module.text)
            if graph.columns != self._module.graph.columns:
                raise Unreadable("the file changed while it was being checked")
            self._known, self._is_whole = spans, True
        return self._known

    def _locate_part(self, statement: "Statement") -> None:
        """The cuts are guesses from the text. One in a string or in brackets leaves a part that doesn't parse."""
        if self._parsed > len(self._module.text) // 3:
            return  # so many parts are wanted that the whole is cheaper
        function = statement if statement.kind == "def" else None
        outer = statement.parent
        while outer is not None:
            function, outer = outer if outer.kind == "def" else function, outer.parent
        with suppress(Unreadable):
            if function is not None:
                self._locate_function(function)
            elif statement.parent is None and statement.kind in ("import", "assign", "expression"):
                self._locate_preamble(statement)

    def _locate_function(self, function: "Statement") -> None:
        text = self._module.text
        if (offset := self._def_offsets.get(function.index)) is None:
            return
        start = self._module.lines.start(offset)
        indent = next(_INDENT.finditer(text, start))[0]
        dedent = re.compile(rf"[\r\n](?=[ \t]{{0,{len(indent)}}}[^\s#)\]}}])").search(text, offset)
        opening = "if 1:\n" if indent else ""
        part = opening + text[start : dedent.end() if dedent else None]
        # The part lacks the decorators, whose values come first. So the values are matched from the end.
        self._take(part, start - len(opening), function.row.end, function.index, skipped=bool(opening))
        if function.head and len(function.head.args) > sum(each.op == "annotation" for each in function.head.args):
            self._known.statements.pop(function.index, None)  # these two start at a decorator
            self._known.headers.pop(function.index, None)

    def _locate_preamble(self, statement: "Statement") -> None:
        """Imports and constants, up to the first definition."""
        first = next((each for each in self._module.body if each.kind in ("def", "class")), None)
        if first and statement.index < first.index and (cut := _FIRST_DEFINITION.search(self._module.text)):
            self._take(self._module.text[: cut.end()], 0, first.row.first, 0, skipped=0)

    def _take(self, part: str, offset: int, end_value: int, first_statement: int, skipped: int) -> None:
        """Note the spans in a part of the text, if its values are those before `end_value`.

        Its first `skipped` statements, with one value each, are not the module's.
        """
        from uncertlint.flow.rows import Rows
        from uncertlint.flow.spans import locate

        self._parsed += len(part)
        graph, spans = locate(part)
        rows = list(Rows(graph.columns))
        first_value = end_value - len(rows)
        expected = self._module.rows[max(first_value + skipped, 0) : end_value]
        if [row[:2] for row in rows[skipped:]] != [row[:2] for row in expected]:
            return
        for known, found, first in (
            (self._known.values, spans.values, first_value),
            (self._known.parenthesised, spans.parenthesised, first_value),
            (self._known.statements, spans.statements, first_statement - skipped),
            (self._known.headers, spans.headers, first_statement - skipped),
        ):
            known |= {
                first + index: Span(start + offset, end + offset)
                for index, (start, end) in found.items()
                if index >= skipped
            }

    @cached_property
    def _def_offsets(self) -> dict[int, int]:
        """By statement; but not for a name that also follows `def` in a string or a comment."""
        spelled, defined = defaultdict(list), defaultdict(list)
        for found in _DEF.finditer(self._module.text):
            spelled[found[1]].append(found.start())
        for index, row in enumerate(self._module.graph.statements):
            if row.kind == "def":
                defined[self._module.rows[row.head][1]].append(index)
        return {
            index: offset
            for name, indexes in defined.items()
            if len(indexes) == len(spelled[name])
            for index, offset in zip(indexes, spelled[name], strict=True)
        }
