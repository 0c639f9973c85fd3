"""An error as code, ready to stand after `sigma=` or `accuracy=`."""

from dataclasses import dataclass, replace

from uncertlint.rewrite.code.terms import ATOM, PRODUCT, number_text, plain
from uncertlint.rewrite.noise.models import (
    USUAL_CONFIDENCE,
)

BLANK = "..."


@dataclass(frozen=True)
class Error:
    text: str
    """May mention READING."""
    value: float | None = None
    confidence: float = USUAL_CONFIDENCE
    one_offset: bool = False

    @property
    def as_factor(self) -> str:
        return self.text if plain(self.text).precedence >= PRODUCT else f"({self.text})"

    @property
    def squared(self) -> str:
        return f"{self.text} ** 2" if plain(self.text).precedence == ATOM else f"({self.text}) ** 2"

    def times(self, factor: float) -> "Error":
        if abs(factor - 1) < 1e-12 or self.text in (BLANK, "0"):
            return self
        base = self.as_factor
        text = min(f"{base} * {number_text(factor)}", f"{base} / {number_text(1 / factor)}", key=len)
        return replace(self, text=text, value=None if self.value is None else self.value * factor)
