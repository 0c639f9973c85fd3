"""Whether a text is too deeply nested to be given to the parser.

Python stops its own recursion with an exception, but the native parser overflows the stack and takes the process with
it.
"""

import re

_PARSER_LEVELS = 20_000  # a level takes up to 5 kB of stack

# Each level of nesting needs a bracket or one of these.
_SIGNS = ".+-*/%@&|^<>~"
_WORDS = ("and", "or", "not", "if", "await", "yield")
_UNENDED_WORDS = ("elif", "lambda")  # these nest across line ends and commas
_OPERATOR = rf"[{re.escape(_SIGNS)}]|\b(?:{'|'.join(_WORDS)})\b"
STRING = r"""'''(?:\\.|[^\\])*?'''|\"\"\"(?:\\.|[^\\])*?\"\"\"|'(?:\\.|[^\\\n'])*'|"(?:\\.|[^\\\n"])*\""""
_TOKEN = (
    rf"(?P<string>{STRING})|#[^\r\n]*|\\\r?\n|(?P<open>[(\[{{])|(?P<close>[)\]}}])|(?P<end>[,;\r\n])"
    rf"|(?P<operator>{_OPERATOR})|(?P<unended>\b(?:{'|'.join(_UNENDED_WORDS)})\b)"
)


def overflows_parser(text: str) -> bool:
    """Might parsing `text` under `deep` end the process? This counts operators and brackets, without recursion."""
    marks = (*_SIGNS, *"([{", *_WORDS, "lambda")
    if len(text) <= _PARSER_LEVELS or sum(map(text.count, marks)) <= _PARSER_LEVELS:
        return False
    above = 0  # levels above the innermost open bracket
    levels = 0  # in that bracket's current item
    deepest = 0  # in the deepest of its earlier items
    outside: list[tuple[int, int]] = []  # `levels` and `deepest` for each bracket further out
    unended = 0
    for token in re.finditer(_TOKEN, text, re.DOTALL):
        kind = token.lastgroup
        if kind == "open":
            outside.append((levels, deepest))
            above, levels, deepest = above + levels + 1, 0, 0
        elif kind == "close" and outside:
            inside = max(levels, deepest)
            levels, deepest = outside.pop()
            above, levels = above - levels - 1, max(levels, inside) + 1
        elif kind == "end" and (token[0] == "," or not outside):
            levels, deepest = 0, max(levels, deepest)
        elif kind == "string":
            levels += _levels_in_fields(token)
        levels += kind == "operator"
        unended += kind == "unended"
        if above + levels + unended > _PARSER_LEVELS:
            return True
    return False


def _levels_in_fields(string: re.Match[str]) -> int:
    """The `{...}` fields of an f-string or a t-string are code too."""
    prefix = string.string[max(string.start() - 2, 0) : string.start()].lower()
    if "f" not in prefix and "t" not in prefix:
        return 0
    fields = "".join(re.findall(r"\{[^{}]*", string[0]))
    return len(re.findall(rf"{_OPERATOR}|[(\[]", fields))
