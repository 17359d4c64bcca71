"""What each host has taught. Its families share it: a stray navbar must not split a site."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from famex_scrapy.family.dictionary import STRINGS_IN_MEMORY, Dictionary
from famex_scrapy.page.keys import NOT_TEXT
from famex_scrapy.page.table import BlockTable
from famex_scrapy.store.base import Store
from famex_scrapy.store.shelf import Shelf
from famex_scrapy.template import format_1
from famex_scrapy.template.learning.learn import Layout, learn
from famex_scrapy.template.learning.rarity import count_page
from famex_scrapy.template.learning.sample import Sample
from famex_scrapy.template.likely_listings import LikelyListings
from famex_scrapy.template.template import Template

# More samples than this teach no more, and each learning reads them all.
_MOST_SAMPLES = 40
# Of them, at most this many are from layouts that no other page has.
_MOST_STRAYS = 10
_MOST_BOILERPLATE = 2000
_MOST_LISTS = 6
# In strings: every page needs its site, so there is room for most of a thousand.
_SITES_IN_MEMORY = 5 * STRINGS_IN_MEMORY


@dataclass(slots=True)
class Site:
    """All that is needed to read a page of a known layout."""

    templates: list[Template] = field(default_factory=list)
    boilerplate: set[str] = field(default_factory=set)  # the keys that several pages have
    lists: list[str] = field(default_factory=list)  # the selectors of its listings' links
    examined: int = 0  # how many pages have been samples: of two versions, the later has more
    likely_listings: LikelyListings = field(default_factory=LikelyListings)  # not stored

    @property
    def weight(self) -> int:
        return len(self.boilerplate) + sum(len(template.names) for template in self.templates)

    def to_json(self) -> dict[str, Any]:
        templates = [template.to_json() for template in self.templates]
        boilerplate = sorted(self.boilerplate)
        rest = {"lists": self.lists, "examined": self.examined}
        return {"templates": templates, "boilerplate": boilerplate, **rest}

    @classmethod
    def from_json(cls, _: str, data: dict[str, Any]) -> Self:
        templates = list(map(Template.from_json, data["templates"]))
        return cls(templates, set(data["boilerplate"]), data["lists"], data["examined"])


@dataclass(slots=True)
class _Samples:
    samples: list[Sample] = field(default_factory=list)

    @property
    def weight(self) -> int:
        return sum(2 * len(sample.size) for sample in self.samples)

    def to_json(self) -> list[dict[str, Any]]:
        return [sample.to_json() for sample in self.samples]

    @classmethod
    def from_json(cls, _: str, data: list[dict[str, Any]]) -> Self:
        return cls(list(map(Sample.from_json, data)))


class Sites:
    """A host's dictionary and samples are large, and are loaded only to learn."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._sites = Shelf(
            store, "site", Site.from_json, self._first_site, _SITES_IN_MEMORY, self.catch_up
        )
        self._dictionaries = Shelf(
            store, "strings", Dictionary.from_json, self._first_dictionary, STRINGS_IN_MEMORY
        )
        self._samples = Shelf(
            store, "samples", _Samples.from_json, lambda _: _Samples(), STRINGS_IN_MEMORY
        )

    def site(self, host: str) -> Site:
        return self._sites.get(host)

    def dictionary(self, host: str) -> Dictionary:
        return self._dictionaries.get(host)

    def count(self, host: str, table: BlockTable) -> None:
        count_page(table, self._dictionaries.to_change(host))

    def learn(self, host: str, new: Sequence[Sample]) -> list[Layout]:
        """Learn the host's templates afresh, from its earlier samples and the *new* ones."""
        site, kept = self._sites.to_change(host), self._samples.to_change(host)
        urls = {sample.url for sample in new}
        layouts = learn([*(sample for sample in kept.samples if sample.url not in urls), *new])
        inherited = [t for t in site.templates if t.is_inherited and t.doubts < t.support]
        site.templates = [layout.template for layout in layouts if layout.template.support]
        site.templates += inherited
        site.boilerplate = _boilerplate(self.dictionary(host))
        site.examined += len(new)
        worth_keeping = _worth_keeping(layouts)
        kept.samples = [sample for sample in [*kept.samples, *new] if sample in worth_keeping]
        return layouts

    def learn_list(self, host: str, selector: str) -> None:
        if selector not in self.site(host).lists:
            site = self._sites.to_change(host)
            site.lists = [*site.lists, selector][-_MOST_LISTS:]

    def catch_up(self, host: str) -> bool:
        """Take over what another crawl on the store has learned, if that is more."""
        theirs = self._sites.stored(host) if self._store.lasting else None
        if theirs is None or theirs.examined <= self._sites.get(host).examined:
            return False
        for shelf in (self._sites, self._dictionaries, self._samples):
            shelf.forget(host)
        return True

    def save(self, host: str | None = None) -> None:
        """Save what one host has taught, or all."""
        for shelf in (self._sites, self._dictionaries, self._samples):
            shelf.save_all() if host is None else shelf.save(host)

    def _first_site(self, host: str) -> Site:
        templates = format_1.templates(self._store, host) if self._store.lasting else []
        return Site(templates, _boilerplate(self._dictionaries.get(host))) if templates else Site()

    def _first_dictionary(self, host: str) -> Dictionary:
        return format_1.dictionary(self._store, host) if self._store.lasting else Dictionary()


def _boilerplate(dictionary: Dictionary) -> set[str]:
    repeated = Counter({key: pages for key, pages in dictionary.counts.items() if pages > 1})
    keys = (key for key, _ in repeated.most_common() if not key.startswith(2 * NOT_TEXT))
    return {key for key, _ in zip(keys, range(_MOST_BOILERPLATE), strict=False)}


def _worth_keeping(layouts: Iterable[Layout]) -> set[Sample]:
    """Keep the pages that teach something. When they are too many, the largest layout gives way."""
    groups = [[sample for sample in layout.agreement if sample.teaches] for layout in layouts]
    strays = [group[0] for group in groups if len(group) == 1][-_MOST_STRAYS:]
    groups = [group for group in groups if len(group) > 1]
    for _ in range(len(strays) + sum(map(len, groups)) - _MOST_SAMPLES):
        del max(groups, key=len)[0]
    return {*strays, *(sample for group in groups for sample in group)}
