"""How often an array's elements are decided wrongly when each is exactly on an edge of the indifference zone.

    python benchmarks/runtime/errors.py

Each element gets its own threshold: a quantile of 262,144 quasi-random draws of it, made with SciPy alone.
"""

import math

import numpy as np
from scipy import stats

from uncertain_t import Uncertain, seed

ALPHAS = (0.1, 0.5, 0.9, 0.99, 0.999)
ELEMENTS, DRAWS = 200, 1 << 18

# Each graph, with the ranges of its readings and of their sigmas.
GRAPHS = {
    "square": (lambda a: a * a, (-3, 3), (1, 1)),
    "cubic": (lambda a: a * (2 - a) * (a + 1), (-2, 2), (0.1, 1)),
    "fast wave": (lambda a: np.sin(a), (-3, 3), (0.1, 9)),
    "pole": (lambda a, b: a / b, (-3, 5), (0.5, 1)),
    "magnitude": (lambda a, b: np.sqrt(a * a + b * b), (-4, 4), (0.2, 2)),
    "index": (lambda a, b: (a - b) / (a + b), (0.1, 0.7), (0.01, 0.04)),
    "product": (lambda a, b: a * b, (-3, 3), (0.5, 1)),
    "angle": (lambda a, b: np.arctan2(a, b), (-4, 4), (0.5, 1)),
    "wave": (lambda a, b: np.sin(a) * np.cos(b) + np.tanh(a * b), (-2, 2), (0.2, 1)),
    "band": (lambda a, b: abs(a / b - 1), (0.8, 1.2), (0.03, 0.1)),
    "sawtooth": (lambda a, b: a * b % 1, (1, 2), (0.02, 0.2)),
    "plateau": (lambda a, b: np.minimum(abs(a), 0.3) + 0.01 * b, (-2, 2), (0.5, 1)),
    "choice": (lambda a, b, c: np.where(a > 0, b, c * c), (-2, 2), (0.3, 1)),
    "length of three": (lambda a, b, c: np.sqrt(a * a + b * b + c * c), (-3, 3), (0.5, 1)),
    "ratio of four": (lambda a, b, c, d: a * b / (c + d), (1, 2), (0.02, 0.1)),
    "determinant": (lambda a, b, c, d: a * d - b * c, (-3, 3), (0.3, 1)),
    "distance": (lambda a, b, c, d: np.hypot(a - b, c - d), (-3, 3), (0.3, 1)),
    "greater product": (lambda a, b, c, d: np.maximum(a * b, c * d), (1, 1.2), (0.08, 0.1)),
}


def zone(alpha):
    low = math.expm1(alpha / 2) / math.expm1(0.5)
    return low, low * math.exp((1 - alpha) / 2)


def error_rates(graph, readings, sigmas):
    """For each α, over both edges and both directions of the comparison."""
    rng, inputs = np.random.default_rng(7), graph.__code__.co_argcount
    means, spreads = rng.uniform(*readings, (inputs, ELEMENTS)), rng.uniform(*sigmas, (inputs, ELEMENTS))
    errors = stats.norm.ppf(stats.qmc.Sobol(inputs, seed=0).random(DRAWS).clip(1e-12)).T.copy()
    ranks = np.array([[[edge * DRAWS, (1 - edge) * DRAWS] for edge in zone(alpha)] for alpha in ALPHAS], dtype=int)
    cuts = [np.sort(graph(*(means[:, [each]] + spreads[:, [each]] * errors)))[ranks] for each in range(ELEMENTS)]
    value = graph(*map(Uncertain, means, spreads))
    for alpha, edges in zip(ALPHAS, np.stack(cuts, axis=-1), strict=True):
        wrong = []
        for right, (below, above) in zip((False, True), edges, strict=True):
            seed(int(rng.integers(1 << 30)))
            wrong += [(value < below).pr(alpha) != right, (value > above).pr(alpha) != right]
        yield np.mean(wrong)


if __name__ == "__main__":
    print(f"| graph | {' | '.join(map(str, ALPHAS))} |\n{'|---' * (len(ALPHAS) + 1)}|")
    table = {title: list(error_rates(*case)) for title, case in GRAPHS.items()}
    for title, rates in (table | {"all": np.mean(list(table.values()), axis=0)}).items():
        print(f"| {title} | {' | '.join(f'{rate:.2%}' for rate in rates)} |")
