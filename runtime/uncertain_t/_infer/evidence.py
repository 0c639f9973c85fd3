"""How likely a value's evidence was."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from .._graph.node import Node
from .._graph.plain import Array, filling
from .._graph.posterior import Posterior
from .._graph.streams import StratifiedStream
from .finite import enumerate_worlds, is_finite
from .plan import Plan
from .program import Program
from .sampling import draws_for, proposals, too_improbable


def log_evidence(node: Node) -> Any:
    """The log of the mean weight; for each element, if the evidence is about each."""
    plan = Plan([node])
    priors = [each._op.log_evidence.reshape(each._shape) for each in plan.sources if isinstance(each._op, Posterior)]
    logs = sum((each if plan.aligned else each.sum() for each in priors), np.zeros(()))
    if plan.weights:
        with np.errstate(all="ignore"):
            weights = _log_mean_weight(plan)
        logs = logs + weights.reshape(node._shape if weights.size > 1 else ())
    return filling(logs, node) if np.ndim(logs) else float(logs)


def _log_mean_weight(plan: Plan) -> Array:
    program = Program(plan)
    if is_finite(plan) and (worlds := enumerate_worlds(program)):
        return worlds.log_evidence
    count = 4 * draws_for(plan)
    totals = [np.logaddexp.reduce(each, axis=0) for _, each in proposals(program, StratifiedStream(), count)]
    logs = np.logaddexp.reduce(totals, axis=0) - math.log(count)
    if np.any(logs == -np.inf):
        raise too_improbable()
    return np.asarray(logs)
