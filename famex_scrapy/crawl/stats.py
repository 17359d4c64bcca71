"""The engine's counts as Scrapy stats, and the summary line. docs/items.md lists them."""

import logging
from collections import Counter
from typing import Any

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.pipelines.files import FilesPipeline

from famex_scrapy.engine import Engine

logger = logging.getLogger(__name__)

_MEDIA_FIELDS = {"file_urls": "files", "image_urls": "images"}


class Stats:
    def __init__(self, crawler: Crawler, engine: Engine) -> None:
        self._crawler, self._engine = crawler, engine
        self._own: Counter[str] = Counter()
        self._published: Counter[str] = Counter()

    def count(self, name: str, number: int = 1) -> None:
        self._own[name] += number

    def items_scraped(self) -> int:
        return int(self._crawler.stats.get_value("item_scraped_count", 0))

    def count_missed_downloads(self, item: Any) -> None:
        if self._crawler.get_item_pipeline(FilesPipeline) is None:  # ImagesPipeline is one too
            return
        fields = ItemAdapter(item)
        for urls, results in _MEDIA_FIELDS.items():
            missed = len(fields.get(urls) or ()) - len(fields.get(results) or ())
            self.count("downloads_missed", max(0, missed))

    def publish(self) -> Counter[str]:
        """Add what is new, since workers of one crawl may share their stats."""
        counts = Counter(dict(self._engine.stats)) + self._own
        counts["store_misses"] = self._engine.store.misses
        for name, number in (counts - self._published).items():
            self._crawler.stats.inc_value(f"famex/{name}", number)
        self._published = counts
        return counts

    def close(self) -> None:
        counts = self.publish()
        if missed := counts["downloads_missed"]:
            problem = "files were not downloaded: the crawl was cut off"
            logger.warning("%d %s. Their URLs are in the items.", missed, problem)
        if undelivered := counts["undelivered"]:
            advice = "With a JOBDIR, the next run would deliver them."
            if self._crawler.settings["JOBDIR"]:
                advice = "The next run on this JOBDIR delivers them."
            logger.warning("%d items failed in a pipeline or a feed. %s", undelivered, advice)
        if self._engine.options.revisit is not None:
            unread = counts["revisit/skipped"], counts["revisit/not_modified"]
            logger.info("Skipped %d known pages that were not due; %d were not modified", *unread)
        logger.info(
            "Extracted %d pages in %d new families: %d articles, %d listings, %d empty,"
            " %d refused; %d duplicates",
            *(counts[name] for name in ("pages", "families")),
            *(counts[f"kind/{kind}"] for kind in ("article", "listing", "empty", "refused")),
            counts["duplicates"],
        )
