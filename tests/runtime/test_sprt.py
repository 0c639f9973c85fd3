"""The sequential test, on events that hide their probability from the closed forms."""

import math

import numpy as np
import pytest
from scipy import stats

from uncertain_t import Uncertain, lift, seed

ALPHAS = [0.01, 0.1, 0.5, 0.9, 0.99, 0.999]


def edges(alpha, width=0.5):
    low = math.expm1(alpha * width) / math.expm1(width)
    return low, low * math.exp(width * (1 - alpha))


def coin(probability):
    """Wholly independent draws."""
    return Uncertain.from_sampler(lambda rng, n: rng.random(n)) < probability


def curved(probability):
    return np.sinh(Uncertain(stats.norm.ppf(probability), sigma=1)) > 0


def error_rates(events, alpha, seeds, **options):
    wrong = 0
    for each in range(seeds):
        seed(each)
        wrong += np.array([event.pr(alpha, **options) for event in events]).ravel() != [False, True]
    return wrong / seeds


@pytest.mark.parametrize("alpha", ALPHAS)
def test_error_rates_at_both_edges_of_the_zone(alpha):
    seeds = 300 if alpha == 0.999 else 1000
    allowed = stats.binom.ppf(0.999, seeds, 0.01) / seeds
    assert np.all(error_rates([coin(p) for p in edges(alpha)], alpha, seeds) <= allowed)


@pytest.mark.parametrize("alpha", ALPHAS)
def test_error_rates_of_normal_scalars_and_of_array_elements(alpha):
    seeds = 60 if alpha == 0.999 else 200
    allowed = stats.binom.ppf(0.999, seeds, 0.01) / seeds
    assert np.all(error_rates([curved(p) for p in edges(alpha)], alpha, seeds) <= allowed)
    unbounded = lift(lambda x: x, elementwise=True)(Uncertain(stats.norm.ppf(edges(alpha)), sigma=1))
    assert np.all(error_rates([unbounded > 0], alpha, seeds) <= allowed)


def test_a_looser_error_rate_is_used_and_kept():
    rates = error_rates([coin(p) for p in edges(0.9, 0.25)], 0.9, 400, width=0.25, error=0.2)
    assert np.all((rates > 0.02) & (rates < 0.2))


def test_high_alpha_tells_certain_from_very_likely():
    assert coin(1.0).pr(0.99) is True
    assert coin(0.98).pr(0.99) is False
    assert coin(0.0).pr(0.01) is False


def test_clear_questions_stop_at_the_first_batch():
    assert coin(1.0).test(0.9) == (True, True, 128)
    assert coin(np.array([1e-6, 1 - 1e-6])).test(0.9).samples.tolist() == [16, 128]


def test_at_the_cap_the_majority_decides_and_says_so():
    alternating = Uncertain.from_sampler(lambda rng, n: np.arange(n) % 2 == 0)
    assert alternating.test(0.5) == (False, False, 1000)


def test_each_pixel_of_an_edge_map_matches_its_exact_probability():
    gx, gy = np.random.default_rng(0).laplace(0, 0.06, (2, 100, 100))
    decided = (np.hypot(Uncertain(gx, sigma=0.05), Uncertain(gy, sigma=0.05)) > 0.1).pr(0.9)
    exact = stats.rice.sf(0.1 / 0.05, np.hypot(gx, gy) / 0.05)
    low, high = edges(0.9)
    assert decided[exact >= high].mean() > 0.995
    assert decided[exact <= low].mean() < 0.001


def test_the_same_question_gets_the_same_answer_until_the_seed_changes():
    def ask():
        return [coin(0.9).test(0.9), (Uncertain(1.0, sigma=1) * Uncertain(2.0, sigma=1)).std()]

    first = ask()
    Uncertain(0, sigma=1).sample(10)
    assert ask() == first
    seed(1)
    assert ask() != first


def test_samples_are_fresh_and_repeat_after_seeding():
    x = Uncertain(0, sigma=1)
    seed(7)
    first = [x.sample(), x.sample()]
    seed(7)
    assert [x.sample(), x.sample()] == first
    assert first[0] != first[1]


def test_global_random_state_is_untouched():
    import random

    before = random.getstate(), np.random.get_state()[1].tolist()
    seed(3)
    Uncertain.from_scipy(stats.gamma(2)).sample(5)
    coin(0.5).pr()
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


@pytest.mark.parametrize("alpha", [0, 1, 90, -0.5, math.nan])
@pytest.mark.parametrize("sigma", [0, 1])
def test_alpha_must_be_a_probability(alpha, sigma):
    with pytest.raises(ValueError, match="alpha must be between 0 and 1"):
        (Uncertain(4.0, sigma=sigma) > 3).pr(alpha)


def test_a_bare_condition_means_more_likely_than_not():
    assert Uncertain(4.1, sigma=1) > 4
    assert not Uncertain(3.9, sigma=1) > 4
