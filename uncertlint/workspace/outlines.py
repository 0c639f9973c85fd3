"""Which texts have a name in their outline."""

from collections.abc import Iterable, Mapping

from uncertlint.workspace.concordance import Concordance

Outline = dict[str, str]
"""By role. Each role's names are one string, which loads far faster than a list."""

_SEPARATOR = "\0"


def packed(names: Mapping[str, Iterable[str]]) -> Outline:
    return {role: _SEPARATOR.join(["", *each, ""]) for role, each in names.items()}


def has_name(names: str, name: str) -> bool:
    return f"{_SEPARATOR}{name}{_SEPARATOR}" in names


def _unpacked(names: str) -> list[str]:
    return names.split(_SEPARATOR)[1:-1]


class Outlines:
    """By digest, so that nothing in it can go out of date."""

    def __init__(self, by_digest: dict[str, Outline]) -> None:
        self.by_digest = by_digest
        self._roles: dict[str, Concordance[str]] = {}

    def digests_with(self, role: str, name: str) -> list[str]:
        if role not in self._roles:
            names = {digest: outline.get(role, "") for digest, outline in self.by_digest.items()}
            self._roles[role] = Concordance(names, _unpacked, has_name)
        return self._roles[role].containing(name)
