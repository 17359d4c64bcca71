"""The one engine behind the crawl, `extract()` and the command."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from famex_scrapy.body import Body
from famex_scrapy.errors import StoreError
from famex_scrapy.family.families import Families, Family
from famex_scrapy.family.holding import Holding
from famex_scrapy.finishing import Finishing, PendingPage
from famex_scrapy.item import BodyItem, body_item
from famex_scrapy.methods.extraction import Extraction
from famex_scrapy.methods.method import Wait
from famex_scrapy.methods.selected import check_selectors
from famex_scrapy.monitoring.health import HostHealth
from famex_scrapy.options import Options
from famex_scrapy.page.page import Page
from famex_scrapy.postponed import Postponed
from famex_scrapy.store.opening import open_store
from famex_scrapy.store.spool import Spool


class Engine:
    """Turns each page that it admits into exactly one item.

    `admit` is the middleware's half: it holds a page or releases it. `finish` is the pipeline's:
    it learns from a release and makes its items. A held page stays in the spool until the caller
    reports it `delivered`. Calls may come from any thread, but one at a time.
    """

    def __init__(self, options: Options, job_folder: Path | None = None) -> None:
        """With a *job_folder*, held pages and what is learned outlive the process."""
        check_selectors(options.selectors)
        self.options, self.has_job = options, job_folder is not None
        self.stats: Counter[str] = Counter()
        self.failure: StoreError | None = None  # once set, the caller should stop feeding us
        place = options.store or (str(job_folder / "store.sqlite") if job_folder else None)
        self.store = open_store(place, self._fail)
        self._spool = Spool(job_folder and job_folder / "spool.sqlite", self._fail)
        self.holding = Holding(self._spool, options.family_size, options.max_wait)
        self.families = Families(self.store)
        self._extraction = Extraction(options, self.store, self.stats, self._known_length)
        method = self._extraction.method
        self._finishing = Finishing(options, self.store, method, self.stats, self._fail)
        self.changes, self.health = self._finishing.changes, self._finishing.health
        self.postponed = Postponed(options, self.holding, self.changes, self._make_item)
        self.parts, self.removals = self.postponed.parts, self.postponed.removals
        self.on_settled: Callable[[PendingPage], None] = lambda _: None
        self.hosts: list[HostHealth] | None = None  # at the run's end, the worst first
        # For each release, the steps that remain. A step makes one item.
        self._unfinished: deque[Iterator[PendingPage]] = deque()

    @property
    def held(self) -> int:
        """How many pages wait for their family, their article's other parts or their host."""
        return self.holding.count + self.parts.count + self.removals.count

    def admit_once(self, page: Page) -> list[PendingPage]:
        """Admit a crawl's page, unless another request has brought it already."""
        # With FAMEX_FIELDS, only the spider's own request brings the items of a page that stays
        # alone. So ours counts once the page is part of an article.
        is_kept = self.options.join_pages and not (page.is_extra and self.options.fields)
        return [] if self.holding.is_repeat(page, remember=is_kept) else self.admit(page)

    def admit(self, page: Page) -> list[PendingPage]:
        """Take in a page, and return the pages that it releases: itself, its family or none."""
        self._finish_all()  # the decision must not depend on how far behind the pipeline is
        if page.is_missing:
            families = self.families.of_host(page.host) or [Family(page.host, ())]
            return self.postponed.add_missing(page, families[0].key)
        self.stats["pages"] += 1
        parsed, navbar = self._extraction.parse(page)
        family = self.families.join(page.host, navbar)
        self.stats["families"] += family.pages == 1
        outcome = self._extraction.take(parsed, family)
        page = parsed.page  # with what the user's selectors have found
        if isinstance(outcome, Wait) and self.holding.hold(family.key, outcome.fingerprint, page):
            self.stats["held"] += 1
            return self._queue_rows(family.key, self.holding.release_if_full(family.key))
        body = outcome if isinstance(outcome, Body) else None
        pending = PendingPage(page.url, family.key, page.spider_items, None, page, body)
        return self._queue([pending], family)

    def release_overdue(self) -> list[PendingPage]:
        """Release the first family or split article that has waited `max_wait`, if there is one."""
        while family := self.holding.longest_overdue():
            if release := self.release(family):
                return release
        if not (part := self.parts.longest_overdue()):
            return self.postponed.release_removals(everything=False)
        release = self.release(part.family)  # its other parts may be held there
        is_waiting = part is self.parts.longest_overdue()
        return release + self.postponed.release_parts(1 if is_waiting else 0)

    def held_families(self) -> list[str]:
        """List the families that hold pages, largest first: they teach their host's others."""
        return sorted(self.holding.families(), key=lambda key: -self.holding.size(key))

    def release(self, family: str) -> list[PendingPage]:
        return self._queue_rows(family, self.holding.release(family))

    def releases_by(self, page: Page) -> Iterator[list[PendingPage]]:
        """For a caller without a clock: admit a page, and release what is overdue by now."""
        yield self.admit(page)
        while overdue := self.release_overdue():
            yield overdue
        self.parts.wanted.clear()  # only a crawl can fetch them

    def all_releases(self) -> Iterator[list[PendingPage]]:
        yield from map(self.release, self.held_families())
        yield self.postponed.release_parts()
        yield self.postponed.release_removals()

    def finish(self, pending: PendingPage) -> BodyItem:
        """Return a released page's item. Releases are worked off in their order."""
        while pending.item is None:
            self._step()
        return pending.item

    def complete(self, pending: PendingPage, family: Family, body: Body, item: BodyItem) -> None:
        """Give *pending* its item, compared with all others. Another process may have made it."""
        self._finishing.finish(pending, family, body, item, partial(self.page_of, pending))

    def page_of(self, pending: PendingPage) -> Page | None:
        return pending.page or (None if pending.row is None else self.holding.page(pending.row))

    def delivered(self, *pages: PendingPage) -> None:
        """The one rule: a page is seen if it was written. If it failed, its job keeps it."""
        for pending in pages:
            self.finish(pending)  # a page without items still teaches, and needs its row
            is_seen = pending.is_written and not pending.has_failed
            if is_seen and pending.version and self.changes:
                self.changes.delivered(pending.url, pending.version)
            self.on_settled(pending)
            for part in (pending, *pending.later_parts):
                if pending.has_failed and self.has_job:
                    part.keep(self.holding)
                elif part.row is not None:
                    self.holding.forget(part.row)

    def confirm(self, *, are_safe: bool = True) -> None:
        """If the items delivered so far are safe with the user, their pages count as seen."""
        if self.changes:
            self.changes.confirm(are_safe=are_safe)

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

    def end_run(self) -> None:
        """Save what was learned, judge the hosts, and write the report."""
        self.hosts = []
        self._finish_all()
        self._save()
        self.hosts = self._finishing.end_run()

    def close(self) -> None:
        if self.hosts is None:
            self.end_run()
        if self.changes:
            self.changes.close()
        self.store.close()
        self._spool.close()

    def _queue_rows(self, family: str, rows: list[int]) -> list[PendingPage]:
        pages = zip(rows, map(self.holding.page, rows), strict=True)
        release = [PendingPage(page.url, family, page.spider_items, row) for row, page in pages]
        return self._queue(release, self.families.find(family)) if release else []

    def _queue(self, release: list[PendingPage], family: Family) -> list[PendingPage]:
        self._unfinished.append(self._make_items(release, family))
        if not (self.options.join_pages or self.changes):
            return release
        self._finish_all()  # only its body tells whether a page is a part, or not found
        return [*(self.postponed.add(p, family.host) if p.body else [p]) for p in release]

    def _finish_all(self) -> None:
        while self._unfinished:
            self._step()

    def _step(self) -> None:
        if next(self._unfinished[0], None) is None:
            self._unfinished.popleft()

    def _make_items(self, release: list[PendingPage], family: Family) -> Iterator[PendingPage]:
        if held := {p: partial(p.load, self.holding) for p in release if p.body is None}:
            read_body = self._extraction.learn(list(held.values()), family)
            self._save(family)  # for other crawls on the store, and in case this one is killed
        for pending in release:
            body, pending.body = pending.body or read_body(held[pending]), None
            if self.postponed.must_wait(pending.url, family.host, body):
                pending.body = body
            else:
                self._make_item(pending, body, family)
            yield pending

    def _make_item(self, pending: PendingPage, body: Body, family: Family | None = None) -> None:
        family = family or self.families.find(pending.family)
        self.complete(pending, family, body, body_item(pending.url, family.key, body, self.options))

    def _save(self, family: Family | None = None) -> None:
        if self.store.lasting:
            self.families.save(family.host if family else None)
            self._extraction.method.save(family)
            self._extraction.statements.save(family.host if family else None)

    def _known_length(self, url: str) -> int:
        return self.changes.known_length(url) if self.changes else 0

    def _fail(self, error: StoreError) -> None:
        self.failure = self.failure or error
