"""UNC001 to UNC004, and hints."""

from tests.harness import check, findings


def test_every_place_that_a_threshold_can_stand():
    check("""
        import cv2
        import numpy as np
        x = source()  # uncertlint: sigma=1
        if x > 1: go()  #: UNC001
        while 1 >= x: go()  #: UNC001
        assert 1 < x < 2  #: UNC001
        y = "a" if x > 1 and x < 2 else "b"  #: UNC001 UNC001
        bonus = x * 2 if x > 4 else 0  #: UNC001
        np.where(x > 1, 255, 0)  #: UNC001
        other[x < 5] = 0  #: UNC001
        cv2.inRange(x, low, high)  #: UNC001
        x.between(1, 2)  #: UNC001
        x.gt(1)  #: UNC001
    """)


def test_a_query_is_judged_by_its_columns():
    check("""
        table = load()
        table["a"] = source()  # uncertlint: sigma=1
        table.query("a > @limit and b == 1")  #: UNC001
        table.query("b > 4")
        table.query("select * from a where b > 4")
    """)


def test_equality():
    check("""
        NO_ECHO = 400.5
        x = source()  # uncertlint: sigma=1
        x == 273.15  #: UNC002
        20 != x  #: UNC002
        read_temperature() == 20  #: UNC002
        x == 0, x == 0.0, x == -1, x == -999.0, x == 65535, x == NO_ECHO, x == float("inf")
        x != x, x == None, x == "", x != [], x is None, x in (1, 2)
        x == max(x, 3)
        round(read_temperature()) == 20
    """)


def test_ranking():
    check("""
        from sklearn.metrics import f1_score
        old, new = f1_score(a, b), f1_score(a, c)
        new > old  #: UNC003
        new - old > 0.01  #: UNC001
        threshold = old
        new > threshold  #: UNC001
    """)


def test_dropped_error_bars():
    check("""
        from uncertainties import ufloat
        from uncertain_t import Uncertain
        u, v = Uncertain(4, sigma=1), ufloat(4, 1)
        u.value > 4  #: UNC004
        (u * 2).expected() > 4  #: UNC004
        drawn = u.sample()
        drawn > 4  #: UNC004
        v.nominal_value > 4  #: UNC004
        v.n - 2 * v.s > 4
        u.value - 2 * u.std() > 4
        u.interval(0.95)[0] > 4
        (u > 4).probability() > 0.9
    """)


def test_hints_rest_on_a_name():
    check("""
        def judge(speed, max_speed, frame_count, car):
            speed > 4  #: hint
            car.temperature * 2 > 4  #: hint
            max_speed > 4
            frame_count > 4
            speed == 4.5
            Car.speed > 4
        def set_speed(speed):
            speed > 4
        def spell(word, distance):
            distance > 2
    """)


def test_a_hint_is_dropped_where_the_flow_shows_an_exact_value():
    check("""
        import random
        def judge(speed):
            return speed > 4
        judge(3)
        temperature = 100 * 0.99
        temperature > 4
        humidity = random.uniform(0, 9)
        humidity > 4
    """)


def test_hints_need_no_positions():
    (hint,) = findings("def judge(speed):\n    return speed > 4\n")
    assert hint.message.startswith("`speed` may be an estimate")
    assert not hint.place.module.layout._known.values


def test_a_finding_names_every_noisy_operand():
    (finding,) = findings("a, b = source()  # uncertlint: sigma=1\n1 < a < b\n")
    assert [each.label for each in finding.estimates] == ["a", "b"]


def test_equality_of_a_reading_in_a_plainly_named_variable():
    check("""
        x = gps.get_speed()
        x != 20  #: UNC002
    """)
