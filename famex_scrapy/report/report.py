"""Collect a bounded view of a run, and write it as one self-contained HTML page."""

import heapq
import logging
import os
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from famex_scrapy.body import Body, Decision
from famex_scrapy.errors import OptionError
from famex_scrapy.family.families import Family
from famex_scrapy.item import BodyItem
from famex_scrapy.methods.method import Method

logger = logging.getLogger(__name__)

# These limits keep the report near a megabyte, whatever the crawl's size.
_FAMILIES_SHOWN = 30
_FAMILIES_WATCHED = 300
_URLS_PER_FAMILY = 20
_SAMPLES_PER_FAMILY = 3
_BOILERPLATE_SHOWN = 12
_RUNS_PER_SAMPLE = 40
_BLOCKS_PER_RUN = 5
_BLOCK_LENGTH = 160
_GROUPS_SHOWN = 100
_COPIES_PER_GROUP = 10
_SUSPECTS_SHOWN = 40
# In blocks: listing every decision on a huge page isn't worth its time.
_LARGEST_SAMPLE = 10_000
_SHORT_TEXT = 40
_LOW_CONFIDENCE = 0.5


class _Run(NamedTuple):
    """Neighbouring blocks that share a decision."""

    kept: bool
    reason: str
    texts: list[str]
    more: int


class _Sample(NamedTuple):
    url: str
    title: str | None
    kind: str
    method: str
    runs: list[_Run]
    more: int


@dataclass(slots=True)
class _FamilyView:
    family: Family
    kinds: Counter[str] = field(default_factory=Counter)
    urls: list[tuple[str, str]] = field(default_factory=list)
    samples: list[_Sample] = field(default_factory=list)


class Report:
    def __init__(self, path: Path, method: Method) -> None:
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
            raise OptionError(f"The report can't be written to {path}.")
        self._path, self._method = path, method
        self._kinds: Counter[str] = Counter()
        self._views: dict[str, _FamilyView] = {}
        self._groups: dict[str, list[tuple[str, float]]] = {}
        self._duplicates = 0
        self._suspects: list[tuple[int, int, str, str]] = []

    def add(self, family: Family, body: Body, item: BodyItem) -> None:
        self._kinds[item["kind"]] += 1
        self._add_to_family(family, body, item)
        if original := item["duplicate_of"]:
            self._duplicates += 1
            if original in self._groups or len(self._groups) < _GROUPS_SHOWN:
                copies = self._groups.setdefault(original, [])
                copies += [(item["url"], item["similarity"])][: _COPIES_PER_GROUP - len(copies)]
        if suspicion := _suspicion(item, body.doubt):
            urgency, why = suspicion
            heapq.heappush(self._suspects, (urgency, -self._kinds.total(), item["url"], why))
            if len(self._suspects) > _SUSPECTS_SHOWN:
                heapq.heappop(self._suspects)

    def write(self) -> None:
        views = heapq.nlargest(_FAMILIES_SHOWN, self._views.values(), key=lambda v: v.kinds.total())
        learned = (self._method.learned(view.family) for view in views)
        pages = Environment(
            loader=PackageLoader("famex_scrapy.report", "."),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
        )
        html = pages.get_template("report.html").render(
            kinds=self._kinds,
            families=[
                (
                    view,
                    templates,
                    dictionary.pages,
                    dictionary.most_frequent(_BOILERPLATE_SHOWN),
                )
                for view, (templates, dictionary) in zip(views, learned, strict=True)
            ],
            pages_not_shown=self._kinds.total() - sum(view.kinds.total() for view in views),
            groups=self._groups,
            duplicates=self._duplicates,
            suspects=[(url, why) for _, _, url, why in sorted(self._suspects, reverse=True)],
        )
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.write_text(html, encoding="utf-8", errors="replace")
        except OSError as error:
            logger.error("Could not write the report: %s", error)

    def _add_to_family(self, family: Family, body: Body, item: BodyItem) -> None:
        if family.key not in self._views and len(self._views) >= _FAMILIES_WATCHED:
            largest = heapq.nlargest(
                _FAMILIES_WATCHED // 2, self._views.values(), key=lambda v: v.kinds.total()
            )
            self._views = {view.family.key: view for view in largest}
        view = self._views.setdefault(family.key, _FamilyView(family))
        view.kinds[item["kind"]] += 1
        if len(view.urls) < _URLS_PER_FAMILY:
            view.urls.append((item["url"], item["kind"]))
        # Listings come first in a crawl, and one of them is enough.
        wanted = _SAMPLES_PER_FAMILY - 1 if item["kind"] == "article" else 1
        if body.method and len(body.blocks) <= _LARGEST_SAMPLE:
            if (
                sum((s.kind == "article") == (item["kind"] == "article") for s in view.samples)
                < wanted
            ):
                runs = _runs(body.decisions())
                shown, more = runs[:_RUNS_PER_SAMPLE], max(0, len(runs) - _RUNS_PER_SAMPLE)
                view.samples.append(
                    _Sample(item["url"], body.title, item["kind"], body.method, shown, more)
                )
                view.samples.sort(key=lambda sample: sample.kind)


def _runs(decisions: list[Decision]) -> list[_Run]:
    runs = []
    for (kept, reason), group in groupby(
        decisions, lambda d: (d.kept, d.reason.partition(", on ")[0])
    ):
        blocks = list(group)
        texts = [
            d.text[:_BLOCK_LENGTH] + "…" * (len(d.text) > _BLOCK_LENGTH)
            for d in blocks[:_BLOCKS_PER_RUN]
        ]
        same = len({decision.reason for decision in blocks}) == 1
        runs.append(
            _Run(kept, blocks[0].reason if same else reason, texts, len(blocks) - len(texts))
        )
    return runs


def _suspicion(item: BodyItem, doubt: str | None) -> tuple[int, str] | None:
    """Return how urgently a page deserves a look, and why."""
    if item["error"]:
        return 5 if item["kind"] == "refused" else 4, f"{item['kind']}: {item['error']}"
    if item["kind"] == "listing":
        return None
    if item["confidence"] < _LOW_CONFIDENCE:
        return 3, f"its confidence is {item['confidence']}" + (f": {doubt}" if doubt else "")
    if item["method"] == "page":
        return 2, "no other page had its layout, so it was extracted alone"
    if len(item["text"]) < _SHORT_TEXT and not (item["attachments"] or item["pictures"]):
        return 1, f"its text has only {len(item['text'])} characters"
    return None if item["title"] else (0, "it has no title")
