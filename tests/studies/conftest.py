from importlib import import_module

import pytest


@pytest.fixture
def run_study(tmp_path, monkeypatch):
    """Runs the words of `python -m fixtures.NAME.study ...` in an empty folder, and returns the study's result."""
    monkeypatch.chdir(tmp_path)

    def run(*command):
        _, _, module, *arguments = map(str, command)
        result = import_module(module).main(arguments)
        (plot,) = tmp_path.glob("*.png")
        assert plot.stat().st_size > 10_000
        return result

    return run
