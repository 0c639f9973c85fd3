"""Arrays are decided by bounds and along rays where those apply. The answers must be as good as sampling's."""

import numpy as np
import pytest
from scipy import stats

from uncertain_t import Uncertain

DRAWS = 1 << 16

# Each graph, with the ranges of its readings and of their sigmas.
GRAPHS = {
    "magnitude": (lambda a, b: np.sqrt(a * a + b * b), (-4, 4), (0.5, 1.5)),
    "index": (lambda a, b: (a - b) / (a + b), (0.1, 0.7), (0.01, 0.04)),
    "angle": (lambda a, b: np.arctan2(a, b), (-4, 4), (0.5, 1)),
    "pole": (lambda a: 1 / a, (-3, 3), (1, 1)),
    "thin band": (lambda a, b: abs(a / b - 1), (0.8, 1.2), (0.03, 0.1)),
    "fast wave": (lambda a: np.sin(a), (-3, 3), (0.1, 9)),
    "choice": (lambda a, b, c: np.where(a > 0, b, c * c), (-2, 2), (0.3, 1)),
    "corner": (lambda a, b, c, d: np.maximum(a * b, c * d), (1, 1.2), (0.08, 0.1)),
    "nearly flat": (lambda a, b, c, d: a * b / (c + d), (1, 2), (0.02, 0.1)),
}


@pytest.mark.parametrize(("graph", "readings", "sigmas"), GRAPHS.values(), ids=GRAPHS)
def test_elements_on_the_edges_of_the_zone(graph, readings, sigmas):
    rng, inputs = np.random.default_rng(0), graph.__code__.co_argcount
    means, spreads = rng.uniform(*readings, (inputs, 30)), rng.uniform(*sigmas, (inputs, 30))
    errors = stats.norm.ppf(stats.qmc.Sobol(inputs, seed=0).random(DRAWS)).T
    draws = np.sort(graph(*(means[..., None] + spreads[..., None] * errors[:, None])))
    value, wrong = graph(*map(Uncertain, means, spreads)), []
    for alpha, zone in {0.1: (0.079, 0.124), 0.5: (0.438, 0.562), 0.9: (0.876, 0.921), 0.99: (0.9873, 0.9923)}.items():
        for chance, right in zip(zone, (False, True), strict=True):
            below, above = draws[:, int(chance * DRAWS)], draws[:, int((1 - chance) * DRAWS)]
            wrong += [(value < below).pr(alpha) != right, (value > above).pr(alpha) != right]
    assert np.mean(wrong) <= 0.01


@pytest.mark.parametrize("alpha", [0.001, 0.01, 0.99, 0.999])
def test_a_curve_with_a_rare_outcome_takes_far_fewer_points_than_sampling(alpha):
    gx, gy = np.random.default_rng(1).normal(0, 4, (2, 2000))
    verdict = (np.exp(np.hypot(Uncertain(gx, sigma=1), Uncertain(gy, sigma=1)) / 50) > np.exp(0.1)).test(alpha)
    lead = stats.logistic.ppf(stats.rice.sf(5, np.hypot(gx, gy))) - stats.logistic.ppf(alpha)
    assert verdict.decision[lead > 0.26].all() and not verdict.decision[lead < -0.26].any()
    assert verdict.conclusive.all() and verdict.samples.mean() < 150


UNARY = [np.negative, abs, np.square, np.sqrt, np.exp, np.log, np.sin, np.cos, np.tan, np.tanh, np.arccos, np.floor]
UNARY += [np.cosh, np.reciprocal, lambda a: a**3, lambda a: a**-2, lambda a: a**0.5, lambda a: 2**a, lambda a: a % 1.5]
UNARY += [lambda a: a % -2, lambda a: a * a, lambda a: np.clip(a, -1, 1), lambda a: np.round(a, 1), lambda a: a // -0.7]
BINARY = [np.add, np.subtract, np.multiply, np.divide, np.hypot, np.arctan2, np.maximum, np.minimum, np.power]
BINARY += [lambda a, b: np.where(a > b, a, -b), lambda a, b: ((a > 0) ^ (b < 1)) * 2.0, lambda a, b: ~(a <= b) * b]


@pytest.mark.parametrize("number", range(4))
def test_what_bounds_decide_is_exactly_right_on_random_graphs(number):
    rng, checked = np.random.default_rng(number), 0
    for _ in range(40):
        means, sigma = rng.normal(0.5, 1.5, (2, 40)), rng.choice([0.02, 0.3, 1.0])
        first, second, last = rng.choice(UNARY, 3)
        join, cut, alpha = rng.choice(BINARY), rng.normal(), rng.choice([0.1, 0.5, 0.9])
        sides = [Uncertain(each, sigma=sigma) for each in means], means[:, None] + sigma * rng.normal(size=(2, 1000, 1))
        with np.errstate(all="ignore"):
            event, drawn = (last(join(first(a), second(b))) > cut for a, b in sides)
        verdict = event.test(alpha)
        exact = verdict.samples == 0
        assert np.all(np.where(verdict.decision, 1, -1)[exact] * (drawn.mean(axis=0) - alpha)[exact] > -0.05)
        checked += exact.sum()
    assert checked > 400


@pytest.mark.parametrize(
    "outside",
    [
        lambda x: abs(x - 0.37) > 0.004,
        lambda x: (x**3 < 0.37**3) | (x**3 > 0.378**3),
        lambda x: np.exp(-(((x - 0.37) / 0.005) ** 2)) < 0.5,
        lambda x: 1 / (x - 0.37) < 125,
        lambda x: np.minimum((x - 0.37) ** 2, 0.001) > 0.004**2,
    ],
)
def test_a_sliver_with_three_times_the_allowed_probability_is_noticed(outside):
    assert not outside(Uncertain(np.linspace(0, 0.7, 40), sigma=1) * Uncertain(1.0, sigma=0.01)).pr(0.999).any()


def test_a_stricter_error_rate_is_left_to_sampling():
    close = np.hypot(Uncertain(np.full(3, 4.2), sigma=1), Uncertain(np.zeros(3), sigma=1.01)) > 2
    assert close.test(0.99).samples.max() < 1000 < close.test(0.99, error=1e-4).samples.min()


def test_missing_and_noiseless_pixels_among_close_calls():
    image, sigma = np.array([np.nan, np.inf, 0.0, 0.0, 0.0]), np.array([1, 1, 0, np.nan, 1])
    grown = np.exp(Uncertain(image, sigma=sigma))
    assert (grown >= 1).pr(0.999).tolist() == [False, True, True, True, False]
    assert (grown > 1).pr(0.01).tolist() == [False, True, False, False, True]
    assert (~(grown > 1)).pr(0.9).tolist() == [True, False, True, True, False]


@pytest.mark.parametrize(
    ("graph", "means", "sigmas", "low", "high", "alpha"),
    [
        (lambda a: a * a, [0.82], [1], 0.0063, 0.0113, 0.01),
        (lambda a: np.cos(3 * a), [0.0], [0.34], 0.9862, 0.9951, 0.1),
        (lambda a: np.cos(3 * a), [-1.0], [0.39], -0.9093, -0.8873, 0.01),
        (
            lambda a, b, c: np.sin(c - a + 0.05 * np.minimum(a, b)),
            [-1.43, 1.24, -0.46],
            [0.1, 0.1, 0.04],
            0.784,
            0.7867,
            0.01,
        ),
    ],
)
def test_a_thin_band_on_a_curve_is_not_stepped_over(graph, means, sigmas, low, high, alpha):
    draws = graph(*np.random.default_rng(0).normal(means, sigmas, (200_000, len(means))).T)
    likely = np.mean((draws > low) & (draws < high)) > alpha
    value = graph(*(Uncertain([mean], sigma=sigma) for mean, sigma in zip(means, sigmas, strict=True)))
    band = abs(value - (low + high) / 2) < (high - low) / 2
    assert band.pr(alpha) == ((value > low) & (value < high)).pr(alpha) == likely
    assert (~band).pr(1 - alpha) != likely


def test_a_thin_wedge_beside_the_cut_of_arctan2_is_noticed():
    a, y, x = Uncertain(np.ones(40), 0.17), Uncertain(np.zeros(40), 0.35), Uncertain(np.linspace(0, 0.08, 40), 0.3)
    assert not ((a > 0.89) | (np.arctan2(y, x) > -3.0764)).pr(0.999).any()  # each is below 0.9984


def test_a_scalars_hypot_may_meet_an_array():
    length = np.hypot(Uncertain(3.0, sigma=0.1), Uncertain(4.0, sigma=0.2))
    assert (length * Uncertain([1.0, 2.0], sigma=0.01) > 7).pr().tolist() == [False, True]


def test_events_may_be_multiplied_and_made_absolute():
    event = np.exp(Uncertain([-5.0, 5.0], sigma=1)) > 1
    assert (event * event).pr().tolist() == abs(event).pr().tolist() == [False, True]


def test_hypot_of_an_infinite_and_a_missing_side_is_infinite():
    x, y = Uncertain([np.inf, 1.0], sigma=1), Uncertain([np.nan, np.nan], sigma=2)
    assert (np.hypot(x, y) > 1).pr().tolist() == [True, False]
