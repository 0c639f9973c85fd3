"""Choosing α, choosing an action, and pricing a reading before taking it.

>>> round(alpha_from_costs(false_alarm=30, miss=1000), 4)
0.0291
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from ._construct.apply import exact, is_noisy
from ._construct.conditioning import as_node
from ._graph.node import Node
from ._graph.plain import Array
from ._graph.streams import StratifiedStream
from ._infer.finite import codes, possible_worlds
from ._infer.plan import Plan
from ._infer.program import Program
from ._infer.sampling import MOST_DRAWS, draw, draws_for
from ._uncertain import Uncertain

__all__ = ["Choice", "alpha_from_costs", "best_action", "value_of_information"]

Action = TypeVar("Action", bound=Hashable)
_DRAWS_IN_GROUP = 256  # enough to choose an action by


class Choice(NamedTuple, Generic[Action]):
    """The best action, its expected utility, and every action's."""

    action: Action
    utility: float
    utilities: dict[Action, float]


def alpha_from_costs(false_alarm: float, miss: float) -> float:
    """The α that minimises the expected cost, given what it costs to act wrongly, and wrongly not to act."""
    for name, cost in (("false_alarm", false_alarm), ("miss", miss)):
        if not 0 < cost < math.inf:
            raise ValueError(f"{name} must be a positive, finite cost, but is {cost}")
    return min(max(float(false_alarm / (false_alarm + miss)), math.ulp(0)), math.nextafter(1, 0))


def _checked(utilities: Mapping[Action, Any]) -> dict[Action, Uncertain]:
    if not isinstance(utilities, Mapping):
        raise TypeError('give each action with its utility, as in {"take": 35, "leave": sun * 100}')
    if not utilities:
        raise ValueError("there must be at least one action to choose from")
    checked = {}
    for action, utility in utilities.items():
        checked[action] = utility if isinstance(utility, Uncertain) else exact(Uncertain, utility)
        if checked[action].shape or isinstance(checked[action].value, str | None):
            raise ValueError(f"the utility of {action!r} must be a single number, uncertain or plain")
    return checked


def best_action(utilities: Mapping[Action, Any]) -> Choice[Action]:
    """The action with the highest expected utility; of equals, the first."""
    expected = {action: float(utility.expected()) for action, utility in _checked(utilities).items()}
    for action, utility in expected.items():
        if math.isnan(utility):
            raise ValueError(f"the expected utility of {action!r} is not a number")
    best = max(expected, key=expected.__getitem__)
    return Choice(best, expected[best], expected)


def _scalars(observing: Any) -> list[Node]:
    """Each noisy number or outcome that is observed."""
    if isinstance(observing, list | tuple):
        return [each for part in observing for each in _scalars(part)]
    if not isinstance(observing, Uncertain):
        raise TypeError("`observing` must be an Uncertain value, or a list of them")
    parts = np.ravel(observing) if observing.shape else [observing]
    return [each for each in parts if is_noisy(each)]


def _totals(groups: Array, gains: Array, count: int) -> Array:
    return np.stack([np.bincount(groups, column, count) for column in gains.T], axis=1)


def _binned(column: Array, bins: int) -> Array:
    """A continuous observation cut into equally likely bins. A discrete one stays as it is."""
    if column.dtype.kind != "f" or len(np.unique(column)) <= bins:
        return column
    edges = np.nanquantile(column, np.arange(1, bins) / bins, method="inverted_cdf")
    return np.where(np.isnan(column), -1, np.searchsorted(edges, column) + np.searchsorted(edges, column, "right"))


def _groupings(seen: list[Array], gains: Array) -> Iterator[Array]:
    """Ways to sort the draws by what was observed, from coarse to fine."""
    views = [seen]
    if len(seen) > 1 and all(each.dtype != object for each in seen):
        # Bins can't cover many readings at once, but they can cover the gains that those readings predict.
        features = np.nan_to_num(np.hstack(seen).astype(float), posinf=0.0, neginf=0.0)
        features = (features - features.mean(axis=0)) / np.maximum(features.std(axis=0), 1e-300)
        predicted = features @ np.linalg.lstsq(features, gains, rcond=None)[0]
        views.append([column[:, None] for column in predicted.T if column.any()] or seen)
    for columns in views:
        for cells in (32, len(gains) // _DRAWS_IN_GROUP):
            bins = max(2, round(cells ** (1 / len(columns))))
            yield codes([_binned(each[:, 0], bins)[:, None] for each in columns])[1]


def _held_out_gain(groups: Array, gains: Array) -> float:
    """Each half of the draws is acted on as the other half advises, so luck in the draws isn't taken for value."""
    count, half = int(groups.max()) + 1, len(groups) // 2
    first, second = _totals(groups[:half], gains[:half], count), _totals(groups[half:], gains[half:], count)
    rows = np.arange(count)
    return float((first[rows, second.argmax(axis=1)] + second[rows, first.argmax(axis=1)]).sum() / len(groups))


def _gains(payoffs: list[Array], probabilities: Any) -> Array:
    """What each action gains over the one that is best without the observation, which comes first."""
    table = np.hstack(payoffs).astype(float)
    if not np.isfinite(table).all():
        raise ValueError("a utility is infinite or not a number in some outcomes")
    table = table[:, np.argsort(-(table * probabilities).sum(axis=0), kind="stable")]
    return np.asarray(table - table[:, :1])


def value_of_information(utilities: Mapping[Action, Any], observing: Any) -> float:
    """How much higher the expected utility is if the action may be chosen after seeing `observing`.

    That is an uncertain value, or a list of them seen together. The result is exact if the graph is finite.
    """
    payoffs, seen = [as_node(each) for each in _checked(utilities).values()], _scalars(observing)
    if not seen:
        return 0.0
    plan = Plan([*payoffs, *seen])
    program, actions = Program(plan), len(payoffs)
    with np.errstate(all="ignore"):
        if worlds := possible_worlds(program):
            firsts, groups = codes(worlds.values[actions:])
            gains = _gains(worlds.values[:actions], worlds.probabilities) * worlds.probabilities
            return float(_totals(groups, gains, len(firsts)).max(axis=1).sum())
        draws = draw(program, StratifiedStream(), draws_for(plan, 4 * MOST_DRAWS))
        gains = _gains(draws[:actions], 1.0)
        return max(0.0, *(_held_out_gain(groups, gains) for groups in _groupings(draws[actions:], gains)))
