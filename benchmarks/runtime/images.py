"""Time one decision on a 512 x 512 image, for many graphs and images, beside gvar, the fastest first-order peer.

    python benchmarks/runtime/images.py [words of a title]

Our time depends on how many pixels are close calls, and gvar's doesn't. gvar runs a quarter of the image.
"""

import sys
from statistics import NormalDist

import gvar
import numpy as np
from run import best_time, show
from workloads import ALPHA, gradients

from uncertain_t import Uncertain

SHAPE = (512, 512)


def magnitude(gx, gy):
    return np.sqrt(gx * gx + gy * gy)


def length(*axes):
    return np.sqrt(sum(x * x for x in axes))


def sobel(x):
    smooth, steep = x[:-2] + 2 * x[1:-1] + x[2:], x[2:] - x[:-2]
    return magnitude(smooth[:, 2:] - smooth[:, :-2], steep[:, :-2] + 2 * steep[:, 1:-1] + steep[:, 2:])


def differences(x):
    return magnitude(np.diff(x)[1:], np.diff(x, axis=0)[:, 1:])


def wave(a, b):
    return np.sin(a) * np.cos(b) + np.tanh(a * b)


def cases():
    """By title: the graph, its images, their sigma and the threshold."""
    rng = np.random.default_rng(5)
    bright, dark = rng.uniform(0.3, 0.7, SHAPE), rng.uniform(0.1, 0.4, SHAPE)
    ring = rng.normal(0.152, 0.004, SHAPE) * np.exp(2j * np.pi * rng.random(SHAPE))
    ring, near = np.array([ring.real, ring.imag]), rng.normal(0.11, 0.02, (2, *SHAPE))
    return {
        "`(a - b) / (a + b)`": (lambda a, b: (a - b) / (a + b), (bright, dark), 0.02, 0.3),
        "`log(a / b)`": (lambda a, b: np.log(a / b), (bright, dark), 0.03, 0.7),
        "`50 / a`": (lambda a: 50 / a, [rng.uniform(5, 40, SHAPE)], 0.5, 3),
        "`a ** 2.2`": (lambda a: a**2.2, [rng.uniform(0.1, 1.1, SHAPE)], 0.02, 0.3),
        "`sin(a) * cos(b) + tanh(a * b)`": (wave, rng.normal(0, 1, (2, *SHAPE)), 0.2, 0.1),
        "magnitude of differences between neighbours": (differences, gradients()[:1], 0.05, 0.1),
        "a full Sobel filter": (sobel, gradients()[:1], 0.05, 0.4),
        "magnitude, many close calls": (magnitude, near, 0.05, 0.1),
        "magnitude, all close calls, 8-bit": (magnitude, np.round(ring * 255) / 255, 0.05, 0.1),
        "magnitude, all close calls": (magnitude, ring, 0.05, 0.1),
        "`exp(a)`, all close calls": (np.exp, [rng.normal(0.064, 0.004, SHAPE)], 0.05, 1),
    }


def further_cases():
    """As `cases`, with α last. A sigma may be an image, or a list with one for each input."""
    rng = np.random.default_rng(6)

    def images(count, low, high):
        return rng.uniform(low, high, (count, *SHAPE))

    def normals(count, mean, spread):
        return rng.normal(mean, spread, (count, *SHAPE))

    def circle(count, radius):
        directions = normals(count, 0, 1)
        return directions / np.linalg.norm(directions, axis=0) * normals(1, radius, 0.004)

    counts, bands = images(2, 200, 4000), images(3, 0.05, 0.6)
    shot, disparity = list(np.sqrt(counts)), images(1, 4, 64)
    clouded = counts[0], np.where(bands[0] < 0.23, np.nan, counts[1])
    other = np.random.default_rng(7)
    share, sides = other.random(SHAPE), other.uniform(0.9, 1.1, (2, *SHAPE))
    diamond = other.normal(0.175, 0.004, SHAPE) * np.array([share, 1 - share])
    quotient = sides.prod(axis=0) / other.normal(1.125, 0.004, SHAPE)
    return {
        "NDVI with shot noise": (lambda a, b: (a - b) / (a + b), counts, shot, 0.2, 0.99),
        "NDVI, all close calls": (lambda a, b: (a - b) / (a + b), (counts[0], 0.6 * counts[0]), 40.0, 0.21, 0.9),
        "EVI of three bands": (lambda n, r, b: 2.5 * (n - r) / (n + 6 * r - 2 * b + 1.5), bands, 0.02, 0.1, 0.95),
        "depth from disparity, a sigma a pixel": (lambda d: 84 / d, disparity, images(1, 0.2, 1)[0], 2.5, 0.999),
        "a band on depth": (lambda d: -np.fabs(84 / d - 3), disparity, 0.5, -0.6, 0.9),
        "a band on `arctan2`": (lambda y, x: -np.fabs(np.arctan2(y, x) - 0.8), normals(2, 0, 0.3), 0.05, -0.4, 0.9),
        "`arctan2`": (np.arctan2, normals(2, 0, 0.3), 0.05, 0.5, 0.1),
        "magnitude": (magnitude, gradients(), 0.05, 0.1, 0.999),
        "magnitude, a sigma a pixel": (magnitude, gradients(), list(images(2, 0.02, 0.08)), 0.1, 0.1),
        "length of three components": (length, normals(3, 0, 1), 0.2, 1.5, 0.99),
        "`a * exp(-b)`": (lambda a, b: a * np.exp(-b), images(2, 0.5, 2), 0.1, 0.4, 0.999),
        "a ratio of two differences": (lambda a, b, c, d: (a + 1 - b) / (c + 2 - d), images(4, 0, 1), 0.03, 0.5, 0.999),
        "determinant of four": (lambda a, b, c, d: a * d - b * c, normals(4, 0, 1), 0.2, 0.1, 0.9),
        "`where(a > 0.5, a * b, b)`": (lambda a, b: np.where(a > 0.5, a * b, b), images(2, 0, 1), 0.05, 0.4, 0.9),
        "`clip(a / b, 0, 1) ** 2`": (lambda a, b: np.clip(a / b, 0, 1) ** 2, images(2, 0.3, 1), 0.04, 0.5, 0.5),
        "NDVI, a third of it NaN": (lambda a, b: (a - b) / (a + b), clouded, 40.0, 0.2, 0.1),
        "`a / b`, with `b` often near 0": (np.divide, bands[:2] - 0.05, 0.02, 1.0, 0.99),
        "magnitude, all close calls at a high α": (magnitude, circle(2, 0.248), 0.05, 0.1, 0.999),
        "length of three, all close calls": (length, circle(3, 0.14), 0.05, 0.1, 0.9),
        "`abs(a) + abs(b)`, all close calls": (lambda a, b: np.fabs(a) + np.fabs(b), diamond, 0.05, 0.1, 0.9),
        "`a * b / c`, all close calls": (lambda a, b, c: a * b / c, (*sides, quotient), 0.05, 1.0, 0.9),
        "a logistic score": (lambda a, b: 1 / (1 + np.exp(-a * b)), normals(2, 1, 1), 0.15, 0.7, 0.99),
    }


def row(graph, images, sigma, threshold, alpha=ALPHA):
    sigmas = sigma if isinstance(sigma, list) else [sigma] * len(images)
    z_alpha = NormalDist().inv_cdf(alpha)

    def event():
        return graph(*map(Uncertain, images, sigmas)) > threshold

    def peer():
        parts = zip(images, sigmas, strict=True)
        result = graph(*(gvar.gvar(image[:128], np.full(SHAPE, spread)[:128]) for image, spread in parts))
        return gvar.mean(result) - z_alpha * gvar.sdev(result) > threshold

    ours, theirs = best_time(lambda: event().pr(alpha), budget=0.5), 4 * best_time(peer, gvar.switch_gvar, budget=0.5)
    points = event().test(alpha).samples.mean()
    return f"{alpha} | {points:,.0f} | {show(ours)} | {show(theirs)} | {theirs / ours:.1f}×"


if __name__ == "__main__":
    print("| 512×512 image | α | points a pixel | uncertain_t | gvar | ratio |\n|---|---|---|---|---|---|")
    for title, case in (cases() | further_cases()).items():
        if all(word in title for word in sys.argv[1:]):
            print(f"| {title} | {row(*case)} |", flush=True)
