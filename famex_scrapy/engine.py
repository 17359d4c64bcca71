"""The one engine behind the crawl, `extract()` and the command.

`admit` is the middleware's half: it holds a page or releases it. `finish` is the pipeline's:
it learns from a release and turns its pages into items.
"""

import logging
from collections import Counter, OrderedDict, deque
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from famex_scrapy.body.body import Body
from famex_scrapy.body.methods import METHODS
from famex_scrapy.body.selected import (
    apply_selectors,
    check_selectors,
    selected_body,
    selectors_for,
)
from famex_scrapy.body.visit import Visit, visit
from famex_scrapy.duplicates.index import DuplicateIndex, Text
from famex_scrapy.errors import StoreError
from famex_scrapy.family.families import Families, Family
from famex_scrapy.family.holding import Holding
from famex_scrapy.item import BodyItem, body_item
from famex_scrapy.options import Options
from famex_scrapy.page.language import language_of
from famex_scrapy.page.navbar import find_navbar
from famex_scrapy.page.page import Page
from famex_scrapy.store.opening import open_store
from famex_scrapy.store.spool import Row, Spool

if TYPE_CHECKING:
    from famex_scrapy.report.report import Report

logger = logging.getLogger(__name__)

# Held pages stay parsed up to this much HTML in all, so that most are parsed only once.
_PARSED_LENGTH = 2_000_000


@dataclass(slots=True, eq=False)
class Ticket:
    """A released page, until its item is delivered."""

    page: Page
    family: str
    visit: Visit | None = None
    row: int | None = None  # in the spool
    item: BodyItem | None = None
    undelivered: int = 0  # with FAMEX_FIELDS a page can have many items, or none


class Engine:
    def __init__(self, options: Options, job_folder: Path | None = None) -> None:
        """With a *job_folder*, held pages and lessons outlive the process."""
        check_selectors(options.selectors)
        self.options = options
        self.stats: Counter[str] = Counter()
        self.failure: StoreError | None = None  # once set, the caller should stop feeding us
        place = options.store or (str(job_folder / "store.sqlite") if job_folder else None)
        self.store = open_store(place, self._fail)
        self._spool = Spool(job_folder and job_folder / "spool.sqlite", self._fail)
        self.holding = Holding(self._spool, options.family_size, options.max_wait)
        self.families = Families(self.store, options.method)
        self._report = _report(options, self.families)
        self._method = METHODS[options.method](options, self.families)
        self._duplicates = (
            DuplicateIndex(self.store, options.similarity) if options.duplicates else None
        )
        self._unfinished: deque[list[Ticket]] = deque()
        self._parsed: OrderedDict[int, Visit] = OrderedDict()
        self._parsed_length = 0

    def admit(self, page: Page) -> list[Ticket]:
        """Take in a page, and return the pages that it releases: itself, its family or none."""
        # The decision must not depend on how far behind the pipeline is.
        while self._unfinished:
            self._finish_release()
        self.stats["pages"] += 1
        try:
            if self.options.selectors and not (page.refusal or page.selected):
                selectors = selectors_for(page.host, self.options.selectors)
                page = apply_selectors(page, selectors) if selectors else page
            return self._hold_or_pass(visit(page))
        except Exception as error:
            family = self.families.join(page.host, ())
            return self._queue([Ticket(_refused(page, error), family.key)])

    def release_overdue(self) -> list[Ticket]:
        """Release one family that has waited `max_wait`, if there is one."""
        family = self.holding.longest_overdue()
        return self.release(family) if family else []

    def held_families(self) -> list[str]:
        """List the families that hold pages, largest first: they teach their host's others."""
        return sorted(self.holding.families(), key=lambda key: -self.holding.size(key))

    def release(self, family: str) -> list[Ticket]:
        return self._queue([self._ticket(family, row) for row in self.holding.release(family)])

    def finish(self, ticket: Ticket) -> BodyItem:
        """Return a released page's item. Releases are worked off in their order."""
        while ticket.item is None:
            self._finish_release()
        return ticket.item

    def delivered(self, *tickets: Ticket) -> None:
        for ticket in tickets:
            if ticket.row is not None:
                self.holding.forget(ticket.row)

    def recover(self) -> deque[int]:
        """List the rows that a killed run left in the spool, for `readmit`."""
        return deque(self.holding.leftovers())

    def readmit(self, row: int) -> list[Ticket]:
        self.stats["recovered"] += 1
        release = self.admit(self.holding.page(row))
        if release and release[0].row is None:
            release[0].row = row  # it passes at once, but stays on disk until it is delivered
        else:
            self.holding.forget(row)
        return release

    def close(self) -> None:
        while self._unfinished:  # pages without items still teach their families
            self._finish_release()
        self.families.save()
        if self._report:
            self._report.write()
        self.store.close()
        self._spool.close()

    def _hold_or_pass(self, found: Visit) -> list[Ticket]:
        page = found.page
        family = self.families.join(page.host, find_navbar(found.tree))
        self.stats["families"] += family.pages == 1
        if not self._is_ready(found, family):
            fingerprint = None if found.listing else found.glance.measures.fingerprint()
            if (row := self.holding.hold(family.key, fingerprint, page)) is not None:
                self.stats["held"] += 1
                self._keep_parsed(row, found)
                rows = self.holding.release_if_full(family.key)
                return self._queue([self._ticket(family.key, row) for row in rows])
        return self._queue([Ticket(page, family.key, found)])

    def _is_ready(self, found: Visit, family: Family) -> bool:
        return (
            self._method.is_ready(found, family)
            or found.is_blank
            or (self.families.catch_up(family.host) and self._method.is_ready(found, family))
        )

    def _keep_parsed(self, row: int, found: Visit) -> None:
        self._parsed[row] = found
        self._parsed_length += len(found.page.html)
        while self._parsed_length > _PARSED_LENGTH:
            self._parsed_length -= len(self._parsed.popitem(last=False)[1].page.html)

    def _ticket(self, family: str, row: Row) -> Ticket:
        found = self._parsed.pop(row.id, None)
        if found is None:
            return Ticket(self.holding.page(row.id), family, row=row.id)
        self._parsed_length -= len(found.page.html)
        return Ticket(found.page, family, found, row.id)

    def _queue(self, release: list[Ticket]) -> list[Ticket]:
        if release:
            self._unfinished.append(release)
        return release

    def _finish_release(self) -> None:
        release = self._unfinished.popleft()
        family = self.families.find(release[0].family)
        for ticket, body in zip(release, self._bodies(release, family), strict=True):
            item = body_item(ticket.page.url, ticket.family, body, self.options)
            if self._duplicates and item["kind"] == "article" and body.blocks:
                self._mark_duplicate(item, body)
            self.stats[f"kind/{item['kind']}"] += 1
            if body.method:
                self.stats[f"method/{body.method}"] += 1
            if self._report:
                self._report.add(ticket.page, family, body, item)
            ticket.item = item  # last: the event loop takes it at once, while we may be in a thread
        if release[0].row is not None:
            self.families.share(family)

    def _bodies(self, release: list[Ticket], family: Family) -> list[Body]:
        try:
            visits = [ticket.visit or visit(ticket.page) for ticket in release]
            for ticket in release:
                ticket.visit = None  # extraction uses its tree up
            if visits[0].is_blank:  # never held, so always alone
                title, refusal = visits[0].tree.title or None, visits[0].page.refusal
                return [Body(None, [], title=title, refusal=refusal)]
            bodies = self._method.bodies(visits, family)
            return [self._completed(*pair) for pair in zip(bodies, visits, strict=True)]
        except Exception as error:
            if len(release) == 1:
                return [Body(None, [], refusal=_refused(release[0].page, error).refusal)]
            logger.debug("Extracting the pages of %s one by one", family.key, exc_info=True)
            return [self._bodies([ticket], family)[0] for ticket in release]

    def _completed(self, body: Body, found: Visit) -> Body:
        if markup := found.page.selected:
            body = selected_body(markup, body, found.tree.base_url, self.options.wanted)
        elif self.options.selectors:
            selectors = selectors_for(found.page.host, self.options.selectors)
            self.stats["selector_misses"] += bool(selectors and selectors.body)
        body.language = language_of(body.blocks, body.title, found.tree.declared_language)
        return body

    def _mark_duplicate(self, item: BodyItem, body: Body) -> None:
        assert self._duplicates is not None
        files = [link["label"] for link in body.attachments]
        text = Text(item["url"], body.blocks, body.title, body.published, files)
        try:
            original = self._duplicates.original_of(text)
        except Exception:
            logger.warning("Could not check %s for duplicates", text.url, exc_info=True)
            return
        if original:
            item["duplicate_of"], item["similarity"] = original
            self.stats["duplicates"] += 1

    def _fail(self, error: StoreError) -> None:
        self.failure = self.failure or error


def _report(options: Options, families: Families) -> "Report | None":
    if not options.report:
        return None
    from famex_scrapy.report.report import Report  # loads Jinja

    return Report(Path(options.report).expanduser(), families)


def _refused(page: Page, error: Exception) -> Page:
    logger.warning("Could not extract %s", page.url, exc_info=error)
    return page._replace(html="", refusal=f"extraction failed: {type(error).__name__}: {error}")
