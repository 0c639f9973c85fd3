"""Comparisons that are mostly plumbing are hints, and the decisions that look like them stay warnings."""

from textwrap import dedent

import pytest

from tests.harness import check
from tests.rules.test_directness import OTHER_FILES

ANYWHERE = {
    "a side is corrected": """
        if x < lowest_position:  #: hint
            x = positions[1]
        if y < -10:  #: hint
            y = first
        else:
            if merging:
                y = merged(y, first)
        y = sensor.read()
        while y >= width - 20:  #: hint
            width += 10
        if y > angle:  #: UNC001
            angle += 1
    """,
    "a record with a margin": """
        if x < best + margin:  #: hint
            patience -= 1
        else:
            best = x
        if y < first + margin:  #: UNC001
            stop()
    """,
    "a reading that is said to be thrown away": """
        if x > 300:  #: hint
            logger.warning("Discarding the packet")
            usable = False
        if x > 300:  #: UNC001
            logger.warning("Discarding the batch")
            valve.open()
    """,
    "whether there is any data": """
        temperature = x
        temperature >= 0 and ohms >= 0 and rows > 0  #: hint
        temperature >= 0 and rows > 0  #: UNC001
        left = remaining(x) if abs(x) > 0.1 else None  #: hint
        left = remaining(x) if abs(x) > 5 else None  #: UNC001
    """,
    "a pivot": """
        x[0, 0] > x[1, 1]  #: hint
        x[0, 1] > x[0, 2]  #: UNC003
    """,
    "a simulation that a reading starts": """
        def simulate_cost():
            return x > 21  #: hint
        def regulate():
            return x > 21  #: UNC001
    """,
    "tuned gains": """
        gain_new, gain_old = x, y
        gain_new < gain_old  #: hint
        gain_new < 3  #: UNC001
    """,
    "a place that the user points at": """
        click_position = x
        click_position > 4  #: hint
        click_rate = x
        click_rate > 4  #: UNC001
    """,
    "a device's own limit": """
        import smbus
        max_current = smbus.SMBus(1).read_word_data(1, 2)
        max_current < MAX_CURRENT  #: hint
        current = smbus.SMBus(1).read_word_data(1, 3)
        current < MAX_CURRENT  #: UNC001
    """,
}
IN_LARGE_PROJECTS = {
    "a note in the log": """
        if x > 2:  #: {}
            logger.info("The level has moved")
        if x > 2:  #: UNC001
            logger.warning("Too hot")
    """,
    "a word for the log": """
        side = "below" if x < 2 else "above"  #: {}
        logger.warning(f"The signal is {{side}} its range")
    """,
    "any change at all": """
        speed = x
        abs(speed - saved) > 0.01  #: {}
        abs(speed - saved) > 0.5  #: UNC001
    """,
    "a cut-off cost": """
        def cost():
            if x < 0.5:  #: {}
                return x
            return 1
    """,
    "a case of a conversion": """
        def tilt_to_roll(tilt):
            if tilt < 40:  #: {}
                return -tilt
            return 90 - tilt * 2
        tilt_to_roll(x)
    """,
    "geometry on what an image shows": """
        import cv2
        left, top, w, h = cv2.boundingRect(outline)
        w < window  #: {}
        w < 20  #: UNC001
        w < min_width  #: UNC001
    """,
}
READINGS = "x = sensor.read()\ny = sensor.read()"


@pytest.mark.parametrize("kind", ANYWHERE)
def test_is_a_hint(kind):
    check(READINGS + dedent(ANYWHERE[kind]))


@pytest.mark.parametrize(("others", "mark"), [("", "UNC001"), (OTHER_FILES, "hint")], ids=["small", "large"])
@pytest.mark.parametrize("kind", IN_LARGE_PROJECTS)
def test_is_a_hint_in_a_large_project(kind, others, mark):
    check(READINGS + dedent(IN_LARGE_PROJECTS[kind]).format(mark) + others)


def test_a_declared_reading_is_never_in_doubt():
    check("""
        x = source()  # uncertlint: sigma=1
        if x > 300:  #: UNC001
            logger.warning("Discarding the packet")
    """)


@pytest.mark.parametrize(("others", "mark"), [("", "UNC001"), (OTHER_FILES, "hint")], ids=["small", "large"])
def test_the_end_of_a_refinement(others, mark):
    source = f"""
        import numpy as np
        for _ in range(20):
            error = np.mean(misses)
            if error < error_threshold:  #: {mark}
                break
            if error > error_threshold:  #: UNC001
                alarm()
    """
    check(dedent(source) + others)
