"""The spider middleware, which holds pages by family and releases them."""

from collections.abc import AsyncIterator
from typing import Any, Self

from itemadapter import is_item
from scrapy.crawler import Crawler
from scrapy.http import Request, Response

from famex_scrapy.crawl.page_flow import PART, PageFlow
from famex_scrapy.crawl.trials import set_up_trial
from famex_scrapy.options import Options
from famex_scrapy.page.page import Page, gives_item, read_page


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
        if response.request is not None and response.meta.get(PART):
            response.request.callback = lambda _: None
        if self.flow is None or not gives_item(response):
            return
        options = self.flow.options
        if options.fields:
            self._unanswered[response] = read_page(
                response.url, response, options.max_page_size, []
            )
        else:
            self.flow.take(read_page(response.url, response, options.max_page_size))

    async def process_spider_output(
        self, response: Response | None, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        if self.flow is None:
            async for output in result:
                yield output
            return
        page = self._unanswered.pop(response, None) if response else None
        try:
            async for output in result:
                if page is None or isinstance(output, Request) or not is_item(output):
                    yield output
                elif self.flow.can_fill(output):
                    page.spider_items.append(self.flow.own_items.pack(output))
                else:
                    yield output
        finally:
            if page is not None:
                self.flow.take(page)
        # If the callback raised, the next response or the clock takes over from here.
        async for item in self.flow.released():
            yield item

    def process_spider_exception(self, response: Response | None, exception: Exception) -> None:
        if self.flow and response and (page := self._unanswered.pop(response, None)):
            self.flow.take(page)
