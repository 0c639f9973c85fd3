"""Totals and lists that are made of one value from each of a known number of turns."""

from dataclasses import dataclass

from uncertlint.flow import Node, Statement
from uncertlint.project import Project
from uncertlint.rewrite.program.effects import Effects
from uncertlint.rewrite.program.picks import constant_in
from uncertlint.rewrite.program.site import sole_definition
from uncertlint.rewrite.program.trail import Calls


@dataclass(frozen=True)
class Repetition:
    value: Node
    turns: int
    statement: Statement
    """The loop, or the statement with the comprehension."""


def runs_with(earlier: Node, later: Node) -> bool:
    """Whether one value is worked out at least once for each time that another is."""
    comprehensions = (set(each.walk()) for each in later.statement.own_values if each.op == "comprehension")
    if earlier.scope is not later.scope or any(later in parts and earlier not in parts for parts in comprehensions):
        return False
    branches = {each for each in earlier.statement.enclosing if each.kind in ("if", "elif", "case")}
    return branches <= set(later.statement.enclosing) and set(later.statement.loops) <= set(earlier.statement.loops)


def totalled(project: Project, step: Node, calls: Calls) -> Repetition | None:
    """`total += read()`, where the total starts from an exact number and is read only after the loop."""
    before = step.args[0].definitions if (step.op, step.name) == ("binary", "+") and step.args[0].op == "name" else ()
    if len(before) != 2 or before[1] is not step.parent or project.readings(before[0]):
        return None
    repetition = on_each_turn(project, step.args[1], calls, start=before[0])
    uses = (use for bind in before for use in bind.uses if use is not step.args[0])
    is_read_early = repetition and any(
        use.scope is not step.scope or use.id < repetition.statement.row.end for use in uses
    )
    return None if is_read_early else repetition


def collected(effects: Effects, container: Node, calls: Calls) -> Repetition | None:
    """A comprehension over a `range`, or an empty list that a loop over one appends to."""
    bind = sole_definition(container)
    made = bind.args[0] if bind is not None and bind.op == "bind" else container
    changes = [] if bind is None else [change.node for change in effects.changes(bind)]
    if made.op == "comprehension" and made.name in ("list", "generator") and len(made.args) == 2 and not changes:
        turns = turns_of(effects.project, made.args[1].args[0], calls)
        return None if turns is None else Repetition(made.args[0], turns, made.statement)
    if (
        bind is None
        or made.op != "list"
        or made.args
        or [(each.name, len(each.args)) for each in changes] != [("append", 2)]
    ):
        return None
    [append] = changes
    repetition = (
        on_each_turn(effects.project, append.args[1], calls, start=bind) if append.statement.head is append else None
    )
    return None if repetition is None or container.id < repetition.statement.row.end else repetition


def on_each_turn(project: Project, value: Node, calls: Calls, start: Node) -> Repetition | None:
    """For a value directly in a `for` loop that always runs to its end, in the same block as `start`."""
    loop = value.statement.parent
    if loop is None or loop.kind != "for" or loop.head is None or value.statement.row.arm != "body":
        return None
    jumps = any(each.kind in ("break", "continue") for each in loop.walk())
    is_caught = any(each.kind == "try" for each in loop.enclosing)
    turns = turns_of(project, loop.head, calls)
    if turns is None or jumps or is_caught or start.statement.siblings is not loop.siblings:
        return None
    return Repetition(value, turns, loop)


def turns_of(project: Project, iterable: Node, calls: Calls) -> int | None:
    is_range = iterable.op == "call" and project.dotted(iterable.args[0]) == "builtins.range"
    bounds = [constant_in(project, each, calls) for each in iterable.args[1:]] if is_range else []
    start, stop = [0, *bounds][-2:] if len(bounds) in (1, 2) else (None, None)
    return stop - start if isinstance(start, int) and isinstance(stop, int) and stop > start else None
