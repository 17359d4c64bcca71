"""What is known of a URL from earlier runs, and when it is due again."""

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

DAY = 86_400
# For so many days a new article is asked for in every run.
FIRST_WEEK = 7
# A listing may fail so many runs in a row before it counts as dead.
_MISSES_OF_A_LISTING = 7
# After so many misses a page is asked for only while something links to it.
_MOST_MISSES = 6
# Some sites give every page today's `lastmod`. After so many such hints in vain, none counts.
_MOST_FALSE_HINTS = 3


def now() -> float:
    return time.time()


@dataclass(slots=True)
class Known:
    url: str
    request: dict[str, Any] = field(default_factory=dict)  # how the spider asked for it
    # "listing", "article" for any other page, "other" for what is no page, "" without an answer.
    role: str = ""
    is_hub: bool = False  # articles were found through it alone
    number: int = 0  # of a listing's later page
    born: float = 0  # when it was new, or 0 if it was old already
    checked: float = 0  # when it last answered. 0 makes it due
    misses: int = 0  # for how many runs in a row it was not found
    validators: dict[str, str] = field(default_factory=dict)  # the headers of a conditional request
    lastmod: str = ""  # in its sitemap
    entries: list[int] = field(default_factory=list)  # digests of how listings have shown it
    false_hints: int = 0

    @property
    def leads_on(self) -> bool:
        """Tell whether its links are needed."""
        return self.is_hub or self.role in {"listing", "other"}

    @property
    def is_sought(self) -> bool:
        """Tell whether to ask for it when it is due, though nothing links to it."""
        return self.role != "other" and self.misses < _MOST_MISSES

    def is_due(self, page: int, days: float) -> bool:
        """Days are counted whole, so that a daily job's minutes don't matter."""
        if not (days and self.checked):
            return True
        if self.misses > (_MISSES_OF_A_LISTING if self.leads_on else 0):
            gap = float(2 ** min(self.misses - 1, 20))
        elif (self.leads_on and not self.number) or (
            gap := self.checked // DAY - self.born // DAY
        ) < FIRST_WEEK:
            return True
        step = min(1, days)
        today, last, period = now() // (DAY * step), self.checked // (DAY * step), int(days / step)
        if gap < days:
            return today - last >= gap / step
        # Each page has its own day in the period, which spreads them evenly.
        return (today + page % period) // period > (last + page % period) // period

    def is_hinted(self, lastmod: str, entry: int) -> bool:
        """Tell whether its sitemap or its entry in a listing says that it has changed.

        For a dead link, the first of them says that the page is there now.
        """
        if self.role != "article" and not self.misses:
            return False
        has_other_date = lastmod and (self.lastmod or self.misses) and lastmod != self.lastmod
        has_other_entry = entry and (self.entries or self.misses) and entry not in self.entries
        return bool(has_other_date or has_other_entry) and self.false_hints < _MOST_FALSE_HINTS

    def to_text(self) -> str:
        return json.dumps([getattr(self, name) for name in self.__slots__])


def read_known(records: Mapping[int, str]) -> dict[int, Known]:
    """A damaged record leaves its page unseen."""
    known = {}
    for page, record in records.items():
        try:
            known[page] = Known(*json.loads(record))
        except TypeError, ValueError:
            continue
    return known
