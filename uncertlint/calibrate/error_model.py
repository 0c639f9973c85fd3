"""Describe the errors of a reading, and fit the model that a declaration can express."""

import math
from dataclasses import dataclass

import numpy as np

from uncertlint.calibrate.table.numbers import Floats

# A pattern is reported only if it stands this many standard errors clear of chance, and is large enough to matter.
CLEAR_OF_CHANCE = 3.0
BIAS_THAT_MATTERS = 0.1  # in sigmas
GROWTH_THAT_MATTERS = 1.5  # sigma of the largest third of the readings, over that of the smallest third
KURTOSIS_THAT_MATTERS = 1.0
CORRELATION_THAT_MATTERS = 0.2
LINE_THAT_MATTERS = 0.85  # sigma after a straight-line correction, over sigma before

_ROWS_FOR_SHAPE = 20_000


@dataclass(frozen=True)
class Noise:
    """What the user pastes: subtract `offset`; what is left has a sigma of `floor + share * abs(reading)`."""

    offset: float
    floor: float
    share: float

    def sigma(self, reading: Floats) -> Floats:
        return self.floor + self.share * np.abs(reading - self.offset)


@dataclass(frozen=True)
class Line:
    """Least squares: reading = intercept + slope * truth."""

    slope: float
    intercept: float
    residual_sigma: float
    worth_correcting: bool


@dataclass(frozen=True)
class Growth:
    grows: bool
    sigma_of_small_readings: float
    sigma_of_large_readings: float


@dataclass(frozen=True)
class Tails:
    heavy: bool
    excess_kurtosis: float
    share_beyond_3_sigma: float


@dataclass(frozen=True)
class Correlation:
    correlated: bool
    lag_1: float
    independent_rows: float
    sigma_of_change: float  # of the difference between one reading and the next


@dataclass(frozen=True)
class ErrorModel:
    bias: float
    bias_standard_error: float
    sigma: float
    rms_error: float
    line: Line | None
    growth: Growth
    tails: Tails
    correlation: Correlation
    noise: Noise


def describe_errors(reading: Floats, truth: Floats) -> ErrorModel:
    error = reading - truth
    bias, sigma = float(error.mean()), float(error.std(ddof=1))
    # A constant offset leaves only the rounding of the subtraction, whose pattern means nothing.
    if sigma <= 4 * np.spacing(max(np.abs(reading).max(), np.abs(truth).max())):
        sigma, error = 0.0, np.full_like(error, bias)
    correlation = _correlation(error, sigma)
    standard_error = sigma / math.sqrt(correlation.independent_rows)
    biased = abs(bias) > max(2 * standard_error, BIAS_THAT_MATTERS * sigma)
    growth = _growth(reading, truth, error - bias, correlation.independent_rows)
    noise = fit_noise(reading, truth, biased=biased, grows=growth.grows) if sigma else Noise(bias, 0.0, 0.0)
    return ErrorModel(
        bias=bias,
        bias_standard_error=standard_error,
        sigma=sigma,
        rms_error=_rms(error),
        line=_line(reading, truth, sigma, correlation.independent_rows),
        growth=growth,
        tails=_tails((error - bias) / noise.sigma(reading)) if sigma else Tails(False, 0.0, 0.0),
        correlation=correlation,
        noise=noise,
    )


def fit_noise(reading: Floats, truth: Floats, *, biased: bool, grows: bool) -> Noise:
    error = reading - truth
    offset = float(error.mean()) if biased else 0.0
    size = np.abs(reading - offset)
    if not (grows and size.any() and (error - offset).any()):
        return Noise(offset, float(error.std(ddof=1)), 0.0)
    # The share of sigma that is proportional, by Laplace likelihood so that a few outliers don't set it.
    relative, miss = size / size.mean(), np.abs(error - offset)
    some = _spread_out(len(miss))
    weights = np.linspace(0, 0.995, 41)[:, None]
    shapes = 1 - weights + weights * relative[some]
    misfit = np.log((miss[some] / shapes).mean(axis=1) + np.finfo(float).tiny) + np.log(shapes).mean(axis=1)
    weight = float(weights[misfit.argmin(), 0])
    scale = _rms(miss / (1 - weight + weight * relative))
    return Noise(offset, scale * (1 - weight), scale * weight / float(size.mean()))


def _spread_out(rows: int) -> slice | np.ndarray:
    """Enough rows to judge a shape by. They are drawn at random, as a stride could fall in step with the data."""
    return slice(None) if rows <= _ROWS_FOR_SHAPE else np.random.default_rng(0).integers(rows, size=_ROWS_FOR_SHAPE)


def _rms(values: Floats) -> float:
    return math.sqrt(np.mean(values * values))


def _pearson(first: Floats, second: Floats) -> float:
    """0 if either is constant. Importing `scipy.stats` for this and `_ranks` would take longer than most runs."""
    first, second = first - first.mean(), second - second.mean()
    spread = _rms(first) * _rms(second)
    return float(np.mean(first * second)) / spread if spread else 0.0


def _ranks(values: Floats) -> Floats:
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks: Floats = (counts.cumsum() - counts / 2)[inverse]
    return ranks


def _correlation(error: Floats, sigma: float) -> Correlation:
    rows = len(error)
    lag_1 = _pearson(error[:-1], error[1:]) if sigma else 0.0
    correlated = abs(lag_1) > max(CORRELATION_THAT_MATTERS, CLEAR_OF_CHANCE / math.sqrt(rows))
    persistence = max(lag_1, 0.0)
    independent = max(1.0, rows * (1 - persistence) / (1 + persistence))
    return Correlation(correlated, lag_1, independent, _rms(np.diff(error)))


def _line(reading: Floats, truth: Floats, sigma: float, independent_rows: float) -> Line | None:
    if not np.ptp(truth):
        return None
    centred = truth - truth.mean()
    slope = float(np.mean(centred * (reading - reading.mean())) / np.mean(centred * centred))
    intercept = float(reading.mean() - slope * truth.mean())
    rows = len(truth)
    residual = _rms(reading - intercept - slope * truth) * math.sqrt(rows / (rows - 2))
    # A wrong scale makes the errors of a slow sweep correlated, so count the rows by what the line leaves.
    independent_rows = max(independent_rows, _correlation(reading - slope * truth, residual).independent_rows)
    clear = abs(slope - 1) * _rms(centred) * math.sqrt(independent_rows) > CLEAR_OF_CHANCE * residual
    return Line(slope, intercept, residual, clear and residual < LINE_THAT_MATTERS * sigma * abs(slope))


def _growth(reading: Floats, truth: Floats, centred_error: Floats, independent_rows: float) -> Growth:
    some = _spread_out(len(reading))
    reading, truth, centred_error = reading[some], truth[some], centred_error[some]
    # A large error itself makes a large reading, so the trend must show against the reference too.
    miss = _ranks(np.abs(centred_error))
    trend = min(_pearson(miss, _ranks(np.abs(size))) for size in (reading, truth))
    by_size = centred_error[np.argsort(np.abs(reading + truth), kind="stable")]
    small, _, large = (_rms(third) for third in np.array_split(by_size, 3))
    clear = trend * math.sqrt(min(independent_rows, len(miss))) > CLEAR_OF_CHANCE
    return Growth(clear and large > GROWTH_THAT_MATTERS * small, small, large)


def _tails(scores: Floats) -> Tails:
    squares = (scores / _rms(scores)) ** 2
    kurtosis = float(np.mean(squares * squares)) - 3
    # Sample kurtosis has a long right tail of its own, hence one more standard error than elsewhere.
    heavy = kurtosis > max(KURTOSIS_THAT_MATTERS, (CLEAR_OF_CHANCE + 1) * math.sqrt(24 / len(scores)))
    return Tails(heavy, kurtosis, float(np.mean(squares > 9)))
