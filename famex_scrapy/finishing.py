"""Finish an item: compare it with other pages and with the last run, and count it."""

import logging
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from famex_scrapy.body import Body
from famex_scrapy.duplicates.index import DuplicateIndex
from famex_scrapy.duplicates.signature import Text
from famex_scrapy.errors import OnFailure
from famex_scrapy.family.families import Family
from famex_scrapy.family.holding import Holding
from famex_scrapy.item import BodyItem
from famex_scrapy.methods.method import Method
from famex_scrapy.monitoring.changes import Changes
from famex_scrapy.monitoring.health import Health, HostHealth
from famex_scrapy.options import Options
from famex_scrapy.page.page import MaybePage, Page
from famex_scrapy.store.base import Store
lazy from famex_scrapy.report.report import Report  # loads Jinja

logger = logging.getLogger(__name__)


@dataclass(slots=True, eq=False)
class PendingPage:
    url: str
    family: str
    spider_items: Any  # the caller's, returned with the item
    row: int | None = None  # in the spool
    page: Page | None = None  # if it is not in the spool
    body: Body | None = None  # until its item is made
    item: BodyItem | None = None
    later_parts: list[PendingPage] = field(default_factory=list)  # which its item includes
    undelivered: int = 0  # with FAMEX_FIELDS a page can have many items, or none
    version: bytes | None = None  # for the store, if the page is new or changed
    is_written: bool = False  # there is proof that an item of it has reached the user
    has_failed: bool = False  # an item of it has neither been written nor been dropped on purpose

    def load(self, holding: Holding) -> Page:
        """Only another process's pages have neither a page nor a row."""
        if self.page:
            return self.page
        assert self.row is not None
        return holding.page(self.row)

    def keep(self, holding: Holding) -> None:
        """Move the page into the spool, where a killed run leaves it."""
        if self.row is None and self.page:
            self.row = holding.keep(self.family, self.page)
            self.page = self.page if self.row is None else None


class Finishing:
    def __init__(
        self, options: Options, store: Store, method: Method, stats: Counter[str], fail: OnFailure
    ) -> None:
        self._stats, self._drop = stats, options.drop
        # A job's own store ends with the job, so only one that the user names has a last run.
        self.health = Health(store if options.store else None)
        self._report = None
        if options.report:
            path = Path(options.report).expanduser()
            self._report = Report(path, method, self.health, options.selectors)
        self._duplicates = DuplicateIndex(store, options.similarity) if options.duplicates else None
        self.changes = Changes(store, fail) if options.store else None

    def finish(
        self, pending: PendingPage, family: Family, body: Body, item: BodyItem, load: MaybePage
    ) -> None:
        kind, verdict = body.kind, body.verdict
        change = self.changes and self.changes.change_of(_text(pending.url, body), body)
        if change:
            item["change"], item["difference"] = change.name, change.difference
            item["title"], pending.version = change.last_title or item["title"], change.version
            # What is dropped for its kind is never delivered, and would be new every day.
            if change.name == "gone" or (change.name and kind not in self._drop):
                self._stats[f"change/{change.name}"] += 1
        is_lost = bool(change and change.is_lost)
        if self._duplicates and kind != "refused" and not (is_lost and kind == "empty"):
            self._mark_duplicate(self._duplicates, item, _text(pending.url, body))
        self._stats[f"kind/{kind}"] += 1
        if verdict.method:
            self._stats[f"method/{verdict.method}"] += 1
        if verdict.obstacle:
            self._stats[f"obstacle/{verdict.obstacle}"] += 1
        if verdict.doubt:
            self._stats["doubted"] += 1
        suspect = self.health.tally(family.host).add(item, body, is_lost=is_lost)
        if self._report:
            self._report.add(family, body, item, suspect, load)
        # This comes last: the event loop takes the item at once, while we may be in a thread.
        pending.item = item

    def end_run(self) -> list[HostHealth]:
        hosts = self.health.end_run()
        self._stats["hosts_to_look_at"] += sum(host.needs_a_look for host in hosts)
        if self._report:
            self._report.write(hosts)
        return hosts

    def _mark_duplicate(self, index: DuplicateIndex, item: BodyItem, text: Text) -> None:
        if item["kind"] != "article" or not text.blocks:
            index.retire(text.url)
            return
        try:
            original = index.original_of(text)
        except Exception:
            logger.warning("Could not check %s for duplicates", text.url, exc_info=True)
            return
        if original:
            item["duplicate_of"], item["similarity"] = original
            self._stats["duplicates"] += 1


def _text(url: str, body: Body) -> Text:
    fields = body.fields
    return Text(url, [*body.content.blocks], fields.title, fields.published, [*fields.attachments])
