"""Sum up one host's items as they pass, in a few numbers and its worst pages."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from famex_scrapy.body import Body
from famex_scrapy.item import BodyItem

# What can be wrong with a page, the gravest first: its weight for a host, and its wording.
FAULTS = {
    "empty": (1.0, "are empty or refused"),
    "garbled": (1.0, "are garbled"),
    "partial": (0.8, "lack a part"),
    "missed": (0.8, "miss your selector"),
    "unsure": (0.8, "have a low confidence"),
    "repeated": (0.8, "repeat one text"),
    "doubted": (0.5, "are doubted"),
    "short": (0.5, "have hardly any text"),
    "untitled": (0.5, "have no title"),
    "undated": (0.05, "have no date"),  # manuals and shops have none
}
_LOW_CONFIDENCE = 0.2  # `confidence` errs low, so such a page is about as often wrong as right
# In characters.
_SHORT_TEXT, _SEARCHED_TEXT, _LONGEST_SHOWN = 40, 1500, 300
# A text of up to this length is short too, if it has this share of its host's mean.
_LONGEST_STUB, _STUB_SHARE = 200, 0.1
# What bytes turn into under the wrong encoding. One such character may be a typing error.
# The pattern opens with one class of characters, which the regex engine seeks quickly.
_GARBLED = re.compile(
    "[\ufffd锟ÃÐÑâ-é](?:(?<=\ufffd)|(?<=锟)斤拷|(?<=[ÃÐÑ])[\x80-\xbf]"
    "|(?<=[â-é])[\x80-\xbf€‚„…‹Œ‘-”•–—™š›œž]{2})"
)
_FEWEST_GARBLED = 3
# A page may have two addresses. A text that comes more often is a log-in box or an error message.
_ADDRESSES_OF_A_PAGE, _TEXTS_REMEMBERED = 2, 20
_WORST_PAGES = 5


class WorstPage(NamedTuple):
    url: str
    fault: str
    reason: str


class Figures(NamedTuple):
    """One run's, as the store keeps them for the next."""

    pages: int
    articles: int
    listings: int
    confidence: float | None  # the articles' mean
    usual_length: int  # of their texts: the geometric mean, which a few long ones don't sway
    shares: dict[str, float]  # for each fault, of the pages that are no listings
    changes: dict[str, int]  # of the pages that are no listings
    # Format 2 has none of these:
    errors: Mapping[str, int] = {}  # the requests that gave no page: by HTTP status, or "failed"
    obstacles: Mapping[str, int] = {}
    lost: int = 0  # the articles that were delivered before, and could not be read in this run
    not_modified: int = 0  # the pages that answered 304
    skipped: int = 0  # the known pages that were not due


class Tally:
    def __init__(self) -> None:
        self.pages = self._articles = self._listings = self._length = 0
        self.errors: Counter[str] = Counter()
        self.lost = self.not_modified = self.skipped = 0
        self._obstacles: Counter[str] = Counter()
        self.worst: list[WorstPage] = []
        self._counts: Counter[str | None] = Counter()
        self._texts: dict[int, int] = {}  # how often each of the last texts has come
        self._confidence = self._log_length = 0.0

    def add(self, item: BodyItem, body: Body, *, is_lost: bool) -> WorstPage | None:
        """Return what is wrong with the page, if anything is."""
        kind, change, obstacle, counts = body.kind, item["change"], item["obstacle"], self._counts
        counts[change] += kind != "listing"
        self.lost += is_lost
        if obstacle == "not_found" and change:
            return None  # a removal is news, and no fault
        self.pages += 1
        if obstacle:
            self._obstacles[obstacle] += 1
        if kind == "listing":
            self._listings += 1
            return None
        text = item["text"]
        if kind == "article":
            self._articles += 1
            self._confidence += item["confidence"]
            self._length += len(text)
            self._log_length += math.log1p(len(text))
        stub = min(_LONGEST_STUB, _STUB_SHARE * self._length / max(1, self._articles))
        shortest = max(_SHORT_TEXT, stub)
        if not (faults := _faults(item, body, self._times_met(text), shortest)):
            return None
        counts.update(faults.keys())
        fault = next(filter(faults.__contains__, FAULTS))
        if fault == "undated" and len(self.worst) >= _WORST_PAGES:
            return None
        page = WorstPage(item["url"], fault, faults[fault][:_LONGEST_SHOWN])
        self._keep(page)
        return None if fault == "undated" else page

    def figures(self) -> Figures:
        counts = self._counts
        articles, others = self._articles, max(1, self.pages - self._listings)
        return Figures(
            pages=self.pages,
            articles=articles,
            listings=self._listings,
            confidence=round(self._confidence / articles, 3) if articles else None,
            usual_length=round(math.expm1(self._log_length / max(1, articles))),
            shares={fault: round(counts[fault] / others, 3) for fault in FAULTS},
            changes={name: counts[name] for name in ("new", "changed", "unchanged", "gone")},
            errors=dict(self.errors),
            obstacles=dict(self._obstacles),
            lost=self.lost,
            not_modified=self.not_modified,
            skipped=self.skipped,
        )

    def _times_met(self, text: str) -> int:
        self._texts[hash(text)] = times = self._texts.pop(hash(text), 0) + 1
        if len(self._texts) > _TEXTS_REMEMBERED:
            del self._texts[next(iter(self._texts))]
        return times

    def _keep(self, page: WorstPage) -> None:
        """Keep an example of each fault before a second one of any."""
        pages, order = [*self.worst, page], list(FAULTS)
        if len(pages) > _WORST_PAGES:
            faults = Counter(page.fault for page in pages)
            spare = max(reversed(pages), key=lambda p: (faults[p.fault], order.index(p.fault)))
            pages.remove(spare)
        self.worst = sorted(pages, key=lambda page: order.index(page.fault))


def _faults(item: BodyItem, body: Body, times_met: int, shortest: float) -> dict[str, str]:
    if item["kind"] != "article":
        return {"empty": f"{item['kind']}: {item['error']}"}
    faults, text = {"partial": item["error"]} if item["error"] else {}, item["text"]
    if not text.isascii() and len(_GARBLED.findall(text, 0, _SEARCHED_TEXT)) >= _FEWEST_GARBLED:
        faults["garbled"] = "its text is garbled: the page may declare the wrong encoding"
    if body.verdict.missed_selectors:
        faults["missed"] = f"your selector found no {', '.join(body.verdict.missed_selectors)}"
    # Our own doubts about a page that is as it was say nothing new about its site.
    is_news = item["change"] != "unchanged"
    if is_news and item["confidence"] < _LOW_CONFIDENCE:
        alone = ", and no other page had its layout" * (body.verdict.method == "page")
        faults["unsure"] = f"its confidence is {item['confidence']}{alone}"
    if text and times_met > _ADDRESSES_OF_A_PAGE:
        faults["repeated"] = f"{times_met - 1} pages before it have its text: {text[:_SHORT_TEXT]}"
    if is_news and body.verdict.doubt:
        faults["doubted"] = f"doubted: {body.verdict.doubt}"
    if len(text) < shortest and not (body.fields.attachments or body.content.pictures):
        faults["short"] = f"its text has only {len(text)} characters"
    if not item["title"]:
        faults["untitled"] = "it has no title"
    if not item["published"]:
        faults["undated"] = "it has no date"
    return faults
