"""Hold each family's pages in the spool, and decide when to release them."""

import time

from famex_scrapy.page.page import Page
from famex_scrapy.store.spool import Row, Spool

# Copies don't count towards N, but a family of nothing else must not wait for ever.
_MOST_HELD_PER_PAGE_NEEDED = 3


class Holding:
    def __init__(self, spool: Spool, family_size: int, max_wait: float) -> None:
        self._spool, self._family_size, self._max_wait = spool, family_size, max_wait
        self._since: dict[str, float] = {}  # oldest first
        self._released: set[int] = set()  # rows that stay in the spool until delivered
        self.count = 0

    def hold(self, family: str, fingerprint: int | None, page: Page) -> bool:
        """Tell whether the spool could take the page."""
        if self._spool.add(family, fingerprint, tuple(page)) is None:
            return False
        self._since.setdefault(family, time.monotonic())
        self.count += 1
        return True

    def keep(self, family: str, page: Page) -> int | None:
        """Put a page that is already released into the spool, where a killed run leaves it."""
        if (row := self._spool.add(family, None, tuple(page))) is not None:
            self._released.add(row)
        return row

    def release_if_full(self, family: str) -> list[int]:
        """Release a family at N content pages. At N listings, release only the listings."""
        rows = self._waiting(family)
        contents = [row.fingerprint for row in rows if row.fingerprint is not None]
        most = _MOST_HELD_PER_PAGE_NEEDED * self._family_size
        if len(set(contents)) >= self._family_size or len(contents) >= most:
            return self.release(family)
        if len(rows) - len(contents) < self._family_size:
            return []
        if not contents:
            return self.release(family)
        return self._mark([row for row in rows if row.fingerprint is None])

    def release(self, family: str) -> list[int]:
        self._since.pop(family, None)
        return self._mark(self._waiting(family))

    def families(self) -> list[str]:
        return list(self._since)

    def size(self, family: str) -> int:
        return len(self._waiting(family))

    def longest_overdue(self) -> str | None:
        for family, since in self._since.items():
            return family if time.monotonic() - since >= self._max_wait else None
        return None

    def page(self, row: int) -> Page:
        return Page(*self._spool.page(row))

    def forget(self, row: int) -> None:
        """Remove a released page, now that its item is delivered."""
        if self._spool.remove(row):
            self._released.discard(row)

    def leftovers(self) -> list[int]:
        """List what a killed run left in the spool. No family counts these rows as its own."""
        rows = self._spool.all_ids()
        self._released.update(rows)
        for row in rows:
            self.expect_again(self.page(row))  # a killed crawl forgets what it has requested
        return rows

    def expect_again(self, page: Page) -> None:
        """We have the page already, so the spider's next download of it will give no item."""
        if page.key:
            self._spool.note(page.key, is_expected=True)

    def has(self, key: bytes) -> bool:
        return self._spool.is_expected(key) is not None

    def is_repeat(self, page: Page, *, remember: bool) -> bool:
        is_expected = self._spool.is_expected(page.key) if page.key else None
        if page.is_extra and is_expected is not None:
            return True
        if remember or is_expected:
            self._spool.note(page.key, is_expected=page.is_extra)
        return bool(is_expected)

    def _waiting(self, family: str) -> list[Row]:
        return [row for row in self._spool.rows(family) if row.id not in self._released]

    def _mark(self, rows: list[Row]) -> list[int]:
        self._released.update(row.id for row in rows)
        self.count -= len(rows)
        return [row.id for row in rows]
