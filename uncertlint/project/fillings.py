"""Where a module puts something into a container or an object that already exists."""

from collections import defaultdict
from typing import NamedTuple

from uncertlint.flow import Module, Node
from uncertlint.flow.outline import FILLING, OWN


class Filling(NamedTuple):
    holder: Node
    """The variable or attribute that is filled: `table` in `table[row].append(x)`."""
    target: Node
    """`table[row]`."""
    action: Node
    """The store or the call."""


def fillings(module: Module) -> dict[tuple[str, str], list[Filling]]:
    """By the holder's op and name."""
    rows = module.rows
    found: dict[tuple[str, str], list[Filling]] = defaultdict(list)
    calls = [call.id for name in FILLING for call in module.named("call", name)]
    for index in sorted([*calls, *rows.of_kind("set_item"), *rows.of_kind("set_attribute")]):
        op, _, args = rows[index]
        if op == "call" and len(args) > 1 and rows[args[0]][0] == "attribute":
            target = rows[args[0]][2][0]
        elif op == "set_item" or (op == "set_attribute" and rows[args[0]][1] not in OWN):
            target = args[0]
        else:
            continue
        if rows[args[-1]][0] == "literal" and not module.directives:
            continue
        holder = module.node(target)
        while (inner := _container_of(holder)) is not None:
            holder = inner
        found[holder.op, holder.name].append(Filling(holder, module.node(target), module.node(index)))
    return dict(found)


def unpaired(value: Node) -> Node:
    """`2` for the value of `b` in `a, b = 1, 2`. Any other value as it is."""
    whole = value.args[0] if value.op == "part" and value.name != "*" else value
    if whole is value or whole.op != "tuple" or whole.declaration or any(each.op == "star" for each in whole.args):
        return value
    return next(iter(whole.args[int(value.name) :]), value)


def _container_of(node: Node) -> Node | None:
    if node.op == "item" or (node.op == "attribute" and node.name in ("loc", "iloc", "at")):
        return node.args[0]
    return node.receiver if node.op == "call" and node.name == "setdefault" else None
