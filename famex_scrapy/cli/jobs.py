"""`famex extract --jobs`: give each host to one process, and finish all items in this one."""

import logging
import multiprocessing
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from famex_scrapy.cli import worker
from famex_scrapy.cli.worker import Reply, Result
from famex_scrapy.engine import Engine
from famex_scrapy.errors import FamexError
from famex_scrapy.extractor import Extractor
from famex_scrapy.finishing import PendingPage
from famex_scrapy.options import Options
from famex_scrapy.page.page import Page

logger = logging.getLogger(__name__)

# A batch has this many pages for each process, or this many characters of HTML in all.
_BATCH_PAGES, _BATCH_LENGTH = 16, 2_000_000
# An archive may have a host's pages in one run, so reading goes this far ahead of the items.
_BATCHES_AHEAD, _LENGTH_AHEAD = 256, 64_000_000
_KILLER = "extraction failed: its process died twice on this page. Please report it"


class _Process:
    def __init__(self, options: Options) -> None:
        self._options = options
        self.pages = 0  # how many it has been given
        self.held: dict[int, int | Page] = {}  # by their numbers: their rows in our own spool
        self.deaths_in_drain = 0
        self.start()

    def start(self) -> None:
        # A fork would carry our open SQLite files along, and a fork server's socket can't have a
        # long path.
        context = multiprocessing.get_context("spawn")
        self.pool = ProcessPoolExecutor(1, context, worker.start, (self._options,))

    def call(self, function: Callable[..., Reply], *arguments: Any) -> Future[Reply]:
        try:
            with _ctrl_c_deferred():  # the first call starts the process, which inherits that
                return self.pool.submit(function, *arguments)
        except BrokenProcessPool as error:
            failed: Future[Reply] = Future()
            failed.set_exception(error)
            return failed


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    """A process ignores Ctrl-C only after its imports, and would die of one until then."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@dataclass(slots=True)
class _Batch:
    pages: dict[_Process, list[Page]] = field(default_factory=dict)
    replies: dict[_Process, Future[Reply]] = field(default_factory=dict)
    count: int = 0
    length: int = 0


class ParallelExtractor(Extractor):
    """Bodies are the same as with one process. If one dies, another takes over its pages."""

    def __init__(self, jobs: int, **options: Any) -> None:
        self._folder = TemporaryDirectory(prefix="famex-")
        super().__init__(**options)
        theirs = self._options
        if theirs.report and not theirs.store:
            theirs = replace(theirs, store=str(Path(self._folder.name, "store.sqlite")))
        self._processes = [_Process(theirs) for _ in range(jobs)]
        self._process_of: dict[str, _Process] = {}
        self._next, self._sent = _Batch(), deque[_Batch]()

    def _open_engine(self) -> Engine:
        """The report shows what the processes have learned, so it needs a store to share."""
        return Engine(self._options, Path(self._folder.name) if self._options.report else None)

    def _releases_by(self, page: Page) -> Iterator[list[PendingPage]]:
        if (process := self._process_of.get(page.host)) is None:
            process = self._process_of[page.host] = min(self._processes, key=lambda p: p.pages)
        process.pages += 1
        self._next.pages.setdefault(process, []).append(page)
        self._next.count += 1
        self._next.length += len(page.html)
        is_full = self._next.count >= _BATCH_PAGES * len(self._processes)
        if is_full or self._next.length >= _BATCH_LENGTH:
            self._send()
            while self._sent and self._is_due(self._sent[0]):
                yield self._receive()

    def _all_releases(self) -> Iterator[list[PendingPage]]:
        self._send()
        while self._sent:
            yield self._receive()
        while busy := [process for process in self._processes if process.held]:
            for process, reply in [(process, process.call(worker.drain)) for process in busy]:
                try:
                    results = self._results(reply)
                except BrokenProcessPool:
                    process.deaths_in_drain += 1
                    results = self._replay(process, [])
                self._note(process, [], results)
                yield self._adopt(results)

    def _close(self, *, confirm: bool) -> None:
        try:
            for reply in [process.call(worker.close) for process in self._processes if confirm]:
                with suppress(BrokenProcessPool):  # it had no pages left
                    self._results(reply)
        finally:
            for process in self._processes:
                process.pool.shutdown(cancel_futures=True)
            with self._folder:
                super()._close(confirm=confirm)

    def _send(self) -> None:
        batch, self._next = self._next, _Batch()
        batch.replies = {p: p.call(worker.feed, pages) for p, pages in batch.pages.items()}
        self._sent.append(batch)

    def _is_due(self, batch: _Batch) -> bool:
        length = sum(sent.length for sent in self._sent)
        is_far_ahead = len(self._sent) > _BATCHES_AHEAD or length > _LENGTH_AHEAD
        return is_far_ahead or all(reply.done() for reply in batch.replies.values())

    def _receive(self) -> list[PendingPage]:
        """Return the oldest batch's items, in the order in which one process would."""
        batch, everything = self._sent.popleft(), []
        for process, pages in batch.pages.items():
            try:
                results = self._results(batch.replies[process])
            except BrokenProcessPool:
                results = self._replay(process, pages)
            self._note(process, pages, results)
            everything += results
        return self._adopt(sorted(everything, key=lambda result: result.cause))

    def _results(self, future: Future[Reply]) -> list[Result]:
        results, failure = future.result()
        self._engine.failure = self._engine.failure or failure
        return results

    def _note(self, process: _Process, pages: list[Page], results: list[Result]) -> None:
        """Keep a copy of each page that the process holds."""
        finished = {number for result in results for number in result.numbers}
        for number in finished:
            if isinstance(row := process.held.pop(number, None), int):
                self._engine.holding.forget(row)
        for page in pages:
            if page.spider_items not in finished:
                process.held[page.spider_items] = self._engine.holding.keep("", page) or page

    def _adopt(self, results: list[Result]) -> list[PendingPage]:
        release = []
        for _, numbers, family, body, item, page in results:
            release.append(pending := PendingPage(item["url"], family.key, numbers[0], page=page))
            self._engine.complete(pending, family, body, item)
        return release

    def _replay(self, process: _Process, pages: list[Page]) -> list[Result]:
        """Give a new process the dead one's pages, one at a time, to find one that kills it."""
        logger.warning("A worker process has died. Another takes over its pages.")
        waiting = process.held | {page.spider_items: page for page in pages}
        refused = set(waiting if process.deaths_in_drain > 1 else ())
        results: list[Result] = []
        process.start()
        todo = deque(waiting)
        while todo:
            page = waiting[number := todo.popleft()]
            page = page if isinstance(page, Page) else self._engine.holding.page(page)
            page = page._replace(html="", refusal=_KILLER) if number in refused else page
            try:
                results += (new := self._results(process.call(worker.feed, [page])))
            except BrokenProcessPool:
                if number in refused:
                    raise FamexError("Worker processes keep dying. Try without --jobs.") from None
                refused.add(number)
                process.start()
                todo = deque(waiting)
            else:
                for finished in (number for result in new for number in result.numbers):
                    del waiting[finished]
        for batch in (batch for batch in self._sent if process in batch.pages):
            batch.replies[process] = process.call(worker.feed, batch.pages[process])
        return results
