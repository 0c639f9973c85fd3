"""Which of the project's functions a call runs, and what it gives back."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from uncertlint.catalogue import ELEMENT
from uncertlint.catalogue.vocabulary import library_table
from uncertlint.flow import Node
from uncertlint.project import library, measuring, members, parameters, routes, steps
from uncertlint.project.annotations import annotation_of, declared_type
from uncertlint.project.classes import class_of, own_class
from uncertlint.project.facts import (
    EXACT,
    OPAQUE,
    UNCERTAIN,
    UNKNOWN,
    Defined,
    Estimate,
    Fact,
    Instance,
    Outside,
    Quality,
    Step,
    Value,
    inside,
    union,
)
from uncertlint.project.imports import RUNTIME

if TYPE_CHECKING:
    from uncertlint.project.analysis import Analysis

# Objects of a class that more files than this make aren't told apart.
MOST_MAKERS = 6
CONSTANTS = ("literal", "text")


class Invocation(NamedTuple):
    function: Node
    """A function, or a record's class."""
    call: Node
    positional: tuple[Node, ...]
    skips_self: bool
    has_keywords: bool = True
    """Whether the call's keywords are the function's."""
    takes_elements: bool = False
    """As `map` does."""
    preset: Node | None = None
    """A `functools.partial` call, whose positional arguments lead `positional`."""

    @property
    def keywords(self) -> list[Node]:
        given = filter(None, (self.preset, self.call if self.has_keywords else None))
        return [each for call in given for each in call.args[1 + len(call.positional) :]]


def _invocation(target: Defined, call: Node, positional: tuple[Node, ...]) -> Invocation:
    leading = target.preset.positional[1:] if target.preset else ()
    return Invocation(target.node, call, (*leading, *positional), target.is_bound, preset=target.preset)


def is_partial(analysis: Analysis, node: Node) -> bool:
    return node.op == "call" and analysis.names.dotted(node.args[0]) == "functools.partial" and bool(node.positional)


def targets(analysis: Analysis, call: Node) -> Value:
    """What is called."""
    callee = call.args[0]
    if dotted := analysis.names.dotted(callee):
        return routes.outside(analysis, dotted) or OPAQUE
    if not analysis.is_close(call) and not is_plain(analysis, call):
        return OPAQUE
    if callee.op != "attribute":
        return {fact for fact in analysis.concrete(callee) if not fact.at}
    step = Step(callee.name, call)
    return union(
        steps.member(analysis, fact, step, is_attribute=True, is_called=True)
        for fact in analysis.concrete(callee.args[0])
        if not fact.at
    )


def is_plain(analysis: Analysis, call: Node) -> bool:
    """Whether the text says what is called: a definition by its name, or a method of `self`."""
    receiver = call.receiver
    if receiver is not None and (receiver.name == "super" or own_class(receiver)):
        return True
    return analysis.names.value(call.args[0]).op in ("function", "class") or call.name == "cls"


def result(analysis: Analysis, call: Node) -> Value:
    dotted = analysis.names.dotted(call.args[0])
    if dotted == "functools.partial" and call.positional:
        return _preset(analysis, call)
    if dotted and (known := library.function(analysis, call, dotted)) is not None:
        return known
    known = None if dotted else library.method(analysis, call)
    facts: set[Fact] = set(known or ())
    for target in analysis.ask(targets, call):
        if type(target) is Outside:
            # Calling a library's network runs it.
            if not dotted and analysis.catalogue.match(f"{target.route}.__call__"):
                target = target._replace(route=f"{target.route}.__call__")
            facts |= library.catalogued(analysis, target, call, is_known=known is not None)
        elif type(target) is Defined:
            facts |= _of_defined(analysis, target, call)
        elif type(target) is Instance:
            facts |= _of_callable(analysis, target, call)
        elif type(target) is Estimate and target.reading.node is call:
            facts.add(target)
        elif known is None:
            facts |= _of_other(analysis, target, call)
    return measuring.with_call(analysis, call, facts)


def _preset(analysis: Analysis, call: Node) -> Value:
    functions = analysis.concrete(call.positional[0]) if analysis.is_close(call) else OPAQUE
    return {
        fact._replace(preset=call)
        if type(fact) is Defined and fact.node.op == "function" and not fact.preset
        else fact
        if type(fact) in (Outside, Estimate)
        else UNKNOWN
        for fact in functions
    }


def mapped(analysis: Analysis, call: Node) -> list[Value]:
    """What each of the project's functions that a `map` or an `apply` may run gives."""
    return [_of_invocation(analysis, invocation) for invocation in _run_for_program(analysis, call)]


def _of_defined(analysis: Analysis, target: Defined, call: Node) -> Value:
    node = target.node
    if node.op == "class":
        if all((each.args[0] if each.op == "keyword" else each).op in CONSTANTS for each in call.args[1:]):
            return {Instance((), node, "constant")}
        is_rare = len(analysis.workspace.paths_with("call", node.name)) <= MOST_MAKERS
        return {Instance((), node, "itself", call if is_rare else None)}
    if _is_lifted(analysis, node):
        return {UNCERTAIN}
    if (route := own_route(analysis, node)) and analysis.catalogue.entry(route):
        return routes.called(analysis, Outside((), route), call)
    invocation = _invocation(target, call, call.positional)
    return _of_invocation(analysis, invocation) if parameters.fits(analysis, invocation) else OPAQUE


def _of_invocation(analysis: Analysis, invocation: Invocation) -> Value:
    return parameters.filled_in(analysis, analysis.ask(returned, invocation.function), invocation)


def _of_callable(analysis: Analysis, instance: Instance, call: Node) -> Value:
    methods = members.of_instance(analysis, instance, "__call__", call, is_called=True)
    values = [_of_defined(analysis, each, call) if type(each) is Defined else OPAQUE for each in methods]
    # Calling a network runs its `forward`.
    bases = (Outside((), f"{base}.forward") for base in analysis.classes.library_bases(instance.of))
    return union(
        [*values, *(routes.called(analysis, base, call) for base in bases if analysis.catalogue.match(base.route))]
    )


def _of_other(analysis: Analysis, target: Fact, call: Node) -> Value:
    if type(target) is Estimate and call.receiver is None and target.route == target.reading.path != "":
        # `read = sensor.read`, then `read()`: the reading is taken here.
        return routes.called(analysis, Outside((), target.route), call)
    if target == UNKNOWN:
        return library.unknown(analysis, call)
    return {target if type(target) in (Estimate, Quality) else UNKNOWN}


def returned(analysis: Analysis, function: Node) -> Value:
    """In terms of its parameters."""
    module, body = function.module, function.body
    yields = [
        each for each in module.named("yield", "", body) + module.named("yield", "from", body) if each.scope is body
    ]
    if yields:
        return union(inside(() if each.name else (ELEMENT,), analysis.value(each.args[0])) for each in yields)
    returns = [each for each in module.named("return", "", body) if each.scope is body]
    value = union(map(analysis.value, returns)) if returns else OPAQUE
    return value | declared_type(analysis, annotation_of(function)) if UNKNOWN in value else value


def invocations(analysis: Analysis, call: Node) -> set[Invocation]:
    found = set(_run_for_program(analysis, call))
    for target in EXACT if analysis.names.dotted(call.args[0]) else analysis.ask(targets, call):
        if type(target) is Instance:
            methods = members.of_instance(analysis, target, "__call__", call, is_called=True)
            found |= {Invocation(each.node, call, call.positional, True) for each in methods if type(each) is Defined}
        elif type(target) is Defined and target.node.op == "class":
            found.add(construction(analysis, target.node, call))
        elif type(target) is Defined and not _is_lifted(analysis, target.node):
            found.add(_invocation(target, call, call.positional))
    return {invocation for invocation in found if parameters.fits(analysis, invocation)}


def construction(analysis: Analysis, cls: Node, call: Node) -> Invocation:
    constructor = analysis.classes.constructor(cls)
    return Invocation(constructor, call, call.positional, constructor is not cls)


def _run_for_program(analysis: Analysis, call: Node) -> Iterator[Invocation]:
    """`Thread(target=f, args=...)`, `map(f, values)` and their like."""
    style = library_table("runners").get(call.name)
    if style is None or not analysis.is_close(call):
        return
    given = call.positional
    function, passed = next(iter(given), None), given[1:]
    if style == "packed":
        packed = call.keyword("args") or (given[-1] if passed else None)
        function = call.keyword("target") or call.keyword("function") or (given[-2] if passed else function)
        passed = packed.args if packed is not None and packed.op in ("tuple", "list") else ()
    elif style == "keyed":
        function, passed = call.keyword("key"), given[:1] or call.args[0].args
    elif style == "folding":
        passed = (*passed[-1:], *passed[:1])
    elif style == "piping":
        passed = (*call.args[0].args, *passed)
    elif style == "mapping" and not passed:
        passed = call.args[0].args
    for target in analysis.concrete(function) if function is not None else EXACT:
        if type(target) is Defined and target.node.op == "function" and not target.at:
            is_each, has_keywords = style in ("mapping", "keyed", "folding"), style in ("trailing", "piping")
            yield _invocation(target, call, passed)._replace(has_keywords=has_keywords, takes_elements=is_each)


def _is_lifted(analysis: Analysis, function: Node) -> bool:
    return any(analysis.names.dotted(each) == f"{RUNTIME}.lift" for each in function.args)


def own_route(analysis: Analysis, node: Node) -> str | None:
    """The dotted name of a function or class of the project, if the user's own sources may speak of it."""
    module = analysis.users_module(node.module)
    if module is None:
        return None
    cls = class_of(node)
    return f"{module}.{cls.name}.{node.name}" if cls else f"{module}.{node.name}"
