"""One step into a value: an attribute, an item, or an element of a loop."""

from __future__ import annotations

from typing import TYPE_CHECKING

from uncertlint.catalogue import ELEMENT
from uncertlint.catalogue.vocabulary import library_table, mentions
from uncertlint.flow import Node
from uncertlint.project import members, routes
from uncertlint.project.facts import (
    ANY,
    ARITHMETIC,
    UNCERTAIN,
    UNKNOWN,
    Defined,
    Estimate,
    Fact,
    Given,
    Instance,
    Outside,
    Package,
    Quality,
    Step,
    Value,
    as_number,
    ends_in_number,
    is_positional,
    moved,
    taken,
)

if TYPE_CHECKING:
    from uncertlint.project.analysis import Analysis

# After this many steps a parameter is filled in from all its callers.
MOST_STEPS = 2
ROW_PICKERS = ("loc", "iloc")
COMPUTED_KEY = "<text>"


def follow(analysis: Analysis, value: Value, step: Step) -> Value:
    if step is ARITHMETIC:
        return as_number(value)
    segment, node = step
    is_attribute = node is not None and node.op == "attribute"
    is_view = is_attribute and library_table("attributes").get(segment) == "same"
    facts: set[Fact] = set()
    for fact in value:
        if is_view and (fact.at or (type(fact) is Outside and not routes.leads_to(analysis, fact, segment))):
            facts.add(fact)
        elif fact.at:
            if (at := taken(fact.at, segment, is_attribute=is_attribute and type(fact) is not Instance)) is not None:
                facts.add(moved(fact, at))
        elif type(fact) is not Given:
            facts |= member(analysis, fact, step, is_attribute=is_attribute)
        elif ends_in_number(fact):
            facts |= routes.plain_member({fact}, segment)
        elif len(fact.steps) < MOST_STEPS and step not in fact.steps:
            # It matters little where an element was taken, and the same step in many places is then one fact.
            same = Step(segment, fact.parameter) if segment == ANY or is_positional(segment) else step
            facts.add(Given((), fact.parameter, (*fact.steps, same)))
        else:
            facts |= follow(analysis, analysis.given(fact.parameter, fact.steps), step)
    return facts


def elements(analysis: Analysis, value: Value, node: Node) -> Value:
    return value and follow(analysis, value, Step(ELEMENT, node))


def member(analysis: Analysis, fact: Fact, step: Step, *, is_attribute: bool, is_called: bool = False) -> Value:
    segment, node = step
    assert node is not None
    if type(fact) is Instance:
        if is_attribute:
            return members.of_instance(analysis, fact, segment, node, is_called=is_called)
        return members.item_of_instance(analysis, fact, segment, node)
    if type(fact) is Outside or type(fact) is Estimate:
        return routes.member(analysis, fact, ELEMENT if segment == ANY else segment, node, is_called=is_called)
    if type(fact) is Package and is_attribute:
        return analysis.ask(members.of_package, (fact.stem, segment))
    if type(fact) is Defined and is_attribute and fact.node.op == "class":
        return members.of_class(analysis, fact.node, segment)
    if type(fact) is Defined and is_attribute:
        return analysis.ask(members.of_function, (fact.node, segment))
    if fact == UNKNOWN and is_attribute and analysis.is_close(node):
        return analysis.ask(members.by_name, (segment, node.module))
    if fact == UNCERTAIN and is_attribute:
        return routes.of_uncertain(analysis, segment, node)
    return {fact if type(fact) is Quality else UNKNOWN}


def key_segment(analysis: Analysis, key: Node) -> str | None:
    constant = analysis.names.constant(key)
    return str(constant) if type(constant) in (str, int) else COMPUTED_KEY if key.op == "text" else None


def key_steps(analysis: Analysis, item: Node) -> list[Step]:
    """The steps that `owner[key]` takes. Slices and masks take none: they pick rows, and keep the shape."""
    owner, key = item.args[:2]
    if key.op == "tuple":
        keys = [each for each in key.args if not _picks_rows(analysis, each) or each.op == "slice"]
        if owner.name in ROW_PICKERS:
            keys = [each for each in keys if each.op != "slice"]
        return [Step(key_segment(analysis, each) or ELEMENT, item) for each in keys]
    if _picks_rows(analysis, key):
        return []
    return [Step(key_segment(analysis, key) or (ELEMENT if owner.name in ROW_PICKERS else ANY), item)]


def _picks_rows(analysis: Analysis, key: Node) -> bool:
    if key.op == "literal":
        return False
    if key.op == "name" and mentions(key.name, "spelling.selections"):
        return True
    key = analysis.names.value(key)
    return key.op in ("slice", "list", "comprehension", "function") or is_mask(key)


def is_mask(node: Node) -> bool:
    if node.op == "call":
        return node.name in ("isin", "between", "notna", "notnull", "isna", "isnull", "all", "any", "pr")
    return node.op == "compare" or (node.op in ("binary", "unary") and node.name in "&|~")
