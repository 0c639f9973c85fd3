"""Every fenced block in the docs is run by a test. After adding one, name its test here."""

import re
from fnmatch import fnmatchcase

import pytest

from tests import manual

# For each test, the examples that it runs, as patterns for `page: language`, or `page: $ command` in an `sh` block.
RUN_BY = {
    "test_docs.py::test_the_examples": ["*: pycon"],
    "test_docs.py::test_a_diff_is_what_fix_writes": ["*: diff"],
    "test_install.py::test_the_demo_stops_the_false_cheers": ["README: $ make demo"],
    "test_install.py::test_make_test_runs_the_tests": ["README: $ make test"],
    "test_install.py::test_an_install_fixes_and_runs_a_walk": ["README: $ pip install ."],
    "test_install.py::test_the_readmes_commands_for_your_own_code": ["README: $ uncertlint *"],
    "test_benchmarks.py::test_rewrite_share": ["fixing: $ python benchmarks/rewrite_share.py *"],
    "test_benchmarks.py::test_calibrate": ["calibrate: $ python benchmarks/calibrate.py"],
    "test_benchmarks.py::test_the_runtimes_tables": ["runtime: $ * benchmarks/runtime/run.py"],
    "test_benchmarks.py::test_our_side_of_the_runtimes_images": ["runtime: $ * benchmarks/runtime/images.py"],
    "test_linter_benchmarks.py::test_beside_the_peers": ["performance: $ python benchmarks/linter.py *"],
    "test_linter_benchmarks.py::test_growth": ["performance: $ python benchmarks/linter_growth.py"],
    "test_linter_benchmarks.py::test_the_sweep": ["performance: $ python benchmarks/linter_sweep.py *"],
    "calibrate/test_manual.py::test_the_example_prints_what_the_page_shows": ["calibrate: console"],
    "catalogue/test_builtin.py::test_the_examples_in_the_docs_are_valid": ["sources: toml"],
    "cli/test_documented.py::test_the_commands": [f"{page}: $ *" for page in ("cli", "ci", "editors", "notebooks")],
    "cli/test_documented.py::test_the_workflow_steps": ["ci: yaml"],
    "cli/test_documented.py::test_adopting_the_pre_commit_hook": ["ci: yaml"],
    "cli/test_documented.py::test_the_baseline": ["ci: json"],
    "cli/test_documented.py::test_the_settings": ["settings: toml"],
    "cli/test_documented.py::test_the_vs_code_problem_matcher": ["editors: json"],
    "cli/test_documented.py::test_vims_quickfix": ["editors: vim"],
    "cli/test_documented.py::test_emacs_compile": ["editors: elisp"],
    "cli/test_documented.py::test_neovim_shows_the_finding_and_applies_the_rewrite": ["editors: lua"],
    "rules/test_pages.py::test_examples": ["rules/*: python"],
    "studies/test_gps.py::test_where_accuracy_varies_the_fix_beats_the_control": ["case-studies: $ *.gps.study"],
    "studies/test_gps.py::test_the_commands_for_walks": ["case-studies: $ *.gps.study walk_*"],
    "studies/test_gps.py::test_a_jumpy_drive_in_rtklib_form": ["case-studies: $ *.gps.study drive_*"],
    "studies/test_life.py::test_the_prior_beats_the_plain_code_and_the_control_at_every_noise": [
        "case-studies: $ *.life.study"
    ],
    "studies/test_sobel.py::test_the_learned_operator_reaches_95_percent_precision_on_unseen_photographs": [
        "case-studies: $ *.sobel.study"
    ],
}
# These only download the tools that the benchmarks compare us with, which would take minutes.
NOT_RUN = [
    "performance: $ python -m venv peers && peers/bin/pip install *",
    "runtime: $ python -m venv ../peers-venv",
    "runtime: $ ../peers-venv/bin/pip install -r benchmarks/runtime/requirements.txt",
]
CLAIMS = [pattern for patterns in (*RUN_BY.values(), NOT_RUN) for pattern in patterns]


def examples(page):
    languages = {language for language, _ in manual.all_blocks(page)}
    commands = manual.commands(page) if "sh" in languages else []
    return [f"{page}: {each}" for each in (*sorted(languages - {"sh"}), *(f"$ {' '.join(c)}" for c in commands))]


@pytest.mark.parametrize("page", manual.PAGES)
def test_every_example_is_claimed(page):
    assert [each for each in examples(page) if not any(fnmatchcase(each, claim) for claim in CLAIMS)] == []


def test_every_claim_has_an_example():
    found = [each for page in manual.PAGES for each in examples(page)]
    assert [claim for claim in CLAIMS if not any(fnmatchcase(each, claim) for each in found)] == []


@pytest.mark.parametrize("test", RUN_BY)
def test_the_named_test_exists(test):
    path, name = test.split("::")
    assert re.search(rf"^def {name}\(", (manual.ROOT / "tests" / path).read_text("utf-8"), re.MULTILINE)
