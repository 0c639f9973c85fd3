"""Wald's sequential probability ratio test of "is the probability above α?".

The two hypotheses are `width` apart in log odds, and placed so that the log likelihood ratio after k hits in n draws
is `width * (k - α n)`. So the test stops when k is far enough from α n, and works as well at 0.999 as at 0.5.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

WIDTH, ERROR = 0.5, 0.01
_FIRST_DRAWS = 128


class Verdict(NamedTuple):
    """A decision, whether the evidence for it was conclusive, and at how many points the event was evaluated.

    Those are draws or, for an element of an array, also stops along rays. An exact answer takes none.
    """

    decision: Any
    conclusive: Any
    samples: Any

    def __bool__(self) -> bool:
        return bool(self.decision)


class Sprt:
    def __init__(self, alpha: float, width: float, error: float) -> None:
        self.alpha, self.width, self.error = alpha, width, error
        self.bound = math.log((1 - error) / error) / width
        # At the defaults this is 250 / (α (1 - α)); it grows as the expected length of the test does.
        self.cap = math.ceil(250 * (self.bound * WIDTH / math.log((1 - ERROR) / ERROR)) ** 2 / (alpha * (1 - alpha)))

    @property
    def zone(self) -> tuple[float, float]:
        """The two hypotheses. A probability between them may go either way."""
        high = math.expm1(-self.alpha * self.width) / math.expm1(-self.width)
        return high * math.exp(-self.width * (1 - self.alpha)), high

    def batches(self, first: int) -> Iterator[tuple[int, int]]:
        """The size of each batch, and the total after it."""
        total = 0
        while total < self.cap:
            count = min(total or first, self.cap - total)
            total += count
            yield count, total

    def weigh(self, hits: Any, total: int) -> tuple[Any, Any]:
        """The decision so far, and whether it is conclusive."""
        lead = hits - self.alpha * total
        return lead > 0, abs(lead) >= self.bound

    def run(self, draw: Callable[[int], tuple[int, int]]) -> Verdict:
        """Test one event. Asked for so many draws, `draw` gives its hits and how many draws it really made."""
        hits = total = 0
        for count, _ in self.batches(_FIRST_DRAWS):
            more_hits, more_draws = draw(count)
            hits, total = hits + more_hits, total + more_draws
            decision, conclusive = self.weigh(hits, total)
            if conclusive:
                break
        return Verdict(decision, conclusive, total)
