"""Each host's site, dictionary and samples: keep them, and study the pages that add to them."""

from collections import Counter, OrderedDict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple, Self

from famex_scrapy.family.dictionary import STRINGS_IN_MEMORY, Dictionary
from famex_scrapy.learning.judging import judge
from famex_scrapy.learning.learn import Layout, learn
from famex_scrapy.learning.listings import listing_probability
from famex_scrapy.learning.rarity import count_page, rarity_of
from famex_scrapy.learning.sample import Sample
from famex_scrapy.learning.site import Site, Track
from famex_scrapy.learning.table import BlockTable, block_table
from famex_scrapy.page.page import Page, ParsedPage
from famex_scrapy.page.text import NOT_TEXT
from famex_scrapy.store.base import Store
from famex_scrapy.store.shelf import Shelf
from famex_scrapy.template.entries import LONG_LIST
from famex_scrapy.template.template import Template

# More samples than this teach no more, and each learning reads them all.
_MOST_SAMPLES = 40
# Of them, at most this many are from layouts that no other page has.
_MOST_STRAYS = 10
_MOST_BOILERPLATE = 2000
# In strings: every page needs its site, so there is room for most of a thousand.
_SITES_IN_MEMORY = 4 * STRINGS_IN_MEMORY

# From this probability on a page is a listing, where nothing else is known.
LISTING = 0.5
# With fewer pages to compare, the dictionary can't find a listing's text, and the forest does.
FEW_PEERS = 3
# Held pages' tables stay in memory up to this many blocks in all. Others are made again.
_BLOCKS_IN_MEMORY = 20_000


@dataclass(slots=True)
class _Samples:
    samples: list[Sample] = field(default_factory=list)

    @property
    def weight(self) -> int:
        return sum(4 * len(sample.size) for sample in self.samples)

    def to_json(self) -> list[dict[str, Any]]:
        return [sample.to_json() for sample in self.samples]

    @classmethod
    def from_json(cls, _: str, data: list[dict[str, Any]]) -> Self:
        return cls(list(map(Sample.from_json, data)))


class Sites:
    """A host's dictionary and samples are large, and are loaded only to learn."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._sites = Shelf(store, "site", Site, _SITES_IN_MEMORY, self.catch_up)
        self._dictionaries = Shelf(store, "strings", Dictionary, STRINGS_IN_MEMORY)
        self._samples = Shelf(store, "samples", _Samples, STRINGS_IN_MEMORY)

    def site(self, host: str) -> Site:
        """Nearly every page changes its site, if only a counter, so it will be saved."""
        return self._sites.to_change(host)

    def templates(self, host: str) -> list[Template]:
        return self._sites.get(host).templates

    def dictionary(self, host: str) -> Dictionary:
        return self._dictionaries.get(host)

    def count(self, host: str, table: BlockTable) -> None:
        count_page(table, self._dictionaries.to_change(host))

    def learn(self, host: str, new: Sequence[Sample]) -> dict[Sample, tuple[Track, float]]:
        """Learn the host's templates afresh, from its earlier samples and the *new* ones.

        Return each sample's template, with the F1 that its own verdicts expect of that.
        """
        kept, urls = self._samples.to_change(host), {sample.url for sample in new}
        layouts = learn([*(sample for sample in kept.samples if sample.url not in urls), *new])
        templates, boilerplate = [t for t, _ in layouts], _boilerplate(self.dictionary(host))
        tracks = self.site(host).relearn(templates, boilerplate, len(new))
        worth_keeping = _worth_keeping(layouts)
        kept.samples = [sample for sample in [*kept.samples, *new] if sample in worth_keeping]
        return {
            sample: (track, agreement)
            for track, layout in zip(tracks, layouts, strict=True)
            for sample, agreement in layout.agreement.items()
        }

    def unlearn(self, host: str, url: str) -> None:
        """Learn the host's templates afresh without this page, if it is one of the samples."""
        if any(sample.url == url for sample in self._samples.get(host).samples):
            kept = self._samples.to_change(host)
            kept.samples = [sample for sample in kept.samples if sample.url != url]
            self.learn(host, [])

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
            shelf.save(host)


def _boilerplate(dictionary: Dictionary) -> frozenset[str]:
    repeated = Counter({key: pages for key, pages in dictionary.counts.items() if pages > 1})
    keys = (key for key, _ in repeated.most_common() if not key.startswith(2 * NOT_TEXT))
    return frozenset(islice(keys, _MOST_BOILERPLATE))


def _worth_keeping(layouts: Iterable[Layout]) -> set[Sample]:
    """Keep the pages that teach something. When they are too many, the largest layout gives way."""
    groups = [[sample for sample in layout.agreement if sample.teaches] for layout in layouts]
    strays = [group[0] for group in groups if len(group) == 1][-_MOST_STRAYS:]
    groups = [group for group in groups if len(group) > 1]
    for _ in range(len(strays) + sum(map(len, groups)) - _MOST_SAMPLES):
        del max(groups, key=len)[0]
    return {*strays, *(sample for group in groups for sample in group)}


class Finding(NamedTuple):
    """What learning has found out about one page."""

    listing_probability: float = 0.0
    track: Track | None = None  # the template that it taught
    agreement: float | None = None  # the F1 that the page's own verdicts expect of that template
    has_own_body: bool = False


class Study:
    def __init__(self, sites: Sites) -> None:
        self._sites = sites
        self._tables: OrderedDict[int, BlockTable] = OrderedDict()
        self._blocks = 0

    def expect(self, page: Page, table: BlockTable) -> None:
        """The page will be studied when its family is released."""
        self._take(page)
        if len(table.texts) > _BLOCKS_IN_MEMORY / 4:
            return  # it would push all others out
        self._tables[hash((page.url, page.html))] = table
        self._blocks += len(table.texts)
        while self._blocks > _BLOCKS_IN_MEMORY:
            self._blocks -= len(self._tables.popitem(last=False)[1].texts)

    def one_page(self, table: BlockTable, host: str) -> Finding:
        self._sites.count(host, table)
        return self._findings([table], host)[0]

    def held_pages(self, pages: Sequence[Callable[[], Page]], host: str) -> list[Finding]:
        """All are counted before any is judged."""
        kept, room = {}, _BLOCKS_IN_MEMORY
        for load in pages:
            self._sites.count(host, table := self._table(load))
            if (room := room - len(table.texts)) >= 0 or len(pages) == 1:
                kept[load] = table
        return self._findings((kept.get(load) or self._table(load) for load in pages), host)

    def _findings(self, tables: Iterable[BlockTable], host: str) -> list[Finding]:
        dictionary, findings, samples = self._sites.dictionary(host), [], {}
        for at, table in enumerate(tables):
            findings.append(Finding(probability := listing_probability(table, dictionary)))
            if probability < LISTING:
                samples[judge(table, dictionary)] = at
            elif len(table.texts) <= LONG_LIST and rarity_of(table, dictionary).peers < FEW_PEERS:
                template = learn([judge(table, dictionary)])[0].template
                findings[at] = Finding(probability, Track(template), None, True)
        for sample, taught in self._sites.learn(host, list(samples)).items() if samples else ():
            if (own := samples.get(sample)) is not None:
                findings[own] = Finding(findings[own].listing_probability, *taught, sample.teaches)
        return findings

    def _table(self, load: Callable[[], Page]) -> BlockTable:
        return self._take(page := load()) or block_table(ParsedPage(page))

    def _take(self, page: Page) -> BlockTable | None:
        if table := self._tables.pop(hash((page.url, page.html)), None):
            self._blocks -= len(table.texts)
        return table
