"""The commands and set-ups in the docs, taken from the pages themselves."""

import json
import os
import re
import shutil
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

import pytest
import yaml

from tests import manual
from tests.cli.sandbox import NO_SIGMA, READING, SENSOR, USER, WALK, notebook
from tests.manual import blocks


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


def block(page, language):
    """The page's only block in this language, so that a second one can't go unrun."""
    (only,) = blocks(page, language)
    return only


def call(*command, check=True):
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120, check=check)


@pytest.fixture(autouse=True)
def installed(monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.parametrize("page", ["cli", "ci", "editors", "notebooks"])
def test_the_commands(project, page):
    project.write({"walk.py": NO_SIGMA, "walk.ipynb": notebook(WALK)})
    for _, *words in manual.commands(page):
        result = project.run(*takewhile(lambda word: word != "<", words), stdin=NO_SIGMA)
        assert result.status in (0, 1), words
        assert result.out or result.err


def test_the_workflow_steps(project):
    project.write({"walk.py": WALK})
    (annotate,), (scan, upload) = map(yaml.safe_load, blocks("ci", "yaml")[1:])
    assert call("sh", "-c", annotate["run"], check=False).stdout.startswith("::warning ")
    call("sh", "-c", scan["run"])
    (run,) = json.loads(project.read(upload["with"]["sarif_file"]))["runs"]
    assert [result["ruleId"] for result in run["results"]] == ["UNC001"]


def test_every_option_is_documented(project):
    page = manual.text("cli")
    helps = "".join(project.run(command, "--help").out for command in ("check", "fix", "baseline"))
    assert set(re.findall(r"--[a-z-]+", helps)) == set(re.findall(r"`(--[a-z-]+)", page))
    project.write({"walk.py": WALK})
    assert all(f"`{key}`" in page for key in project.findings()[0])


def test_the_settings(project):
    probe = "import acme\nx = acme.Probe().read()\nif x > 4: go()\nif x == 4.5: go()\n"
    project.write({"pyproject.toml": block("settings", "toml"), "scripts/a.py": probe, "a_pb2.py": WALK})
    assert project.places() == ["scripts/a.py:3:4"]
    assert "(Uncertain(x, sigma=0.3) > 4).pr(0.95)" in project.run("fix", "--diff").out


def test_the_baseline(project):
    project.write({"walk.py": f"{READING}def coach():\n    if speed > 4: go()\n"})
    project.run("baseline")
    assert project.read(".uncertlint-baseline.json") == block("ci", "json")


def test_the_vs_code_problem_matcher(project):
    project.write({"my app/walk.py": WALK})
    (task,) = json.loads(block("editors", "json"))["tasks"]
    pattern = task["problemMatcher"]["pattern"]
    found = re.match(pattern["regexp"], project.run(*task["command"].split()[1:]).out)
    assert [found[pattern[key]] for key in ("file", "line", "column", "code")] == ["my app/walk.py", "2", "4", "UNC001"]


@needs("vim")
def test_vims_quickfix(project):
    project.write({"my app/walk.py": WALK, "vimrc": block("editors", "vim")})
    save = "call writefile(map(getqflist(), {_, e -> join([bufname(e.bufnr), e.lnum, e.col], '|')}), 'seen')"
    call("vim", "-Nes", "-i", "NONE", "-u", "vimrc", "-c", "silent make!", "-c", save, "-c", "qa!")
    assert project.read("seen") == "my app/walk.py|2|4\n"


@needs("emacs")
def test_emacs_compile(project):
    project.write({"my app/walk.py": WALK, "init.el": block("editors", "elisp")})
    visit = """(progn (compile compile-command) (while compilation-in-progress (accept-process-output nil 0.05))
                      (next-error) (set-buffer (window-buffer))
                      (princ (list (buffer-name) (line-number-at-pos) (current-column))))"""
    assert call("emacs", "--batch", "-Q", "-l", "init.el", "--eval", visit).stdout == "(walk.py 2 3)"


@needs("nvim")
def test_neovim_shows_the_finding_and_applies_the_rewrite(project, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(project.root / "state"))
    text = f"{READING}print('😀', 'fast' if speed > 4 else 'slow')\n"
    drive = """
        local function wait_for(n) assert(vim.wait(30000, function() return #vim.diagnostic.get(0) == n end)) end
        local ok = pcall(function()
          wait_for(1)
          vim.api.nvim_win_set_cursor(0, { 2, vim.diagnostic.get(0)[1].col })
          assert(vim.fn.expand("<cword>") == "speed")
          vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
          wait_for(0)
        end)
        vim.cmd(ok and "wq" or "cq")
    """
    project.write({"walk.py": text, "init.lua": block("editors", "lua"), "drive.lua": drive})
    call("nvim", "--headless", "-n", "-i", "NONE", "-u", "init.lua", "walk.py", "-c", "luafile drive.lua")
    assert project.read("walk.py") == project.run("fix", "-", stdin=text).out != text


def test_adopting_the_pre_commit_hook(project, tmp_path, monkeypatch):
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.org")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "home"))
    hooks = tmp_path / "hooks"
    call("git", "init", "-q", hooks)
    shutil.copy(manual.ROOT / ".pre-commit-hooks.yaml", hooks)
    call("git", "-C", hooks, "add", ".")
    call("git", "-C", hooks, "commit", "-qm", "Add the hook")
    config = yaml.safe_load(blocks("ci", "yaml")[0])
    config["repos"][0] |= {"repo": str(hooks), "rev": call("git", "-C", hooks, "rev-parse", "HEAD").stdout.strip()}
    config["repos"][0]["hooks"][0]["language"] = "system"  # the installed tool, since installing needs the network
    project.write({".pre-commit-config.yaml": yaml.dump(config), "old.py": WALK, "sensor.py": SENSOR})
    project.configure('exclude = ["gen"]')
    call("git", "init", "-q")
    call("pre-commit", "install")

    def commit():
        call("git", "add", ".")
        return call("git", "commit", "-qm", "Work", check=False)

    project.run("baseline")
    assert commit().returncode == 0
    project.write({"user.py": USER, "nb.ipynb": notebook(WALK), "gen/a.py": WALK, "test_a.py": WALK})
    blocked = commit()
    assert blocked.returncode == 1
    assert project.run("check").out.strip() in blocked.stderr
    assert (blocked.stderr.count("UNC001"), project.read("user.py")) == (2, USER)
    project.write({"user.py": WALK})
    project.run("fix")
    assert commit().returncode == 0
