"""All that we use of Scrapy's undocumented parts. Its public API can't deliver items at close."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Protocol

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.extensions.closespider import CloseSpider
from scrapy.utils.defer import deferred_from_coro, maybe_deferred_to_future
from twisted.internet.defer import AlreadyCalledError, Deferred

from famex_scrapy.errors import FamexError


class Hooks(Protocol):
    async def around_pipelines(
        self, item: Any, pipelines: Callable[[Any], Awaitable[Any]]
    ) -> Any: ...

    async def before_pipelines_close(self) -> None: ...


def hook_item_processor(crawler: Crawler, hooks: Hooks) -> None:
    """Wrap whatever ITEM_PROCESSOR the project has."""
    scraper: Any = _engine(crawler).scraper
    if not (hasattr(scraper, "itemproc") and hasattr(scraper, "start_itemproc_async")):
        raise FamexError("This version of Scrapy is not supported: it would lose held pages.")
    scraper.itemproc = _HookedProcessor(scraper.itemproc, hooks)


async def send_to_pipelines(crawler: Crawler, item: Any) -> None:
    """Process *item* as the spider's own would be, with its log lines and signals."""
    # While it closes, the scraper raises this after the item's signal, when all is done.
    with suppress(AlreadyCalledError):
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


def is_running(crawler: Crawler) -> bool:
    engine = _engine(crawler)
    # Before Scrapy 2.20, an engine still counted as running while its spider closed.
    return bool(engine.running) and getattr(engine._slot, "closing", None) is None


def close_spider(crawler: Crawler, reason: str) -> None:
    deferred_from_coro(_engine(crawler).close_spider_async(reason=reason))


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
