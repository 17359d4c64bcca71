"""Rank a run's hosts by how much they need a look, and say why."""

import heapq
import json
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from famex_scrapy.monitoring.figures import FAULTS, Figures, Tally, WorstPage
from famex_scrapy.store.base import Store

# Beyond this many hosts in a run, the healthier half is forgotten.
_MOST_HOSTS = 20_000
# A host needs a look from this trouble on, which is as bad as so large a share of empty pages.
_NEEDS_A_LOOK = 0.15
_WORTH_NAMING = 0.03
# One bad page of one is less sure than ten of ten: shares count as if so many good ones were added.
_GOOD_ASSUMED = 1
# Fewer pages say nothing by their proportions.
_FEWEST_COMPARED = 5
_FEWEST_LISTINGS = 10
_USUAL_CONFIDENCE = 0.92
# What a crawl's order and a day's news change by chance.
_USUAL_RISE, _USUAL_FALL = 0.1, 0.3

_Finding = tuple[float, str]


class LastRun(NamedTuple):
    time: str
    figures: Figures


class HostHealth(NamedTuple):
    host: str
    trouble: float  # about the share of its pages that are lost or wrong
    reasons: list[str]  # the gravest first
    figures: Figures
    last_run: LastRun | None
    worst_pages: list[WorstPage]

    @property
    def needs_a_look(self) -> bool:
        return self.trouble >= _NEEDS_A_LOOK


class Health:
    def __init__(self, store: Store | None) -> None:
        """*store* keeps each host's figures for the next run."""
        self._store = store
        self._tallies: dict[str, Tally] = {}

    def tally(self, host: str) -> Tally:
        if host not in self._tallies:
            if len(self._tallies) >= _MOST_HOSTS:
                for healthy in heapq.nsmallest(_MOST_HOSTS // 2, self._tallies, self.rank):
                    del self._tallies[healthy]
            self._tallies[host] = Tally()
        return self._tallies[host]

    def rank(self, host: str) -> tuple[float, int]:
        """Order hosts while the run goes on, the worst last."""
        figures = self._tallies.get(host, Tally()).figures()
        return sum(weight for weight, _ in _in_this_run(figures)), figures.pages

    def end_run(self, asked: frozenset[str] = frozenset()) -> list[HostHealth]:
        """Return the hosts, the worst first. *asked* has those that a crawl sent requests to."""
        hosts, now = [], datetime.now(UTC).isoformat(timespec="seconds")
        for host in self._tallies.keys() | asked:
            tally = self._tallies.get(host) or Tally()
            figures, last = tally.figures(), last_run(self._store, host) if self._store else None
            if figures.pages or last:
                hosts.append(_judged(host, figures, last, tally.worst))
            if figures.pages and self._store:
                self._store.save(f"health:{host}", json.dumps([now, figures]))
        return sorted(hosts, key=lambda h: (-h.trouble, -h.figures.pages, h.host))


def last_run(store: Store, host: str) -> LastRun | None:
    try:
        time, figures = json.loads(store.load(f"health:{host}") or "")
        return LastRun(time, Figures(*figures))
    except TypeError, ValueError:
        return None


def _judged(host: str, now: Figures, last: LastRun | None, worst: list[WorstPage]) -> HostHealth:
    findings = sorted([*_in_this_run(now), *(_since(last.figures, now) if last else ())])[::-1]
    # A page mostly has several faults at once, so each further finding counts for half.
    trouble = sum(weight / 2**place for place, (weight, _) in enumerate(findings))
    reasons = [reason for weight, reason in findings if weight >= _WORTH_NAMING]
    return HostHealth(host, round(trouble, 3), reasons, now, last, worst)


def _in_this_run(now: Figures) -> Iterator[_Finding]:
    pages = now.pages - now.listings
    for fault, share in now.shares.items():
        if share:
            (weight, wording), bad = FAULTS[fault], share * pages
            yield weight * bad / (pages + _GOOD_ASSUMED), f"{round(bad)} of {pages} pages {wording}"
    if now.confidence is not None and now.articles >= _FEWEST_COMPARED:
        yield max(0, _USUAL_CONFIDENCE - now.confidence), f"mean confidence is {now.confidence:.2f}"
    if now.listings >= _FEWEST_LISTINGS and not pages:
        yield 0.5, f"all {now.listings} pages are listings"


def _since(before: Figures, now: Figures) -> Iterator[_Finding]:
    if not now.pages:
        yield 1.0, f"it gave no page, after {before.pages} in the last run"
        return
    if before.articles < _FEWEST_COMPARED:
        return
    if (fall := 1 - now.articles / before.articles) > _USUAL_FALL:
        yield 0.6 * fall, f"articles fell from {before.articles} to {now.articles}"
    if now.articles < _FEWEST_COMPARED:
        return
    for fault, share in now.shares.items():
        if (rise := share - (was := before.shares.get(fault, 0))) > _USUAL_RISE:
            yield 0.8 * rise, f"pages that {FAULTS[fault][1]} rose from {was:.0%} to {share:.0%}"
    if (fall := (before.confidence or 0) - (now.confidence or 0)) > _USUAL_RISE:
        yield 2 * fall, f"confidence fell from {before.confidence:.2f} to {now.confidence:.2f}"
    if (fall := 1 - now.usual_length / max(1, before.usual_length)) > 1.5 * _USUAL_FALL:
        lengths = f"{before.usual_length} to {now.usual_length}"
        yield 0.6 * fall, f"the usual text shrank from {lengths} characters"
    if (share := (now.changes["changed"] - now.listings) / now.articles) > 2 * _USUAL_FALL:
        yield 0.3 * min(share, 1), f"{now.changes['changed']} of {now.pages} pages have changed"
