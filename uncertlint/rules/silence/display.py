"""Comparisons that only choose how something is shown."""

from uncertlint.catalogue.vocabulary import head, is_in, mentions, words
from uncertlint.flow import Node, Statement
from uncertlint.rules.silence.link import Link

# Where a figure changes its unit: grams to kilograms, seconds to minutes.
UNIT_STEPS = (60, 1000, 1024, 3600, 1e6)


def is_drawing(link: Link) -> bool:
    said = words(link.place.scope.name)
    is_named = (is_in(link.purpose, "silent.drawing") or "plot" in said) and "and" not in said
    return is_named and link.place.op == "compare" and not link.is_declared


def picks_wording(link: Link) -> bool:
    """An arrow or a verb beside the figure that a text shows anyway, or the unit that it is written in."""
    choice = link.choice
    if link.is_declared:
        return False
    if link.place.parent is not None and link.place.parent.op == "text":
        return True
    if link.purpose == "format" and [each.kind for each in link.arm] == ["return"]:
        return True
    if link.limit == 0:
        return choice is not None and choice.parent is not None and choice.parent.op == "text"
    texts = list(choice.args[1:]) if choice else [each.head for each in link.arm if each.kind != "expression"]
    shown = [text is not None and text.op == "text" and _is_rescaled(link, text) for text in texts]
    return link.limit in UNIT_STEPS and any(shown)


def _is_rescaled(link: Link, text: Node) -> bool:
    divisions = (each.args for each in text.walk() if each.op == "binary" and each.name in ("/", "//"))
    return any(top.label in link.subjects and bottom.number == link.limit for top, bottom in divisions)


def picks_style(link: Link) -> bool:
    """The name of a colour or an icon on a screen. A lamp's colour is a signal, and so a decision."""
    if link.is_declared:
        return False
    if choice := link.choice:
        while choice.parent is not None and choice.parent.op == "choice":
            choice = choice.parent
        return _is_text(choice.args[1]) and choice.parent is not None and _is_style(choice.parent)
    return bool(link.arm) and all(map(_sets_style, link.arm))


def _sets_style(statement: Statement) -> bool:
    value = statement.head if statement.kind in ("assign", "return") else None
    return value is not None and _is_text(value) and _is_style(statement.own_values[-1])


def _is_text(value: Node) -> bool:
    if (value.op, value.name) == ("binary", "+"):
        return _is_text(value.args[1])
    return isinstance(value.literal, str) or (value.op == "name" and mentions(value.name, "silent.styles"))


def _is_style(holder: Node) -> bool:
    name = holder.scope.name if holder.op == "return" else holder.name
    return is_in(head(name), "silent.styles") and not mentions(name, "silent.lamps")


def only_debugs(link: Link) -> bool:
    """All that hangs on it is a line in the debug log."""
    branch, call = link.branch, link.place.statement.head
    if call is not None and call.op == "call" and call.name in ("debug", "log") and not link.is_declared:
        return True
    if branch is None or branch.orelse or link.is_declared:
        return False
    return all(each.kind == "expression" and each.head and each.head.name == "debug" for each in branch.body)
