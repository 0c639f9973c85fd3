import os
import time

import pytest

from uncertlint.api.shares import by_kinship
from uncertlint.api.workers import in_processes
from uncertlint.workspace import Workspace


def square(number):
    if number == 13:
        os._exit(1)
    if number < 0:
        raise ValueError("negative")
    return number * number


@pytest.mark.parametrize("shares", [[range(90), range(90, 92), ()], [(13,), (1,)], [range(20)]])
def test_each_item_is_done_once_and_only_the_deadly_one_is_lost(shares):
    expected = [(number, None if number == 13 else number * number) for share in shares for number in share]
    assert sorted(in_processes(square, shares)) == sorted(expected)


done_here = []


def slow_for_a_stranger(number):
    """As a file is, in a process that has solved none of its neighbours."""
    done_here.append(number)
    if done_here[0] < 0:
        time.sleep(600 if number >= 0 else 0)
    else:
        time.sleep(0.01)
    return number


def test_no_run_waits_for_a_process_that_took_over_what_is_slow_for_it():
    assert sorted(item for item, _ in in_processes(slow_for_a_stranger, [range(30), [-1]])) == list(range(-1, 30))


def test_the_callers_environment_is_left_as_it_was(monkeypatch):
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    list(in_processes(square, [[1], [2]]))
    assert "PYTHONSAFEPATH" not in os.environ


def test_a_jobs_error_is_raised_in_the_caller():
    with pytest.raises(ValueError, match="negative"):
        list(in_processes(square, [range(5), [-1]]))


def test_a_package_and_its_users_stay_in_one_process():
    texts = {f"{package}/{name}.py": "" for package in "ab" for name in ("__init__", "x", "y", "z")}
    workspace = Workspace.from_texts(texts | {"b/user.py": "import a.x"})
    shares = by_kinship(workspace, workspace.paths, 2)
    assert [sorted(path.parent.name for path in share) for share in shares] == [[*"aaaab"], [*"bbbb"]]
    for processes in range(1, 10):
        shares = by_kinship(workspace, workspace.paths, processes)
        assert sorted(path for share in shares for path in share) == sorted(workspace.paths)
