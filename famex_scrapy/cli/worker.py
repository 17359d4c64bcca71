"""One process of `famex extract --jobs`. It holds and extracts the pages of its hosts."""

import multiprocessing
import os
import signal
import threading
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from famex_scrapy.body import Body
from famex_scrapy.engine import Engine
from famex_scrapy.errors import StoreError
from famex_scrapy.family.families import Family
from famex_scrapy.finishing import PendingPage
from famex_scrapy.item import BodyItem
from famex_scrapy.options import Options
from famex_scrapy.page.page import Page

# The report chooses its samples among so many of each family's pages.
_PAGES_EXPLAINED = 20
_DRAINED_AT_ONCE = 64


class Result(NamedTuple):
    cause: int  # the number of the page that released it
    numbers: list[int]  # of its own pages
    family: Family
    body: Body
    item: BodyItem
    page: Page | None  # for the report


class Reply(NamedTuple):
    results: list[Result]
    failure: StoreError | None


class _Worker(Engine):
    """It leaves to the main process all that compares one host's pages with another's."""

    def __init__(self, options: Options) -> None:
        super().__init__(replace(options, duplicates=False, report=None))
        self._explains = bool(options.report)
        self._explained: Counter[str] = Counter()
        self._made: dict[PendingPage, tuple[Family, Body, BodyItem, Page | None]] = {}
        self.to_drain: Iterator[list[PendingPage]] | None = None

    def results(self, release: list[PendingPage], cause: int) -> Iterator[Result]:
        for pending in release:
            self.delivered(pending)
            numbers = [part.spider_items for part in (pending, *pending.later_parts)]
            yield Result(cause, numbers, *self._made.pop(pending))

    def complete(self, pending: PendingPage, family: Family, body: Body, item: BodyItem) -> None:
        self._explained[family.key] += self._explains
        is_shown = 0 < self._explained[family.key] <= _PAGES_EXPLAINED
        self._made[pending] = family, body, item, self.page_of(pending) if is_shown else None
        pending.item = item


_worker: _Worker


def start(options: Options) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process decides when to stop
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _worker = _Worker(options)


def feed(pages: list[Page]) -> Reply:
    results: list[Result] = []
    _worker.to_drain = None
    for page in pages:
        for release in _worker.releases_by(page):
            results += _worker.results(release, page.spider_items)
    return Reply(results, _worker.failure)


def drain() -> Reply:
    """Release some of the held pages. Nothing is left when there are no results."""
    results: list[Result] = []
    _worker.to_drain = _worker.to_drain or _worker.all_releases()
    while len(results) < _DRAINED_AT_ONCE and (release := next(_worker.to_drain, None)) is not None:
        results += _worker.results(release, 0)
    return Reply(results, _worker.failure)


def close() -> Reply:
    _worker.close()
    return Reply([], _worker.failure)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
