"""A spider that only follows links. It has no selectors: famex-scrapy makes the items."""

from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack
from typing import Any, Self
from urllib.parse import urlsplit

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy.linkextractors import LinkExtractor

from sample_project.sites import blog, county, forum
from sample_project.sites.server import serve


class SampleSpider(Spider):
    """Crawls three built-in sites on loopback, or any real site with `-a url=...`."""

    name = "sample"
    url: str | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._servers = ExitStack()
        self._links = LinkExtractor()

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        if spider.url:
            spider.allowed_domains = [(urlsplit(spider.url).hostname or "").removeprefix("www.")]
            crawler.settings.set("AUTOTHROTTLE_ENABLED", True, priority="spider")
            crawler.settings.set("AUTOTHROTTLE_START_DELAY", 1, priority="spider")
        return spider

    async def start(self) -> AsyncIterator[Request]:
        if self.url:
            yield Request(self.url)
            return
        for site in (county, blog, forum):
            yield Request(self._servers.enter_context(serve(site.pages(), site.ENCODING)))

    def parse(self, response: Response) -> Iterator[Request]:
        if isinstance(response, HtmlResponse):
            yield from response.follow_all(self._links.extract_links(response))

    def closed(self, reason: str) -> None:
        self._servers.close()
