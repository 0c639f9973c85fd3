"""Known answers on third-party tables, which aren't part of this repository."""

from pathlib import Path

import pytest
import scipy

from tests.published import published

NORRIS = Path(scipy.__file__).parent / "stats/tests/data/nist_linregress/Norris.dat"


@pytest.mark.skipif(not NORRIS.exists(), reason="this SciPy was built without its test data")
def test_nist_certified_values_for_an_ozone_monitor(calibrate):
    result = calibrate(NORRIS.read_bytes(), reading="y", truth="x").json
    assert (result["rows"], result["bias"], result["sigma"]) == pytest.approx((36, 0.625, 1.142), abs=1e-3)
    line = [result["line"][key] for key in ("slope", "intercept", "residual_sigma")]
    assert line == pytest.approx([1.00211681802045, -0.262323073774029, 0.884796396144373], rel=1e-10)


@pytest.mark.parametrize(
    ("name", "figures", "wrong"),
    [("verif_raw.txt", (-0.28, 2.67, 0.88), 260), ("verif_kf.txt", (-0.19, 1.17, 0.24), 105)],
)
def test_temperature_forecasts(calibrate, name, figures, wrong):
    result = calibrate(published(f"tables/{name}").read_bytes(), "--below", "0", reading="fcst", truth="obs").json
    assert (result["bias"], result["sigma"], result["correlation"]["lag_1"]) == pytest.approx(figures, abs=0.005)
    plain = result["decision"]["plain_on_all_rows"]
    assert plain["false_alarms"] + plain["misses"] == wrong


def test_senate_polls(calibrate):
    result = calibrate(
        published("tables/early-senate-polls.csv").read_bytes(), reading="poll_average", truth="election_result"
    ).json
    assert (result["bias"], result["sigma"], result["line"]["slope"]) == pytest.approx((0.97, 7.95, 0.84), abs=0.01)
