"""The three components that a project can list: the middleware, the pipeline and the add-on."""

from collections.abc import AsyncIterator
from typing import Any, Self

from itemadapter import is_item
from scrapy.crawler import Crawler
from scrapy.http import Request, Response
from scrapy.settings import BaseSettings

from famex_scrapy.crawl.commands import add_parquet
from famex_scrapy.crawl.page_flow import PageFlow
from famex_scrapy.crawl.revisits import NotForTheSpider
from famex_scrapy.crawl.trials import set_up_trial
from famex_scrapy.errors import OptionError
from famex_scrapy.options import Options
from famex_scrapy.page.page import Page, gives_item

# The middleware is the last to see the spider's output, and the pipeline the first to see items.
_MIDDLEWARE_PRIORITY = 10
_PIPELINE_PRIORITY = 0


class FamilyMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        options = Options.from_settings(crawler.settings)
        self.flow = None if set_up_trial(crawler, options) else PageFlow(crawler, options)
        # With FAMEX_FIELDS, a page waits here for its callback's items.
        self._unanswered: dict[Response, Page] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_spider_input(self, response: Response) -> None:
        """Take the page before the callback runs, so that nothing it does can lose it."""
        if self.flow and gives_item(response):
            page = self.flow.read(response)
            if self.flow.options.fields:
                self._unanswered[response] = page
            else:
                self.flow.take(page)
        if self.flow and self.flow.revisits:
            self.flow.revisits.note_response(response)

    async def process_spider_output(
        self, response: Response | None, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        if self.flow is None:
            async for output in result:
                yield output
            return
        page = self._unanswered.pop(response, None) if response else None
        if response and self.flow.revisits:
            result = self.flow.revisits.filtered(response, result)
        try:
            async for output in result:
                is_own_item = is_item(output) and not isinstance(output, Request)
                if page is not None and is_own_item and self.flow.can_fill(output):
                    page.spider_items.append(self.flow.own_items.pack(output))
                else:
                    yield output
        finally:
            if page is not None:
                self.flow.take(page)
        # If the callback raised, the next response or the clock takes over from here.
        async for item in self.flow.released():
            yield item

    def process_spider_exception(
        self, response: Response | None, exception: Exception
    ) -> list[Any] | None:
        if self.flow and response and (page := self._unanswered.pop(response, None)):
            self.flow.take(page)
        return [] if isinstance(exception, NotForTheSpider) else None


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


class Addon:
    def update_settings(self, settings: BaseSettings) -> None:
        add_parquet(settings)
        settings.setdefault_in_component_priority_dict(
            "SPIDER_MIDDLEWARES", FamilyMiddleware, _MIDDLEWARE_PRIORITY
        )
        settings.setdefault_in_component_priority_dict(
            "ITEM_PIPELINES", BodyPipeline, _PIPELINE_PRIORITY
        )
