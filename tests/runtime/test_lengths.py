"""The length of independent normals with one sigma is decided exactly, and nothing else is taken for one."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from uncertain_t import Uncertain

# Each spelling, its number of axes, and its value in terms of the length.
SPELLINGS = [
    ("x**2", 1, "r * r"),
    ("np.hypot(x, 2)", 1, "np.hypot(r, 2)"),
    ("np.hypot(x, y)", 2, "r"),
    ("np.hypot(-3 * x, abs(3 * y))", 2, "3 * r"),
    ("np.sqrt(x * x + y * y)", 2, "r"),
    ("np.sqrt(v[0] * v[0] + v[1] * v[1])", 2, "r"),
    ("np.hypot(x + y, x - y)", 2, "2**0.5 * r"),
    ("2 * np.square(x) + 2 * y**2 - 1", 2, "2 * r * r - 1"),
    ("1.5 * np.sqrt((x**2 + y**2) / 2 + 1) - 7", 2, "1.5 * np.sqrt(r * r / 2 + 1) - 7"),
    ("np.hypot(np.hypot(x, y), z)", 3, "r"),
    ("(x**2 + y**2 + z**2) ** 0.5", 3, "r"),
    ("np.hypot(x, y) ** 2 + z * z", 3, "r * r"),
    ("np.linalg.norm(v, axis=0)", 3, "r"),
    ("np.linalg.norm(np.stack([x, y], axis=-1), 2, axis=-1)", 2, "r"),
    ("np.sqrt((v**2).sum(axis=0))", 3, "r"),
    ("np.sqrt(np.mean(v * v, axis=0))", 3, "r / 3**0.5"),
]


@pytest.mark.parametrize("shape", [(), (50,)])
@pytest.mark.parametrize(("spelling", "axes", "from_length"), SPELLINGS)
def test_each_spelling_is_exact(spelling, axes, from_length, shape):
    means = np.random.default_rng(0).normal(0, 1, (3, *shape))
    x, y, z = (Uncertain(each, sigma=0.5) for each in means)
    value = eval(spelling, {"np": np, "x": x, "y": y, "z": z, "v": Uncertain(means, sigma=0.5)})
    law = stats.ncx2(axes, (means[:axes] ** 2).sum(axis=0) / 0.25, scale=0.25)
    for alpha in (0.01, 0.9):
        for nudge in (-1e-6, 1e-6):
            low, high = (eval(from_length, {"np": np, "r": end(alpha + nudge) ** 0.5}) for end in (law.isf, law.ppf))
            for verdict in ((value > low).test(alpha), (value <= high).test(alpha), (-value > -high).test(alpha)):
                assert np.all(verdict.decision == (nudge > 0)) and not np.any(verdict.samples)


@pytest.mark.parametrize("axes", [2, 3, 9])
@pytest.mark.parametrize("alpha", [0.001, 0.5, 0.999])
def test_images_on_either_side_of_the_boundary(axes, alpha):
    rng = np.random.default_rng(axes)
    lengths, sigma = 10 ** rng.uniform(-2, 2, 2000), rng.uniform(0.5, 2, 2000)
    value, cut = Uncertain.magnitude(lengths * sigma, sigma, axes), stats.ncx2.isf(alpha, axes, lengths**2) ** 0.5
    assert (value > (cut - 1e-4) * sigma).pr(alpha).all() and not (value > (cut + 1e-4) * sigma).pr(alpha).any()
    for threshold in (-1, 0.01, 3, 60):
        expected = stats.ncx2.sf(threshold * abs(threshold), axes, lengths**2) > alpha
        assert np.array_equal((Uncertain.magnitude(lengths, 1, axes) > threshold).pr(alpha), expected)


def test_a_scalars_band_has_its_exact_probability():
    length, rice = np.hypot(Uncertain(3, sigma=2), Uncertain(4, sigma=2)), stats.rice(2.5, scale=2)
    assert (abs(length - 5) < 1).probability() == pytest.approx(rice.cdf(6) - rice.cdf(4), abs=1e-10)


@pytest.mark.parametrize(
    "spelling",
    [
        "np.hypot(x, x)",
        "np.hypot(x, 2 * y)",
        "np.hypot(x + y, 2**0.5 * y)",
        "np.hypot(v[0], v[0])",
        "np.hypot(x, np.exp(y))",
        "x * x - y * y",
        "x * x + y * y + x",
        "x * y",
        "v[0] * v[1]",
        "np.sqrt(x * x + y * y - 1)",
        "np.hypot(np.sqrt(x * x - 1), y)",
        "np.linalg.norm(v, 1, axis=0)",
        "np.linalg.norm(np.stack([x, x]), axis=0)",
        "np.linalg.norm(v - v.mean(axis=0), axis=0)",
    ],
)
def test_look_alikes_are_not_lengths(spelling):
    def value(v):
        with np.errstate(invalid="ignore"):
            return eval(spelling, {"np": np, "v": v, "x": v[0], "y": v[1]})

    draws = value(np.random.default_rng(0).normal(1, 1, (2, 50_000)))
    cut = np.nanquantile(draws, 0.3)
    assert (value(Uncertain(np.ones(2), sigma=1)) < cut).probability() == pytest.approx(np.mean(draws < cut), abs=0.01)


@pytest.mark.parametrize("copies", [1, 500])
def test_missing_and_noiseless_pixels_keep_their_plain_answers(copies):
    gx, sigma = (pd.Series(each * copies) for each in ([np.nan, np.inf, 3, 3, 3, 30], [1, 1, 0, np.nan, 1, 1]))
    length = np.hypot(Uncertain(gx, sigma=sigma), Uncertain(np.full(len(gx), 4), sigma=sigma))
    assert (length >= 5).pr(0.9).tolist() == [False, True, True, True, False, True] * copies
    assert (length < np.inf).pr(0.9).tolist() == [False, False, True, True, True, True] * copies
    assert not (length < np.nan).pr(0.1).any()


def test_one_sigma_and_threshold_need_no_scipy():
    question = "(np.hypot(Uncertain(np.ones(5000), 1), Uncertain(np.ones(5000), 1)) > 1).pr()"
    code = f"import sys, numpy as np; from uncertain_t import Uncertain; {question}; assert 'scipy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(("unit", "sigma"), [(1e-200, 1e-201), (1e200, 1e99)])
def test_lengths_whose_squares_are_out_of_range(unit, sigma):
    length = np.hypot(Uncertain([3 * unit], sigma), Uncertain([4 * unit], sigma))
    assert (length < 6 * unit).pr() and not (length < 4 * unit).pr()
