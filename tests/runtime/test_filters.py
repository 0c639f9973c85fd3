"""Values that are asked about at every step of a long computation."""

import pickle

import numpy as np
import pytest

from uncertain_t import Uncertain
from uncertain_t._graph.elementwise import ADD


def smoothed(readings):
    level = 0.0
    for reading in readings:
        level = level + 0.1 * (reading - level)
        yield level


def tracked(readings):
    position = speed = 0.0
    for reading in readings:
        surprise = reading - (position + speed)
        position, speed = position + speed + 0.5 * surprise, speed + 0.1 * surprise
        yield from (position, speed)


def crossing(readings):
    bias, fast, slow = readings[0], 0.0, 0.0
    for reading in readings[1:]:
        fast, slow = 0.8 * fast + 0.2 * (reading + bias), 0.99 * slow + 0.01 * reading
        yield from (fast - slow, slow)


def windowed(readings):
    total = sum(readings[:40])
    for old, new in zip(readings, readings[40:], strict=False):
        total = total + new - old
        yield total


READINGS = {
    "floats": lambda values: [Uncertain(each, sigma=0.5) for each in values.tolist()],
    "elements": lambda values: list(Uncertain(values, sigma=0.5)),
    "frames": lambda values: [Uncertain(np.full(3, each), sigma=0.5) for each in values],
}


@pytest.mark.parametrize("readings", READINGS.values(), ids=READINGS)
@pytest.mark.parametrize("steps", [smoothed, tracked, crossing, windowed])
def test_every_step_has_the_moments_of_its_whole_history(steps, readings):
    values = np.random.default_rng(0).normal(1, 1, 100)
    for state, factors in zip(steps(readings(values)), steps(list(np.eye(100))), strict=True):
        assert state.expected() == pytest.approx(factors @ values)
        assert state.std() == pytest.approx(0.5 * np.linalg.norm(factors))
    assert np.all((pickle.loads(pickle.dumps(state)) - state).std() == 0)


@pytest.mark.parametrize("readings", READINGS.values(), ids=READINGS)
@pytest.mark.parametrize("steps", [smoothed, tracked, crossing])
def test_ten_times_the_steps_visit_about_ten_times_the_nodes(steps, readings, monkeypatch):
    visits, terms = [], ADD.terms
    monkeypatch.setattr(ADD, "terms", lambda args: visits.append(None) or terms(args))

    def work(count):
        visits.clear()
        for state in steps(readings(np.ones(count))):
            (state > 1).pr()
        return len(visits)

    assert work(600) < 15 * work(60)


def test_a_large_error_that_two_states_share_cancels_in_their_difference():
    one = other = Uncertain(0.0, sigma=1e9)
    for _ in range(60):
        one, other = one + Uncertain(0.0, sigma=1), other + Uncertain(0.0, sigma=1)
        assert (one + other).std() == pytest.approx(2e9)
    gap = one - other
    for _ in range(60):
        gap = gap + Uncertain(0.0, sigma=1)
        assert (gap + one).std() == pytest.approx(1e9)
    assert gap.std() == pytest.approx(180**0.5)
