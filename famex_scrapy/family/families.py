"""Group pages into families, by host and navbar."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Self

from famex_scrapy.page.navbar import Navbar, navbar_hash, nearly_equal
from famex_scrapy.store.base import Store
from famex_scrapy.store.shelf import Shelf

# Past these numbers a new navbar joins the host's family of pages without one. A host whose
# pages each open with other links has no navbar to go by.
_MOST_FAMILIES = 16
_MOST_UNCONFIRMED = 4
# A navbar is confirmed when this many pages have shown it.
_CONFIRMED = 3
_FAMILIES_IN_MEMORY = 4096
_STORED = ("navbar", "pages", "languages")


@dataclass(slots=True)
class Family:
    host: str
    navbar: Navbar
    pages: int = 0
    languages: Counter[str] = field(default_factory=Counter)  # of the pages that left no doubt
    key: str = field(init=False)

    def __post_init__(self) -> None:
        self.key = f"{self.host}/{navbar_hash(self.navbar)}"


@dataclass(slots=True)
class _Host:
    families: list[Family] = field(default_factory=list)

    @property
    def weight(self) -> int:
        return len(self.families)

    def with_navbar(self, navbar: Navbar) -> Family | None:
        same = next((family for family in self.families if family.navbar == navbar), None)
        return same or next((f for f in self.families if nearly_equal(f.navbar, navbar)), None)

    def to_json(self) -> list[dict[str, Any]]:
        return [{name: getattr(f, name) for name in _STORED} for f in self.families]

    @classmethod
    def from_json(cls, host: str, data: list[dict[str, Any]]) -> Self:
        own = (Family(host, tuple(f["navbar"]), f["pages"], Counter(f["languages"])) for f in data)
        return cls(list(own))


class Families:
    """Every host's families: the recently used in memory, all of them in the store."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._hosts = Shelf(store, "families", _Host, _FAMILIES_IN_MEMORY, self._catch_up)

    def join(self, host: str, navbar: Navbar) -> Family:
        """Method A, step 1: add a page to the family of its host and navbar."""
        known = self._hosts.to_change(host)
        family = known.with_navbar(navbar)
        if family is None:
            self._catch_up(host)
            unconfirmed = sum(other.pages < _CONFIRMED for other in known.families)
            is_full = unconfirmed >= _MOST_UNCONFIRMED or len(known.families) >= _MOST_FAMILIES
            family = known.with_navbar(navbar) or (known.with_navbar(()) if is_full else None)
            if family is None:
                known.families.append(family := Family(host, () if is_full else navbar))
        family.pages += 1
        return family

    def find(self, key: str) -> Family:
        host = key.rpartition("/")[0]
        known = next((family for family in self.of_host(host) if family.key == key), None)
        return known or self.join(host, ())  # the store was out when the host left memory

    def of_host(self, host: str) -> list[Family]:
        return self._hosts.get(host).families

    def save(self, host: str | None = None) -> None:
        """Save one host's families, or all."""
        self._hosts.save(host)

    def _catch_up(self, host: str) -> None:
        """Take over the families that other crawls on the store have found."""
        if self._store.lasting and (theirs := self._hosts.stored(host)):
            ours = self._hosts.get(host)
            for family in theirs.families:
                if ours.with_navbar(family.navbar) is None and ours.weight < _MOST_FAMILIES:
                    ours.families.append(family)
