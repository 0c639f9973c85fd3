"""Evidence: conditions, weights and priors.

Evidence belongs to the node that it was added to, and reweights the whole of any question that involves that node.
That is how dependence survives it.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .._graph.bayes import LEVELS, Prior, Update
from .._graph.elementwise import Elementwise
from .._graph.node import EXACT, N, Node, keys
from .._graph.plain import Array, floats, operand
from .._graph.posterior import Posterior
from .._graph.sources import WEIGHTED, Categorical, Variable
from .._graph.structure import size_of
from .._infer.affine import peel
from .._infer.decisions import check_event
from .._infer.draws import probe
from .._infer.regions import Region, describe
from .._infer.sampling import too_improbable
from .apply import argument, finish, is_noisy
from .distributions import finite_support

_MAX_GRID = 1 << 24  # points, over all elements
_CONTRADICTION = -745.0  # the log of the least positive double


def as_node(value: Any) -> Node:
    """A node with draws, even for a value that has no noise."""
    if is_noisy(value):
        return value  # type: ignore[no-any-return]
    certain = Node._make(Categorical(np.array([True]), np.ones(1)), (), True)
    constant = argument(value)
    return Node._make(Elementwise(np.where), (certain, constant, constant), operand(value), np.shape(constant))


def weighted(node: N, log_weight: Any) -> N:
    return finish(type(node)._make(WEIGHTED, (as_node(node), as_node(log_weight)), node._value, node._shape))


def _log_of_truth(draws: Array) -> Array:
    return np.where(draws, 0.0, -np.inf)


def _mapped(function: Callable[..., Any], node: Node) -> Node:
    return Node._make(Elementwise(function), (node,), np.broadcast_to(0.0, node._shape), node._shape)


def _log_within(low: float, high: float, inside: bool, points: Array) -> Array:
    return _log_of_truth(((points > low) & (points < high)) == inside)


def _truncated(node: N, condition: Node) -> N | None:
    """A value that is already on a grid stays there, if the condition is a threshold or a band on it."""
    pivot, slope, offset = peel(node)
    if not isinstance(pivot._op, Posterior) or pivot._op.discrete or node._shape:
        return None
    with np.errstate(all="ignore"):
        region = describe(condition)
        if not isinstance(region, Region) or region.pivot is not pivot:
            return None
        low, high = -np.inf if region.low is None else region.low, np.inf if region.high is None else region.high
        edges = np.array([low, high]) * slope + offset
        if np.isnan(edges).any():
            return None
        start, stop = edges if slope > 0 else edges[::-1]
        update = _update(node, partial(_log_within, start, stop, region.inside))
        assert update
        return _on_grid(node, update, *update.refined_grid(np.append(edges, _earlier_points(node))))


def where(node: N, condition: Any) -> N:
    if not is_noisy(condition):
        if not np.all(operand(condition)):
            raise ValueError("the condition is impossible: it is plainly false")
        return node
    check_event(condition)
    if not condition._shape and (truncated := _truncated(node, condition)) is not None:
        return truncated
    return weighted(node, _mapped(_log_of_truth, condition))


def _log_of_density(density: Callable[..., Any], *draws: Any) -> Any:
    try:
        return np.log(density(*draws))
    except (TypeError, ValueError):  # it is written for one number at a time, with `math` or `if`
        return np.log(np.vectorize(density, otypes=[float])(*draws))


def log_density(prior: Any) -> Callable[..., Any]:
    """The log density of a SciPy distribution, or of a function that gives densities for arrays."""
    # SciPy's newer distributions have both methods. Only a discrete one has any mass at its median.
    if hasattr(prior, "logpmf") and (not hasattr(prior, "logpdf") or np.any(prior.pmf(prior.median()) > 0)):
        return prior.logpmf  # type: ignore[no-any-return]
    if hasattr(prior, "logpdf"):
        return prior.logpdf  # type: ignore[no-any-return]
    if callable(prior):
        return partial(_log_of_density, prior)
    raise TypeError("a prior is a frozen SciPy distribution, such as scipy.stats.norm(3, 1), or a density function")


def _outcomes(prior: Any, quantile: Callable[[Any], Any]) -> Array:
    least, greatest = prior.support()
    least = least if np.isfinite(least) else quantile(1e-15)
    greatest = greatest if np.isfinite(greatest) else quantile(1 - 1e-15)
    if not greatest - least < _MAX_GRID:
        raise ValueError("this discrete prior has too many outcomes")
    return finite_support(prior, least, greatest)


def _update(node: Node, log_prior: Callable[..., Any]) -> Update | None:
    """A further prior, if the node is a multiple of one variable whose likelihood is known."""
    pivot, slope, offset = peel(node)
    op = pivot._op
    if not isinstance(op, Variable) or pivot._shape != node._shape or not size_of(node):
        return None
    if not isinstance(op, Posterior):
        likelihood = op.likelihood(*pivot._args)
        return likelihood and Update(likelihood, [Prior(keys.take(), log_prior, slope, offset)], node._shape)
    if op.discrete or node._shape:
        return None
    earlier = op.update.priors
    prior = Prior(keys.take(), log_prior, slope * earlier[-1].slope, slope * earlier[-1].offset + offset)
    return Update(op.update.likelihood, [*earlier, prior], ())


def _earlier_points(node: Node) -> Any:
    """Where a value's earlier priors have put it."""
    pivot, slope, offset = peel(node)
    return pivot._op.function(LEVELS, 0) * slope + offset if isinstance(pivot._op, Posterior) else []


def _on_grid(node: N, update: Update, points: Array, log_weights: Array) -> N:
    op, pivot = Posterior(update, points, log_weights), peel(node)[0]
    # A GPS fix does jump that far now and then. A reading that far from its prior is a mistake of units.
    least = -np.inf if op.discrete or update.likelihood.may_jump else _CONTRADICTION
    before = pivot._op.log_evidence if isinstance(pivot._op, Posterior) else 0.0
    if not np.all(op.log_evidence - before > least):
        raise too_improbable()
    rows = np.arange(size_of(node)).reshape(node._shape) if node._shape else 0
    result = finish(type(node)._make(op, (rows,), node._value, node._shape))
    result._first = result._last = pivot._first
    return result


def _posterior(node: N, prior: Any, log_prior: Callable[..., Any], discrete: bool) -> N | None:
    """The value after the prior, if a grid can hold it."""
    update, size = _update(node, log_prior), size_of(node)
    if update is None:
        return None
    quantile: Any = getattr(prior, "ppf", None) or getattr(prior, "icdf", None)
    if update.likelihood.quantile or len(update.priors) > 1:
        if discrete or not quantile:  # with nothing to say where the prior's mass is, a grid could miss it
            return None
        return _on_grid(node, update, *update.refined_grid(np.append(quantile(LEVELS), _earlier_points(node))))
    if discrete:
        outcomes = _outcomes(prior, quantile)
        points = np.broadcast_to(outcomes, (size, len(outcomes)))
        return _on_grid(node, update, points, update.log_density(points))
    count = min(1024, max(128, (1 << 18) // size))
    if count * size > _MAX_GRID:
        return None
    # Closer together at both ends, where a density may be infinite.
    levels = (np.sin(np.linspace(0, np.pi / 2, count // 8)) ** 2).clip(1e-12, 1 - 1e-12)
    return _on_grid(node, update, *update.zoomed_grid(quantile(levels) if quantile else [], count))


def _flattened(log_prior: Callable[[Array], Any], draws: Array) -> Array:
    """Some priors, such as a kernel density estimate, would take a second axis for a second variable."""
    return np.reshape(log_prior(draws.ravel()), draws.shape)


def with_prior(node: N, prior: Any) -> N:
    given = log_density(prior)
    if node._op is EXACT:
        return node
    log_prior, discrete = partial(_flattened, given), getattr(given, "__name__", "") == "logpmf"
    with np.errstate(all="ignore"):
        if np.size(given(np.zeros(()))) != 1:
            raise ValueError("a prior must be one distribution, which then applies to each element")
        if (posterior := _posterior(node, prior, log_prior, discrete)) is not None:
            return posterior
        if discrete and not node._op.discrete and np.any(floats(probe(node)) % 1 > 0):
            raise ValueError("a discrete prior needs a normal reading or a multiple of one: put it on each reading")
    return weighted(node, _mapped(log_prior, node))
