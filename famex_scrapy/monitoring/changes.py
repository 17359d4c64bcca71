"""Tell whether a page is new, changed or unchanged since its last delivered item."""

from itertools import islice

from famex_scrapy.body import Body
from famex_scrapy.duplicates.index import matches_unsigned_record
from famex_scrapy.duplicates.signature import Text
from famex_scrapy.errors import OnFailure
from famex_scrapy.monitoring.versions import Version, Visit
from famex_scrapy.page.urls import page_key
from famex_scrapy.store.base import Store
from famex_scrapy.store.sqlite import SqliteStore

# So many versions are written in one step, which keeps other crawls on the store waiting.
_BATCH = 500


class Changes:
    """A delivered page's version reaches the store only at `confirm`, when its item is safe."""

    def __init__(self, store: Store, on_failure: OnFailure) -> None:
        self._store = store
        self._unconfirmed = SqliteStore(None, on_failure)

    def change_of(self, text: Text, body: Body) -> tuple[str, bytes | None]:
        """Also return the version to note once the item is delivered, if it is another."""
        page, visit = page_key(text.url), Visit(body)
        stored = self._unconfirmed.version(page) or self._store.version(page)
        if stored is None and (is_same := matches_unsigned_record(self._store, text)) is not None:
            # The duplicate index is about to replace that record, delivered or not.
            stored = (visit.version() if is_same else Version()).to_bytes()
            self._store.save_versions({page: stored})
        if stored and not visit.differs_from(Version.from_bytes(stored)):
            return "unchanged", None
        return "changed" if stored else "new", visit.version().to_bytes()

    def known_length(self, url: str) -> int:
        stored = self._store.version(page_key(url))
        return Version.from_bytes(stored).length if stored else 0

    def delivered(self, url: str, version: bytes) -> None:
        self._unconfirmed.save_versions({page_key(url): version})

    def confirm(self, *, are_safe: bool) -> None:
        versions = self._unconfirmed.take_versions()
        while batch := dict(islice(versions, _BATCH)):
            if are_safe:
                self._store.save_versions(batch)

    def close(self) -> None:
        self._unconfirmed.close()
