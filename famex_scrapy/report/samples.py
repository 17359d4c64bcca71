"""Keep a few pages of some families, with what became of each of their blocks."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from famex_scrapy.body import Body
from famex_scrapy.family.families import Family
from famex_scrapy.item import BodyItem
from famex_scrapy.learning.table import strings_of_blocks
from famex_scrapy.monitoring.figures import WorstPage
from famex_scrapy.page.page import MaybePage, Page, ParsedPage

_FAMILIES_WATCHED = 300
_URLS_PER_FAMILY = 20
# In the order shown. Listings come first in a crawl, and one of them is enough.
_SAMPLES_WANTED = {"suspect": 2, "article": 2, "listing": 1}
_RUNS_PER_SAMPLE = 40
_BLOCKS_SHOWN = 5  # of each run
_BLOCK_LENGTH = 160
# In blocks: listing every decision on a huge page isn't worth its time.
_LARGEST_SAMPLE = 10_000


class Decision(NamedTuple):
    text: str
    kept: bool
    reason: str


def decisions(page: Page, body: Body) -> Iterator[Decision]:
    parsed, reasons, kept = ParsedPage(page), body.verdict.reasons, body.content.blocks
    root, blocks = parsed.clean_tree.body, parsed.blocks
    if not (blocks.texts and body.verdict.method):
        return
    by_selector = reasons.by_selector.items()
    slots: dict[object, str] = {e: why for css, why in by_selector for e in root.select(css)}
    _, parents, block_of = strings_of_blocks(root, blocks)
    first_parents = dict(zip(reversed(block_of.tolist()), reversed(parents), strict=True))

    def why_removed(at: int) -> str:
        text, parent = blocks.texts[at], first_parents[at]
        in_slot = next(filter(None, map(slots.get, (parent, *parent.ancestors))), reasons.removed)
        return "the headline" if text == body.fields.title else reasons.by_text.get(text, in_slot)

    for change, start, end, first, last in SequenceMatcher(None, blocks.texts, kept).get_opcodes():
        for at in range(start, end) if change != "equal" else ():
            if blocks.texts[at] not in kept[first:last]:
                yield Decision(blocks.texts[at], False, why_removed(at))
        yield from (Decision(text, True, reasons.kept) for text in kept[first:last])


class _Run(NamedTuple):
    """Neighbouring blocks that share a decision."""

    kept: bool
    reason: str
    texts: list[str]
    more: int


class _Sample(NamedTuple):
    role: str
    url: str
    title: str | None
    caption: str
    runs: list[_Run]
    more: int


@dataclass(slots=True)
class FamilyView:
    family: Family
    kinds: Counter[str] = field(default_factory=Counter)
    urls: list[tuple[str, str]] = field(default_factory=list)
    samples: list[_Sample] = field(default_factory=list)


class Samples:
    def __init__(self, rank: Callable[[str], tuple[float, int]]) -> None:
        """When families are too many, those of the hosts with the lowest *rank* are forgotten."""
        self._rank = rank
        self._views: dict[str, FamilyView] = {}

    def of_host(self, host: str) -> list[FamilyView]:
        views = (view for view in self._views.values() if view.family.host == host)
        return sorted(views, key=lambda view: -view.kinds.total())

    def add(
        self, family: Family, body: Body, item: BodyItem, suspect: WorstPage | None, load: MaybePage
    ) -> None:
        if family.key not in self._views and len(self._views) >= _FAMILIES_WATCHED:
            views, half = self._views.values(), _FAMILIES_WATCHED // 2
            worst = heapq.nlargest(half, views, lambda view: self._rank(view.family.host))
            self._views = {view.family.key: view for view in worst}
        view = self._views.setdefault(family.key, FamilyView(family))
        view.kinds[item["kind"]] += 1
        if len(view.urls) < _URLS_PER_FAMILY:
            view.urls.append((item["url"], item["kind"]))
        role = "suspect" if suspect else "listing" if body.verdict.is_listing else "article"
        is_wanted = sum(sample.role == role for sample in view.samples) < _SAMPLES_WANTED[role]
        page = load() if is_wanted and len(body.content.blocks) <= _LARGEST_SAMPLE else None
        if page and not page.refusal and (runs := _runs(decisions(page, body))):
            shown, more = runs[:_RUNS_PER_SAMPLE], max(0, len(runs) - _RUNS_PER_SAMPLE)
            caption = f"{item['kind']}, by {body.verdict.method}"
            view.samples.append(_Sample(role, item["url"], body.fields.title, caption, shown, more))
            view.samples.sort(key=lambda sample: list(_SAMPLES_WANTED).index(sample.role))


def _runs(decisions: Iterable[Decision]) -> list[_Run]:
    runs = []
    for (kept, reason), group in groupby(decisions, lambda d: (d.kept, d.reason)):
        blocks = [decision.text for decision in group]
        texts = [b[:_BLOCK_LENGTH] + "…" * (len(b) > _BLOCK_LENGTH) for b in blocks[:_BLOCKS_SHOWN]]
        runs.append(_Run(kept, reason, texts, len(blocks) - len(texts)))
    return runs
