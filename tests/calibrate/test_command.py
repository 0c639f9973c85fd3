import io
import os
import subprocess
import sys

import numpy as np
import pytest
from matplotlib import image

from uncertlint.calibrate.command import main

TRUTH = np.random.default_rng(1).uniform(0, 10, 120)
COLUMNS = (TRUTH + np.random.default_rng(2).normal(0, 1, 120), TRUTH)
BODY = "".join(f"{a},{b}\n" for a, b in zip(*COLUMNS, strict=True))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--above 1 --below 2", "not allowed with"),
        ("--above nan", "'nan' isn't a number"),
        ("--above 1,5", "'1,5' isn't a number"),
        ("--above 50", "never crosses 50"),
        ("--costs 1 2", "--costs needs a threshold"),
        ("--above 5 --costs 0 2", "both costs must be above 0"),
        ("--truth SENSOR", "both name the column 'sensor'"),
        ("--plot table.csv", "end the name with .png"),
        ("--plot no/such/folder.png", "can't write"),
    ],
)
def test_bad_options_get_one_line(calibrate, options, cause):
    assert cause in calibrate(COLUMNS, *options.split()).error


def test_too_few_rows_to_choose_alpha(calibrate):
    assert "at least 12 rows" in calibrate(([1, 6, 9], [2, 7, 8]), "--above", "5").error


def test_a_missing_file(capsys):
    assert main(["absent.csv", "--reading", "a", "--truth", "b"]) == 2
    assert capsys.readouterr().err == "error: absent.csv: No such file or directory\n"


def test_the_size_limit_holds_for_a_file_and_for_stdin(calibrate, capsys, monkeypatch):
    monkeypatch.setattr("uncertlint.calibrate.command.MAX_MEGABYTES", 1)
    large = f"sensor,reference\n{BODY * 300}".encode()
    assert "larger than the limit of 1 MB" in calibrate(large).error
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(large)))
    assert main(["-", "--reading", "sensor", "--truth", "reference"]) == 2
    assert "larger than the limit of 1 MB" in capsys.readouterr().err


def test_help(capsys):
    assert main(["--help"]) == 0
    assert capsys.readouterr().out.startswith("usage: uncertlint calibrate")


def test_a_plot_treats_names_as_text(calibrate, tmp_path):
    name, path = r"$\oops{$", tmp_path / "plot.PNG"
    assert calibrate(f"{name},reference\n{BODY}", "--above", "5", "--plot", str(path), reading=name).status == 0
    assert image.imread(path).std() > 0.1


@pytest.mark.parametrize(("column", "variable"), [("Air temp (C)", "air_temp_c"), ("abs", "reading"), ("2", "reading")])
def test_the_pasted_variable_is_a_safe_name(calibrate, column, variable):
    assert calibrate(f"{column},reference\n{BODY}", reading=column).json["paste"]["variable"] == variable


def test_the_installed_command_reads_stdin_and_writes_to_a_narrow_console():
    command = [sys.executable, "-m", "uncertlint", "calibrate", "-", "--reading", "温度", "--truth", "reference"]
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    run = subprocess.run(command, input=f"温度,reference\n{BODY}".encode(), capture_output=True, env=environment)
    assert (run.returncode, run.stderr) == (0, b"")
    assert f"sigma={np.std(COLUMNS[0] - TRUTH, ddof=1):.3g}".encode() in run.stdout
