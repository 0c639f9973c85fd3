"""IPython's additions to Python, hidden behind valid Python and brought back. Rows and columns don't move."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from uncertlint.files.nesting import STRING
from uncertlint.files.notebook.syntax import syntax_error
from uncertlint.files.script import lines_of

MARK = "\u01c2"  # a letter, so it can start a name, though no one's code uses it

# Cell magics whose body runs as Python in the notebook's own namespace.
_PYTHON_CELL_MAGICS = {"time", "capture", "prun", "debug", "memit", "px"}
_CELL_MAGIC = re.compile(r"\s*%%(\w*)[^\n]*\n?")

_TOKEN = re.compile(rf"{STRING}|#[^\n]*|\\\r?\n|(?P<open>[(\[{{])|(?P<close>[)\]}}])|(?P<end>\n)", re.DOTALL)
_REST = r"(?:\\\r?\n|[^\r\n])*"
_TIMED = re.compile(r"[ \t]*(?P<magic>%time +)")
_ESCAPED = re.compile(rf"[ \t]*(?:[\w.,()\[\] ]+=[ \t]*(?=[%!]))?(?P<magic>[%!?/,;]{_REST})")
_HELP = re.compile(r"[ \t]*(?P<magic>[\w.*\[\]]+\?\??)[ \t]*(?=\r?\n)")
_AUTOMAGICS = (
    "alias autoreload cat cd clear conda config cp env history less load load_ext ls mamba man matplotlib mkdir more "
    "mv pip precision pwd pylab reload_ext reset rm rmdir run set_env store time timeit uv who whos"
)
_AUTOMAGIC = re.compile(rf"(?P<magic>(?:{_AUTOMAGICS.replace(' ', '|')}) {_REST})")
_MASK = re.compile(rf"(?:#|\b){MARK}(\d+)(?:; *|(?:\\\n )*)")


class Masked(NamedTuple):
    header: str  # a cell magic's line, which has to stay first
    indent: str  # IPython runs a cell that is indented as a whole
    python: str  # ends with a line end
    magics: list[str]
    padded: bool  # the line end is ours

    def in_source(self, row: int, column: int) -> tuple[int, int]:
        """Where a row and column of `python` are in the cell."""
        return row + self.header.count("\n"), column + len(self.indent)

    def restore(self, python: str) -> str | None:
        """The cell's source for an edited `python`, or None if the edit touched a magic."""
        if [int(number) for number in _MASK.findall(python)] != list(range(len(self.magics))):
            return None
        body = _MASK.sub(lambda found: self.magics[int(found[1])], python)
        body = "".join(self.indent + line if line.strip() else line for line in lines_of(body))
        return self.header + (body.removesuffix("\n") if self.padded else body)


def mask(source: str) -> Masked | None:
    """None if the cell is not Python, like one under `%%bash`."""
    header = ""
    while found := _CELL_MAGIC.match(source, len(header)):
        if found[1] not in _PYTHON_CELL_MAGICS:
            return None
        header += found[0]
    lines = lines_of(source[len(header) :])
    first = next((line for line in lines if line.strip()), None)
    if first is None:
        return None
    indent = first[: len(first) - len(first.lstrip(" \t"))]
    body = "".join(line.removeprefix(indent) if line.strip() else line for line in lines)
    padded = not body.endswith("\n")
    magics: list[str] = []
    return Masked(header, indent, "".join(_pieces(body + "\n" * padded, magics)), magics, padded)


def _pieces(body: str, magics: list[str]) -> Iterator[str]:
    """`body` with a stand-in for each magic. The magics are added to `magics`."""
    start = 0
    while start < len(body):
        if found := _magic_at(body, start):
            magic = _whole_magic(found)
            yield body[start : found.start("magic")]
            yield _stand_in(f"{MARK}{len(magics)}", magic, found)
            magics.append(magic)
            start = found.start("magic") + len(magic)
        end = _end_of_statement(body, start) or len(body)
        yield body[start:end]
        start = end


def _whole_magic(found: re.Match[str]) -> str:
    """A magic goes on over further lines while it is inside brackets."""
    may_go_on = found.re is _ESCAPED and found["magic"].rstrip().endswith((",", "(", "[", "{"))
    if may_go_on and (end := _end_of_statement(found.string, found.start())):
        return found.string[found.start("magic") : end].rstrip("\r\n")
    return found["magic"]


def _stand_in(name: str, magic: str, found: re.Match[str]) -> str:
    if found.re is _TIMED:
        return f"{name};".ljust(len(magic))
    if found.start("magic") == found.start() and "\n" not in magic:
        return f"#{name}"  # a statement here would end the cell's block of imports
    return name + "\\\n " * magic.count("\n")


def _magic_at(body: str, start: int) -> re.Match[str] | None:
    timed = _TIMED.match(body, start)
    if timed and _is_simple_statement(body[timed.end() : _end_of_statement(body, start)]):
        return timed
    bare = _AUTOMAGIC.match(body, start)
    if bare and not _could_start_python(bare["magic"]):
        return bare
    return _ESCAPED.match(body, start) or _HELP.match(body, start)


def _could_start_python(line: str) -> bool:
    """`time = 3` and `run (` are Python; `pip install x` and `cd ..` are not."""
    return bool(re.match(r"\w+ +(?:[=(\[,:]|[-+*/%&|]+=)", line)) or _is_simple_statement(line)


def _is_simple_statement(line: str) -> bool:
    return bool(line.partition("#")[0].strip()) and syntax_error(f"0; {line}") is None


def _end_of_statement(body: str, start: int) -> int | None:
    """Just past its line end. None if a bracket is left open."""
    depth = 0
    for token in _TOKEN.finditer(body, start):
        depth += (token.lastgroup == "open") - (token.lastgroup == "close")
        if token.lastgroup == "end" and depth <= 0:
            return token.end()
    return None
