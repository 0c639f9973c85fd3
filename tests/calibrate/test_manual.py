import re
import shlex

from tests import manual
from uncertlint.cli import main


def test_the_example_prints_what_the_page_shows(capsys, monkeypatch):
    (session,) = manual.blocks("calibrate", "console")
    command, _, shown = session.removeprefix("$ uncertlint ").partition("\n")
    monkeypatch.chdir(manual.ROOT)
    assert main(shlex.split(command)) == 0
    out, err = capsys.readouterr()
    assert err + out == shown


def test_every_json_key_is_documented(calibrate):
    run = calibrate((manual.ROOT / "fixtures/frost/readings.csv").read_bytes(), "--below", "0")
    assert [key for key in re.findall(r'"(\w+)":', run.out) if f"`{key}`" not in manual.text("calibrate")] == []
    assert run.json["decision"]["by_alpha"]
