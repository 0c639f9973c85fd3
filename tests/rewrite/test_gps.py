"""A walking coach, written in many ways: each must decide as `gps.distance` does on the same two fixes."""

import itertools
import math
import random

import pytest

from tests.rewrite.programs import fix, rewritten
from uncertain_t import gps

random_source = random.Random(3)
# (lat, lon, accuracy, time): steps of many lengths, with accuracies that differ from fix to fix.
NORTH = itertools.accumulate(random_source.choice([5, 25, 45, 70, 120]) for _ in range(25))
ROWS = [
    (37 + math.degrees(m / 6_371_000), -122.0, random_source.choice([2, 12, 60]), 10 * i) for i, m in enumerate(NORTH)
]
HEADER = f"""
import math, sys
from dataclasses import dataclass
from math import asin, atan2, cos, radians, sin, sqrt
from geopy.distance import great_circle
ROWS = [(lat, lon, accuracy * float(sys.argv[1]), t) for lat, lon, accuracy, t in {ROWS}]
def metres(lat1, lon1, lat2, lon2):
    lat1, lon1, lat2, lon2 = map(radians, [lat1, lon1, lat2, lon2])
    a = sin((lat2 - lat1) / 2) ** 2 + cos(lat1) * cos(lat2) * sin((lon2 - lon1) / 2) ** 2
    return 2 * 6_371_000 * atan2(sqrt(a), sqrt(1 - a))
def miles(p, q):
    (a, b), (c, d) = p, q
    return metres(a, b, c, d) / 1609.344
"""
COACHES = {
    "separate variables": """
        plat = plon = None
        for lat, lon, acc, t in ROWS:  # uncertlint: gps-accuracy=acc
            if plat is not None:
                speed = metres(plat, plon, lat, lon) / 10
                if speed > 2: print(t)
            plat, plon = lat, lon
        """,
    "updated before the test": """
        last = None
        for lat, lon, acc, t in ROWS:  # uncertlint: gps-accuracy=acc
            kmh = 0
            if last: kmh = metres(*last, lat, lon) / 10 * 3.6
            last = (lat, lon)
            if kmh > 7.2: print(t)
        """,
    "geopy": """
        last = None
        for lat, lon, acc, t in ROWS:  # uncertlint: gps-accuracy=acc
            if last and great_circle(last[:2], (lat, lon)).km / (t - last[2]) > 0.002: print(t)
            last = lat, lon, t
        """,
    "a pair, in miles": """
        last = None
        for row in ROWS:
            here = row[0], row[1]  # uncertlint: gps-accuracy=row[2]
            if last is not None and miles(last, here) * 360 > 4.4739: print(row[3])
            last = here
        """,
    "a flat-earth formula in line": """
        lat0, lon0, acc0, _ = ROWS[0]  # uncertlint: gps-accuracy=acc0
        for lat, lon, acc, t in ROWS[1:]:  # uncertlint: gps-accuracy=acc
            north, east = radians(lat - lat0), radians(lon - lon0) * cos(radians(lat))
            if math.hypot(north, east) * 637_100 > 2: print(t)
            lat0, lon0, acc0 = lat, lon, acc
        """,
    "records from a reader": """
        @dataclass
        class Fix:
            lat: float
            lon: float
            accuracy: float
            t: float
        def read():
            for row in ROWS:
                lat, lon = row[0], row[1]  # uncertlint: gps-accuracy=row[2]
                yield Fix(lat, lon, row[2], row[3])
        def speed(a, b):
            if b.t <= a.t:
                return 0.0
            return metres(a.lat, a.lon, b.lat, b.lon) / (b.t - a.t)
        track = list(read())
        for a, b in zip(track, track[1:]):
            if speed(a, b) > 2: print(b.t)
        """,
    "a class": """
        class Coach:
            def __init__(self):
                self.last = None
            def on_fix(self, lat, lon, accuracy, t):  # uncertlint: gps-accuracy=accuracy
                if self.last is not None and metres(*self.last, lat, lon) > 20: print(t)
                self.last = (lat, lon)
        coach = Coach()
        for row in ROWS:
            coach.on_fix(*row)
        """,
}


@pytest.mark.parametrize("way", COACHES)
def test_a_coach_cheers_only_with_evidence(way):
    fixes = [(gps.fix(lat, lon, accuracy=accuracy), t) for lat, lon, accuracy, t in ROWS]
    steps = [(gps.distance(a, b) > 20, t) for (a, _), (b, t) in itertools.pairwise(fixes)]
    expected = [str(t) for event, t in steps if event.pr(0.9)]
    result = rewritten(COACHES[way], header=HEADER)
    assert result.prints() == expected
    assert 0 < len(expected) < len(result.prints(0))


def test_a_waypoint_is_exact():
    program = """
        HOME = (37.0, -122.0)
        for acc in (2, 60):
            lat, lon = 37.0005, -122.0  # uncertlint: gps-accuracy=acc * float(sys.argv[1])
            print(metres(lat, lon, HOME[0], HOME[1]) > 40)
        """
    assert rewritten(program, header=HEADER).prints() == ["True", "False"]


@pytest.mark.parametrize("value", ["atan2(lon - last[1], lat - last[0])", "lat - last[0]"])
def test_what_is_not_a_distance_is_withheld(value):
    program = f"""
        last = None
        for lat, lon, acc, t in ROWS:  # uncertlint: gps-accuracy=acc
            if last and {value} > 0.5: print(t)
            last = lat, lon
        """
    assert len(fix(program, header=HEADER).obstacles) == 1


def test_a_track_length_is_not_a_sum_of_calibrated_steps():
    result = fix("""
        from geopy.distance import great_circle
        last, total = None, 0
        for step in range(9):
            lat, lon = 47 + step / 1e4, 8  # uncertlint: gps-accuracy=5
            if last:
                total += great_circle(last, (lat, lon)).m
            last = (lat, lon)
        print(total > 50)
        """)
    assert result.after == result.before
    assert result.obstacles
