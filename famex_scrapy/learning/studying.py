"""Study pages that no template has read: count them, judge their slots, and learn from them."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from famex_scrapy.learning.judging import judge
from famex_scrapy.learning.learn import learn
from famex_scrapy.learning.listings import listing_probability
from famex_scrapy.learning.rarity import rarity_of
from famex_scrapy.learning.site import Track
from famex_scrapy.learning.sites import Sites
from famex_scrapy.learning.table import BlockTable, block_table
from famex_scrapy.page.page import Page, ParsedPage
from famex_scrapy.template.entries import LONG_LIST

# From this probability on a page is a listing, where nothing else is known.
LISTING = 0.5
# With fewer pages to compare, the dictionary can't find a listing's text, and the forest does.
FEW_PEERS = 3
# Held pages' tables stay in memory up to this many blocks in all. Others are made again.
_BLOCKS_IN_MEMORY = 20_000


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
