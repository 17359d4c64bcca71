"""All that we use of Scrapy's undocumented parts. Its public API can't deliver items at close."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from types import MethodType
from typing import Any, Protocol

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.extensions.closespider import CloseSpider
from scrapy.http import request as request_module
from scrapy.utils.defer import deferred_from_coro, maybe_deferred_to_future
from twisted.internet.defer import AlreadyCalledError, Deferred
lazy from scrapy.commands.parse import Command
lazy from scrapy.contracts import ContractsManager

from famex_scrapy.errors import FamexError

_SlotsHook = Callable[[list[Any]], None]


class Hooks(Protocol):
    async def around_item(self, item: Any, processing: Awaitable[None]) -> None: ...

    async def around_pipelines(
        self, item: Any, pipelines: Callable[[Any], Awaitable[Any]]
    ) -> Any: ...

    async def before_downloader_closes(self) -> None: ...

    async def before_pipelines_close(self) -> None: ...


def install(crawler: Crawler, hooks: Hooks) -> None:
    """Wrap whatever ITEM_PROCESSOR the project has, and the engine's wait for its last requests."""
    scraper, slot = _engine(crawler).scraper, getattr(_engine(crawler), "_slot", None)
    needed = [(scraper, "itemproc"), (scraper, "start_itemproc_async"), (slot, "closing")]
    needed += [(request_module, "_active_crawler_scope")]
    if slot is None or not all(hasattr(part, name) for part, name in needed):
        raise FamexError("This version of Scrapy is not supported: it would lose held pages.")
    scraper.itemproc = _HookedProcessor(scraper.itemproc, hooks)
    process, wait_for_requests = scraper.start_itemproc_async, slot.close

    async def start_itemproc_async(item: Any, *, response: Any) -> None:
        await hooks.around_item(item, process(item, response=response))

    async def close() -> None:
        await wait_for_requests()
        slot.closing = None  # while it is set, the engine refuses the pipelines' downloads
        try:
            await hooks.before_downloader_closes()
        finally:
            await wait_for_requests()

    slot.close, scraper.start_itemproc_async = close, start_itemproc_async


def around_export(feeds: Any, before: _SlotsHook, after: _SlotsHook) -> None:
    """Scrapy only logs that a feed failed on an item. *after* is called if none has."""
    export = feeds._export_item

    async def export_item(item: Any, spider: Spider) -> None:
        before(slots := list(feeds.slots))
        await export(item, spider)
        after(slots)

    feeds._export_item = export_item


async def send_to_pipelines(crawler: Crawler, item: Any) -> None:
    """Process *item* as the spider's own would be, with its log lines and signals."""
    # The scope lets a pipeline await a request. While it closes, the scraper raises this error
    # after the item's signal, when all is done.
    with request_module._active_crawler_scope(crawler), suppress(AlreadyCalledError):
        await _engine(crawler).scraper.start_itemproc_async(item, response=None)


def wake_engine(crawler: Crawler) -> None:
    """Spare an idle engine the five seconds to its next heartbeat."""
    with suppress(AttributeError):
        _engine(crawler)._slot.nextcall.schedule()


def promise_item(crawler: Crawler) -> None:
    """Keep the CLOSESPIDER_*_NO_ITEM limits from firing over a page whose item will come."""
    if (extension := crawler.get_extension(CloseSpider)) is not None:
        extension.counter["pagecount_since_last_item"] = 0
        extension.items_in_period = getattr(extension, "items_in_period", 0) + 1


def downloads_are_cut_off(crawler: Crawler) -> bool:
    """A second SIGINT cancels all downloads, also those that a pipeline is waiting for."""
    return getattr(_engine(crawler), "_stop_mode", None) == "fast"


def slow_down(crawler: Crawler, request: Request, delay: float) -> None:
    """Keep at least *delay* seconds between the downloads from the host of *request*."""
    if slot := _engine(crawler).downloader.slots.get(request.meta.get("download_slot")):
        slot.delay = max(slot.delay, delay)


def trial_command(crawler: Crawler) -> str | None:
    """Name the command that only tries the spider out. Each of them replaces its `start`."""
    package, _, command = crawler.spidercls.start.__module__.rpartition(".")
    return command if package == "scrapy.commands" else None


def wrap_tried_callbacks(crawler: Crawler, wrap: Callable[[Any], Any]) -> None:
    """`scrapy parse` and `scrapy check` take a callback's output before any middleware sees it."""

    def patch(owner: type, name: str, place: int) -> None:
        original = getattr(owner, name)

        def patched(*arguments: Any) -> Any:
            callback = arguments[place]
            # `scrapy check` runs several spiders in one process, each with its own settings.
            if getattr(callback, "__self__", crawler.spider) is crawler.spider:
                callback = MethodType(wrap(callback), crawler.spider)
            return original(*arguments[:place], callback, *arguments[place + 1 :])

        setattr(owner, name, patched)

    patch(Command, "run_callback", 2)
    patch(ContractsManager, "from_method", 1)


def close_spider(crawler: Crawler, reason: str, *, error: bool = False) -> None:
    deferred_from_coro(_engine(crawler).close_spider_async(reason=reason, error=error))


def _engine(crawler: Crawler) -> Any:
    return crawler.engine


class _HookedProcessor:
    """Scrapy calls the methods without `_async` only where the project's processor has them."""

    def __init__(self, processor: Any, hooks: Hooks) -> None:
        self._processor, self._hooks = processor, hooks

    def __getattr__(self, name: str) -> Any:
        return getattr(self._processor, name)

    async def process_item_async(self, item: Any) -> Any:
        return await self._hooks.around_pipelines(item, self._processor.process_item_async)

    async def close_spider_async(self) -> None:
        await self._close(self._processor.close_spider_async)

    def process_item(self, item: Any, spider: Spider) -> Deferred[Any]:
        def pipelines(item: Any) -> Awaitable[Any]:
            return maybe_deferred_to_future(self._processor.process_item(item, spider))

        return deferred_from_coro(self._hooks.around_pipelines(item, pipelines))

    def close_spider(self, spider: Spider) -> Deferred[None]:
        return deferred_from_coro(
            self._close(lambda: maybe_deferred_to_future(self._processor.close_spider(spider)))
        )

    async def _close(self, close_pipelines: Callable[[], Awaitable[Any]]) -> None:
        try:
            await self._hooks.before_pipelines_close()
        finally:
            await close_pipelines()
