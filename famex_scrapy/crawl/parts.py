"""Download the parts of split articles, past the scheduler: the spider's crawl stays as it was."""

import logging
import time
from collections import deque
from collections.abc import Callable

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.asyncio import sleep
from scrapy.utils.defer import deferred_from_coro

from famex_scrapy.crawl import internals
from famex_scrapy.crawl.engine_caller import EngineCaller
from famex_scrapy.crawl.origins import request_like
from famex_scrapy.engine import Engine
from famex_scrapy.page.page import is_page

logger = logging.getLogger(__name__)

# A stop waits for the downloads under way, so they are few.
_AT_ONCE = 4


class PartDownloads:
    def __init__(
        self,
        crawler: Crawler,
        engine: Engine,
        caller: EngineCaller,
        take: Callable[[Response], None],
    ) -> None:
        self._crawler, self._engine, self._caller, self._take = crawler, engine, caller, take
        self._fingerprint = crawler.request_fingerprinter.fingerprint
        self._ready: deque[Request] = deque()
        # The spider has asked for these too. We leave them to it until half the wait is over.
        self._deferred: deque[tuple[float, Request]] = deque()
        self._scheduled: set[int] = set()
        self._running = 0
        if engine.options.join_pages:
            crawler.signals.connect(self._note_scheduled, signals.request_scheduled)

    def start(self, *, everything: bool = False) -> bool:
        """Start the downloads that are due, and tell whether any are under way."""
        now, wanted = time.monotonic(), self._engine.parts.wanted
        while wanted:
            url, origin = wanted.pop(0)
            request = request_like(origin, url, callback=NO_CALLBACK, priority=1)
            if hash(self._fingerprint(request)) in self._scheduled:
                self._deferred.append((now + self._engine.options.max_wait / 2, request))
            else:
                self._ready.append(request)
        while self._deferred and (everything or self._deferred[0][0] <= now):
            self._ready.append(self._deferred.popleft()[1])
        for _ in range(min(len(self._ready), _AT_ONCE - self._running)):
            self._running += 1
            deferred_from_coro(self._download())
        return self._running > 0

    async def wait(self) -> None:
        while self._running:
            await sleep(0.01)

    async def _download(self) -> None:
        while self._ready and self._crawler.engine.running:
            request = self._ready.popleft()
            try:
                if not await self._caller.run(self._engine.holding.has, self._fingerprint(request)):
                    if is_page(response := await self._crawler.engine.download_async(request)):
                        self._take(response)
            except Exception as error:  # its article's `error` will name the part
                logger.info("Could not download the part %s: %r", request.url, error)
        self._running -= 1
        internals.wake_engine(self._crawler)

    def _note_scheduled(self, request: Request) -> None:
        self._scheduled.add(hash(self._fingerprint(request)))
