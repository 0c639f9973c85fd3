"""The README and the docs, as the tests read them. A page is named by its path in docs/, less `.md`."""

import shlex
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parent.parent
PAGES = {
    "README": ROOT / "README.md",
    **{path.relative_to(ROOT / "docs").with_suffix("").as_posix(): path for path in sorted(ROOT.glob("docs/**/*.md"))},
}


def text(page):
    return PAGES[page].read_text("utf-8")


@cache
def all_blocks(page):
    """The language and the text of each fenced block."""
    tokens = MarkdownIt().parse(text(page))
    return [(token.info, token.content) for token in tokens if token.type == "fence"]


def blocks(page, language):
    return [content for its_language, content in all_blocks(page) if its_language == language]


def commands(page, start=""):
    """The words of each line in the page's `sh` blocks that starts with `start`. There must be one."""
    lines = [shlex.split(line, comments=True) for line in "".join(blocks(page, "sh")).splitlines()]
    found = [words for words in lines if words and " ".join(words).startswith(start)]
    assert found, f"{page} has no command that starts with {start!r}"
    return found
