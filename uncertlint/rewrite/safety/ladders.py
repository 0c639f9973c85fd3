"""Comparisons that only make sense together: the rungs of a ladder, and complementary tests."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise, starmap

from uncertlint.flow import Node, Statement
from uncertlint.rewrite.context import Context
from uncertlint.rewrite.decisions.decision import Decision, Link
from uncertlint.rewrite.outcome import Obstacle
from uncertlint.rewrite.program.site import unalias
from uncertlint.rewrite.refusal import Refusal
from uncertlint.rewrite.safety.arms import head_of
from uncertlint.rewrite.safety.bounds import Bound, bounds_in, comes_after, is_later_rung
from uncertlint.rewrite.safety.hysteresis import hysteresis

MOST_ALIKE = 20
NESTED_MARGINS = 2.56
"""In standard deviations, at the usual α."""


def can_both_run(first: Statement, second: Statement) -> bool:
    """False for tests in opposite arms of a branch, or one inside the arm that the other opens."""
    if is_later_rung(first, second):
        return True
    paths = [[each, *each.enclosing] for each in (first, second)]
    arms = {inner.parent: inner.row.arm for inner in paths[0]}
    opposed = any(arms.get(inner.parent, inner.row.arm) != inner.row.arm for inner in paths[1])
    return not opposed and first not in paths[1][1:]


def complements(bounds: list[Bound]) -> dict[Link, Link]:
    """For each link that must take what an earlier one gives up: that earlier link."""
    found: dict[Link, Link] = {}
    bands = set(bands_among(bounds))
    alike: dict[object, list[Bound]] = {}
    for later in bounds:
        for earlier in reversed(alike.get((later.threshold, not later.above), [])[-MOST_ALIKE:]):
            if later.link.comparison is earlier.link.comparison or earlier.link in found:
                continue
            exact = earlier.strict != later.strict and can_both_run(earlier.statement, later.statement)
            # A band that stops at an earlier rung's threshold would otherwise hand those values to the wrong arm.
            if exact or (comes_after(earlier, later) and (not later.strict or later in bands)):
                found[later.link] = earlier.link
                break
        alike.setdefault((later.threshold, later.above), []).append(later)
    return found


def bands_among(bounds: list[Bound]) -> list[Bound]:
    """Those that share their statement with a bound on the other side."""
    sides = {(bound.statement, bound.above) for bound in bounds}
    return [bound for bound in bounds if (bound.statement, not bound.above) in sides]


def rungs(bounds: list[Bound]) -> Iterator[tuple[Bound, Bound]]:
    """Pairs of constant thresholds on one subject, in one ladder."""
    by_block: dict[int, list[Bound]] = {}
    for bound in bounds:
        if bound.number is not None:
            by_block.setdefault(id(head_of(bound.statement).siblings), []).append(bound)
    for block in by_block.values():
        for position, first in enumerate(block):
            yield from (
                (first, second) for second in block[position + 1 : position + MOST_ALIKE] if comes_after(first, second)
            )


def make_a_band(pair: tuple[Bound, Bound]) -> bool:
    """Two `if`s that aren't a ladder, but still mark off a band: one inside the other, or both setting one grade."""
    first, second = (bound.statement for bound in pair)
    if any(bound.number is None for bound in pair) or first.kind != "if" or second.kind != "if" or first is second:
        return False
    if first.body == [second]:
        return pair[0].faces(pair[1])
    graded = [
        {node.label for each in branch.body for node in each.own_values if node.op in ("bind", "set_attribute")}
        for branch in (first, second)
    ]
    return first.siblings is second.siblings and not pair[0].faces(pair[1]) and bool(graded[0] & graded[1])


def usable_width(first: Bound, second: Bound) -> float:
    """Nested tests each give up a margin at their own edge, where a ladder's rungs move together."""
    width = abs((first.number or 0) - (second.number or 0))
    return width / NESTED_MARGINS if first.statement.body == [second.statement] else width


def leaves_a_gap(pairs: list[tuple[Bound, Bound]]) -> Iterator[Bound]:
    """Rungs such as `<= 50` and `>= 51`, which cover every whole number and would no longer."""
    for first, second in pairs:
        assert first.number is not None and second.number is not None
        touching = 0 < abs(first.number - second.number) <= 1 and not first.strict and not second.strict
        is_whole = first.number % 1 == second.number % 1 == 0
        is_dead_band = not is_whole and not math.isclose(first.number, second.number, rel_tol=0.05)
        apart = touching and not is_dead_band and (first.number > second.number) == first.above
        either_side = first.number == second.number and first.strict and second.strict
        if first.faces(second) and (apart or (either_side and needs_every_value(second.statement))):
            yield from (first, second)


def ladder_of(rung: Statement) -> list[Statement]:
    """An `if` and its `elif`s."""
    ladder = [head_of(rung)]
    while len(ladder[-1].orelse) == 1 and ladder[-1].orelse[0].kind == "elif":
        ladder += ladder[-1].orelse
    return ladder


def needs_every_value(rung: Statement) -> bool:
    """Whether a value that no rung takes would leave a name unbound, a function's result None, or a tie misnamed."""
    ladder = ladder_of(rung)
    tests_a_tie = any(each.head is not None and (each.head.op, each.head.name) == ("compare", "==") for each in ladder)
    gives_a_result = all(any(inner.kind in ("assign", "return") for inner in each.body) for each in ladder)
    return tests_a_tie or (gives_a_result and not ladder[-1].orelse)


def is_looked_up(bound: Bound) -> bool:
    """Whether a threshold comes from a row of a table that a loop goes through."""
    values = [unalias(node) for node in (bound.link.left, bound.link.right)]
    return not bound.ranks and any(
        value.op in ("part", "item") and unalias(value.args[0]).op == "each" and value is not unalias(bound.operand)
        for value in values
    )


class Ladders:
    """How the decisions of one module bear on each other."""

    def __init__(self, context: Context, decisions: list[Decision]) -> None:
        self.context, self.decisions = context, decisions
        self.owners = {link: decision for decision in decisions for link in decision.links}
        # A test that isn't reported stays as it is, so its complement must too.
        thresholds = {node.label for link in self.owners for node in (link.left, link.right)}
        silent = [
            node
            for node in context.module.nodes("compare")
            if node not in context.reported
            and all(each.label in thresholds for each in node.args)
            and not is_rewritten(node)
        ]
        self.subjects: dict[Link, object] = {}
        by_subject: dict[object, list[Bound]] = {}
        for bound in bounds_in(context, sorted([*context.reported, *silent], key=lambda node: node.id)):
            by_subject.setdefault(bound.subject, []).append(bound)
            self.subjects[bound.link] = bound.subject
        self.complements: dict[Link, Link] = {}
        self.repeats: dict[Link, Link] = {}
        """A test that relies on an identical earlier one having gone the same way."""
        self.rungs: dict[Link, list[tuple[Bound, Bound]]] = {}
        self.obstacles: dict[Link, Refusal] = {}
        for bounds in by_subject.values():
            self.study(bounds)
        self.narrowest = {
            link: min(filter(None, starmap(usable_width, pairs)), default=math.inf)
            for link, pairs in self.rungs.items()
        }
        self.set_joint_tests_aside()
        self.paired = {*self.complements, *self.complements.values()}

    def block(self, links: Iterable[Link], reason: str, obstacle: Obstacle = "unsupported") -> None:
        self.obstacles |= dict.fromkeys(links, Refusal(obstacle, reason))

    def set_joint_tests_aside(self) -> None:
        """A joint test of several readings can't be split to meet a complement."""
        paired = {*self.complements, *self.complements.values()}
        for later, earlier in list(self.complements.items()):
            both = self.owners[earlier], self.owners[later]
            joint = [each for each in both if len({self.subjects.get(link) for link in each.links}) > 1]
            if not joint:
                continue
            del self.complements[later]
            ladder = ladder_of(later.comparison.statement)
            is_ladder = earlier.comparison.statement in ladder and len(ladder) > 1
            if not ladder[-1].orelse if is_ladder else all(paired.issuperset(each.links) for each in joint):
                rungs = [link for link in self.owners if is_ladder and link.comparison.statement in ladder]
                self.block(
                    [earlier, later, *rungs],
                    "These tests share out every case, and as joint tests they would leave some to none.",
                )

    def study(self, bounds: list[Bound]) -> None:
        for later, earlier in complements(bounds).items():
            owners = [self.owners.get(earlier), self.owners.get(later)]
            if None in owners:
                self.block(
                    (earlier, later), "The opposite test stays as it is, and the two would no longer cover every value."
                )
            elif owners[0] is not owners[1]:
                self.complements[later] = earlier
        pairs = list(rungs(bounds))
        for pair in (*pairs, *filter(make_a_band, pairwise(bounds))):
            for bound in pair:
                self.rungs.setdefault(bound.link, []).append(pair)
        bands = bands_among(bounds)
        # What the outer edge of a first rung gives up would fall to the `else`, at the ladder's far end.
        paired = {*self.complements, *self.complements.values()}
        in_ladder = {bound.link for pair in pairs for bound in pair}
        split = {link.comparison.statement for link in paired}
        edges = [
            each for each in bands if each.statement.kind == "if" and each.link not in paired and each.link in in_ladder
        ]
        misplaced = [
            *leaves_a_gap(pairs),
            *(each for each in edges if ladder_of(each.statement)[-1].orelse or each.statement in split),
            *filter(is_looked_up, bands),
        ]
        ladders = {rung for bound in misplaced for rung in ladder_of(bound.statement)}
        links = [bound.link for bound in bounds if bound.statement in ladders]
        self.block(links, "A value that one band of this ladder gives up would land in the wrong arm, or in none.")
        self.block(
            (bound.link for bound in hysteresis(self.context, bounds)),
            "The program already handles this noise, with two thresholds and a state.",
            "hysteresis",
        )
        for first, second in pairwise(sorted(bounds, key=lambda bound: (repr(bound.number), bound.above))):
            is_same = (first.threshold, first.above, first.strict) == (second.threshold, second.above, second.strict)
            if (
                is_same
                and self.owners.keys() >= {first.link, second.link}
                and relies_on(second.statement, first.statement)
            ):
                self.repeats[second.link] = first.link

    def groups(self) -> list[list[Decision]]:
        """Decisions that are rewritten all together or not at all, each group in the order of the source."""
        group_of = {decision: [decision] for decision in self.decisions}
        for later, earlier in (*self.complements.items(), *self.repeats.items()):
            one, other = group_of[self.owners[earlier]], group_of[self.owners[later]]
            if one is not other:
                one += other
                group_of |= dict.fromkeys(other, one)
        unique = {id(group): group for group in group_of.values()}
        return [sorted(group, key=lambda decision: decision.first.id) for group in unique.values()]

    def is_split(self, decision: Decision) -> bool:
        """Whether its links are tested one by one, to meet their complements exactly."""
        return any(link in self.paired for link in decision.links)

    def check(self, group: list[Decision]) -> None:
        for decision in group:
            for link in decision.links:
                if link in self.obstacles:
                    raise self.obstacles[link]

    def check_widths(self, spreads: dict[Link, float | None]) -> None:
        """Refuse every rung of a ladder that has a band narrower than the noise."""
        for link, spread in spreads.items():
            ladder = {bound.link for pair in self.rungs.get(link, ()) for bound in pair}
            narrowest = min((self.narrowest[each] for each in ladder), default=math.inf)
            if spread is not None and narrowest < spread:
                reason = f"These tests mark off a band that is too narrow to tell apart with sigma {spread:.3g}."
                raise Refusal("narrow band", reason)


def relies_on(later: Statement, earlier: Statement) -> bool:
    """Whether the body of one `if` reads a variable that only the body of another binds."""
    reads = (node for each in later.body for node in each.values if node.op == "name" and node.definitions)
    return later is not earlier and any(all(map(earlier.holds, node.definitions)) for node in reads)


def is_rewritten(comparison: Node) -> bool:
    return any(part.op == "attribute" and part.name == "pr" for part in comparison.statement.own_values)
