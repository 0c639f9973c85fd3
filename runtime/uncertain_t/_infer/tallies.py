"""Statistics of a table of values, whose rows are draws or possible worlds."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from .._graph.plain import Array
from .finite import codes

# From values of shape (rows, elements), and their probabilities unless all are equal, to one result for each element.
Statistic = Callable[[Array, Array | None], Array]

_SHOULDER = 0.65  # of the greatest density; a peak is fitted down to here
_FEWEST_BINS = 8


def _numbers(values: Array, probabilities: Array | None) -> tuple[Array, Array | None]:
    """As floats. Draws outside a function's domain get no weight."""
    if values.dtype == object:
        raise TypeError("these outcomes are not numbers: use .mode(), or the .probability() of a comparison")
    values = values.astype(float, copy=False)
    if probabilities is None and not np.isnan(values).any():
        return values, None
    weights = np.where(np.isnan(values), 0.0, 1.0 if probabilities is None else probabilities)
    return np.where(weights > 0, values, np.nan), weights / weights.sum(axis=0)


def mean(values: Array, probabilities: Array | None) -> Array:
    values, weights = _numbers(values, probabilities)
    return np.asarray(values.mean(axis=0) if weights is None else np.where(weights == 0, 0, values * weights).sum(0))


def moments(values: Array, probabilities: Array | None) -> Array:
    values, weights = _numbers(values, probabilities)
    # Measured from one of the values, so that a constant has exactly no spread.
    origin = np.nan_to_num(np.fmax.reduce(values[:16], axis=0), posinf=0.0, neginf=0.0)
    shift = mean(values - origin, weights)
    return np.stack([origin + shift, np.sqrt(mean((values - origin - shift) ** 2, weights))])


def quantiles(levels: tuple[float, ...], values: Array, probabilities: Array | None) -> Array:
    values, weights = _numbers(values, probabilities)
    if weights is None:
        return np.asarray(np.quantile(values, levels, axis=0, method="inverted_cdf"))
    order = np.argsort(values, axis=0)
    totals = np.cumsum(np.take_along_axis(weights, order, axis=0), axis=0)
    rows = np.array([np.argmax(totals >= level - 1e-12, axis=0) for level in levels])
    return np.take_along_axis(np.take_along_axis(values, order, axis=0), rows, axis=0)


def _densest(values: Array) -> float:
    """The peak of the density, from a quartic fitted to its log around the densest stretch.

    A smoothed histogram alone would drag the peak of a skewed value towards its tail.
    """
    ordered = np.sort(values)
    count = max(len(ordered) // 25, 1)
    start = int(np.argmin(ordered[count:] - ordered[:-count]))
    centre, narrowest = ordered[start + count // 2], ordered[start + count] - ordered[start]
    if not narrowest or start < count // 8 or start + count > len(ordered) - count // 8:  # it is highest at an edge
        return float(ordered[0 if start < count // 8 else -1] if narrowest else centre)
    # Going by rank keeps the fit inside the support, and narrow on a steep side.
    ranks = np.arange(start % count - count, len(ordered), max(count // 4, 1))
    edges = np.unique(ordered[ranks[ranks >= 0]])
    middles = (edges[1:] + edges[:-1]) / 2
    heights = np.diff(np.searchsorted(ordered, edges)) / np.diff(edges) * narrowest / count
    low = np.flatnonzero(heights < _SHOULDER)
    peak = np.searchsorted(middles, centre)
    near = slice(low[low < peak].max(initial=-1) + 1, low[low >= peak].min(initial=len(middles)))
    if len(middles[near]) < _FEWEST_BINS:
        return float(centre)
    places = np.linspace(middles[near][0], middles[near][-1], 513)
    curve = np.polynomial.Polynomial.fit(middles[near], np.log(heights[near]), 4)
    return float(places[np.argmax(curve(places))])


def modes(values: Array, probabilities: Array | None) -> Array:
    modes = np.empty(values.shape[1], dtype=values.dtype)
    for element, column in enumerate(values.T):
        weights = np.ones(len(column)) if probabilities is None else probabilities[:, element]
        firsts, numbers = codes([column[:, None]])
        totals = np.bincount(numbers, weights * (column == column))
        # Resampling repeats draws, so only a value with a real share of them counts as an outcome of its own.
        if probabilities is None and column.dtype.kind == "f" and 0 < totals.max() < len(column) / 50:
            finite = column[np.isfinite(column)]
            modes[element] = _densest(finite) if (finite % 1).any() else np.rint(_densest(finite))
        else:
            modes[element] = column[firsts[np.argmax(totals)]]
    return modes
