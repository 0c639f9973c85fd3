"""The error that reaches a comparison is the right one, by whatever route the reading took."""

import subprocess
import sys

import pytest

from tests.rewrite.programs import fix, rewritten

Z = 1.2815515655446004
READ = "def read(value):\n    reading = value  # uncertlint: sigma=S\n    return reading\n"

# Each program defines `test(limit)`, which compares a value with the limit. Beside it: that value and its sigma.
ROUTES = {
    "scaled in place": ("def test(limit):\n    v = read(5)\n    v -= 2\n    v *= 10\n    return v > limit", 30, 10),
    "scaled by a helper": ("def volts(): return read(5) * 8 + 1\ndef test(limit): return volts() > limit", 41, 8),
    "divided by a variable": ("def test(limit, dt=4):\n    v = read(8) / dt\n    return v > limit", 2, 0.25),
    "two readings": ("def test(limit): return read(5) - read(2) > limit", 3, 2**0.5),
    "one reading twice": ("def test(limit):\n    v = read(5)\n    w = v * 2\n    return w + v > limit", 15, 3),
    "one that cancels": (
        "def test(limit):\n    a, b = read(5), read(1)\n    c = a + b\n    return c - a > limit",
        1,
        1,
    ),
    "the previous one": (
        "def test(limit):\n    last = None\n    for n in (2, 7):\n        v = read(n)\n"
        "        if last is not None: up = v - last > limit\n        last = v\n    return up",
        5,
        2**0.5,
    ),
    "the previous one, which is this one": (
        "def test(limit):\n    last = None\n    for n in (2,):\n        v = read(n)\n"
        "        if last is None: last = v\n        up = 2 * v - last > limit\n        last = v\n    return up",
        2,
        1,
    ),
    "a running total": (
        "def test(limit):\n    total = 0\n    for n in range(4):\n        total += read(n)\n    return total > limit",
        6,
        2,
    ),
    "a mean": (
        "def test(limit):\n    vs = [read(n) for n in range(4)]\n    return sum(vs) / len(vs) > limit",
        1.5,
        0.5,
    ),
    "a dict": ("def row(): return {'v': read(5), 'id': 1}\ndef test(limit): return row()['v'] > limit", 5, 1),
    "a generator": ("def feed():\n    yield read(5)\ndef test(limit): return next(feed()) > limit", 5, 1),
    "a global": ("def poll():\n    global v\n    v = read(5)\npoll()\ndef test(limit): return v > limit", 5, 1),
    "an attribute": (
        "class Tank:\n    level = None\n    def poll(self): self.level = read(5)\n"
        "    def above(self, limit): return self.level > limit\ntank = Tank()\ntank.poll()\ntest = tank.above\ntest(0)",
        5,
        1,
    ),
    "a sigma that changes afterwards": (
        "def test(limit):\n    e = 2 * S\n    v = 5  # uncertlint: sigma=e\n    e = 100\n    return v > limit",
        5,
        2,
    ),
    "a share of a negative reading": (
        "def test(limit):\n    v = -100  # uncertlint: sigma=0.03 * S * v\n    return v > limit",
        -100,
        3,
    ),
    "an exact fallback": (
        "def test(limit):\n    try:\n        v = float('x')  # uncertlint: sigma=S\n"
        "    except ValueError:\n        v = 5\n    return v > limit",
        5,
        0,
    ),
    "a difference kept on self": (
        "class Pair:\n    def poll(self): self.gap = read(5) - read(2)\n"
        "    def above(self, limit): return self.gap > limit\npair = Pair()\npair.poll()\ntest = pair.above\ntest(0)",
        3,
        2**0.5,
    ),
    "a method's mean": (
        "class Window:\n    def __init__(self): self.vs = [read(n) for n in range(4)]\n"
        "    def mean(self): return sum(self.vs) / len(self.vs)\n"
        "    def above(self, limit): return self.mean() > limit\ntest = Window().above",
        1.5,
        0.5,
    ),
    "a placeholder, where no attribute may be added": (
        "class Tank:\n    def __init__(self): self.level = 0\n    def poll(self): self.level = read(5)\n"
        "    def above(self, limit): return self.level > limit\ntank = Tank()\ntank.poll()\n"
        "test = tank.above\ntest(len(vars(tank)))",
        5,
        1,
    ),
    "scaled in place on self": (
        "class Tank:\n    def poll(self):\n        self.level = read(5)\n        self.level *= 10\n"
        "    def above(self, limit): return self.level > limit\ntank = Tank()\ntank.poll()\ntest = tank.above\ntest(0)",
        50,
        10,
    ),
    "a gain and a sigma that the caller gives": (
        "def sense(noise, gain=1):\n    raw = 5  # uncertlint: sigma=noise\n    print(end='')\n    return raw * gain\n"
        "def test(limit): return sense(S, gain=3) > limit",
        15,
        3,
    ),
    "a sigma that the object holds": (
        "class Tank:\n    def __init__(self): self.noise = 2 * S\n    def poll(self):\n"
        "        self.level = 5  # uncertlint: sigma=self.noise\ntank = Tank()\ntank.poll()\n"
        "def test(limit): return tank.level > limit",
        5,
        2,
    ),
    "neighbours, zipped": (
        "def test(limit):\n    xs = [2, 7]  # uncertlint: sigma=S\n"
        "    return [b - a > limit for a, b in zip(xs, xs[1:])][0]",
        5,
        2**0.5,
    ),
    "text": ("def test(limit):\n    v = '5'  # uncertlint: sigma=S\n    return float(v) * 2 > limit", 10, 2),
}


@pytest.mark.parametrize("route", ROUTES)
def test_the_threshold_moves_by_the_right_error(route):
    program, value, sigma = ROUTES[route]
    edge, margin = value - Z * sigma, 0.01 * (sigma or 1)
    result = rewritten(f"{READ}{program}\nprint(test({edge - margin}), test({edge + margin}))\n")
    assert result.prints() == ["True", "False"]


def test_rounding_applies_to_the_noisy_value():
    # int(30.4 + noise) is 30 or more only 66% of the time.
    result = rewritten("for v in (30.4, 32.0):  # uncertlint: sigma=S\n    print(int(v / 10) >= 3)\n")
    assert result.prints() == ["False", "True"]


def test_a_pure_helper_is_run_on_each_draw():
    result = rewritten("""
        def energy(speed, *, mass=2):
            return mass * speed**2 / 2
        for v in (4.3, 7.0):  # uncertlint: sigma=S
            print(energy(v, mass=2) > 16)
        """)
    assert result.prints() == ["False", "True"]


@pytest.mark.parametrize(
    "value", ["sum(w * w for w in (v, 0)) ** 0.5", "divmod(v, 1)[0] + 0.5", "v / 2 * 2 if v else 0"]
)
def test_any_pure_expression_is_run_on_each_draw(value):
    assert rewritten(f"for v in (4.3, 7.0):  # uncertlint: sigma=S\n    print(({value}) > 4)\n").prints() == [
        "False",
        "True",
    ]


def test_an_impure_helper_is_never_run_again():
    result = fix("""
        def energy(speed):
            print("called")
            return speed * speed
        v = 4.3  # uncertlint: sigma=S
        print(energy(v) > 16)
        """)
    assert result.obstacles == ["side effects"]


@pytest.mark.parametrize("use", ["from probe import read\nv = read()", "import probe\nv = probe.read()"])
def test_a_sigma_from_another_file(use, tmp_path):
    probe = (
        "import sys\nNOISE = float(sys.argv[1])\ndef read():\n    v = 4.3  # uncertlint: sigma=NOISE\n    return v\n"
    )
    result = fix(f"{use}\nprint(v > 4)\n", others={"probe.py": probe})
    (tmp_path / "probe.py").write_text(probe)
    (tmp_path / "program.py").write_text(result.after)
    outputs = [subprocess.check_output([sys.executable, "program.py", s], cwd=tmp_path, text=True) for s in "01"]
    assert outputs == ["True\n", "False\n"]


GPS = "class Gps:\n    def get_speed(self): return float(sys.argv[1]) + 3.3\ngps = Gps()\n"


@pytest.mark.parametrize("options", [{"sigmas": {"gps.get_speed": 1}}, {"sigmas": {"speed": 1}}, {"bare_sigma": 1}])
def test_a_sigma_from_the_command_line(options):
    result = fix(GPS + "speed = gps.get_speed()\nprint(speed > 4)\n", **options)
    assert "(Uncertain(speed, sigma=1) > 4).pr(0.9)" in result.after


def test_a_declaration_wins_over_the_command_line():
    result = fix("speed = 5  # uncertlint: sigma=0.5\nprint(speed > 4)\n", sigmas={"speed": 9})
    assert "sigma=0.5) > 4" in result.after


def test_with_no_sigma_the_finding_shows_a_blank_and_what_fills_it():
    [outcome] = fix(GPS + "speed = gps.get_speed()\nprint(speed > 4)\n").outcomes
    assert outcome.preview == "(Uncertain(speed, sigma=...) > 4).pr(0.9)"
    assert (outcome.unlock.comment, outcome.unlock.flag) == ("# uncertlint: sigma=...", "--sigma gps.get_speed=...")
