"""Feed a crawl's pages to the engine, and follow each released item until it is delivered."""

import ctypes
import sys
from collections import deque
from collections.abc import AsyncIterator, Callable
from typing import Any

from scrapy.utils.asyncio import sleep

from famex_scrapy.crawl.engine_caller import EngineCaller
from famex_scrapy.crawl.own_items import OwnItems
from famex_scrapy.crawl.parts import PartDownloads
from famex_scrapy.engine import Engine
from famex_scrapy.finishing import PendingPage
from famex_scrapy.item import BodyItem
from famex_scrapy.page.page import Page

# In characters: learning from ten such pages would stall the event loop for half a second.
_LARGE_PAGE = 400_000
# Delivered pages leave the spool in batches of this many, or else at the next tick.
_DELIVERED_AT_ONCE = 32
# glibc keeps what was freed between blocks that are still in use, and apart for each thread.
# After a few large pages that is a third of a crawl's memory. Other C libraries lack the call.
_trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


class Releases:
    """Each iterator may be left at any point: what it hasn't yielded, the next one will."""

    def __init__(
        self, engine: Engine, caller: EngineCaller, own: OwnItems, parts: PartDownloads
    ) -> None:
        self._engine, self._caller, self._own_items, self._parts = engine, caller, own, parts
        self.arrived: deque[Page] = deque()
        self._leftovers = engine.recover()
        self._ready: deque[Any] = deque()
        # By id, until the pipelines are done with it. Keeping the item keeps its id from reuse.
        self._pending: dict[int, tuple[Any, PendingPage]] = {}
        self._large_pages: dict[str, str] = {}  # that the engine has: each URL's host
        self._delivered: list[PendingPage] = []

    @property
    def has_pages(self) -> bool:
        return bool(self.arrived or self._ready or self._leftovers or self._engine.held)

    @property
    def items_to_come(self) -> int:
        return self._engine.held + len(self._pending)

    async def of_arrivals(self) -> AsyncIterator[Any]:
        """Admit the pages that have arrived, and yield the items that they release."""
        while self.arrived or self._ready:
            if self._ready:
                yield self._ready.popleft()
            else:
                if len((page := self.arrived.popleft()).html) > _LARGE_PAGE:
                    self._large_pages[page.url] = page.host
                is_light = not self._large_pages or page.host not in self._large_pages.values()
                await self._release(self._engine.admit_once, page, is_light=is_light)

    async def of_all_families(self) -> AsyncIterator[Any]:
        for family in await self._caller.run(self._engine.held_families):
            await self._release(self._engine.release, family)
            while self._ready:
                yield self._ready.popleft()

    async def due(self, *, everything: bool, is_closing: bool) -> AsyncIterator[Any]:
        """Yield the items of a killed run's pages, of new pages, and of overdue or all families."""
        while self._leftovers:
            await self._release(self._engine.readmit, self._leftovers.popleft())
            await sleep(0)
            while self._ready:
                yield self._ready.popleft()
        async for item in self.of_arrivals():
            yield item
        if everything:
            async for item in self.of_all_families():
                yield item
            # An article that still lacks parts waits for them, also for the job's next run.
            is_waiting = self._engine.has_job if is_closing else self._parts.start(everything=True)
            if not (is_waiting or self.arrived):
                await self._release(self._engine.postponed.release_parts)
            if not self.arrived:
                await self._release(self._engine.postponed.release_removals)
                while self._ready:
                    yield self._ready.popleft()
        while await self._release(self._engine.release_overdue):
            while self._ready:
                yield self._ready.popleft()
        self._parts.start()

    def page_of(self, item: Any) -> PendingPage | None:
        """Return the page of an item that enters the pipelines, if it is one of ours."""
        return self._pending.get(id(item), (None, None))[1]

    def settle(self, item: Any) -> None:
        """The pipelines and the feeds are done with *item*, whatever came of it."""
        if entry := self._pending.pop(id(item), None):
            entry[1].undelivered -= 1
            self._note_if_delivered(entry[1])

    async def forget_delivered(self, *, only_many: bool = False) -> None:
        if len(self._delivered) >= (_DELIVERED_AT_ONCE if only_many else 1):
            delivered, self._delivered = self._delivered, []
            await self._caller.run(self._engine.delivered, *delivered)

    async def _release(
        self, call: Callable[..., list[PendingPage]], *arguments: Any, is_light: bool = False
    ) -> bool:
        def finished() -> list[PendingPage]:
            for pending in (release := call(*arguments)):
                self._engine.finish(pending)
            if any(pending.url in self._large_pages for pending in release) or not release:
                return_freed_memory()
            return release

        if not is_light and (self._large_pages or call == self._engine.readmit):
            release = await self._caller.in_thread(finished)
        else:
            release = await self._caller.run(call, *arguments)
        for pending in release:
            for part in (pending, *pending.later_parts):
                self._large_pages.pop(part.url, None)
            if pending.spider_items is None:
                items = [BodyItem(url=pending.url, family=pending.family)]
            else:
                items = list(self._own_items.unpack(pending.spider_items, pending.url))
            self._ready += items
            self._pending |= {id(item): (item, pending) for item in items}
            pending.undelivered = len(items)
            self._note_if_delivered(pending)
        return bool(release)

    def _note_if_delivered(self, pending: PendingPage) -> None:
        if not pending.undelivered:
            self._delivered.append(pending)


def return_freed_memory() -> None:
    if _trim:
        _trim(0)
