"""The docs' Python examples, rewrites and links. `test_docs_are_run.py` names the tests of their other blocks."""

import doctest
import re

import pytest

from tests.manual import PAGES, blocks, text
from tests.rewrite.programs import fix


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "pycon")])
def test_the_examples(page):
    test = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page, str(PAGES[page]), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert attempted
    assert not failed


@pytest.mark.parametrize("diff", [diff for page in PAGES for diff in blocks(page, "diff")], ids=lambda diff: diff[1:25])
def test_a_diff_is_what_fix_writes(diff):
    before, after = ([line[1:] for line in diff.splitlines() if line[0] != other] for other in "+-")
    written = fix("\n".join(before) + "\n", header="").after.splitlines()
    assert [line for line in written if line and not line.startswith("from uncertain_t")] == after


@pytest.mark.parametrize("page", PAGES)
def test_the_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text(page), flags=re.DOTALL)
    for path, _, anchor in (link.partition("#") for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose)):
        target = PAGES[page].parent / path if path else PAGES[page]
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
