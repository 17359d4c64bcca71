"""Tell pages that were removed from a host that is down, where everything is "not found"."""

import time
from collections import Counter

# A host is down if so many pages are missing and hardly an article answers.
_FEWEST_IN_AN_OUTAGE, _FEWEST_BESIDE_LISTINGS = 3, 10
_MISSING_FOR_AN_ARTICLE = 10


class Removals[P]:
    """A delivered page that is not found waits here until its host's other pages have answered."""

    def __init__(self, max_wait: float) -> None:
        self._max_wait = max_wait
        self._waiting: dict[str, tuple[float, list[P]]] = {}  # by host, the oldest first
        self._counts: Counter[tuple[str, str]] = Counter()
        self.count = 0

    def note(self, host: str, kind: str) -> None:
        """*kind* is that of an item, or "missing"."""
        self._counts[host, kind] += 1

    def add(self, host: str, page: P) -> list[tuple[P, bool]]:
        """Return the pages that need wait no longer, each with whether it is gone."""
        self._waiting.setdefault(host, (time.monotonic(), []))[1].append(page)
        self.count += 1
        is_up = self._counts[host, "article"] > self._counts[host, "missing"]
        return self._take(host) if is_up else []

    def due(self, *, everything: bool) -> list[tuple[P, bool]]:
        limit = time.monotonic() - (0 if everything else self._max_wait)
        hosts = [host for host, (since, _) in self._waiting.items() if since <= limit]
        return [*self._take(host) for host in hosts]

    def is_down(self, host: str) -> bool:
        missing, articles, listings = (
            self._counts[host, k] for k in ("missing", "article", "listing")
        )
        fewest = _FEWEST_BESIDE_LISTINGS if listings else _FEWEST_IN_AN_OUTAGE
        return missing >= fewest and missing > _MISSING_FOR_AN_ARTICLE * articles

    def _take(self, host: str) -> list[tuple[P, bool]]:
        pages = self._waiting.pop(host)[1]
        self.count -= len(pages)
        return [(page, not self.is_down(host)) for page in pages]
