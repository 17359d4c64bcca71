"""One crawl's pages, from the middleware through the engine to the pipelines, however it ends."""

import logging
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider, DropItem
from scrapy.utils.asyncio import create_looping_call, sleep
from scrapy.utils.defer import deferred_from_coro, maybe_deferred_to_future
from twisted.internet.defer import Deferred, gatherResults

from famex_scrapy.crawl import internals
from famex_scrapy.crawl.calls import Calls
from famex_scrapy.crawl.feeds import CsvGuard
from famex_scrapy.crawl.own_items import OwnItems
from famex_scrapy.crawl.stats import Stats
from famex_scrapy.engine import Engine, Ticket
from famex_scrapy.errors import FamexError
from famex_scrapy.item import BodyItem, reason_to_drop
from famex_scrapy.options import Options
from famex_scrapy.page.page import Page

logger = logging.getLogger(__name__)

# Seconds between looks for overdue families, and for pages whose callback raised.
_TICK = 0.5
# A flush sends this many items at once, then lets the event loop run.
_BATCH = 32

# The page of the item that the pipelines are working on, whatever they have made of the item.
_current: ContextVar[Ticket | None] = ContextVar("famex_ticket", default=None)


class Job:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self.options = options = Options.from_settings(crawler.settings)
        self.own_items = OwnItems(options.fields)
        self.pipeline_is_listed = False
        self._csv_guard = None if options.fields else CsvGuard(crawler, self._stop_for_feed)
        folder = crawler.settings.get("JOBDIR")
        self._engine = Engine(options, Path(folder, "famex") if folder else None)
        self._calls = Calls(threaded="://" in (options.store or ""))
        self._stats = Stats(crawler, self._engine)
        self._item_limit = crawler.settings.getint("CLOSESPIDER_ITEMCOUNT")

        self._leftovers = self._engine.recover()
        self._arrived: deque[Page] = deque()
        self._ready: deque[Any] = deque()  # released items that nothing has yielded yet
        self._tickets: dict[int, Ticket] = {}  # by item id, until the item enters the pipelines
        self._in_pipelines = 0
        self._delivered: list[Ticket] = []
        self._flush: Deferred[None] | None = None
        self._stopping = False
        self._clock = create_looping_call(self._tick)
        crawler.signals.connect(self._opened, signals.spider_opened)
        crawler.signals.connect(self._idle, signals.spider_idle)

    # The middleware's side.

    def take(self, page: Page) -> None:
        self._arrived.append(page)
        if page.cargo != []:
            internals.promise_item(self._crawler)

    def can_fill(self, item: Any) -> bool:
        if problem := self.own_items.problem_with(item):
            self._stop("famex_fields", problem)
        return not problem

    async def released(self, *, everything: bool = False) -> AsyncIterator[Any]:
        """Admit the pages that have arrived, and yield the items that may go to the pipelines."""
        while self._arrived:
            self._make_ready(await self._calls.run(self._engine.admit, self._arrived.popleft()))
            while self._ready:
                yield self._ready.popleft()
        if everything or self._must_not_hold():
            for family in await self._calls.run(self._engine.held_families):
                self._make_ready(await self._calls.run(self._engine.release, family))
                while self._ready:
                    yield self._ready.popleft()
        while self._ready:
            yield self._ready.popleft()

    # The pipeline's side.

    async def fill(self, item: Any) -> Any:
        ticket = _current.get()
        if ticket is None:
            return item
        body = ticket.item or await self._calls.run(self._engine.finish, ticket)
        if self.options.fields:
            self.own_items.fill(item, body)
        else:
            item.update(body)
        if reason := reason_to_drop(body, self.options):
            self._stats.count(f"dropped/{reason}")
            raise DropItem(f"FAMEX_DROP has {reason!r}: {body['url']}", log_level="DEBUG")
        return item

    async def around_pipelines(self, item: Any, pipelines: Callable[[Any], Awaitable[Any]]) -> Any:
        ticket = self._tickets.pop(id(item), None)
        _current.set(ticket)
        if ticket is None:
            return await pipelines(item)
        self._in_pipelines += 1
        try:
            return await pipelines(item if self.pipeline_is_listed else await self.fill(item))
        finally:
            self._in_pipelines -= 1
            ticket.undelivered -= 1
            if not ticket.undelivered and ticket.row is not None:
                self._delivered.append(ticket)

    async def before_pipelines_close(self) -> None:
        if self._clock.running:
            self._clock.stop()
        try:
            if self._flush is not None:
                await maybe_deferred_to_future(self._flush)
            await self._send_released(everything=True, downloader_closed=True)
            await self._forget_delivered()
        finally:
            await self._calls.run(self._engine.close)
            self._check_engine()
            self._stats.close()

    def _opened(self) -> None:
        try:
            internals.hook_item_processor(self._crawler, self)
        except FamexError as error:
            self._stop("famex_unsupported", str(error))
        else:
            self._clock.start(_TICK, now=False)

    def _idle(self) -> None:
        """Flush while the downloader is still open, for the media pipelines' sake."""
        if (
            self._flush
            or self._arrived
            or self._ready
            or self._leftovers
            or self._engine.holding.count
        ):
            self._start_flush(everything=True)
            raise DontCloseSpider

    def _tick(self) -> None:
        self._start_flush(everything=False)
        self._stats.publish()

    def _start_flush(self, *, everything: bool) -> None:
        async def flush() -> None:
            try:
                await self._forget_delivered()
                await self._send_released(everything=everything)
            except Exception:
                logger.exception("Could not release held pages")
            finally:
                self._flush = None
                internals.wake_engine(self._crawler)
                done.callback(None)

        if self._flush is None:
            self._flush = done = Deferred[None]()
            deferred_from_coro(flush())

    async def _send_released(self, *, everything: bool, downloader_closed: bool = False) -> None:
        batch: list[Any] = []

        async def send() -> None:
            sending = [
                deferred_from_coro(internals.send_to_pipelines(self._crawler, item))
                for item in batch
            ]
            await maybe_deferred_to_future(gatherResults(sending))
            if downloader_closed:
                self._stats.count_missed_downloads(batch)
            batch.clear()
            await self._forget_delivered()
            await sleep(0)

        async for item in self._due(everything=everything):
            batch.append(item)
            if len(batch) == _BATCH:
                await send()
        if batch:
            await send()

    async def _due(self, *, everything: bool) -> AsyncIterator[Any]:
        """Like `released`, but first what a killed run left, and then the overdue families."""
        while self._leftovers:
            self._make_ready(await self._calls.run(self._engine.readmit, self._leftovers.popleft()))
            await sleep(0)
            while self._ready:
                yield self._ready.popleft()
        async for item in self.released(everything=everything):
            yield item
        while release := await self._calls.run(self._engine.release_overdue):
            self._make_ready(release)
            while self._ready:
                yield self._ready.popleft()

    def _make_ready(self, release: list[Ticket]) -> None:
        self._check_engine()
        for ticket in release:
            page = ticket.page
            if page.cargo is None:
                items = [BodyItem(url=page.url, family=ticket.family)]
            else:
                items = list(self.own_items.unpack(page.cargo, page.url))
            self._ready += items
            self._tickets |= dict.fromkeys(map(id, items), ticket)
            ticket.undelivered = len(items)
            if not items and ticket.row is not None:
                self._delivered.append(ticket)

    async def _forget_delivered(self) -> None:
        """Rows leave the spool a moment after their items' signals, never before."""
        delivered, self._delivered = self._delivered, []
        if delivered:
            await self._calls.run(self._engine.delivered, *delivered)

    def _must_not_hold(self) -> bool:
        held = self._engine.holding.count
        if not held:
            return False
        if self._item_limit:
            coming = held + len(self._tickets) + self._in_pipelines
            if self._stats.items_scraped() + coming >= self._item_limit:
                return True
        # The responses of a closing crawl are the last chance to download anything.
        may_download = self.options.fields or {"file_urls", "image_urls"} & {*self.options.wanted}
        return bool(may_download) and not internals.is_running(self._crawler)

    def _check_engine(self) -> None:
        if self._engine.failure:
            self._stop("famex_store_failed", str(self._engine.failure))

    def _stop_for_feed(self, message: str) -> None:
        self._stop("famex_csv_feed", message)

    def _stop(self, reason: str, message: str) -> None:
        if not self._stopping:
            self._stopping = True
            logger.error("Stopping the crawl: %s", message)
            internals.close_spider(self._crawler, reason)
