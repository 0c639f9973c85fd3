import math
from datetime import datetime, timedelta

import numpy as np
import pytest

from fixtures.gps import logs, routes, study, walk, walk_after
from tests import manual
from tests.published import published

TRACKED = f"{study.TRACKED}, alpha 0.7"
STUDY = ["python", "-m", "fixtures.gps.study"]


def documented(log):
    (command,) = manual.commands("case-studies", " ".join([*STUDY, log]))
    return command


def test_the_fixed_coach_is_quiet_on_a_walk_and_still_cheers_a_jog():
    stroll, jog = walk.simulate(mph=3, accuracy=15, interval=10), walk.simulate(mph=7, accuracy=3.5, interval=10)
    assert routes.cheers(walk, stroll).sum() >= 30
    assert routes.cheers(walk_after, stroll).sum() <= 4
    assert routes.cheers(walk_after, jog).all()


def test_where_accuracy_varies_the_fix_beats_the_control(run_study, capsys):
    result = run_study(*STUDY)
    assert capsys.readouterr().out.startswith("Simulated")
    plain, fixed = result.rows["plain"], result.rows["after fix, alpha 0.9"]
    assert fixed.mistakes.false_alarms < plain.mistakes.false_alarms / 5
    assert fixed.mistakes.misses < 0.75 * fixed.control.misses
    assert result.bands["walking prior"].expected.max() < 7 < result.plain.max()
    assert result.snap.offset_after < result.snap.offset_before / 5


def test_a_jumpy_drive_in_rtklib_form(run_study, tmp_path):
    rng = np.random.default_rng(0)
    time = np.arange(160)
    speed = 3 * (1 - np.cos(time / 8))
    north = np.cumsum((speed + np.roll(speed, 1)) / 2)
    seen = north + rng.normal(0, 0.1, len(time)) + rng.normal(0, 30, len(time)) * (rng.random(len(time)) < 0.08)
    solution, truth = ["%  GPST  latitude(deg) longitude(deg)"], ["TOW,Week,Latitude,Longitude"]
    for second in time.tolist():
        stamp = datetime(2024, 7, 14) + timedelta(seconds=second)
        lat, velocity = 35 + seen[second] / logs.METRES_PER_DEGREE, speed[second] + rng.normal(0, 0.05)
        place = f"{lat} {137 + rng.normal(0, 1e-6)} 40"
        solution.append(f"{stamp:%Y/%m/%d %H:%M:%S}.001 {place} 5 20 2 2 5 0 0 0 0 0 {velocity} 0 0 .05 .05 .1 0 0 0")
        truth.append(f"{second}, 2323, {35 + north[second] / logs.METRES_PER_DEGREE}, 137")
    (tmp_path / "drive_nagoya_rtklib.pos").write_text("\n".join(solution))
    (tmp_path / "drive_nagoya_truth.csv").write_text("\n".join(truth))

    rows = run_study(*documented("drive_")).rows
    assert rows[TRACKED].mistakes.wrong < min(rows["plain"].mistakes.wrong, rows[TRACKED].control.wrong)
    receiver = rows["receiver's speed, after fix, alpha 0.9"].mistakes
    assert receiver.false_alarms == 0 and receiver.recall > 0.95


@pytest.mark.parametrize(
    ("log", "row"),
    [
        ("walk_campus_2012.csv", "1/2/2012 14:41,{lat},-122.1,24,1/2/2012 2:41:{second} PM -08:00"),
        ("walk_stanford_gnsslogger.txt", "Fix,NLP,{lat},-122.1,9,,15,,{second}000,,"),
    ],
    ids=["campus", "stanford"],
)
def test_the_commands_for_walks(run_study, tmp_path, log, row):
    """On made-up logs in the same forms: a phone that lies still, while its fixes hop 5 m each second."""
    rows = [row.format(lat=47.6 + second % 2 * 5 / logs.METRES_PER_DEGREE, second=second) for second in range(10, 22)]
    (tmp_path / log).write_text("\n".join(rows))
    rows = run_study(*documented(log)).rows
    assert (rows["plain"].mistakes.false_alarms, rows["after fix, alpha 0.9"].mistakes.false_alarms) == (11, 0)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Latitude,Longitude,Altitude,Speed,Accuracy,(UTC)TimeInMs", "Fix,nlp,37.5,-122,9,0,4.5,{}"),
        ("LatitudeDegrees,LongitudeDegrees,UnixTimeMillis", "Fix,NLP,37.5,-122,9,,4.5,,{},,"),
    ],
)
def test_both_versions_of_gnsslogger(tmp_path, header, row):
    rows = [row.format(1000 * second) for second in (*range(12), 11)]
    (tmp_path / "log.txt").write_text("\r\n".join([f"# Fix,Provider,{header}", "Fix,GPS,1,1,1,1,1,1,1", *rows]))
    fixes = logs.read(tmp_path / "log.txt", "NLP").fixes
    assert [fix[:4] for fix in fixes] == [(second, 37.5, -122, 4.5) for second in range(12)]


def test_the_campus_form_states_a_95_percent_radius(tmp_path):
    rows = [f"1/2/2012 14:41,47.6,-122.1,10,1/2/2012 2:41:{second} PM -08:00" for second in range(10, 22)]
    (tmp_path / "log.csv").write_text("\n".join([*rows, "1/2/2012 14:42,Mark,,,"]))
    accuracies = [fix.accuracy for fix in logs.read(tmp_path / "log.csv").fixes]
    assert accuracies == pytest.approx([10 * math.sqrt(math.log(0.32) / math.log(0.05))] * 12, rel=1e-4)


def test_a_log_with_no_accuracy_is_refused(tmp_path, capsys):
    (tmp_path / "log.nmea").write_text("$GPGGA,021331.00,3725.58,N,12205.61,W,1,15,1.0,6.83,M,-32.64,M,,*55\n")
    with pytest.raises(SystemExit, match="2"):
        study.main([str(tmp_path / "log.nmea")])
    assert "states the accuracy" in capsys.readouterr().err


def test_stanford_network_fixes(run_study):
    rows = run_study(*STUDY, published("gps/walk_stanford_gnsslogger.txt"), "--provider", "NLP").rows
    assert rows["plain"].mistakes.false_alarms == 30
    assert rows["after fix, alpha 0.9"].mistakes.false_alarms <= 3


def test_campus_walk(run_study):
    result = run_study(*STUDY, published("gps/walk_campus_2012.csv"))
    walking = result.bands["walking prior"].expected
    assert result.plain.max() == pytest.approx(58.6, abs=0.05)
    assert walking.max() < 7 and 2.5 < np.median(walking) < 4


def test_nagoya_drive(run_study):
    drive, truth = published("gps/drive_nagoya_rtklib.pos"), published("gps/drive_nagoya_truth.csv")
    rows = run_study(*STUDY, drive, "--truth", truth).rows
    assert rows["plain"].mistakes[:2] == (62, 4)
    for route in (TRACKED, "receiver's speed, alpha 0.7"):
        ours, control, _ = rows[route]
        assert ours.false_alarms < 50 and ours.misses <= 4 < control.misses
