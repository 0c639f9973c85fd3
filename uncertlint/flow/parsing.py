"""Runs libcst's parser, and turns each way that it fails into one plain cause."""

import ast
import re
import warnings

import libcst as cst

from uncertlint.flow.facts import Unreadable
from uncertlint.flow.sharing import shared_nodes
from uncertlint.flow.statements import Lowering

TOO_NESTED = "nested too deeply to analyse"
INDENT = re.compile(r"^[ \t]+")


def parse_and_lower(text: str, *, for_positions: bool) -> tuple[cst.Module, Lowering]:
    try:
        tree = parse(text, for_positions)
        return tree, Lowering(tree)
    except RecursionError:
        raise Unreadable(TOO_NESTED) from None


def parse(text: str, for_positions: bool) -> cst.Module:
    try:
        with shared_nodes(for_positions=for_positions):
            return cst.parse_module(text)
    except (cst.ParserSyntaxError, cst.CSTValidationError, cst.CSTLogicError, SyntaxError, ValueError) as error:
        if (spaced := without_tabs(text)) != text:
            return parse(spaced, for_positions)
        raise explain(text, error) from None


def without_tabs(text: str) -> str:
    """libcst refuses some mixes of tabs and spaces that Python takes. Positions are found in the real text anyway."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = ast.walk(ast.parse(text)) if "\t" in text else ()
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        return text
    strings = (node for node in nodes if isinstance(node, ast.Constant | ast.JoinedStr))
    quoted = {line for node in strings for line in range(node.lineno, node.end_lineno or 0)}
    lines = enumerate(re.split(r"(?<=\n)|(?<=\r)(?!\n)", text))
    return "".join(line if number in quoted else INDENT.sub(_expanded, line) for number, line in lines)


def _expanded(indent: re.Match[str]) -> str:
    return indent[0].expandtabs()


def explain(text: str, error: Exception) -> Unreadable:
    """Python's own parser words errors better and places them right; libcst at times blames line 1."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except SyntaxError as cause:
        return Unreadable(f"syntax error: {cause.msg}", cause.lineno or 1, max(cause.offset or 1, 1))
    except ValueError as cause:
        return Unreadable(f"syntax error: {cause}")
    except (MemoryError, RecursionError):
        return Unreadable("nested too deeply to parse")
    detail = str(getattr(error, "message", error)).partition("\n")[0][:100]
    return Unreadable(f"valid Python that libcst can't parse ({detail})", max(getattr(error, "raw_line", 1), 1))
