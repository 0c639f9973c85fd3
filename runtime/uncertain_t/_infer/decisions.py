"""Deciding an event: by closed form if it has one, by enumeration if it is finite, and otherwise by sampling."""

from __future__ import annotations

import os
import sys
import warnings
from functools import partial
from typing import Any

import numpy as np

from .._graph.elementwise import AND, UPWARD
from .._graph.node import EXACT, Node
from .._graph.plain import dressed, floats, is_boolean, operand, snapshot, truths
from .._graph.streams import Stream
from . import regions, summaries
from .elements.stages import decide_each
from .marginal import marginal_plan
from .plan import Plan
from .program import Program
from .sampling import count_hits
from .sprt import ERROR, WIDTH, Sprt, Verdict

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_ROUNDING = 1e-12  # so that outcomes which add up to α don't count as above it
_warned: set[tuple[str, int]] = set()


class NarrowBandWarning(UserWarning):
    """A band is so narrow, for the noise, that no reading can ever be inside it with the evidence asked for."""


def check_fraction(name: str, value: Any) -> float:
    if not 0 < value < 1:
        hint = f"; for {value:g}% write {value / 100:g}" if 1 < value < 100 else ""
        raise ValueError(f"{name} must be between 0 and 1, exclusive, but is {value}{hint}")
    return float(value)


def check_event(node: Node) -> None:
    if node._op is not EXACT and not getattr(node._op, "logical", False) and not is_boolean(node._value):
        raise TypeError("this is an uncertain number, not an event: compare it first, as in (x > 4).pr(0.9)")


def _warn_of_narrow_band(best: float, alpha: float) -> None:
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(_PACKAGE):
        frame, level = frame.f_back, level + 1
    place = frame.f_code.co_filename, frame.f_lineno
    if place not in _warned:
        _warned.add(place)
        warnings.warn(
            f"this band is too narrow for the noise: even a reading at its centre has probability {best:.3g}, "
            f"so .pr({alpha:g}) is never true. Widen the band, lower alpha, or average more readings",
            NarrowBandWarning,
            stacklevel=level,
        )


def _shaped(result: Any, event: Node) -> Any:
    if not event._shape:
        return result if type(result) is bool else np.asarray(result).item()
    if np.size(result) == np.prod(event._shape):
        return dressed(np.reshape(result, event._shape), event._value)
    return dressed(np.broadcast_to(result, event._shape).copy(), event._value)


def _plain_decision(event: Node) -> Any:
    plain = operand(event)
    if not event._shape:
        return bool(plain)
    return snapshot(plain) if is_boolean(plain) else plain.astype(bool)


def _exact_decision(event: Node, alpha: float) -> Any:
    found = regions.describe(event)
    if found is None:
        return None
    decision = regions.decide(event, found, alpha)
    if decision is not None and decision is not True and (best := regions.best_chance(found)) and best <= alpha:
        _warn_of_narrow_band(best, alpha)
    return decision


def test(event: Node, alpha: float, width: float, error: float, *, details: bool) -> Verdict:
    """Whether the probability is above α. Without `details`, only the decision is filled in."""
    alpha = check_fraction("alpha", alpha)
    if width is not WIDTH or error is not ERROR:
        if not 0 < width < np.inf:
            raise ValueError(f"width must be positive, but is {width}")
        if not 0 < error < 0.5:
            raise ValueError(f"error must be between 0 and 0.5, exclusive, but is {error}")
    if event._op is EXACT:
        decision = _plain_decision(event)
    else:
        check_event(event)
        with np.errstate(all="ignore"):
            exact = _exact_decision(event, alpha)
            if exact is None:
                plan = Plan([event])
                chance = summaries.finite_probability(plan)
                if chance is None:
                    return _sampled(event, plan, Sprt(alpha, width, error), details)
                exact = chance > alpha + _ROUNDING * min(alpha, 1 - alpha)
        decision = _shaped(exact, event)
    return Verdict(decision, _shaped(True, event), _shaped(0, event)) if details else Verdict(decision, True, 0)


def _sampled(event: Node, plan: Plan, sprt: Sprt, details: bool) -> Verdict:
    if not event._shape:
        return sprt.run(partial(count_hits, Program(plan), Stream()))
    result = decide_each(marginal_plan(plan), sprt, truths(event._value), details=details)
    if details:
        return Verdict(*(_shaped(each, event) for each in result))
    return Verdict(_shaped(result.decision, event), None, None)


def probability(event: Node) -> Any:
    check_event(event)
    with np.errstate(all="ignore"):
        if event._op is EXACT:
            return _shaped((floats(event._value) > 0) * 1.0, event)
        exact = regions.probability(event)
        return summaries.expected(event) if exact is None else _shaped(exact * 1.0, event)


def decide(event: Node, alpha: float, width: float, error: float) -> Any:
    """The decision alone, by a short cut if a scalar has one."""
    if not event._shape and 0.0 < alpha < 1.0 and width is WIDTH and error is ERROR:
        if event._op is EXACT:
            return bool(event._value)
        if event._op in UPWARD and (quick := regions.decide_by_bounds(event, alpha)) is not None:
            return quick
        if event._op is AND and event._chance is not None and event._chance <= alpha:
            (value, one_edge), (_, other_edge) = (side._args for side in event._args)
            if event._chance >= 0 and regions.centred_chance(abs(one_edge - other_edge) / value._sigma) > alpha:
                return False  # and the band is wide enough, so there is nothing to warn of
    return test(event, alpha, width, error, details=False).decision
