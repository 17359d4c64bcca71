"""Catch a CSV feed that would write blank rows: it takes its columns from its first item."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import ItemFilter
from scrapy.utils.misc import load_object

from famex_scrapy.errors import OptionError
from famex_scrapy.item import BodyItem
from famex_scrapy.option_values import without_password

_FIX = (
    'Give each kind of item its own feed with the feed option "item_classes"'
    ' (["famex_scrapy.BodyItem"] for the bodies), or list the columns of both in "fields",'
    " or write JSON Lines, or fill your own items with FAMEX_FIELDS."
)


@dataclass(slots=True)
class _Feed:
    name: str
    filter: ItemFilter
    columns: Collection[str] | None = None
    starts_with_body: bool = False


class CsvGuard:
    """Raises at the start if it can tell then, and calls *stop* at the first blank row if not."""

    def __init__(self, crawler: Crawler, stop: Callable[[str], None]) -> None:
        self._stop = stop
        self._feeds = []
        for uri, options in crawler.settings.getdict("FEEDS").items():
            if options.get("format", PurePath(uri).suffix[1:]) != "csv":
                continue
            if options.get("item_processor"):  # it decides what the rows are
                continue
            item_filter = load_object(options.get("item_filter", ItemFilter))(options)
            feed = _Feed(without_password(str(uri)), item_filter)
            fields = options.get("fields") or crawler.settings.getdictorlist("FEED_EXPORT_FIELDS")
            if not fields:
                self._feeds.append(feed)
            elif BodyItem.fields.keys().isdisjoint(fields) and _takes_bodies(feed.filter):
                problem = f"The CSV feed {feed.name} would write bodies as blank rows."
                raise OptionError(f"{problem} {_FIX}")
        if self._feeds:
            crawler.signals.connect(self._check, signals.item_scraped)

    def _check(self, item: Any) -> None:
        is_body, names = isinstance(item, BodyItem), ItemAdapter(item).field_names()
        for feed in self._feeds:
            if not feed.filter.accepts(item):
                continue
            if feed.columns is None:
                feed.columns, feed.starts_with_body = set(names), is_body
            elif is_body and "text" not in feed.columns:
                self._stop(f"The CSV feed {feed.name} writes bodies as blank rows. {_FIX}")
            elif feed.starts_with_body and not is_body and not set(names) <= set(feed.columns):
                self._stop(f"The CSV feed {feed.name} writes your items as blank rows. {_FIX}")


def _takes_bodies(item_filter: ItemFilter) -> bool:
    # A project's own filter may read fields that only a real item has.
    return type(item_filter) is ItemFilter and item_filter.accepts(BodyItem())
