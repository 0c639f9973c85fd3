"""Where a value goes next."""

from collections.abc import Iterator, Sequence

from uncertlint.flow import Node
from uncertlint.project import Project
from uncertlint.rewrite.vocabulary import listed


def next_values(project: Project, node: Node) -> Iterator[Node]:
    """Into an expression, a variable, a callee or a caller."""
    if node.op in ("bind", "parameter"):
        yield from node.uses
        yield from project.loads(node) if node.scope.kind in ("module", "class") else ()
    elif node.op == "set_attribute":
        yield from project.loads(node)
    elif node.op == "set_item":
        holder = node.args[0]
        reads = (
            use.parent
            for bind in (holder.definitions if holder.op == "name" else project.stores(holder))
            for use in next_values(project, bind)
        )
        yield from (
            read
            for read in reads
            if read is not None and read.op == "item" and read.args[1].label == node.args[1].label
        )
    elif node.op in ("return", "yield") and (function := node.scope.node) is not None:
        yield from project.callers(function)
        yield from [function] if node.scope.kind == "lambda" else ()
    for user in node.users:
        call = user.parent if user.op == "keyword" else user
        callees = project.callees(call) if call is not None and call.op == "call" and call.args[0] is not node else ()
        for function in callees:
            assert call is not None
            if function.op == "function":
                yield from (
                    parameter for parameter, given in project.arguments(call, function).items() if given is node
                )
        if user.op == "call" and user.args[0] is not node and listed(user.name, "adding_methods"):
            yield from holders_of(project, user)
        yield user


def holders_of(project: Project, call: Node) -> Sequence[Node]:
    """What binds the object that a method is called on."""
    owner = call.receiver
    return () if owner is None else owner.definitions if owner.op == "name" else project.stores(owner)
