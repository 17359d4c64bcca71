"""Keep the recently used entries of one kind in memory, and the rest in the store, as JSON."""

import logging
from collections import OrderedDict
from collections.abc import Callable
from itertools import islice
from typing import Any, Protocol, Self

from famex_scrapy.store.base import DAMAGE, Store, decoded, encoded

logger = logging.getLogger(__name__)

# However small the entries are. A daily crawl takes turns among hundreds of hosts.
_MOST_ENTRIES = 1024
_MOST_UNWEIGHED = 8


class Entry(Protocol):
    @property
    def weight(self) -> int:
        """About how much memory it takes, in strings."""

    def to_json(self) -> Any: ...

    @classmethod
    def from_json(cls, key: str, data: Any) -> Self: ...


_Hook = Callable[[str], object]


class Shelf[E: Entry]:
    def __init__(
        self, store: Store, name: str, kind: type[E], room: int, before_saving: _Hook = str
    ) -> None:
        """*kind* makes the entries. *room* bounds the sum of their weights in memory."""
        self._store, self._name, self._kind = store, name, kind
        self._room, self._before_saving = room, before_saving
        self._entries: OrderedDict[str, E] = OrderedDict()
        self._changed: set[str] = set()
        self._weights: dict[str, int] = {}
        self._total = 0
        self._used: set[str] = set()  # since they were last weighed

    def get(self, key: str) -> E:
        if key in self._entries:
            self._entries.move_to_end(key)
            if len(self._used) > _MOST_UNWEIGHED:  # entries grow while they are in memory
                self._make_room()
        else:
            self._make_room()
            self._entries[key] = self.stored(key) or self._kind()
        self._used.add(key)
        return self._entries[key]

    def to_change(self, key: str) -> E:
        """Like `get`, for a caller that changes the entry: it will be saved."""
        entry = self.get(key)
        self._changed.add(key)
        return entry

    def stored(self, key: str) -> E | None:
        """Return the store's version, which another crawl may have written."""
        name = f"{self._name}:{key}"
        try:
            text = self._store.load(name)
            return self._kind.from_json(key, decoded(text)) if text else None
        except DAMAGE:
            logger.warning("The store's entry %s is damaged, and will be learned again", name)
            return None

    def forget(self, key: str) -> None:
        """Drop our version unsaved, so that the next `get` reads the store's."""
        self._entries.pop(key, None)
        self._changed.discard(key)
        self._used.discard(key)
        self._total -= self._weights.pop(key, 0)

    def save(self, only: str | None = None) -> None:
        """Save one entry, or all, if they have changed."""
        for key in list(self._changed) if only is None else self._changed & {only}:
            self._before_saving(key)  # it may take the store's version in the place of ours
            if key in self._changed:
                self._changed.remove(key)
                self._store.save(f"{self._name}:{key}", encoded(self._entries[key].to_json()))

    def _make_room(self) -> None:
        for key in self._used:
            weight = self._entries[key].weight
            self._total += weight - self._weights.get(key, 0)
            self._weights[key] = weight
        # The caller may not yet have changed the last one.
        self._used = set(islice(reversed(self._entries), 1))
        while len(self._entries) > 1 and (
            self._total > self._room or len(self._entries) >= _MOST_ENTRIES
        ):
            self.save(key := next(iter(self._entries)))
            self.forget(key)
