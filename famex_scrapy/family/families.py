"""Group pages into families, and keep what each family has taught."""

import json
import logging
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.family.template import Template
from famex_scrapy.page.navbar import Navbar, navbar_hash, nearly_equal
from famex_scrapy.store.base import Store

logger = logging.getLogger(__name__)
_T = TypeVar("_T")

# Past these numbers a new navbar joins the host's family of pages without one. A host whose
# pages each open with other links has no navbar to go by.
_MOST_FAMILIES = 16
_MOST_UNCONFIRMED = 4
# A navbar is confirmed when this many pages have shown it.
_CONFIRMED = 3
_MOST_TEMPLATES = 12
# How much stays in memory; the rest waits in the store.
_HOSTS_IN_MEMORY = 256
_STRINGS_IN_MEMORY = 100_000


@dataclass(slots=True)
class Family:
    host: str
    navbar: Navbar
    pages: int = 0
    templates: list[Template] = field(default_factory=list)
    key: str = field(init=False)

    def __post_init__(self) -> None:
        self.key = f"{self.host}/{navbar_hash(self.navbar)}"

    @property
    def confirmed(self) -> bool:
        return self.pages >= _CONFIRMED

    def adopt(self, learned: Template) -> None:
        """Keep a template. Learning the same container again adds to its support."""
        for position, known in enumerate(self.templates):
            if known.layout == learned.layout:
                better = learned if learned.support >= known.support else known
                better.support = known.support + learned.support
                self.templates[position] = better
                return
        if len(self.templates) == _MOST_TEMPLATES:
            self.templates.remove(min(self.templates, key=lambda known: known.last_used))
        learned.last_used = self.pages
        self.templates.append(learned)

    def to_json(self) -> dict[str, Any]:
        templates = [template.to_json() for template in self.templates]
        return {"navbar": self.navbar, "pages": self.pages, "templates": templates}

    @classmethod
    def from_json(cls, host: str, data: dict[str, Any]) -> Self:
        templates = [Template.from_json(template) for template in data["templates"]]
        return cls(host, tuple(data["navbar"]), data["pages"], templates)


class Families:
    """Every host's families: the recently used in memory, all of them in the store."""

    def __init__(self, store: Store, method: str) -> None:
        self._store, self._method = store, method
        self._hosts: OrderedDict[str, list[Family]] = OrderedDict()
        self._dictionaries: OrderedDict[str, Dictionary] = OrderedDict()

    def join(self, host: str, navbar: Navbar) -> Family:
        """Method A, step 1: add a page to the family of its host and navbar."""
        families = self.of_host(host)
        family = _with_navbar(families, navbar)
        if family is None:
            unconfirmed = sum(not known.confirmed for known in families)
            if unconfirmed >= _MOST_UNCONFIRMED or len(families) >= _MOST_FAMILIES:
                navbar = ()
            family = _with_navbar(families, navbar)
        if family is None:
            families.append(family := Family(host, navbar))
        family.pages += 1
        return family

    def find(self, key: str) -> Family:
        host = key.rpartition("/")[0]
        for family in self.of_host(host):
            if family.key == key:
                return family
        return self.join(host, ())  # the store was out of reach when the host left memory

    def of_host(self, host: str) -> list[Family]:
        if host in self._hosts:
            self._hosts.move_to_end(host)
        else:
            if len(self._hosts) >= _HOSTS_IN_MEMORY:
                self._save_host(next(iter(self._hosts)))
                self._hosts.popitem(last=False)
            self._hosts[host] = self._load_host(host)
        return self._hosts[host]

    def dictionary(self, family: Family) -> Dictionary:
        if family.key in self._dictionaries:
            self._dictionaries.move_to_end(family.key)
        else:
            strings = sum(len(known.counts) for known in self._dictionaries.values())
            while strings > _STRINGS_IN_MEMORY or len(self._dictionaries) >= _HOSTS_IN_MEMORY:
                self._save_dictionary(next(iter(self._dictionaries)))
                strings -= len(self._dictionaries.popitem(last=False)[1].counts)
            name = f"dictionary:{self._method}:{family.key}"
            self._dictionaries[family.key] = self._load(name, Dictionary.from_json) or Dictionary()
        return self._dictionaries[family.key]

    def catch_up(self, host: str) -> bool:
        """Take over what other crawls on the store have learned. Tell whether there was any."""
        if not self._store.lasting:
            return False
        families, news = self._hosts[host], False
        for theirs in self._load_host(host):
            ours = _with_navbar(families, theirs.navbar)
            if ours is None and len(families) < _MOST_FAMILIES:
                families.append(theirs)
            elif ours is not None:
                for template in theirs.templates:
                    known = next((t for t in ours.templates if t.layout == template.layout), None)
                    if known and known.support < template.support:
                        ours.templates[ours.templates.index(known)] = template
                        news = True
                    elif not known and len(ours.templates) < _MOST_TEMPLATES:
                        ours.templates.append(template)
                        news = True
        return news

    def share(self, family: Family) -> None:
        """Store a family's lessons now, for other crawls and in case this one is killed."""
        if self._store.lasting:
            self._save_host(family.host)
            if family.key in self._dictionaries:
                self._save_dictionary(family.key)

    def save(self) -> None:
        if self._store.lasting:
            for host in self._hosts:
                self._save_host(host)
            for key in self._dictionaries:
                self._save_dictionary(key)

    def _load_host(self, host: str) -> list[Family]:
        return (
            self._load(f"host:{host}", lambda data: [Family.from_json(host, f) for f in data]) or []
        )

    def _load(self, name: str, build: Callable[[Any], _T]) -> _T | None:
        try:
            return build(json.loads(stored)) if (stored := self._store.load(name)) else None
        except (KeyError, TypeError, ValueError):
            logger.warning("The store's entry %s is damaged, and will be learned again", name)
            return None

    def _save_host(self, host: str) -> None:
        self.catch_up(host)
        data = [family.to_json() for family in self._hosts[host]]
        self._store.save(f"host:{host}", json.dumps(data))

    def _save_dictionary(self, key: str) -> None:
        if (dictionary := self._dictionaries[key]).pages:
            self._store.save(f"dictionary:{self._method}:{key}", json.dumps(dictionary.to_json()))


def _with_navbar(families: list[Family], navbar: Navbar) -> Family | None:
    for family in families:
        if family.navbar == navbar:
            return family
    return next((family for family in families if nearly_equal(family.navbar, navbar)), None)
