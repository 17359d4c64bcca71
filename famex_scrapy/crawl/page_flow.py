"""One crawl's pages, from the middleware through the engine to the pipelines, however it ends."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider, DropItem
from scrapy.http import Response
from scrapy.utils.asyncio import create_looping_call, sleep
from scrapy.utils.defer import deferred_from_coro, maybe_deferred_to_future
from twisted.internet.defer import Deferred, gatherResults

from famex_scrapy.crawl import internals
from famex_scrapy.crawl.engine_caller import EngineCaller
from famex_scrapy.crawl.feeds import CsvGuard
from famex_scrapy.crawl.monitor import Monitor
from famex_scrapy.crawl.origins import origin_of
from famex_scrapy.crawl.outputs import FEEDS, PIPELINES, Delivery, Outputs, current, sign
from famex_scrapy.crawl.own_items import OwnItems
from famex_scrapy.crawl.parts import PartDownloads
from famex_scrapy.crawl.releases import Releases
from famex_scrapy.crawl.revisits import Revisits
from famex_scrapy.crawl.stats import Stats
from famex_scrapy.engine import Engine
from famex_scrapy.errors import FamexError
from famex_scrapy.item import reason_to_drop
from famex_scrapy.options import Options
from famex_scrapy.page.page import Page, read_page

logger = logging.getLogger(__name__)

# Seconds between looks for overdue families, and for pages whose callback raised.
_TICK = 0.5
# A flush sends this many items at once, then lets the event loop run.
_BATCH = 32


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
        self._parts = PartDownloads(crawler, self._engine, self._caller, self._take_part)
        self._releases = Releases(self._engine, self._caller, self.own_items, self._parts)
        self._stats = Stats(crawler, self._engine)
        self.outputs = Outputs(crawler, options, partial(self._stop, "famex_feed_exists"))
        self.revisits = None
        if options.revisit is not None:
            self.revisits = Revisits(crawler, self._engine, self._caller, self.take)
        self._monitor = Monitor(crawler, self._engine, self._caller, self.outputs, self.revisits)
        self._item_limit = crawler.settings.getint("CLOSESPIDER_ITEMCOUNT")
        self._flush: Deferred[None] | None = None
        self._stopping = False
        self._clock = create_looping_call(self._tick)
        crawler.signals.connect(self._opened, signals.spider_opened)
        crawler.signals.connect(self._idle, signals.spider_idle)

    # The middleware's side.

    def read(self, response: Response) -> Page:
        options, request = self.options, response.request
        items: list[Any] | None = [] if options.fields else None
        page = read_page(response.url, response, options.max_page_size, items)
        if request is None or not (options.join_pages or self._engine.has_job):
            return page
        key = self._crawler.request_fingerprinter.fingerprint(request)
        return page._replace(key=key, origin=origin_of(request) if options.join_pages else b"")

    def take(self, page: Page) -> None:
        self._releases.arrived.append(page)
        if page.spider_items != [] and not page.is_missing:
            internals.promise_item(self._crawler)

    def can_fill(self, item: Any) -> bool:
        if problem := self.own_items.problem_with(item):
            self._stop("famex_fields", problem)
        return not problem

    async def released(self) -> AsyncIterator[Any]:
        """Yield the items that may go to the pipelines with a response's output."""
        async for item in self._releases.of_arrivals():
            yield item
        await self._releases.forget_delivered(only_many=True)
        self._check_engine()
        if self._engine.holding.count and self._reaches_item_limit():
            async for item in self._releases.of_all_families():
                yield item

    def _take_part(self, response: Response) -> None:
        self.take(self.read(response)._replace(is_extra=True))

    def _reaches_item_limit(self) -> bool:
        coming = self._releases.items_to_come
        return 0 < self._item_limit <= self._stats.items_scraped() + coming

    # The pipeline's side.

    async def around_item(self, item: Any, processing: Awaitable[None]) -> None:
        """*processing* takes the item through the pipelines, and then through its signal."""
        pending = self._releases.page_of(item)
        current.set(delivery := Delivery(pending) if pending else None)
        try:
            await processing
        finally:
            if delivery:
                self._settle(item, delivery)

    async def around_pipelines(self, item: Any, pipelines: Callable[[Any], Awaitable[Any]]) -> Any:
        try:
            item = await pipelines(item if self.pipeline_is_listed else await self.fill(item))
        except DropItem:
            if delivery := current.get():
                delivery.is_dropped = True
            raise
        sign(PIPELINES)
        return item

    def _settle(self, item: Any, delivery: Delivery) -> None:
        if delivery.receipts >= self.outputs.needed:
            delivery.page.is_written = True
        elif not delivery.is_dropped:
            delivery.page.has_failed = True
            self._stats.count("undelivered")
            self._monitor.has_failed |= self.outputs.needed - delivery.receipts == {FEEDS}
        if PIPELINES in delivery.receipts and internals.downloads_are_cut_off(self._crawler):
            self._stats.count_missed_downloads(item)
        self._releases.settle(item)

    async def fill(self, item: Any) -> Any:
        if (delivery := current.get()) is None:
            return item
        pending = delivery.page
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
        if self._flush or self._releases.has_pages or (self.revisits and self.revisits.has_more):
            self._start_flush(everything=True)
            raise DontCloseSpider

    async def before_downloader_closes(self) -> None:
        """However the crawl ends, pipelines can still download for the pages that were held."""
        if self._clock.running:
            self._clock.stop()
        if self._flush is not None:
            await maybe_deferred_to_future(self._flush)
        await self._parts.wait()
        await self._send_due(everything=True)

    async def before_pipelines_close(self) -> None:
        try:
            await sleep(0)  # the last item's `around_item` may be waiting to go on
            await self._send_due(everything=True)
        finally:
            await self._monitor.end_run()
            self._check_engine()
            self._stats.close()

    def _start_flush(self, *, everything: bool) -> None:
        async def flush() -> None:
            try:
                # Due pages come first: the held ones may be waiting for just those.
                if everything and self.revisits and self.revisits.has_more:
                    await self.revisits.ask_for_unlinked()
                else:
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
            await self._monitor.confirm()

        is_closing = not self._crawler.engine.running
        async for item in self._releases.due(everything=everything, is_closing=is_closing):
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
            self._stopping = self._monitor.has_failed = True
            logger.error("Stopping the crawl: %s", message)
            internals.close_spider(self._crawler, reason, error=True)
