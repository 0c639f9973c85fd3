"""Places where a test's result can't be replaced by what `.pr` gives."""

from uncertlint.flow import Node
from uncertlint.rewrite.context import Context
from uncertlint.rewrite.decisions.decision import Decision, outermost
from uncertlint.rewrite.program.onward import next_values
from uncertlint.rewrite.refusal import Refusal

EXCLUSIVE_OR = ("^", "logical_xor", "bitwise_xor")


def check_place(context: Context, decision: Decision) -> None:
    names, test = context.names, outermost(decision.first)
    if not decision.is_truth_tested and names.imports_any("foreign_arrays") and not names.imports_any("numpy_scalars"):
        raise Refusal(
            "unsupported", "This may be a tensor or a labelled array, whose comparison has a type of its own."
        )
    holder = test.parent
    is_reduced = holder and holder.op in ("list", "tuple") and holder.parent and holder.parent.name == "reduce"
    if holder and (is_reduced or holder.name in EXCLUSIVE_OR):
        raise Refusal("unsupported", "Only masks that are joined by and, or and not become one joint test.")
    if is_inside_a_test(context, decision.first):
        raise Refusal("unsupported", "This comparison is part of a value that another test decides on.")
    is_event = any(context.is_uncertain(side) for link in decision.links for side in (link.left, link.right))
    if is_event and (use := use_as_an_event(context, test)):
        raise Refusal("unsupported", f"`{use.label}` needs the event itself. Add `.pr(...)` where it is a condition.")


def is_inside_a_test(context: Context, node: Node) -> bool:
    outer = node.parent
    while outer is not None and outer.op not in ("bind", "return"):
        if (outer.op, outer.name) == ("attribute", "pr") or (context.callee(outer) or "").startswith("uncertain_t."):
            return True
        outer = outer.parent
    return False


def use_as_an_event(context: Context, event: Node) -> Node | None:
    """A use of a comparison of `Uncertain` values, through any variable, that does more than take its truth."""
    copies = [event]
    for each in copies:
        for use in next_values(context.project, each):
            if each in use.args and use.op in ("attribute", "binary"):
                return use
            is_copy = each not in use.args or use.op in ("bind", "return", "set_attribute")
            if is_copy and use not in copies:
                copies.append(use)
    return None
