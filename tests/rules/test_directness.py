"""How far a reading may travel before its finding is a hint, or nothing."""

from textwrap import dedent

import pytest

from tests.harness import check, findings
from tests.project.test_scale import FILLER

OTHER_FILES = "".join(f"### {name}\n{text}" for name, text in FILLER.items())
REWORKED = """
    a = x * p
    b = a + q
    c = b / r
    b > 4  #: UNC001
    c > 4  #: {}
    speed = c
    speed > 4  #: UNC001
"""


def test_a_reading_that_is_reworked_again_and_again_is_a_hint_unless_a_name_bears_it_out():
    check("x = sensor.read()" + dedent(REWORKED).format("hint"))


def test_a_declared_reading_is_never_too_far():
    check("x = source()  # uncertlint: sigma=1" + dedent(REWORKED).format("UNC001"))


def test_a_remote_hint_keeps_its_trace():
    [hint] = [each for each in findings("x = sensor.read()" + dedent(REWORKED)) if each.severity == "hint"]
    assert [step.node.label for step in hint.trace] == ["sensor.read()", "x", "a", "b", "c"]


def test_changes_of_unit_are_free():
    check("""
        SCALE = 3.6
        a = sensor.read() * SCALE
        b = a / 1.6
        c = b - 32
        d = c * 5 / 9
        d > 4  #: UNC001
    """)


def test_the_most_direct_way_counts():
    check("""
        x = sensor.read()
        y = kp * x if tuned else x
        y > 4  #: UNC001
    """)


def test_a_controller_spends_a_reading_even_inside_a_helper_or_an_object():
    check("""
        def control(e):
            push = float(tuning.kp) * e
            return min(push, 1)
        class Room:
            def tick(self):
                self.state = State()
                self.state.warmth = sensor.read()
                self.state.effort = control(20 - self.state.warmth)
            def judge(self):
                self.state.effort > 0.9
                self.state.warmth > 25  #: UNC001
        class State:
            warmth = effort = 0
    """)


def test_a_set_point_that_a_reading_went_into_is_a_hint():
    check("""
        target_temperature = sensor.read() + 2
        sent = target_temperature
        sent > 25  #: hint
        target_distance = sensor.read()
        target_distance < 25  #: UNC001
    """)


def test_home_assistant_gives_settings_too():
    check("""
        opening = float(hass.states.get(entity).state)
        opening > 20  #: hint
        warmth = float(hass.states.get(entity).state)
        warmth > 20  #: UNC001
        float(hass.states.get("light.hall").state) > 20
    """)


def test_a_trace_keeps_to_the_key_that_is_compared():
    [finding] = findings("""
        x = sensor.read()
        state = {}
        state["near"] = x
        doubled = 2 * x
        state["far"] = doubled
        state["far"] > 4
    """)
    assert [step.node.label for step in finding.trace][1:4] == ["x", "doubled", 'state["far"]']


@pytest.mark.parametrize(("others", "mark"), [("", "UNC001"), (OTHER_FILES, "hint")], ids=["small", "large"])
def test_a_large_project_needs_a_name_for_what_a_helper_compares(others, mark):
    snippet = f"""
        import cv2
        def overlaps(left, right):
            return left < right  #: {mark}
        def is_big(area):
            return area > 50  #: UNC001
        x, y, w, h = cv2.boundingRect(outline)
        overlaps(x + w, 3)
        is_big(w * h)
    """
    check(dedent(snippet) + others)


@pytest.mark.parametrize(("others", "mark"), [("", "UNC001"), (OTHER_FILES, "hint")], ids=["small", "large"])
def test_a_large_project_mostly_goes_on_computing_with_its_means(others, mark):
    snippet = f"""
        import numpy as np
        def find(wave, rows):
            threshold = 0.6 * np.mean(rows)
            wave > threshold  #: {mark}
            np.mean(rows) > 4  #: UNC001
            accuracy = np.mean(rows) * weight
            accuracy > previous  #: UNC001
    """
    check(dedent(snippet) + others)


def test_a_solvers_step_is_no_fitted_result_in_a_large_project():
    snippet = """
        import numpy as np
        step = np.linalg.lstsq(jacobian, errors)[0]
        gained = step * slope
        ratio = actual / gained
        ratio < 0.25  #: hint
    """
    check(dedent(snippet) + OTHER_FILES)
