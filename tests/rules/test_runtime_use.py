"""UNC005 to UNC007, and silence on code that uses the runtime well."""

from tests.harness import check, findings

HEAD = """
        import numpy as np
        from uncertain_t import Uncertain, gps, lift
        from uncertain_t import Uncertain as Estimate
        x, y = source()  # uncertlint: sigma=1
        u = Uncertain(x, sigma=1)"""


def test_what_a_fix_writes_is_silent():
    check(f"""{HEAD}
        def helper(value):
            return 1 if value > 4 else 0
        (Estimate(x, sigma=1) > y).pr(0.9)
        (lift(helper)(u) > 0.5).pr(0.9)
        (Uncertain.mean_of(xs) > 4).pr(0.9)
        (gps.distance(gps.fix(x, y, accuracy=5), there) / 2 > 4).pr(0.9)
        (((w := Uncertain(y, sigma=1)) > 1) & (w < 2)).pr(0.9)
        twins = []
        twins.append(u)
        (sum(twins) / len(twins) > 4).pr(0.9)
        (np.mean(twins) > 4).pr(0.9)
        if ((u > 1) & ((u < 2) if flag else False)).pr(0.9): go()
        if (20 <= Uncertain(x, sigma=1)).pr(0.9) and (Uncertain(x, sigma=1) < 30).pr(0.1): go()
    """)


def test_a_guard_repeats_the_operator_of_the_event_after_it():
    check(f"""{HEAD}
        x > 1 and (abs(u) > 1).pr(0.9)
        (flag and not x < 1) or (u < 1).pr(0.1)
        np.asarray(x > 1) & (u > 1).pr(0.9)
        x < 1 and (u > 1).pr(0.9)  #: UNC001
        (u > 1).pr(0.9) and y > 1  #: UNC001
    """)


def test_bare_conditions():
    check(f"""{HEAD}
        if u > 4: go()  #: UNC005
        while (u > 4) & (u < 5): go()  #: UNC005 UNC005
        a = 1 < u < 2  #: UNC005
        b = not u > 4  #: UNC005
        ((u > 4) and (u < 5)).pr(0.9)  #: UNC005
        [each for each in [u] if each > 4]  #: UNC005
        event = u > 4  #: UNC005
        assert event
        kept = u > 4
        kept.pr(0.9), bool(u > 4), u is None
        if u is not None: go()
    """)


def test_a_reading_wrapped_twice():
    check(f"""{HEAD}
        (Uncertain(x, sigma=1) - Estimate(x, sigma=1) > 0).pr(0.9)  #: UNC006
        ((u > 1) & (Uncertain(x, sigma=1) < 2)).probability()  #: UNC006
        (u - u > 0).pr(0.9)
        (Uncertain(y, sigma=1) > u).pr(0.9)
        (Uncertain(read(), sigma=1) > Uncertain(read(), sigma=1)).pr(0.9)
        (Uncertain(0, sigma=1) > Uncertain(0, sigma=1)).pr(0.9)
        x = source()
        (Uncertain(x, sigma=1) > u).pr(0.9)
    """)


def test_evidence_levels():
    check(f"""{HEAD}
        LEVEL = 95
        (u > 4).pr(90)  #: UNC007
        (u > 4).pr(alpha=1)  #: UNC007
        (u > 4).test(-0.5)  #: UNC007
        (u > 4).pr(LEVEL)  #: UNC007
        (u > 4).pr(0.999), (u > 4).pr(), (u > 4).pr(level), suite.test(90)
    """)


def test_a_percentage_gets_its_translation():
    (finding,) = findings(f"{HEAD}\n        (u > 4).pr(90)")
    assert "for 90% write `0.9`" in finding.message


def test_a_bare_condition_under_any():
    check("""
        from uncertain_t import Uncertain
        rooms = [Uncertain(20, sigma=1)]
        any(room > 18 for room in rooms)  #: UNC005
        [room > 18 for room in rooms]
    """)


def test_a_returned_event_is_bare_only_if_every_caller_takes_it_so():
    check("""
        from uncertain_t import Uncertain
        def is_fast(v):
            return Uncertain(v, sigma=1) > 4  #: UNC005
        def event(v):
            return Uncertain(v, sigma=1) > 4
        def again(v):
            return again(v) if v else Uncertain(v, sigma=1) > 4
        if is_fast(3) and event(3):
            event(4).pr(0.9)
    """)
