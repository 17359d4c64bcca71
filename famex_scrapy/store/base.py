"""What a store does, and how it keeps what is learned: as named entries of JSON."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from xxhash import xxh32_hexdigest

# Raise it with any change to what is stored, and convert the older ones in `upgrades.py`.
FORMAT_VERSION = 3
# A key that this many bodies of one length class have, such as a form letter's sentence, tells
# nothing more. Leaving later bodies off its list keeps every look-up short.
MOST_BODIES_PER_KEY = 8
VISITS_AT_ONCE = 500
# What reading an entry raises if it is not as it was written.
DAMAGE = (AttributeError, LookupError, TypeError, ValueError)


@dataclass(frozen=True, slots=True)
class Entry:
    """A body for the duplicate index: its record, and what finds it."""

    record: bytes
    keys: Sequence[int]  # below 2**55
    length_class: int  # below 2**8


# It is given the page's own record, if it has one, and the other pages' records that were found,
# oldest first. It returns what the page has from now on: that same record, a new entry or none.
Decision = Callable[[bytes | None, list[bytes]], Entry | bytes | None]


class Store(Protocol):
    lasting: bool  # other crawls, now or later, see what it holds
    misses: int  # the calls that it could not answer

    def load(self, name: str) -> str | None: ...

    def save(self, name: str, value: str) -> None: ...

    def names(self) -> list[str]: ...

    def delete(self, names: Sequence[str]) -> None: ...

    def version(self, page: int) -> bytes | None:
        """Return what was noted of the page when its last item was delivered."""

    def save_versions(self, versions: Mapping[int, bytes]) -> None: ...

    def visits(self, scope: str, pages: Sequence[int]) -> dict[int, str]:
        """Return what one spider has noted of those of *pages* that it has asked one host for."""

    def scan_visits(self, scope: str, cursor: int) -> tuple[int, dict[int, str]]:
        """Return some of them, and the cursor for the next. It starts at 0, and is 0 at the end."""

    def save_visits(self, scope: str, visits: Mapping[int, str]) -> None: ...

    def search_and_enter(
        self, page: int, keys: Sequence[int], length_classes: range, decide: Decision
    ) -> None:
        """Find the bodies with any of *keys*, and carry out what *decide* says, in one atomic step.

        A *page* has at most one body in the index. *decide* may be called again if another crawl
        gets between.
        """

    def close(self) -> None: ...


def encoded(value: Any) -> str:
    """With a checksum, since a changed byte in a selector would still be valid JSON."""
    text = json.dumps(value)
    return f"{text}\n{xxh32_hexdigest(text.encode())}"


def decoded(stored: str) -> Any:
    text, _, checksum = stored.partition("\n")  # the oldest entries have none
    if checksum and checksum != xxh32_hexdigest(text.encode()):
        raise ValueError("wrong checksum")
    return json.loads(text)
