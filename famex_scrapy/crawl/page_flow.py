"""One crawl's pages, from the middleware through the engine to the pipelines, however it ends."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider, DropItem
from scrapy.utils.asyncio import create_looping_call, sleep
from scrapy.utils.defer import deferred_from_coro, maybe_deferred_to_future
from twisted.internet.defer import Deferred, gatherResults

from famex_scrapy.crawl import internals
from famex_scrapy.crawl.engine_caller import EngineCaller
from famex_scrapy.crawl.feeds import CsvGuard
from famex_scrapy.crawl.monitor import Monitor
from famex_scrapy.crawl.own_items import OwnItems
from famex_scrapy.crawl.releases import Releases
from famex_scrapy.crawl.stats import Stats
from famex_scrapy.engine import Engine
from famex_scrapy.errors import FamexError
from famex_scrapy.finishing import PendingPage
from famex_scrapy.item import reason_to_drop
from famex_scrapy.options import Options
from famex_scrapy.page.page import Page

logger = logging.getLogger(__name__)

# This key of `meta` marks our own request for a part, which the spider never sees.
PART = "famex_part"
# Seconds between looks for overdue families, and for pages whose callback raised.
_TICK = 0.5
# A flush sends this many items at once, then lets the event loop run.
_BATCH = 32

# The page of the item that the pipelines are working on, whatever they have made of the item.
_current: ContextVar[PendingPage | None] = ContextVar("famex_pending_page", default=None)


class PageFlow:
    def __init__(self, crawler: Crawler, options: Options) -> None:
        self._crawler, self.options = crawler, options
        self.own_items = OwnItems(options.fields)
        self.pipeline_is_listed = False
        if not options.fields:
            self._csv_guard = CsvGuard(crawler, partial(self._stop, "famex_csv_feed"))
        folder = crawler.settings.get("JOBDIR")
        self._engine = Engine(options, Path(folder, "famex") if folder else None)
        self._caller = EngineCaller(may_wait=bool(options.store))
        self._releases = Releases(self._engine, self._caller, self.own_items, self._request_part)
        self._stats = Stats(crawler, self._engine)
        self.monitor = Monitor(crawler, self._engine, self._caller)
        self._item_limit = crawler.settings.getint("CLOSESPIDER_ITEMCOUNT")
        self._flush: Deferred[None] | None = None
        self._stopping = False
        self._clock = create_looping_call(self._tick)
        crawler.signals.connect(self._opened, signals.spider_opened)
        crawler.signals.connect(self._idle, signals.spider_idle)

    # The middleware's side.

    def take(self, page: Page) -> None:
        self._releases.arrived.append(page)
        if page.spider_items != []:
            internals.promise_item(self._crawler)

    def can_fill(self, item: Any) -> bool:
        if problem := self.own_items.problem_with(item):
            self._stop("famex_fields", problem)
        return not problem

    async def released(self) -> AsyncIterator[Any]:
        """Yield the items that may go to the pipelines with a response's output."""
        async for item in self._releases.of_arrivals():
            yield item
        await self._releases.forget_older_delivered()
        self._releases.request_parts()
        self._check_engine()
        if self._engine.holding.count and self._reaches_item_limit():
            async for item in self._releases.of_all_families():
                yield item

    def _request_part(self, url: str) -> bool:
        if is_running := self._crawler.engine.running:
            self._crawler.engine.crawl(Request(url, meta={PART: True}, priority=1))
        return is_running

    def _reaches_item_limit(self) -> bool:
        coming = self._releases.items_to_come
        return 0 < self._item_limit <= self._stats.items_scraped() + coming

    # The pipeline's side.

    async def around_pipelines(self, item: Any, pipelines: Callable[[Any], Awaitable[Any]]) -> Any:
        pending, arrived = self._releases.page_of(item), False
        _current.set(pending)
        try:
            item_out = await pipelines(item if self.pipeline_is_listed else await self.fill(item))
            arrived = True
            if pending:
                pending.has_arrived = True
            return item_out
        except DropItem:
            arrived = True
            raise
        finally:
            if pending:
                self._settle(item, pending, arrived=arrived)

    def _settle(self, item: Any, pending: PendingPage, *, arrived: bool) -> None:
        pending.has_failed |= not arrived
        if internals.downloads_are_cut_off(self._crawler):
            if arrived:
                self._stats.count_missed_downloads(item)
            else:  # the pipeline failed for want of a download, and may succeed next time
                self._stats.count("undelivered")
                pending.is_due_again = True
        self._releases.settle(item)

    async def fill(self, item: Any) -> Any:
        pending = _current.get()
        if pending is None:
            return item
        body = pending.item or await self._caller.run(self._engine.finish, pending)
        if self.options.fields:
            if problem := self.own_items.fill(item, body):
                self._stop("famex_fields", problem)
        else:
            item.update(body)
        if reason := reason_to_drop(body, self.options):
            self._stats.count(f"dropped/{reason}")
            raise DropItem(f"FAMEX_DROP has {reason!r}: {body['url']}", log_level="DEBUG")
        return item

    # Items that no response's output can carry.

    def _opened(self) -> None:
        try:
            internals.install(self._crawler, self)
        except FamexError as error:
            self._stop("famex_unsupported", str(error))
        else:
            self._clock.start(_TICK, now=False)

    def _tick(self) -> None:
        self._start_flush(everything=False)
        self._check_engine()
        self._stats.publish()

    def _idle(self) -> None:
        """A worker that waits for requests may never close, and a pipeline may schedule more."""
        if self._flush or self._releases.has_pages:
            self._start_flush(everything=True)
            raise DontCloseSpider

    async def before_downloader_closes(self) -> None:
        """However the crawl ends, pipelines can still download for the pages that were held."""
        if self._clock.running:
            self._clock.stop()
        if self._flush is not None:
            await maybe_deferred_to_future(self._flush)
        await self._send_due(everything=True)

    async def before_pipelines_close(self) -> None:
        try:
            await self._send_due(everything=True)
        finally:
            await self.monitor.end_run()
            self._check_engine()
            self._stats.close()

    def _start_flush(self, *, everything: bool) -> None:
        async def flush() -> None:
            try:
                await self._send_due(everything=everything)
            except Exception as error:
                logger.exception("Could not release held pages")
                self._stop("famex_store_failed", str(error))
            finally:
                self._flush = None
                internals.wake_engine(self._crawler)
                done.callback(None)

        if self._flush is None:
            self._flush = done = Deferred[None]()
            deferred_from_coro(flush())

    async def _send_due(self, *, everything: bool) -> None:
        batch: list[Any] = []

        async def send() -> None:
            sending = map(partial(internals.send_to_pipelines, self._crawler), batch)
            await maybe_deferred_to_future(gatherResults(map(deferred_from_coro, sending)))
            batch.clear()
            await self._releases.forget_delivered()
            await self.monitor.confirm()

        async for item in self._releases.due(everything=everything):
            batch.append(item)
            if len(batch) == _BATCH:
                await send()
                await sleep(0)
        await send()

    def _check_engine(self) -> None:
        if self._engine.failure:
            self._stop("famex_store_failed", str(self._engine.failure))

    def _stop(self, reason: str, message: str) -> None:
        if not self._stopping:
            self._stopping = True
            logger.error("Stopping the crawl: %s", message)
            internals.close_spider(self._crawler, reason)
