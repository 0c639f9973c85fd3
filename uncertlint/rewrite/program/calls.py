"""Follows a search back from a parameter to its arguments, and from a call to what it returns or packs."""

from collections.abc import Iterable
from dataclasses import replace

from uncertlint.flow import Node
from uncertlint.project import Project
from uncertlint.rewrite.program.selection import (
    ANY,
    Key,
    fields_of,
    selects,
)
from uncertlint.rewrite.program.trail import Trail, without_pick


def passed(project: Project, trail: Trail) -> list[Trail] | None:
    parameter = trail.node
    function = parameter.scope.node
    assert function is not None
    inside = bool(trail.calls) and trail.calls[-1][1] is function
    trails = []
    if not inside and (elements := applied_to(function)) is not None:
        return [replace(trail, node=elements, path=(ANY, *trail.path), calls=())]
    for call in [trail.calls[-1][0]] if inside else project.callers(function):
        argument = project.arguments(call, function).get(parameter) or parameter.keyword("default")
        if argument is None and call.name in ("map", "filter") and len(call.args) == 3:
            trails.append(replace(trail, node=call.args[2], path=(ANY, *trail.path), calls=()))
            continue
        if argument is None:
            return None
        path = trail.path
        if argument.op == "star":
            key = starred_key(call, argument, parameter)
            argument, path = argument.args[0], (key, *path)
        elif parameter.id in (parameter.scope.row.rest, parameter.scope.row.rest_keywords):
            return None
        trails.append(replace(trail, node=argument, path=path, calls=trail.calls[:-1] if inside else ()))
    return trails or None


def unpacked(trail: Trail, fields: list[tuple[Key, Node]]) -> list[Trail]:
    wanted, rest = trail.path[:1], trail.path[1:]
    is_list = trail.node.op in ("list", "set") and not (wanted and isinstance(wanted[0].value, int))
    unselected = trail.unselected or (not wanted and trail.node.op in ("dict", "call"))
    packed = replace(
        trail, path=rest, unselected=unselected, picks=without_pick(trail, wanted[0]) if wanted else trail.picks
    )
    packed = packed if is_list else replace(packed, record=trail.node, records=trail.records + 1)
    return [
        replace(trail, node=value.args[0]) if value.op == "star" else replace(packed, node=value)
        for key, value in fields
        if not wanted or selects(wanted[0], key, len(fields))
    ]


def returned(project: Project, trail: Trail, functions: Iterable[Node]) -> list[Trail] | None:
    trails = []
    for function in functions:
        if function.op == "class":
            fields = fields_of(trail.node, function)
            if not fields:
                return None
            trails += unpacked(trail, fields)
            continue
        decorators = (each.args[0] if each.op == "call" else each for each in function.args if each.op != "annotation")
        is_wrapped = any(project.bound_value(each).op in ("function", "class") for each in decorators)
        if is_wrapped or any(function is entered for _, entered in trail.calls):
            return None
        inside = replace(
            trail, calls=(*trail.calls, (trail.node, function)), is_kept=trail.is_kept and bool(trail.calls)
        )
        yields = function.body.nodes("yield")
        trails += [
            replace(inside, node=each.args[0], path=trail.path if each.name else trail.path[1:]) for each in yields
        ]
        trails += [replace(inside, node=each.args[0]) for each in function.body.nodes("return") if not yields]
    return trails


def applied_to(function: Node) -> Node | None:
    """What a lambda is given the elements of, as in `filter(lambda x: ..., xs)` or `column.apply(lambda x: ...)`."""
    user = function.parent
    if function.name != "<lambda>" or len(function.body.parameters) != 1 or user is None:
        return None
    call = user.parent if (user.op, user.name) == ("keyword", "key") else user
    if call is None or call.op != "call":
        return None
    if call.receiver is not None:
        return call.receiver if call.name in ("apply", "map") and len(call.args) == 2 else None
    others = [each for each in call.positional if each is not function]
    return others[0] if call.name in ("filter", "map", "sorted", "min", "max") and len(others) == 1 else None


def starred_key(call: Node, star: Node, parameter: Node) -> Key:
    """Which element of `*star` fills a parameter."""
    if star.name == "**":
        return Key(parameter.name)
    scope = parameter.scope
    wanted = [each for each in scope.parameters[: scope.row.positional] if each.name not in ("self", "cls")]
    arguments = call.positional
    stars = [each for each in arguments if each.op == "star"]
    if parameter not in wanted:
        return ANY
    position = wanted.index(parameter) - arguments.index(star)
    # Several stars are taken to be of one length, as in `distance(*here, *there)`.
    length = max((len(wanted) - len(arguments)) // len(stars) + 1, 1)
    return Key(position if len(stars) == 1 else (position - stars.index(star) * (length - 1)) % length)
