"""A user's project: a spider, items, pipelines and item processors.

`python -m tests.crawl.project SETTINGS ARGUMENTS`, both in JSON, runs its crawl in a process.
"""

import json
import sys
from pathlib import Path

import scrapy
from itemadapter import ItemAdapter
from scrapy.crawler import AsyncCrawlerProcess, CrawlerProcess
from scrapy.exceptions import CloseSpider
from scrapy.pipelines import ItemPipelineManager
from scrapy.utils.asyncio import sleep

SETTINGS = {
    "SPIDER_MIDDLEWARES": {"famex_scrapy.FamilyMiddleware": 10},
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "RETRY_ENABLED": False,
    "DOWNLOAD_DELAY": 0,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 4,
    "FEED_MODE": "overwrite",
    "LOG_LEVEL": "INFO",
}


class Follower(scrapy.Spider):
    """Follows every link, and notes in `seen_file` each page that it was given."""

    name = "follower"
    seen_file = None
    close_after = fail_after = bloat_after = None
    stay_open = False
    seen = 0

    async def start(self):
        for url in self.start_urls:
            yield scrapy.Request(url)
        while self.stay_open:
            await sleep(0.1)

    def parse(self, response):
        self.seen += 1
        if self.seen_file:
            with Path(self.seen_file).open("a") as file:
                print(response.url, file=file)
        if self.seen == self.close_after:
            raise CloseSpider("enough")
        if self.seen == self.fail_after:
            raise RuntimeError("a bug in the spider")
        if self.seen == self.bloat_after:
            # A new process reports its parent's peak as its own, so this must be above pytest's.
            self.ballast = b"x" * 800_000_000
        if response.url.endswith("/"):
            yield from response.follow_all(css=".rows a")


class Recorder:
    """An asynchronous pipeline that, like one on a database, is no use once closed."""

    @classmethod
    def from_crawler(cls, crawler):
        pipeline = cls()
        pipeline.path = crawler.settings["RECORD"]
        return pipeline

    def open_spider(self):
        self.file = Path(self.path).open("a", buffering=1)  # noqa: SIM115

    async def process_item(self, item):
        await sleep(0.001)
        print(json.dumps(ItemAdapter(item).asdict()), file=self.file)
        return item

    def close_spider(self):
        self.file.close()


class Fetcher:
    """A pipeline that downloads something for each item."""

    async def process_item(self, item):
        await scrapy.Request(item["url"] + "?again")
        return item


class OwnProcessor(ItemPipelineManager):
    async def process_item_async(self, item):
        self.crawler.stats.inc_value("own_processor")
        return await super().process_item_async(item)


if __name__ == "__main__":
    settings, arguments = map(json.loads, sys.argv[1:])
    spider = Follower
    if "SCHEDULER" in settings:
        from scrapy_redis.spiders import RedisSpider

        spider = type(
            "Worker", (RedisSpider,), {k: v for k, v in vars(Follower).items() if k != "start"}
        )
    runner = CrawlerProcess if "TWISTED_REACTOR" in settings else AsyncCrawlerProcess
    process = runner(SETTINGS | settings)
    process.crawl(spider, **arguments)
    process.start()
