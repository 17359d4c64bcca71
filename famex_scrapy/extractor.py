"""Extraction without a crawl: `extract()` for a batch of pages, `Extractor` for a stream."""

import logging
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import itemgetter
from typing import Any, Self

from scrapy.http import Response

from famex_scrapy.engine import Engine
from famex_scrapy.errors import OptionError
from famex_scrapy.finishing import PendingPage
from famex_scrapy.item import BodyItem, reason_to_drop
from famex_scrapy.options import Options
from famex_scrapy.page.page import Page, read_page

logger = logging.getLogger(__name__)

Content = str | bytes | Response


class Extractor:
    """Takes pages one at a time, and returns their items as their families are released.

    The keywords are the settings without `FAMEX_`, in lower case: docs/settings.md. For
    `change`, a page counts as seen when the caller comes back after its item without an error.
    """

    confirms_early = True  # or else pages count as seen only at the close

    def __init__(self, **options: Any) -> None:
        self._options = Options.read(options)
        if self._options.fields:
            raise OptionError("fields fills a spider's own items, so it works only in a crawl.")
        if self._options.revisit is not None:
            raise OptionError("revisit chooses what to request, so it works only in a crawl.")
        self._engine = self._open_engine()
        self._fed = 0
        self._is_handed_over = True  # the caller has all items that were made

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *exception: object) -> None:
        self._close(confirm=kind is None)

    def feed(self, url: str, html: Content) -> list[BodyItem]:
        """Return the items that this page released: its own, its family's, or none."""
        self._confirm()
        return self._handed_over([item for _, item in self._feed(url, html)])

    def flush(self) -> list[BodyItem]:
        """Return the items of all pages that are still held."""
        self._confirm()
        return self._handed_over([item for _, item in self._drain()])

    def drain(self) -> Iterator[BodyItem]:
        """Like `flush`, but a family at a time, for when many pages are held."""
        self._confirm()
        for release in self._all_releases():
            yield from (item for _, item in self._items(release))
            self._is_handed_over = True
            self._confirm()

    def close(self) -> None:
        """Save what was learned. Flush first: pages that are still held give no items."""
        self._close(confirm=True)

    def _handed_over(self, items: list[BodyItem]) -> list[BodyItem]:
        self._is_handed_over = True
        return items

    def _confirm(self, *, is_closing: bool = False) -> None:
        """The caller is back. A call that was interrupted has made items that it never got."""
        if self.confirms_early or is_closing:
            self._engine.confirm(are_safe=self._is_handed_over)

    def _close(self, *, confirm: bool) -> None:
        if confirm:
            self._confirm(is_closing=True)
        if held := self._engine.held:
            logger.warning("%d held pages are discarded: call flush() before closing", held)
        self._engine.close()
        if self._engine.failure:
            raise self._engine.failure

    def _feed(self, url: str, html: Content) -> list[tuple[int, BodyItem]]:
        if self._engine.failure:
            raise self._engine.failure
        if not isinstance(url, str) or not isinstance(html, Content):
            kinds = f"({type(url).__name__}, {type(html).__name__})"
            raise TypeError(f"A page is a URL as str and its HTML as str or bytes, not {kinds}.")
        page = read_page(url, html, self._options.max_page_size, spider_items=self._fed)
        self._fed += 1
        return list(chain.from_iterable(map(self._items, self._releases_by(page))))

    def _drain(self) -> Iterator[tuple[int, BodyItem]]:
        return chain.from_iterable(map(self._items, self._all_releases()))

    def _open_engine(self) -> Engine:
        return Engine(self._options)

    def _releases_by(self, page: Page) -> Iterator[list[PendingPage]]:
        return self._engine.releases_by(page)

    def _all_releases(self) -> Iterator[list[PendingPage]]:
        return self._engine.all_releases()

    def _items(self, release: list[PendingPage]) -> list[tuple[int, BodyItem]]:
        """Return each item that is not dropped, with its page's place in the input."""
        items, self._is_handed_over = [], False
        for pending in release:
            item = self._engine.finish(pending)
            pending.is_written = not reason_to_drop(item, self._options)
            self._engine.delivered(pending)
            if pending.is_written:
                items.append((pending.spider_items, item))
        return items


def extract(pages: Iterable[tuple[str, Content] | Response], **options: Any) -> list[BodyItem]:
    """Return one item for each of *pages*, in their order.

    A page is a `(url, html)` pair or a Scrapy response. The keywords are those of `Extractor`.
    """
    placed: list[tuple[int, BodyItem]] = []
    with Extractor(**options) as extractor:
        for page in pages:
            if isinstance(page, str | bytes):
                raise TypeError("extract() takes a list of (url, html) pairs, or of responses.")
            placed += extractor._feed(*((page.url, page) if isinstance(page, Response) else page))
        placed += extractor._drain()
        return extractor._handed_over([item for _, item in sorted(placed, key=itemgetter(0))])
