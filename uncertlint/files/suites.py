"""Which files are a project's tests, going by their names."""

import re
from collections.abc import Iterable

TEST_FOLDERS = frozenset({"test", "tests"})
TEST_FILE = re.compile(r"(test_.*|.*_test|tests|conftest)\.py")
# Often helpers that a library ships, or scripts that try out a real sensor. So unlike tests, they aren't skipped.
_TEST_SUPPORT_FOLDERS = frozenset({"testing"})


def is_for_testing(folders: Iterable[str], name: str) -> bool:
    """Whether a file is a test or supports one, so that its values say nothing of the program's."""
    return bool(TEST_FILE.fullmatch(name)) or not (TEST_FOLDERS | _TEST_SUPPORT_FOLDERS).isdisjoint(folders)
