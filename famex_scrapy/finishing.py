"""Finish an item: compare it with other pages and with the last run, and count it."""

import logging
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from famex_scrapy.body import Body
from famex_scrapy.duplicates.index import DuplicateIndex
from famex_scrapy.duplicates.signature import Text
from famex_scrapy.errors import StoreError
from famex_scrapy.family.families import Family
from famex_scrapy.item import BodyItem
from famex_scrapy.methods.method import Method
from famex_scrapy.monitoring.changes import Changes
from famex_scrapy.monitoring.health import Health, HostHealth
from famex_scrapy.options import Options
from famex_scrapy.page.page import Page
from famex_scrapy.pending import PendingPage
from famex_scrapy.store.base import Store

if TYPE_CHECKING:
    from famex_scrapy.report.report import Report

logger = logging.getLogger(__name__)


class Finishing:
    def __init__(
        self,
        options: Options,
        store: Store,
        method: Method,
        stats: Counter[str],
        on_failure: Callable[[StoreError], None],
    ) -> None:
        self._stats = stats
        # A job's own store ends with the job, so only one that the user names has a last run.
        self._health = Health(store if options.store else None)
        self._report: Report | None = None
        if options.report:
            from famex_scrapy.report import report  # loads Jinja

            path = Path(options.report).expanduser()
            self._report = report.Report(path, method, self._health, options.selectors)
        self._duplicates = DuplicateIndex(store, options.similarity) if options.duplicates else None
        self.changes = Changes(store, on_failure) if options.store else None

    def finish(
        self,
        pending: PendingPage,
        family: Family,
        body: Body,
        item: BodyItem,
        page_of: Callable[[PendingPage], Page | None],
    ) -> None:
        kind, verdict = body.kind, body.verdict
        if self.changes:
            item["change"], pending.version = self.changes.change_of(_text(pending.url, body), body)
            self._stats[f"change/{item['change']}"] += 1
        if self._duplicates and kind != "refused":
            self._mark_duplicate(self._duplicates, item, _text(pending.url, body))
        self._stats[f"kind/{kind}"] += 1
        if verdict.method:
            self._stats[f"method/{verdict.method}"] += 1
        if verdict.doubt:
            self._stats["doubted"] += 1
        suspect = self._health.tally(family.host).add(item, body)
        if self._report:
            self._report.add(family, body, item, suspect, partial(page_of, pending))
        # This comes last: the event loop takes the item at once, while we may be in a thread.
        pending.item = item

    def end_run(self, asked: frozenset[str]) -> list[HostHealth]:
        hosts = self._health.end_run(asked)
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
