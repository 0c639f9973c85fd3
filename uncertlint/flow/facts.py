"""The value graph as plain data. Values are numbered in the order that Python evaluates them."""

from typing import Literal, NamedTuple

from msgspec import Struct

# Each kind of value, with what its name and its arguments hold.
Op = Literal[
    "literal",  # source text of a number, a short string, True, False, None or ...
    "text",  # "=" if it prints its own source; the values in an f-string (also any long or joined string)
    "name",  # a variable, read
    "attribute",  # attribute; owner
    "item",  # -; owner, key
    "slice",  # -; start, stop, step (None literals where left out)
    "call",  # the callee's last name; callee, *arguments
    "keyword",  # keyword; value
    "star",  # "*" or "**"; value
    "binary",  # operator; left, right (also for `x += 1`, whose statement is an "augment")
    "unary",  # "-", "+", "~" or "not"; operand
    "boolean",  # "and" or "or"; *operands
    "compare",  # operators, joined by commas; *operands
    "choice",  # -; test, value if true, value if false
    "tuple",  # -; *elements
    "list",  # -; *elements
    "set",  # -; *elements
    "dict",  # -; *entries and stars
    "entry",  # -; key, value
    "comprehension",  # "list", "set", "dict" or "generator"; element (an entry for a dict), *eaches and filters
    "filter",  # -; the test of a comprehension's `if`
    "each",  # -; iterable: one element of it
    "part",  # position (negative after a star; "*" for the starred rest); the value being unpacked
    "enter",  # -; context manager: what `with ... as` binds
    "await",  # -; value
    "yield",  # "from" or empty; value
    "return",  # -; value (also a lambda's body)
    "walrus",  # -; its bind
    "bind",  # variable; value
    "parameter",  # variable; an optional annotation and an optional "default" keyword
    "set_attribute",  # attribute; owner, value
    "set_item",  # -; owner, key, value
    "annotation",  # the annotated name or attribute, or "return"; the type
    "function",  # its name or "<lambda>"; *decorators, an optional return annotation
    "class",  # its name; *bases and keywords, *decorators as "decorator" keywords
    "import",  # dotted path, with leading dots if relative and a last "*" for a star import
    "opaque",  # anything else; the values inside it
]
Row = tuple[Op, str, tuple[int, ...]]

StatementKind = Literal[
    "assign", "augment", "expression", "return", "raise", "assert", "break", "continue", "import", "other",
    "if", "elif", "while", "for", "with", "try", "except", "match", "case", "def", "class",
]  # fmt: skip
Arm = Literal["body", "else", "handler", "finally"]
ScopeKind = Literal["module", "class", "function", "lambda"]
DirectiveKind = Literal["sigma", "gps-accuracy", "exact", "alpha", "ignore", "ignore-file", "malformed"]

NOTHING = -1
STORES = ("bind", "set_attribute", "set_item")


class Span(NamedTuple):
    """Offsets into a module's text, in code points."""

    start: int
    end: int


class StatementRow(Struct, array_like=True, gc=False):
    kind: StatementKind
    first: int
    """Its values, nested statements' included, are `first` up to `end`."""
    end: int
    parent: int
    arm: Arm
    head: int
    """The value that it tests, loops over, returns, raises or evaluates."""


class ScopeRow(Struct, array_like=True, gc=False):
    kind: ScopeKind
    first: int
    end: int
    parent: int
    node: int
    """The function or class value that this scope is the body of."""
    bindings: dict[str, list[int]]
    declared: dict[str, str]
    """Names under a `global` or `nonlocal` statement, with that word."""
    parameters: list[int]
    positional: int = 0
    rest: int = NOTHING
    rest_keywords: int = NOTHING
    is_async: bool = False


class Directive(Struct, frozen=True, array_like=True):
    """One instruction in an `# uncertlint:` comment."""

    kind: DirectiveKind
    value: str
    """The expression, the number or the comma-separated codes. For a malformed one, the cause."""
    span: Span
    line: int
    statement: int
    targets: tuple[int, ...] = ()
    """The values that a declaration is about. For `gps-accuracy`: latitude then longitude, or one that holds both."""


class Columns(Struct, array_like=True, gc=False):
    """Every value's `Row`, packed and read by `rows`."""

    codes: bytes
    names: list[str]
    name_numbers: bytes
    arg_starts: bytes
    args: bytes


class Graph(Struct, array_like=True, gc=False):
    columns: Columns
    statements: list[StatementRow]
    scopes: list[ScopeRow]
    block_starts: list[int]
    """Values run straight through from one start to the next."""
    block_sources: list[list[int]]
    """The blocks that control can come from; NOTHING for the entry to a scope."""
    comprehension_names: dict[int, int]
    """Reads of a comprehension's own variables, with their binds."""
    directives: list[Directive]


class Spans(NamedTuple):
    """By the number of the value or the statement."""

    values: dict[int, Span]
    parenthesised: dict[int, Span]
    statements: dict[int, Span]
    headers: dict[int, Span]
    """A compound statement up to its colon; the whole of any other."""
    comments: list[Span]


class Unreadable(Exception):
    """The text isn't Python that can be analysed."""

    def __init__(self, cause: str, line: int = 1, column: int = 1) -> None:
        super().__init__(cause, line, column)
        self.cause, self.line, self.column = cause, line, column

    def __str__(self) -> str:
        return self.cause
