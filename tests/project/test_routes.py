"""Routes that cross files, in a small project and in one large enough for the limits to apply."""

from textwrap import dedent

import pytest

from tests.harness import check
from tests.project.test_scale import FILLER

SOURCE = """
### source.py
def take():
    x = {reading}
    return x
class Device:
    def poke(self):
        return take()
"""

ROUTES = {
    "objects with plain names": """
        from source import Device
        class Holder:
            def __init__(self, part):
                self.part = part
            def judge(self):
                return self.part.poke() > 1  #: UNC001
        Holder(Device()).judge()
    """,
    "partial": """
        from functools import partial
        from source import take
        def exceeds(limit, value, scale=1):
            limit > 2
            scale > 2  #: UNC001
            return value > limit  #: UNC001
        list(filter(partial(exceeds, 3), [take()]))
        partial(exceeds, scale=take())(1, 2)
        def times(factor, value):
            return factor * value
        partial(times, 2)(take()) > LIMIT  #: UNC001
        partial(times, take())(2) > LIMIT  #: UNC001
        partial(times, 2)(3) > LIMIT
    """,
    "a returned closure": """
        from source import take
        def above(limit):
            return lambda value: value > limit  #: UNC001
        above(3)(take())
    """,
    "columns": """
        import pandas as pd
        from source import take
        table = pd.DataFrame({"t": [take()], "k": [1]})
        table.loc[lambda d: d["t"] > 10]  #: UNC001
        table.loc[lambda d: d["k"] > 10]
        wider = table.assign(f=table["t"] * 1.8, g=lambda d: d.t + 1, t=3)
        wider["f"] > 1  #: UNC001
        wider["g"] > 1  #: UNC001
        wider["t"] > 1
        table.rename(columns={"t": "u"})["u"] > 1  #: UNC001
        groups = table.groupby("k").agg(top=("t", "max"), many=("t", "count"))
        groups["top"] > 1  #: UNC001
        groups["many"] > 1
        table.pipe(lambda d, limit: d[d["t"] > limit], 3)  #: UNC001
        table.query(f"t > {limit}")  #: UNC001
        table.query(f"k > {limit}")
    """,
    "text": """
        import json
        from source import take
        x = take()
        float(f"{x:.1f}") > 1  #: UNC001
        float("%.1f" % x) > 1  #: UNC001
        float("{:.1f}".format(x)) > 1  #: UNC001
        float(format(x, ".1f")) > 1  #: UNC001
        json.loads(json.dumps({"x": x}))["x"] > 1  #: UNC001
        for letter in f"took {x}":
            ord(letter) > 32
    """,
    "pairs and chains": """
        import itertools
        from source import take
        dict(zip("ab", [take(), take()]))["a"] > 1  #: UNC001
        [each for each in itertools.chain([1], [take()]) if each > 1]  #: UNC001
    """,
}


@pytest.mark.parametrize("filler", [{}, FILLER], ids=["small", "large"])
@pytest.mark.parametrize("reading", ["read()  # uncertlint: sigma=1", "gps.get_speed()"], ids=["declared", "measured"])
@pytest.mark.parametrize("route", ROUTES)
def test_route(route, reading, filler):
    others = "".join(f"### {name}\n{text}" for name, text in filler.items())
    check(dedent(ROUTES[route]) + SOURCE.format(reading=reading) + others)
