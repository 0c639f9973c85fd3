"""Comparisons that are more often plumbing than a decision, but can't be told from one. They are hints."""

from collections.abc import Iterable, Iterator

from uncertlint.catalogue.vocabulary import is_in, mentions, words
from uncertlint.flow import Node, Statement
from uncertlint.flow.facts import STORES
from uncertlint.rules.shapes import name_of
from uncertlint.rules.silence.link import Link, only_reports

# A size up to this may only stand for "not zero", and a change up to this for "not the same".
SMALL_SIZE = 0.1
SMALL_CHANGE = 0.01
# So many tests against zero in one condition ask whether there is any data.
ZERO_TESTS = 3


def is_doubtful(link: Link) -> bool:
    return link.place.op == "compare" and any(doubt(link) for doubt in DOUBTS)


def _stores(statements: Iterable[Statement]) -> Iterator[Node]:
    return (node for each in statements for node in each.values if node.op in STORES)


def _sides(link: Link) -> list[Node]:
    """What is compared, and the terms of a sum that is."""
    sides = [side for side in (link.operand, link.bound) if side is not None]
    return [*sides, *(term for side in sides if side.op == "binary" and side.name in "+-" for term in side.args)]


def _corrects_a_side(link: Link) -> bool:
    """All that it does is to change one of the values compared: a clamp, a fallback or a search."""
    labels = {side.label for side in _sides(link)}
    nested = (each for statement in link.other_arm for each in statement.walk())
    arms = [*link.arm, *(each for each in nested if each.kind != "if")]
    is_plain = all(each.kind in ("assign", "augment") for each in arms)
    # `if x > angle: angle += 1` steers towards the reading.
    is_step = any(each.increment is not None and each.increment.name in ("+", "-") for each in arms)
    if is_step and link.branch is not None and link.branch.kind != "while":
        return False
    return bool(link.arm) and is_plain and all(store.label in labels for store in _stores(arms))


def _cuts_off(link: Link) -> bool:
    """In a large program, `if cost < 0.5: return cost`, and otherwise a fixed number, shapes a function."""
    if not link.project.is_large or link.branch is None or [each.kind for each in link.arm] != ["return"]:
        return False
    given, others = link.arm[0].head, [each.args[0] for each in link.place.scope.nodes("return")]
    is_kept = given is not None and given.label in link.subjects
    return is_kept and all(each is given or each.number is not None for each in others)


def _updates_record(link: Link) -> bool:
    """A best or lowest value so far, kept with a margin or under further conditions."""
    if link.branch is None or link.branch.kind == "while":
        return False
    records = [store for store in _stores([link.branch]) if mentions(store.label, "doubtful.records")]
    if any(store.label == side.label for store in records for side in _sides(link)):
        return True
    parts = {part.label for part in link.operand.walk() if part is not link.operand and part.op == "name"}
    return any(is_in(store.name, "silent.ends") and store.args[-1].label in parts for store in records)


def _ends_refinement(link: Link) -> bool:
    """In a large program, `if error < limit: break` ends the rounds of a fit."""
    if not link.project.is_large or not link.is_only("vision", "fit", "statistic") or link.operator[0] != "<":
        return False
    return [each.kind for each in link.arm] == ["break"] and is_in(link.name, "silent.errors")


def _says_it_discards(link: Link) -> bool:
    """Its message says that the reading is thrown away, as a faulty one would be."""
    body = link.branch.body if link.branch and link.is_only("sensor", "gps", "bus") else []
    calls = [each for statement in body for each in statement.walk() if each.kind == "expression"]
    if not all(map(only_reports, calls)):
        return False
    said = (node for each in calls for node in each.own_values if node.op in ("literal", "text"))
    return any(mentions(node.text if node.op == "text" else node.name, "doubtful.discarding") for node in said)


def _only_informs(link: Link) -> bool:
    """In a large program, a note in the log or the choice of a word for one."""
    if not link.project.is_large:
        return False
    if link.branch is not None:
        return not link.branch.orelse and all(_logs(each, "doubtful.notes") for each in link.branch.body)
    choice = link.choice
    bind = choice.parent if choice is not None and isinstance(choice.args[1].literal, str) else None
    uses = bind.uses if bind is not None and bind.op == "bind" else []
    return bool(uses) and all(_logs(use.statement, "doubtful.levels") for use in uses)


def _logs(statement: Statement, levels: str) -> bool:
    call = statement.head if statement.kind == "expression" else None
    return call is not None and call.receiver is not None and is_in(call.name, levels)


def _asks_if_any(link: Link) -> bool:
    """Whether a value has changed at all, or is there at all."""
    if link.limit == 0:
        tests = (each for each in link.condition.walk() if each.op == "compare" and each.args[-1].number == 0)
        return link.condition.name == "and" and len(list(tests)) >= ZERO_TESTS
    if link.limit is None or link.operand.name != "abs" or link.operator[0] != ">" or link.is_only("gps"):
        return False
    if link.choice is not None and link.choice.args[2].name == "None":
        return link.limit <= SMALL_SIZE
    return link.project.is_large and link.limit <= SMALL_CHANGE and link.terms[1:2] != [] and link.terms[1].name == "-"


def _is_in_formula(link: Link) -> bool:
    """A case of a conversion, such as `matrix_to_quaternion`, or a step of a simulation that a reading only starts."""
    if is_in(link.purpose, "doubtful.modelling"):
        return link.is_only("sensor", "gps", "bus")
    is_argument = any(each.op == "parameter" for term in link.place.walk() for each in _definitions(term))
    is_conversion = "to" in words(link.place.scope.name)[1:-1] and not is_in(link.purpose, "doubtful.moving")
    computes = any(node.op in ("binary", "unary") for each in link.arm for node in each.values)
    gives_number = is_conversion and any(each.args[0].op != "literal" for each in link.place.scope.nodes("return"))
    return is_argument and computes and gives_number and link.project.is_large


def _definitions(node: Node) -> tuple[Node, ...]:
    return node.definitions if node.op == "name" else ()


def _ranks_cells(link: Link) -> bool:
    """`m[0, 0] > m[1, 1]` picks a pivot."""
    sides = [side.args[0] if side.op == "unary" else side for side in link.place.args]
    is_cell = (side.op == "item" and side.args[1].op == "tuple" for side in sides)
    if not all(is_cell) or any(key.number is None for side in sides for key in side.args[1].args):
        return False
    return len({side.args[0].label for side in sides}) == 1 and all(
        len({key.number for key in side.args[1].args}) == 1 for side in sides
    )


def _is_device_limit(link: Link) -> bool:
    """A register that is read straight into `max_current`, against another maximum, is the device's setting."""
    if not link.is_only("bus") or not all(_starts_with_end(name) for name in (link.name, link.bound_name)):
        return False
    return any(store.name == link.name for store in _stores(each.node.statement for each in link.readings))


def _starts_with_end(name: str) -> bool:
    return is_in(next(iter(words(name)), ""), "silent.ends")


def _is_a_coefficient(link: Link) -> bool:
    """Two gains that the program has tuned for itself."""
    names = (name_of(side) for side in (link.operand, link.bound) if side is not None)
    starts = (next(iter(words(name)), "") for name in names)
    return link.is_only("sensor", "bus") and all(is_in(word, "doubtful.tuned") for word in starts)


DOUBTS = (
    _corrects_a_side,
    _cuts_off,
    _updates_record,
    _ends_refinement,
    _says_it_discards,
    _only_informs,
    _asks_if_any,
    _is_in_formula,
    _ranks_cells,
    _is_device_limit,
    _is_a_coefficient,
)
