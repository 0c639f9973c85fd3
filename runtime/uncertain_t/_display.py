"""Uncertain values as text, and as a histogram in notebooks."""

from __future__ import annotations

import math
import re
from numbers import Number
from typing import Any

import numpy as np

from ._graph.node import EXACT, Node
from ._graph.plain import floats, is_boolean
from ._graph.posterior import Posterior
from ._graph.sources import NORMAL
from ._graph.streams import StratifiedStream
from ._infer import decisions, summaries
from ._infer.draws import sample
from ._infer.plan import Plan

_DRAWS = 4096
_LARGEST_SHOWN = 1000  # elements; a larger array's spread may take too long to find
_BARS, _WIDTH, _HEIGHT = 40, 320, 80
_SPEC = re.compile(r"(?P<layout>(?:.?[<>^])?)(?P<sign>[-+ ]?z?#?)(?P<width>[1-9]\d*)?(?P<number>.*)", re.DOTALL)


def _is_numeric(node: Node) -> bool:
    return isinstance(node._value, Number) and not is_boolean(node._value)


def _centre_and_spread(node: Node) -> tuple[Any, Any]:
    """The plain value, unless evidence has moved the estimate away from it, and the standard deviation."""
    mean, sigma = summaries.moments(node, _DRAWS)
    if node._sigma:  # normal around its value, so a long history needn't be looked through
        return mean, sigma
    if limit := summaries.resolution(node):
        sigma = np.maximum(floats(sigma), np.abs(limit[1]))
    plan = Plan([node])
    moved = plan.weights or any(isinstance(source._op, Posterior) for source in plan.sources)
    return (mean if moved else floats(node._value)), sigma


def _rounded(centre: float, sigma: float) -> str:
    """The spread to two significant digits, and the value to the same place."""
    if not (0 < sigma < math.inf and math.isfinite(centre)):
        return f"{centre:g} ± {sigma:g}"
    digits = max(2, math.floor(math.log10(abs(centre) or sigma)) - math.floor(math.log10(sigma)) + 2)
    if 1 <= abs(centre) < 1e6:
        digits = max(digits, len(str(int(abs(centre)))))
    return f"{centre:.{min(digits, 17)}g} ± {float(f'{sigma:.2g}'):g}"


def describe(node: Node) -> str:
    if node._op is EXACT:
        return f"{node._value} ± 0" if _is_numeric(node) else str(node._value)
    if math.prod(node._shape) > _LARGEST_SHOWN:
        spread = f" ± {node._args[1]:.2g}" if node._op is NORMAL and not np.ndim(node._args[1]) else ""
        return f"{'events' if is_boolean(node._value) else 'array'} of shape {node._shape}{spread}"
    try:
        if is_boolean(node._value):
            return f"true with probability {_brief(decisions.probability(node))}"
        if not node._shape and not _is_numeric(node):
            return f"most likely {summaries.mode(node)!r}"
        centre, sigma = _centre_and_spread(node)
    except (ValueError, TypeError):  # impossible evidence, say: a debugger must still be able to show the value
        return f"{node._value} ± ?"
    return f"{_brief(centre)} ± {_brief(sigma)}" if node._shape else _rounded(centre, sigma)


def _brief(numbers: Any) -> str:
    return np.array2string(np.asarray(numbers), threshold=8, edgeitems=2, formatter={"float_kind": "{:.3g}".format})


def formatted(node: Node, spec: str) -> str:
    """The spec's precision and type apply to the value and to the spread; its width, to the whole."""
    parts = _SPEC.fullmatch(spec)
    assert parts
    text = describe(node) if not parts["number"] and not parts["sign"] else None
    if text is None and (node._shape or not _is_numeric(node)):
        raise TypeError(f"the format {spec!r} needs a single number: format .value or .probability() instead")
    if text is None:
        centre, sigma = _centre_and_spread(node)
        text = f"{centre:{parts['sign']}{parts['number']}} ± {sigma:{parts['number']}}"
    return format(text, (parts["layout"] or ">") + (parts["width"] or ""))


def histogram_html(node: Node) -> str | None:
    """A small SVG histogram of a noisy number; None for anything else, which a notebook then shows as text."""
    from html import escape

    if node._op is EXACT or node._shape or not _is_numeric(node):
        return None
    try:
        draws = floats(sample(node, _DRAWS, StratifiedStream()))
    except ValueError:
        return None
    draws = draws[np.isfinite(draws)]
    if not len(draws):
        return None
    counts, edges = np.histogram(draws, _BARS, tuple(np.quantile(draws, [0.002, 0.998])))
    step = _WIDTH / _BARS
    bars = "".join(
        f'<rect x="{place * step:g}" y="{_HEIGHT - height:.1f}" width="{step - 1:g}" height="{height:.1f}"/>'
        for place, height in enumerate(counts / counts.max() * _HEIGHT)
    )
    return (
        f"<div><code>{escape(repr(node))}</code><br/>"
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{_HEIGHT + 16}" role="img" '
        f'aria-label="histogram" font-size="11" fill="currentColor"><g fill="#4c78a8">{bars}</g>'
        f'<text y="{_HEIGHT + 13}">{edges[0]:.4g}</text>'
        f'<text x="{_WIDTH}" y="{_HEIGHT + 13}" text-anchor="end">{edges[-1]:.4g}</text></svg></div>'
    )
