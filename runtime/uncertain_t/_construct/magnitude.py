"""The length of a vector whose axes are equally noisy. Its direction makes no difference to that."""

from __future__ import annotations

from typing import Any

import numpy as np

from .._graph.plain import dressed, floats
from .apply import is_noisy


def magnitude(along: Any, sigma: Any, axes: int) -> Any:
    """`along` is the measured length, as a reading on the first axis. The other axes read 0."""
    if not isinstance(axes, int | np.integer) or axes < 1:
        raise ValueError(f"axes must be a whole number from 1 up, but is {axes!r}")
    if not is_noisy(along):
        return along
    length = abs(along)
    zero = dressed(np.zeros(along._shape), along._value) if along._shape else 0.0
    for _ in range(axes - 1):
        length = np.hypot(length, type(along)(zero, sigma))
    # A length that was scaled by a negative number stays negative.
    return np.copysign(length, along._value) if np.any(np.signbit(floats(along._value))) else length
