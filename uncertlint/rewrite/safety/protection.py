"""Whether a decision protects something: whether an arm that it steers, here or in a caller, stops or alarms."""

from dataclasses import dataclass

from uncertlint.flow import Node
from uncertlint.rewrite.context import Context
from uncertlint.rewrite.decisions.decision import is_negated, joiner_of
from uncertlint.rewrite.program.onward import next_values
from uncertlint.rewrite.safety.arms import Arms, is_falsy, is_flag

MOST_STEPS = 5000
OTHER = {True: False, False: True, None: None}


@dataclass(frozen=True)
class Protection:
    action: str
    when: bool | None
    """The outcome of the decision that leads to it, if that is known."""


class Guardian:
    """Looks for something protective in the arms of every branch that a decision steers."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.arms = Arms(context)

    def protection(self, comparisons: list[Node]) -> Protection | None:
        # Each value comes with the outcome of the written condition that makes it true, and whether it is that
        # outcome itself rather than something that an arm set.
        pending: list[tuple[Node, bool | None, bool]] = [(node, not is_negated(node), True) for node in comparisons]
        seen = set(comparisons)
        for node, sense, is_direct in pending:
            if len(seen) > MOST_STEPS:
                return Protection("steers too much to follow", None)
            arms = self.arms.of(node)
            whens = [None if sense is None or arm.outcome is None else arm.outcome == sense for arm in arms]
            found = [(arm.action, when) for arm, when in zip(arms, whens, strict=True) if arm.action]
            if found:
                cautious = {when if action.engages else OTHER[when] for action, when in found}
                action = found[0][0].description
                if node.statement is not comparisons[0].statement:
                    action = f"steers line {node.line} of {node.module.path.name}, which {action}"
                return Protection(action, cautious.pop() if len(cautious) == 1 else None)
            onward = [
                (value, sense_of(value, sense), is_direct)
                for value in next_values(self.context.project, node)
                if value.op != "each" and not self.is_in_a_test(value)
            ]
            for arm, when in zip(arms, whens, strict=True):
                onward += [
                    (signal, OTHER[when] if is_falsy(signal) else when, False)
                    for signal in arm.signals
                    if is_direct or is_flag(signal)
                ]
            for step in onward:
                if step[0] not in seen:
                    seen.add(step[0])
                    pending.append(step)
        return None

    def is_in_a_test(self, node: Node) -> bool:
        """What another file's tests assert about a result protects nothing."""
        return node.module is not self.context.module and self.context.project.is_test(node.module)


def sense_of(value: Node, sense: bool | None) -> bool | None:
    return OTHER[sense] if joiner_of(value) == "not" else None if value.op in ("compare", "choice") else sense
