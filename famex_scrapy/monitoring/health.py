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
_GOOD_ASSUMED, _MOST_ASSUMED = 1, 10
# Fewer pages say nothing by their proportions.
_FEWEST_COMPARED = 5
_FEWEST_LISTINGS = 10
# `confidence` errs low, so a fall in it stands for a smaller share of wrong pages.
_USUAL_CONFIDENCE, _WEIGHT_OF_CONFIDENCE = 0.8, 0.4
# What a crawl's order and a day's news change by chance.
_USUAL_RISE, _USUAL_FALL = 0.1, 0.3
_COLLAPSE, _FEWEST_LOST = 0.8, 2
_HARMFUL = frozenset({"empty", "garbled", "partial", "missed", "repeated"})
_RUNS_TO_SETTLE = 7
_HOSTS_NAMED = 5

_Finding = tuple[float, str]


class LastRun(NamedTuple):
    time: str
    figures: Figures
    runs_unusual: int = 0  # for how many runs in a row the host has needed a look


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
        """*store* keeps each host's figures for the next run, and those of its last healthy one."""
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
        return _trouble([*_harms(figures, None), *_oddities(figures, None)]), figures.pages

    def end_run(self) -> list[HostHealth]:
        """Return the hosts, the worst first."""
        hosts = [self._judge(host, tally) for host, tally in self._tallies.items()]
        return sorted(filter(None, hosts), key=lambda h: (-h.trouble, -h.figures.pages, h.host))

    def _judge(self, host: str, tally: Tally) -> HostHealth | None:
        now, store = tally.figures(), self._store
        last, usual = (_run(store, f"{kind}:{host}") for kind in ("health", "usual"))
        usual = usual or (last if last and not last.runs_unusual else None)
        if not (now.pages or now.errors or now.not_modified or usual):
            return None
        harms = [*_harms(now, usual and usual.figures)]
        findings = sorted([*harms, *_oddities(now, usual and usual.figures)], reverse=True)
        reasons = [reason for weight, reason in findings if weight >= _WORTH_NAMING]
        health = HostHealth(host, _trouble(findings), reasons, now, last, tally.worst)
        if store:
            unusual = (last.runs_unusual + 1 if last else 1) * health.needs_a_look
            run = json.dumps([datetime.now(UTC).isoformat(timespec="seconds"), now, unusual])
            store.save(f"health:{host}", run)
            # What harms nothing and has lasted is the site's new way.
            has_lasted = unusual >= _RUNS_TO_SETTLE and _trouble(harms) < _NEEDS_A_LOOK
            if not unusual or has_lasted:
                store.save(f"usual:{host}", run)
            elif usual:
                store.save(f"usual:{host}", json.dumps(usual))
        return health


def needs_a_look(hosts: list[HostHealth]) -> str:
    named = [
        f"{h.host or 'local files'} ({'; '.join(h.reasons[:2])})" for h in hosts[:_HOSTS_NAMED]
    ]
    more = f", and {len(hosts) - len(named)} more" * (len(hosts) > len(named))
    return f"Sites that need a look: {', '.join(named)}{more}"


def last_run(store: Store, host: str) -> LastRun | None:
    return _run(store, f"health:{host}")


def _run(store: Store | None, name: str) -> LastRun | None:
    try:
        time, figures, *unusual = json.loads((store and store.load(name)) or "")
        return LastRun(time, Figures(*figures), *unusual)
    except TypeError, ValueError:
        return None


def _trouble(findings: list[_Finding]) -> float:
    """A page mostly has several faults at once, so each further finding counts for half."""
    weights = sorted((weight for weight, _ in findings), reverse=True)
    return round(sum(weight / 2**place for place, weight in enumerate(weights)), 3)


def _harms(now: Figures, usual: Figures | None) -> Iterator[_Finding]:
    """These lose pages or text, so they count for as long as they last."""
    pages, known = now.pages - now.listings, now.pages + now.not_modified + now.skipped
    if usual and not (now.pages or now.not_modified):
        yield 1.0, f"it gave no page, after {usual.pages + usual.not_modified} when it was well"
    for cause, count in now.errors.items():
        # Most sites have dead links, so those count only where little else is found.
        weight = (count / (known + count + _GOOD_ASSUMED)) ** (4 if cause in {"404", "410"} else 1)
        yield weight, f"{count} requests {'failed' if cause == 'failed' else f'answered {cause}'}"
    if now.lost >= _FEWEST_LOST:
        read = now.changes["changed"] + now.changes["unchanged"] + now.not_modified
        yield min(1, 2 * now.lost / (now.lost + read)), f"{now.lost} known articles can't be read"
    for fault in filter(now.shares.get, _HARMFUL):
        weight, reason = _of_fault(now, fault, 0)
        walls = ", ".join(f"{count} {obstacle}" for obstacle, count in now.obstacles.items())
        yield weight, f"{reason} ({walls})" if walls and fault == "empty" else reason
    if now.listings >= _FEWEST_LISTINGS and not (pages or now.not_modified or now.skipped):
        yield 0.5, f"all {now.listings} pages are listings"
    if usual and now.pages and _fall(usual, now) > _COLLAPSE:
        yield 0.6 * _fall(usual, now), f"articles fell from {_articles(usual)} to {_articles(now)}"


def _oddities(now: Figures, usual: Figures | None) -> Iterator[_Finding]:
    """These count as far as they are new."""
    for fault in filter(now.shares.get, FAULTS.keys() - _HARMFUL):
        yield _of_fault(now, fault, usual.shares.get(fault, 0) if usual else 0)
    is_compared = now.changes["new"] + now.changes["changed"] >= _FEWEST_COMPARED or not usual
    if now.confidence is not None and now.articles >= _FEWEST_COMPARED and is_compared:
        expected = min(_USUAL_CONFIDENCE, (usual and usual.confidence) or 1)
        fall = max(0, expected - now.confidence)
        yield _WEIGHT_OF_CONFIDENCE * fall, f"mean confidence is {now.confidence:.2f}"
    if not usual or _articles(usual) < _FEWEST_COMPARED:
        return
    if _USUAL_FALL < _fall(usual, now) <= _COLLAPSE:
        yield 0.6 * _fall(usual, now), f"articles fell from {_articles(usual)} to {_articles(now)}"
    # A revisit reads a few pages, and not the same ones each day. They must differ by more.
    if min(now.articles, usual.articles) < _FEWEST_COMPARED:
        return
    chance = min(now.articles, usual.articles) ** -0.5 * bool(now.skipped or usual.skipped)
    for fault, share in now.shares.items():
        if (rise := share - (was := usual.shares.get(fault, 0)) - 1.5 * chance) > _USUAL_RISE:
            yield 0.8 * rise, f"pages that {FAULTS[fault][1]} rose from {was:.0%} to {share:.0%}"
    if (fall := 1 - now.usual_length / max(1, usual.usual_length)) > 1.5 * _USUAL_FALL + chance:
        lengths = f"{usual.usual_length} to {now.usual_length}"
        yield 0.6 * fall, f"the usual text shrank from {lengths} characters"
    asked = now.articles + now.not_modified
    if (
        share := now.changes["changed"] / (asked + min(now.skipped, _MOST_ASSUMED))
    ) > 2 * _USUAL_FALL:
        yield 0.3 * min(share, 1), f"{now.changes['changed']} of {asked} articles have changed"


def _of_fault(now: Figures, fault: str, usual_share: float) -> _Finding:
    """Pages that were not read count as good ones. An empty one is asked for in every run."""
    (weight, wording), pages = FAULTS[fault], now.pages - now.listings
    unread = now.not_modified + now.skipped
    good = _GOOD_ASSUMED + (unread if fault == "empty" else min(unread, _MOST_ASSUMED))
    bad, news = now.shares[fault] * pages, max(0, now.shares[fault] - usual_share) * pages
    return weight * news / (pages + good), f"{round(bad)} of {pages} pages {wording}"


def _articles(run: Figures) -> int:
    return run.articles + run.not_modified + run.skipped


def _fall(usual: Figures, now: Figures) -> float:
    return 1 - _articles(now) / _articles(usual) if _articles(usual) >= _FEWEST_COMPARED else 0
