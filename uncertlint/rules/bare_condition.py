"""UNC005: an uncertain comparison used as a plain condition."""

from collections.abc import Iterator

from uncertlint.flow import Module, Node
from uncertlint.project import Project
from uncertlint.rules.finding import Finding, Rule

RULE = Rule(
    "UNC005",
    "bare-uncertain-condition",
    "An `Uncertain` comparison is used as a condition without saying how sure it must be.",
    finds="""
        A comparison of an `Uncertain` value that Python turns into `True` or `False` by itself: as the test of an `if`,
        a `while` or an `assert`, under `and`, `or` or `not`, or in a chain such as `1 < x < 2`. A function may
        return it first, if all its callers use it so. An explicit `bool(...)` is left alone.
        """,
    matters="""
        It then means "more likely than not", which is much what the plain comparison did. In a chain, or under `and`
        and `or`, each part is also decided alone, so the chance that they hold together is never worked out.
        """,
    bad="""
        from uncertain_t import Uncertain

        room = Uncertain(reading, sigma=0.5)
        if 18 < room < 26:
            print("comfortable")
        """,
    good="""
        from uncertain_t import Uncertain

        room = Uncertain(reading, sigma=0.5)
        if ((room > 18) & (room < 26)).pr(0.9):
            print("comfortable")
        """,
    fix="""
        `uncertlint fix` adds `.pr(0.9)`, or the `--alpha` that you give, and joins a chain, `and` or `or` into one
        event. A decision that protects, such as one that stops or raises, changes only under its own
        `# uncertlint: alpha=` comment. Write `.pr(0.5)` to keep what a single comparison does now.
        """,
)

TESTING = ("if", "elif", "while", "assert", "case")


def find(project: Project, module: Module) -> Iterator[Finding]:
    for compare in module.nodes("compare"):
        if "uncertain" not in project.evidence(compare).qualities:
            continue
        if len(compare.args) > 2:
            problem, advice = "a chain, so each half is", "join the halves with `&` and add `.pr(...)`"
        elif _is_tested(project, compare, set()):
            problem, advice = "a bare condition, so it is", "say how sure it must be with `.pr(...)`"
        else:
            continue
        message = f'`{compare.label}` is uncertain and is {problem} taken as "more likely than not"; {advice}'
        yield Finding(RULE.code, "warning", message, compare)


def _is_tested(project: Project, event: Node, entered: set[Node]) -> bool:
    pending, seen = [event], {event}
    while pending:
        node = pending.pop()
        if node.parent is None and node.statement.head is node and node.statement.kind in TESTING:
            return True
        for user in node.users:
            is_first = user.args[0] is node
            if user.op == "filter" or user.name == "not" or (user.op == "choice" and is_first):
                return True
            if user.op == "comprehension" and is_first and user.parent and user.parent.name in ("any", "all"):
                return True
            if user.op == "boolean" and user.args[-1] is not node:
                return True
            if user.op == "return" and _all_callers_test(project, user.scope.node, entered):
                return True
            carries = user.op in ("boolean", "choice", "walrus") or (
                user.op in ("binary", "unary") and user.name in "&|^~"
            )
            onward = [user, *user.uses] if user.op == "bind" else [user] if carries else []
            pending += [each for each in onward if each not in seen]
            seen.update(onward)
    return False


def _all_callers_test(project: Project, function: Node | None, entered: set[Node]) -> bool:
    """If one of them asks for the probability, the function is right to return the event."""
    if function is None or function in entered:
        return False
    calls = project.callers(function)
    return bool(calls) and all(_is_tested(project, call, entered | {function}) for call in calls)
