"""The frequency dictionary: on how many of a family's pages each string stands."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from famex_scrapy.page.text import LONGEST_KEY, NOT_TEXT, ends_sentence

# Past this many strings the rarer half is forgotten. Boilerplate is never in that half.
_CAPACITY = 8000
# How many strings of all dictionaries stay in memory. The rest waits in the store.
STRINGS_IN_MEMORY = 50_000
# A copy may differ from its original by a breadcrumb or a counter: eight Chinese characters.
_LEAST_NEWS = 24
# A reprint shares at least this many long strings with an earlier page, and adds at most this
# share to them.
_REPRINT_STRINGS = 3
_REPRINT_NEWS = 0.3


@dataclass(slots=True)
class Dictionary:
    pages: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    reprints: int = 0  # pages left uncounted although they had some news

    def count_page(self, keys: Iterable[str]) -> None:
        """Method A, step 3: a string counts once a page."""
        self.pages += 1
        self.counts.update(iter(dict.fromkeys(keys)))
        if len(self.counts) > _CAPACITY:
            # Of equally rare strings the newest stay, or new boilerplate could never add up.
            newest_first = Counter(dict(reversed(self.counts.items())))
            self.counts = Counter(dict(reversed(newest_first.most_common(_CAPACITY // 2))))

    def count_unless_copy(self, keys: Iterable[str], own: Mapping[str, float]) -> None:
        """Count a page, unless it is a copy: that would make its body look frequent.

        *own* has the size of each string that could be the page's own: links are not.
        """
        if not (self.pages and self._is_copy(own)):
            self.count_page(keys)

    def _is_copy(self, own: Mapping[str, float]) -> bool:
        new = own.keys() - self.counts.keys()
        news = sum(map(own.__getitem__, new))
        if news < _LEAST_NEWS and not any(map(ends_sentence, new)):
            return True
        # A reprint has news of its own, but many pages like it show that what they share is
        # boilerplate.
        if self.reprints > self.pages or news > _REPRINT_NEWS * sum(own.values()):
            return False
        rare = max(1, self.pages // 2)
        shared = [n for key, n in own.items() if n > LONGEST_KEY and 0 < self.counts[key] <= rare]
        if len(shared) < _REPRINT_STRINGS or news > _REPRINT_NEWS * sum(shared):
            return False
        self.reprints += 1
        return True

    def most_frequent(self, number: int) -> list[tuple[str, int]]:
        """Return repeated strings for people to read: of equally frequent ones, the longest."""
        repeated = [(key, n) for key, n in self.counts.items() if n > 1 and key[:1] != NOT_TEXT]
        repeated.sort(key=lambda entry: (entry[1], len(entry[0])), reverse=True)
        return [(key[: LONGEST_KEY + 1], pages) for key, pages in repeated[:number]]

    @property
    def weight(self) -> int:
        return len(self.counts)

    def to_json(self) -> dict[str, Any]:
        return {"pages": self.pages, "counts": self.counts, "reprints": self.reprints}

    @classmethod
    def from_json(cls, _: str, data: dict[str, Any]) -> Self:
        return cls(data["pages"], Counter(data["counts"]), data["reprints"])
