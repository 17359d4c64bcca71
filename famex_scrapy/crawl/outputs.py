"""Collect the proof that a crawl's items were written. The absence of an error is no proof."""

import csv
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter, FeedSlot, FileFeedStorage

from famex_scrapy.crawl import internals
from famex_scrapy.finishing import PendingPage
from famex_scrapy.options import Options

PIPELINES, FEEDS = "pipelines", "feeds"
# A file in one of these formats stays valid when more items are added to it.
_ADDABLE = frozenset({"csv", "jl", "jsonl", "jsonlines", "marshal", "pickle"})


@dataclass(slots=True)
class Delivery:
    """One item of a page, on its way through the pipelines and into the outputs."""

    page: PendingPage
    receipts: set[str] = field(default_factory=set)  # the outputs that have taken it
    is_dropped: bool = False


# The delivery that the pipelines or the feeds are working on, whatever they have made of its item.
current: ContextVar[Delivery | None] = ContextVar("famex_delivery", default=None)


def sign(output: str) -> None:
    """Note that *output* has written the current item."""
    if delivery := current.get():
        delivery.receipts.add(output)


class Outputs:
    def __init__(self, crawler: Crawler, options: Options, stop: Callable[[str], None]) -> None:
        self._crawler, self._stop = crawler, stop
        self._must_add = "unchanged" in options.drop
        self.needed = {PIPELINES}  # an item is written when all of these have signed for it
        self.finish: Callable[[], bool] | None = None  # of an output that is whole only at its end
        self._opened: set[FeedSlot] = set()
        self._closed: set[FeedSlot] = set()
        settings = crawler.settings
        # Without a store or a job, no later run relies on what this one has written.
        if (options.store or settings["JOBDIR"]) and (settings["FEEDS"] or settings["FEED_URI"]):
            self.needed.add(FEEDS)
            if feeds := crawler.get_extension(FeedExporter):  # none if a format is unknown
                self._feed_count = len(feeds.feeds)
                internals.around_export(feeds, self._prepare, self._exported)
                crawler.signals.connect(self._prepare, signals.feed_slots_initialized)
                crawler.signals.connect(self._note_closed, signals.feed_slot_closed)

    def are_safe(self, *, has_ended: bool) -> bool:
        """A feed may compress its items, or upload them at its close. Until then they aren't."""
        if self.finish and not (has_ended and self.finish()):
            return False
        if FEEDS not in self.needed:
            return True
        stats = self._crawler.stats.get_stats()
        stored = sum(stats[name] for name in stats if name.startswith("feedexport/success_count"))
        return has_ended and self._opened <= self._closed and stored >= len(self._closed)

    def _exported(self, slots: list[FeedSlot]) -> None:
        """No feed has raised. But one may have been left out, or have met a file and given up."""
        used = [slot for slot in slots if slot.itemcount]
        self._opened.update(slot for slot in used if slot.file)
        for slot in used:
            if slot.file and not slot.file.closed:
                slot.file.flush()  # so that a full disk shows at the item that it hits
        if len(slots) == self._feed_count and all(slot.file for slot in used):
            sign(FEEDS)

    def _note_closed(self, slot: FeedSlot) -> None:
        self._closed.add(slot)

    def _prepare(self, slots: list[FeedSlot]) -> None:
        """A file's articles will be dropped as unchanged from now on, so it must keep them."""
        for slot in slots if self._must_add else ():
            storage = slot.storage
            if (
                not slot.file
                and isinstance(storage, FileFeedStorage)
                and storage.write_mode != "xb"
            ):
                if (path := Path(storage.path)).is_file() and path.stat().st_size:
                    self._add_to(path, slot, storage)

    def _add_to(self, path: Path, slot: FeedSlot, storage: FileFeedStorage) -> None:
        options: dict[str, Any] = slot.feed_options
        is_packed = "postprocessing" in options
        if slot.format not in _ADDABLE or (is_packed and slot.format == "csv"):
            storage.write_mode, slot.store_empty = "xb", False  # Scrapy then leaves the file alone
            self._stop(
                f"{path} exists, and this format can't be added to. Its articles won't come again,"
                " as FAMEX_DROP has unchanged. Name a new file, or write JSON Lines."
            )
            return
        storage.write_mode = "ab"
        if slot.format == "csv":
            keywords = options["item_export_kwargs"] | {"include_headers_line": False}
            columns = options["fields"] or csv_header(path, options["encoding"], keywords)
            slot.feed_options = options | {"fields": columns, "item_export_kwargs": keywords}
        if not (is_packed or slot.format in {"marshal", "pickle"}):
            end_last_line(path)


def csv_header(path: Path, encoding: str | None = None, dialect: Any = None) -> list[str]:
    """Return the columns of a CSV file that an earlier run began."""
    with path.open(encoding=encoding or "utf-8", errors="replace", newline="") as file:
        line = file.readline().removeprefix("\ufeff")
    return next(csv.reader([line], delimiter=(dialect or {}).get("delimiter", ",")))


def end_last_line(path: Path) -> None:
    """A full disk leaves half a line, which must not spoil the next one."""
    with path.open("rb+") as file:
        file.seek(-1, 2)
        if file.read() not in (b"\n", b"\0"):  # a line end in UTF-16 has a NUL last
            file.write(b"\n")
