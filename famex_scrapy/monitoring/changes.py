"""Tell whether a page is new, changed, unchanged or gone since its last delivered item."""

from itertools import batched
from typing import Any, NamedTuple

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
_GONE = "gone"


class Change(NamedTuple):
    name: str | None
    version: bytes | None = None  # to note once the item is delivered, if it is another
    difference: dict[str, Any] | None = None
    last_title: str | None = None  # of a page that is gone
    is_lost: bool = False  # it was an article, and can't be read today


class Changes:
    """A delivered page's version reaches the store only at `confirm`, when its item is safe."""

    def __init__(self, store: Store, on_failure: OnFailure) -> None:
        self._store = store
        self._unconfirmed = SqliteStore(None, on_failure)

    def change_of(self, text: Text, body: Body) -> Change:
        page, visit, verdict = page_key(text.url), Visit(body), body.verdict
        old = self._last_version(page)
        if old is None and (is_same := matches_unsigned_record(self._store, text)) is not None:
            # The duplicate index is about to replace that record, delivered or not.
            old = visit.version() if is_same else Version()
            self._store.save_versions({page: old.to_bytes()})
        if old and old.kind == _GONE:
            if verdict.obstacle == "not_found":
                return Change("unchanged")
            old = None
        if old and verdict.is_gone:
            title = old.title if old.shown_title is None else old.shown_title
            return Change(_GONE, Version(kind=_GONE).to_bytes(), last_title=title or None)
        # Behind a wall the last good version stays, so that recovery brings no flood.
        is_unread, had_text = body.kind in {"empty", "refused"}, _has_text(old)
        is_cut = old and verdict.obstacle and old.length > 2 * len("".join(text.blocks))
        if is_cut or (is_unread and (verdict.obstacle or had_text)):
            return Change(None, is_lost=had_text)
        if old is None:
            return Change("new", visit.version().to_bytes())
        if difference := visit.difference_from(old):
            is_lost = (old.kind, body.kind) == ("article", "listing") and bool(difference["fields"])
            return Change("changed", visit.version().to_bytes(), difference, is_lost=is_lost)
        if not old.kind:  # format 2 knew no pictures
            self._store.save_versions({page: visit.version().to_bytes()})
        return Change("unchanged")

    def was_delivered(self, url: str) -> bool:
        return _has_text(self._last_version(page_key(url)))

    def known_length(self, url: str) -> int:
        return old.length if (old := self._last_version(page_key(url))) else 0

    def _last_version(self, page: int) -> Version | None:
        stored = self._unconfirmed.version(page) or self._store.version(page)
        return Version.from_bytes(stored) if stored else None

    def delivered(self, url: str, version: bytes) -> None:
        self._unconfirmed.save_versions({page_key(url): version})

    def confirm(self, *, are_safe: bool) -> None:
        versions = self._unconfirmed.take_versions()
        for batch in batched(versions, _BATCH, strict=False):
            if are_safe:
                self._store.save_versions(dict(batch))

    def close(self) -> None:
        self._unconfirmed.close()


def _has_text(version: Version | None) -> bool:
    return bool(version and (version.parts or version.pictures))
