"""How any step of planning says that a fix must be withheld."""

from uncertlint.flow import Node
from uncertlint.rewrite.outcome import Obstacle, Unlock, Withheld


class Refusal(Exception):
    insight = 1
    """Of several ways that failed, the user is told of the one that says most."""

    def __init__(self, obstacle: Obstacle, reason: str, unlock: Unlock | None = None) -> None:
        super().__init__(reason)
        self.withheld = Withheld(obstacle, reason, unlock)
        self.insight += obstacle == "side effects"
        self.holder: Node | None = None
        """The outermost variable or helper whose error, if the user gave it, would get round this."""


class OutOfReach(Refusal):
    """A value can't be named, or no longer holds the same thing, where it is needed."""

    insight = 0

    def __init__(self, what: str) -> None:
        super().__init__("untraceable", f"`{what}` may have changed, or can't be used, where the comparison is.")


class CannotRedo(Refusal):
    insight = 0

    def __init__(self, node: Node) -> None:
        super().__init__("untraceable", f"`{node.label}` can't be redone on uncertain values.")


class TooLong(Refusal):
    insight = 2

    def __init__(self, node: Node) -> None:
        super().__init__("untraceable", f"`{node.label}` is computed in too many steps to redo here.")


class Filtered(Refusal):
    insight = 4

    def __init__(self, reason: str) -> None:
        super().__init__("filtered", reason)


class ErrorOutOfReach(OutOfReach):
    insight = 1

    def __init__(self, reading: Node) -> None:
        reason = f"What says how noisy `{reading.label}` is can't be reached from the comparison."
        Refusal.__init__(self, "untraceable", reason)


class NeedsGuard(Exception):
    """The test can only be written with the original kept in front of it."""


def comment_on(node: Node, directive: str, flag: str | None = None) -> Unlock:
    return Unlock(f"# uncertlint: {directive}", str(node.module.path), node.span.start, flag)
