"""The one engine behind the crawl, `extract()` and the command."""

import logging
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from famex_scrapy.body import Body
from famex_scrapy.duplicates.index import DuplicateIndex
from famex_scrapy.duplicates.signature import Text
from famex_scrapy.errors import StoreError
from famex_scrapy.family.families import Families, Family
from famex_scrapy.family.holding import Holding
from famex_scrapy.item import BodyItem, body_item
from famex_scrapy.methods.extraction import Extraction
from famex_scrapy.methods.method import Wait
from famex_scrapy.methods.selected import check_selectors
from famex_scrapy.options import Options
from famex_scrapy.page.page import Page
from famex_scrapy.page.parsed import ParsedPage
from famex_scrapy.store.opening import open_store
from famex_scrapy.store.spool import Spool

if TYPE_CHECKING:
    from famex_scrapy.report.report import Report

logger = logging.getLogger(__name__)


@dataclass(slots=True, eq=False)
class PendingPage:
    """A released page, until its item is delivered."""

    url: str
    family: str
    spider_items: Any  # the caller's, returned with the item
    row: int | None = None  # in the spool
    page: Page | None = None  # if it is not in the spool
    source: ParsedPage | Body | None = None  # what its item will be made from
    item: BodyItem | None = None
    undelivered: int = 0  # with FAMEX_FIELDS a page can have many items, or none
    is_due_again: bool = False  # its delivery was cut off, so the job's next run delivers it


class Engine:
    """Turns each page that it admits into exactly one item.

    `admit` is the middleware's half: it holds a page or releases it. `finish` is the pipeline's:
    it learns from a release and makes its items. A held page stays in the spool until the caller
    reports it `delivered`. Calls may come from any thread, but one at a time.
    """

    def __init__(self, options: Options, job_folder: Path | None = None) -> None:
        """With a *job_folder*, held pages and what is learned outlive the process."""
        check_selectors(options.selectors)
        self.options = options
        self.stats: Counter[str] = Counter()
        self.failure: StoreError | None = None  # once set, the caller should stop feeding us
        place = options.store or (str(job_folder / "store.sqlite") if job_folder else None)
        self.store = open_store(place, self._fail)
        self._spool = Spool(job_folder and job_folder / "spool.sqlite", self._fail)
        self.holding = Holding(self._spool, options.family_size, options.max_wait)
        self.families = Families(self.store)
        self._extraction = Extraction(options, self.store, self.stats)
        self._report = self._open_report()
        self._duplicates = (
            DuplicateIndex(self.store, options.similarity) if options.duplicates else None
        )
        # For each release, the steps that remain. A step makes one item.
        self._unfinished: deque[Iterator[PendingPage]] = deque()

    def admit(self, page: Page) -> list[PendingPage]:
        """Take in a page, and return the pages that it releases: itself, its family or none."""
        self._finish_all()  # the decision must not depend on how far behind the pipeline is
        self.stats["pages"] += 1
        parsed, navbar = self._extraction.parse(page)
        family = self.families.join(page.host, navbar)
        self.stats["families"] += family.pages == 1
        outcome = self._extraction.take(parsed, family)
        if isinstance(outcome, Wait) and self.holding.hold(family.key, outcome.fingerprint, parsed):
            self.stats["held"] += 1
            return self._queue_rows(family.key, self.holding.release_if_full(family.key))
        source = outcome if isinstance(outcome, Body) else parsed
        return self._queue(
            [PendingPage(page.url, family.key, page.spider_items, None, page, source)]
        )

    def release_overdue(self) -> list[PendingPage]:
        """Release one family that has waited `max_wait`, if there is one."""
        family = self.holding.longest_overdue()
        return self.release(family) if family else []

    def held_families(self) -> list[str]:
        """List the families that hold pages, largest first: they teach their host's others."""
        return sorted(self.holding.families(), key=lambda key: -self.holding.size(key))

    def release(self, family: str) -> list[PendingPage]:
        return self._queue_rows(family, self.holding.release(family))

    def finish(self, pending: PendingPage) -> BodyItem:
        """Return a released page's item. Releases are worked off in their order."""
        while pending.item is None:
            self._step()
        return pending.item

    def delivered(self, *pages: PendingPage) -> None:
        for pending in pages:
            if pending.is_due_again:
                if pending.row is None and pending.page:
                    self._spool.add(pending.family, None, tuple(pending.page))
            elif pending.row is not None:
                self.finish(pending)  # a page without items still teaches, and needs its row
                self.holding.forget(pending.row)

    def recover(self) -> deque[int]:
        """List the rows that a killed run left in the spool, for `readmit`."""
        return deque(self.holding.leftovers())

    def readmit(self, row: int) -> list[PendingPage]:
        self.stats["recovered"] += 1
        release = self.admit(self.holding.page(row))
        if release and release[0].row is None:
            release[0].row = row  # it passes at once, but stays on disk until it is delivered
        else:
            self.holding.forget(row)
        return release

    def close(self) -> None:
        self._finish_all()
        self._save()
        if self._report:
            self._report.write()
        self.store.close()
        self._spool.close()

    def _queue_rows(self, family: str, rows: list[int]) -> list[PendingPage]:
        release = []
        for row in rows:
            parsed, spider_items = self.holding.take_out(row)
            release.append(PendingPage(parsed.url, family, spider_items, row, source=parsed))
        return self._queue(release)

    def _queue(self, release: list[PendingPage]) -> list[PendingPage]:
        if release:
            self._unfinished.append(self._make_items(release))
        return release

    def _finish_all(self) -> None:
        while self._unfinished:
            self._step()

    def _step(self) -> None:
        if next(self._unfinished[0], None) is None:
            self._unfinished.popleft()

    def _make_items(self, release: list[PendingPage]) -> Iterator[PendingPage]:
        family = self.families.find(release[0].family)
        held = [pending.source for pending in release if isinstance(pending.source, ParsedPage)]
        read_body = self._extraction.learn(held, family)
        if held:
            self._save(family)  # for other crawls on the store, and in case this one is killed
        for pending in release:
            source, pending.source = pending.source, None
            assert source is not None
            body = source if isinstance(source, Body) else read_body(source)
            # Set last: the event loop takes it at once, while we may be in a thread.
            pending.item = self._item(pending.url, family, body)
            yield pending

    def _item(self, url: str, family: Family, body: Body) -> BodyItem:
        item = body_item(url, family.key, body, self.options)
        if self._duplicates and item["kind"] != "refused":
            self._mark_duplicate(item, body)
        self.stats[f"kind/{item['kind']}"] += 1
        if body.method:
            self.stats[f"method/{body.method}"] += 1
        self.stats["doubted"] += bool(body.doubt)
        if self._report:
            self._report.add(family, body, item)
        return item

    def _mark_duplicate(self, item: BodyItem, body: Body) -> None:
        assert self._duplicates is not None
        if item["kind"] != "article" or not body.blocks:
            self._duplicates.retire(item["url"])
            return
        text = Text(item["url"], body.blocks, body.title, body.published, body.attachments)
        try:
            original = self._duplicates.original_of(text)
        except Exception:
            logger.warning("Could not check %s for duplicates", text.url, exc_info=True)
            return
        if original:
            item["duplicate_of"], item["similarity"] = original
            self.stats["duplicates"] += 1

    def _save(self, family: Family | None = None) -> None:
        if self.store.lasting:
            self.families.save(family.host if family else None)
            self._extraction.method.save(family)

    def _open_report(self) -> "Report | None":
        if not self.options.report:
            return None
        from famex_scrapy.report.report import Report  # loads Jinja

        return Report(Path(self.options.report).expanduser(), self._extraction.method)

    def _fail(self, error: StoreError) -> None:
        self.failure = self.failure or error
