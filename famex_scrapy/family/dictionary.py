"""The frequency dictionary: on how many of a family's pages each string stands."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self

from xxhash import xxh64_hexdigest

from famex_scrapy.page.sentences import ends_sentence, size_of

# Past this many strings the rarer half is forgotten. Boilerplate is never in that half.
_CAPACITY = 6000
# Longer strings are kept as their start, for the report, and a hash.
LONGEST_KEY = 64
# A copy may differ from its original by a breadcrumb or a counter: eight Chinese characters.
_LEAST_NEWS = 24
_NUMBER = re.compile(r"\d+")


def exact_key(text: str) -> str:
    if len(text) <= LONGEST_KEY:
        return text
    return f"{text[:LONGEST_KEY]}…{xxh64_hexdigest(text.encode(errors='replace'))}"


def masked_key(text: str) -> str:
    """Let "Views: 7" and "Views: 31" be one string. A sentence keeps its numbers."""
    if len(text) > LONGEST_KEY or ends_sentence(text):
        return exact_key(text)
    return _NUMBER.sub("0", text)


@dataclass(slots=True)
class Dictionary:
    pages: int = 0
    counts: Counter[str] = field(default_factory=Counter)

    def count_page(self, keys: Iterable[str], capacity: int = _CAPACITY) -> None:
        """Method A, step 3: a string counts once a page."""
        self.pages += 1
        self.counts.update(iter(dict.fromkeys(keys)))
        if len(self.counts) > capacity:
            self.counts = Counter(dict(self.counts.most_common(capacity // 2)))

    def count_unless_copy(
        self, keys: Iterable[str], own_keys: Iterable[str], capacity: int = _CAPACITY
    ) -> None:
        """Count a page if *own_keys* bring news: a copy would make its body look frequent."""
        if not self._knows_all_of(own_keys):
            self.count_page(keys, capacity)

    def _knows_all_of(self, keys: Iterable[str]) -> bool:
        news = 0
        for key in keys:
            if key not in self.counts:
                news += size_of(key)
                if news >= _LEAST_NEWS or ends_sentence(key):
                    return False
        return self.pages > 0

    def most_frequent(self, number: int) -> list[tuple[str, int]]:
        """Return repeated strings for people to read: of equally frequent ones, the longest."""
        repeated = [
            (key, pages) for key, pages in self.counts.items() if pages > 1 and key[:1] != "\0"
        ]
        repeated.sort(key=lambda entry: (entry[1], len(entry[0])), reverse=True)
        return [(key[: LONGEST_KEY + 1], pages) for key, pages in repeated[:number]]

    def to_json(self) -> dict[str, Any]:
        return {"pages": self.pages, "counts": self.counts}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(data["pages"], Counter(data["counts"]))
