"""Comparisons that tidy a value or check it, and decide nothing: moving their threshold would corrupt the result."""

import math

from uncertlint.catalogue.vocabulary import words
from uncertlint.flow import Node
from uncertlint.project import Project
from uncertlint.rewrite.context import Context
from uncertlint.rewrite.program.constants import constant
from uncertlint.rewrite.program.formula import FormulaReader, NoFormula
from uncertlint.rewrite.program.site import unalias
from uncertlint.rewrite.vocabulary import listed, table

NEAREST = 20
"""In statements: how soon after its limit a clamp's formula follows."""


def is_clamp(context: Context, comparison: Node) -> bool:
    """One arm gives a limit, and another a formula of the value that only holds on its own side."""
    project = context.project
    subjects = {part.label for part in comparison.walk() if part.op in ("name", "attribute") and project.readings(part)}
    statement, parent = comparison.statement, comparison.parent
    if parent is not None and parent.op == "choice" and parent.args[0] is comparison:
        limits = others = list(parent.args[1:])
    elif statement.kind in ("if", "elif") and statement.head is comparison and len(statement.body) == 1:
        result = statement.body[0].own_values[-1:]
        if not result or result[0].op not in ("return", "bind", "set_attribute"):
            return False
        [first] = result
        later = [*statement.orelse, *(statement.following if first.op == "return" else ())]
        later += [each for outer in statement.enclosing if first.op == "return" for each in outer.following]
        limits = [first.args[-1]]
        others = [
            node.args[-1]
            for each in later[:NEAREST]
            for node in each.values
            if (node.op, node.name) == (first.op, first.name)
        ]
    else:
        return False

    def is_formula(value: Node) -> bool:
        parts = [inner for part in value.walk() for inner in unalias(part).walk()] + list(value.walk())
        return bool(project.readings(value)) and any(part.label in subjects for part in parts)

    def is_limit(value: Node) -> bool:
        return constant(project, value) is not None or (
            value.op in ("name", "attribute") and value.label in {each.label for each in comparison.args} - subjects
        )

    pairs = ((limit, formula) for limit in filter(is_limit, limits) for formula in filter(is_formula, others))
    return any(not jumps(context, comparison, limit, formula) for limit, formula in pairs)


def jumps(context: Context, comparison: Node, limit: Node, formula: Node) -> bool:
    """Whether the two arms are sure to differ at the threshold, as a fee does that starts there."""
    subject, bound = sorted(comparison.args[:2], key=lambda each: not context.is_noisy(each))
    threshold, wanted = context.constant(bound), context.constant(limit)
    try:
        reader = FormulaReader(context, formula, 0)
        known = {
            key: threshold if place.node.label == subject.label else context.constant(place.node)
            for key, place in reader.inputs.items()
        }
        inputs = {key: number for key, number in known.items() if number is not None}
        return (
            wanted is not None
            and len(inputs) == len(known)
            and not math.isclose(reader.formula(inputs), wanted, rel_tol=0.02, abs_tol=1e-6)
        )
    except (NoFormula, ArithmeticError, ValueError, TypeError):
        return False


def is_sentinel(project: Project, operator: str, threshold: Node) -> bool:
    """`x >= 9999` or `x <= NO_DATA` is there to catch that very value, which a stricter test never would."""
    is_named = any(listed(word, "sentinel_words") for word in words(threshold.label.replace("NO_", "NO")))
    return "=" in operator and (is_named or constant(project, threshold) in table()["sentinel_values"])


def keeps_an_extreme(comparison: Node) -> bool:
    """`is_record = x > best`, and then `if is_record: best = x`."""
    flag = comparison.parent
    tests = (
        [use.statement for use in flag.uses if use.statement.head is use]
        if flag is not None and flag.op == "bind"
        else []
    )
    sides = {each.label for each in comparison.args}
    stores = (
        node for test in tests for each in test.body for node in each.own_values if node.op in ("bind", "set_attribute")
    )
    return any({store.label, store.args[-1].label} == sides for store in stores)
