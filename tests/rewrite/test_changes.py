"""What changes between a reading and its comparison must not change the decision."""

import pytest

from tests.rewrite.programs import fix, run

HEADER = """import sched, sys
from types import SimpleNamespace
import numpy as np, pandas as pd
S = float(sys.argv[1])
def read(value):
    reading = value  # uncertlint: sigma=S
    return reading
"""
PROBE = """class Probe:
    def take(self, value): self.x = read(value)
    def square(self): return self.x * self.x
probe = Probe()
probe.take(10)
"""
EYE = """class Eye({}):
    def __init__(self): self.ratio = None
    def see(self): self.ratio = read(20) / read(10)
    def is_wide(self): return self.ratio > 1
"""

# Each prints True when it is rewritten rightly, or left alone.
PROGRAMS = {
    "a mean, before and after": "xs = []\nxs.append(read(0))\nold = np.mean(xs)\nxs.append(read(40))\n"
    "print(np.mean(xs) - old > 1)",
    "an attribute, before and after": PROBE + "old = probe.x * 2\nprobe.take(40)\nprint(probe.x * 2 - old > 1)",
    "a method, before and after": PROBE + "old = probe.square()\nprobe.take(40)\nprint(probe.square() - old > 1)",
    "a global, before and after": "def poll(v):\n    global x\n    x = read(v)\n"
    "poll(0)\nold = x\npoll(9)\nprint(x - old > 1)",
    "a list that is emptied": "xs = [read(9), read(9)]\nmean = sum(xs) / len(xs)\ndel xs[:]\nprint(mean > 4)",
    "an item that is deleted": "xs = [read(9), read(0)]\nt = xs[0] * 2\ndel xs[0]\nprint(t > 4)",
    "a callback that runs meanwhile": PROBE + "loop = sched.scheduler()\nloop.enter(0, 0, probe.take, (0,))\n"
    "cm = probe.x * 100\nloop.run()\nprint(cm > 400)",
    "a mixin that sets the attribute": EYE.format("") + "class Replay:\n    def see(self): self.ratio = 5\n"
    "class Fake(Replay, Eye): pass\neye = Fake()\neye.see()\nprint(eye.is_wide())",
    "a base that prints its attributes": EYE.format("SimpleNamespace") + "eye = Eye()\neye.see()\n"
    "print(eye.is_wide() and 'estimate' not in repr(eye))",
    "a median by sorting": "s = sorted([read(5) for _ in range(9)])\nprint(s[4] > 4)",
    "the first reading as a baseline": "xs = read([5])\nbase = xs[0]\n"
    "for _, x in enumerate(xs): print(abs(x - base) < 2)",
    "a view of an array that is scaled": "a = np.array([0, 0.0, 90])  # uncertlint: sigma=S\nend = a[2:]\na /= 100\n"
    "print(*(end > 0.5))",
    "a driver whose error changes": "class Gps:\n    def update(self, e): self.error = e\n"
    "gps = Gps()\ngps.update(0.01)\n"
    "x = 5  # uncertlint: sigma=S * gps.error\ngps.update(50)\nprint(x > 4)",
    "another object's noise": "class Probe:\n    def __init__(self, noise): self.noise = noise\n"
    "    def take(self):\n        print(end='')\n        return 5  # uncertlint: sigma=S * self.noise\n"
    "    def check(self, other): return other.take() > 4\nprint(Probe(50).check(Probe(0.01)))",
    "a column and one made from it": "t = pd.DataFrame()\nt['a'] = read([9.0])\nt['b'] = t['a'] * 1.1\n"
    "for _, row in t.iterrows(): print(row['b'] - row['a'] > 0.4)",
    "bytes that wrap round": "a, b = read(np.uint8(10)), read(np.uint8(20))\nprint((a - b < 30) == False)",
    "a tare that every weight shares": "def weigh(tare): return read(20) - tare\ntare = read(0) * 9\n"
    "ws = [weigh(tare), weigh(tare)]\nprint(abs(ws[0] - ws[1]) < 4)",
}


@pytest.mark.parametrize("program", PROGRAMS)
def test_the_decision_is_about_the_values_as_they_were(program):
    result = fix(PROGRAMS[program] + "\n", header=HEADER)
    assert result.outcomes
    assert [run(result.after, sigma) for sigma in (0, 1)] == ["True\n"] * 2, result.after


@pytest.mark.parametrize(
    ("start", "last"),
    [("box = Box()", "self.last"), ("last = None\nbox = Box()", "last"), ("box = Box()", "self.all[0]")],
)
def test_a_reading_from_an_earlier_call_keeps_its_own_error(start, last):
    program = f"""class Box:
    def __init__(self): self.last, self.all = None, [None]
    def take(self, value, error):
        global last
        x = value  # uncertlint: sigma=S * error
        if {last} is not None: print(x - {last} > 1)
        {last} = x
{start}
box.take(0, 0.01), box.take(3, 0.01), box.take(9, 50), box.take(12, 0.01)
"""
    result = fix(program, header=HEADER)
    assert result.prints() == (["True"] * 3 if result.obstacles else ["True", "False", "False"])
    assert bool(result.obstacles) == last.endswith("]")


def test_a_new_column_leaves_the_others_as_they_were():
    program = "t = pd.DataFrame()\nt['h'] = read([0, 1.5, 9])\nt['rise'] = t['h'].diff()\nprint(*(t['rise'] > 1))\n"
    assert fix(program, header=HEADER).prints() == ["False", "False", "True"]


@pytest.mark.parametrize(
    ("check", "cautious"),
    [
        ("hot = t[t > 7]\nif not hot.empty: raise OSError", "0.1"),
        ("hot = t[t > 7]\nassert hot.empty", "0.1"),
        ("fine = t < 7\nif np.invert(fine).any(): raise OSError", "0.9"),
        ("if np.where(t < 7, 0, 1).any(): raise OSError", "..."),
    ],
)
def test_the_cautious_direction_follows_the_mask(check, cautious):
    [outcome] = fix(f"t = read(pd.Series([1.0]))\n{check}\n", header=HEADER).outcomes
    assert outcome.unlock.comment == f"# uncertlint: alpha={cautious}"


@pytest.mark.parametrize("mask", ["(x > 2) ^ (x > 6)", "np.logical_and.reduce([x > 2, x < 9])"])
def test_a_mask_that_cannot_be_one_joint_test_is_withheld(mask):
    assert set(fix(f"x = read(np.ones(3))\nprint({mask})\n", header=HEADER).obstacles) == {"unsupported"}
