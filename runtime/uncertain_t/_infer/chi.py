"""The noncentral chi distribution: the length of a vector whose axes each have a standard normal error.

`radius` is the length without the errors. Only large arrays load SciPy, which takes longer than most questions do.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from .._graph.plain import Array
from .._graph.sources import normal_cdf
from .._graph.streams import normal_quantile
from .._graph.travel import quadrature

MOST_AXES, RAREST = 9, 1e-5  # the limits of what follows; RAREST is the least level, and the least 1 - level
_FAR = 10.0  # no error is this long
_TABLE, _KNEE = 1024, 4.0  # half of the table is for radii below the knee


def cdf(axes: int, radius: Any, cut: Any) -> Any:
    """Pr[length < cut], integrating over the error across the vector, which is `cut * sin(angle)`."""
    if axes == 1:
        return normal_cdf(cut - radius) - normal_cdf(-cut - radius)
    nodes, weights = quadrature()
    radius, cut = np.asarray(radius)[..., None], np.minimum(cut, 1e300)[..., None]
    reach = np.arcsin(_FAR / np.maximum(cut, _FAR))
    across, along = cut * np.sin(reach * nodes), cut * np.cos(reach * nodes)
    density = across ** (axes - 2) * np.exp(-0.5 * across * across) * (along * reach)
    return (density * cdf(1, radius, along)) @ weights / (2 ** ((axes - 3) / 2) * math.gamma((axes - 1) / 2))


def _turning_point(is_past: Callable[[Any], Any], near: Any, halvings: int) -> Any:
    for halving in range(1, halvings + 1):
        near = np.maximum(near + (1 - 2 * is_past(near)) * (_FAR / 2**halving), 0.0)
    return near


@lru_cache(maxsize=256)
def _moved_threshold(axes: int, cut: float, level: float) -> float:
    """The radius at which the cdf falls to the level."""
    if cdf(axes, 0.0, cut) < level:
        return -1.0
    return float(_turning_point(lambda radius: cdf(axes, radius, cut) < level, cut, 40))


@lru_cache(maxsize=64)
def _quantiles(axes: int, level: float) -> tuple[Array, Array]:
    """A quantile's excess over the radius, at even steps of `radius / (radius + _KNEE)`; and its rise to the next."""
    radii = _KNEE * np.arange(_TABLE) / np.arange(_TABLE, 0, -1)
    excess = _turning_point(lambda cuts: cdf(axes, radii, cuts) > level, radii, 30) - radii
    return excess, np.diff(excess, append=normal_quantile(level))


def quantile_is_above(axes: int, radius: Any, cut: Any, level: float) -> Any:
    """Whether `cdf(axes, radius, cut) < level`."""
    if not np.ndim(cut):
        return radius > _moved_threshold(axes, float(cut), level)
    if np.broadcast(radius, cut).size <= _TABLE:
        return cdf(axes, radius, cut) < level
    excess, rises = _quantiles(axes, level)
    place = _TABLE * radius / (radius + _KNEE)
    step = np.fmin(place, _TABLE - 1).astype(np.intp)
    return radius + excess[step] + rises[step] * (place - step) > cut
