"""The item pipeline, which learns from a released family and fills in its items."""

from typing import Any, Self

from scrapy.crawler import Crawler

from famex_scrapy.crawl.middleware import FamilyMiddleware
from famex_scrapy.errors import OptionError


class BodyPipeline:
    """Unlisted, its work is done before all other pipelines. Listed, it is done in its place."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def open_spider(self) -> None:
        middleware = self._crawler.get_spider_middleware(FamilyMiddleware)
        if middleware is None:
            raise OptionError(
                "BodyPipeline gets its pages from the middleware."
                ' Add SPIDER_MIDDLEWARES = {"famex_scrapy.FamilyMiddleware": 10}.'
            )
        self._flow = middleware.flow
        if self._flow:
            self._flow.pipeline_is_listed = True

    async def process_item(self, item: Any) -> Any:
        return await self._flow.fill(item) if self._flow else item
