"""`famex crawl`: a polite crawl that needs no project."""

import logging
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from importlib.metadata import version
from typing import Any

from scrapy import Request, Spider, signals
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import HtmlResponse, Response
from scrapy.linkextractors import LinkExtractor
from scrapy.settings import Settings
from twisted.python.failure import Failure

from famex_scrapy.cli.extract import INTERRUPTED
from famex_scrapy.cli.output import Output
from famex_scrapy.crawl import internals
from famex_scrapy.errors import OptionError
from famex_scrapy.item import BodyItem
from famex_scrapy.options import Options, setting_name
from famex_scrapy.page.page import is_page
from famex_scrapy.page.urls import host_of

_SETTINGS = {
    "SPIDER_MIDDLEWARES": {"famex_scrapy.FamilyMiddleware": 10},
    "ROBOTSTXT_OBEY": True,
    "AUTOTHROTTLE_ENABLED": True,
    "AUTOTHROTTLE_START_DELAY": 1,
    "DOWNLOAD_DELAY": 0.25,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 2,
    # Breadth first, so that a limited crawl sees every section.
    "DEPTH_PRIORITY": 1,
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    "SCHEDULER_DISK_QUEUE": "scrapy.squeues.PickleFifoDiskQueue",
    "LOG_LEVEL": "WARNING",
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
}


class _SiteSpider(Spider):
    name = "famex"

    def __init__(self, urls: list[str], limit: int | None, output: Output) -> None:
        super().__init__()
        self._urls, self._output = urls, output
        self._room = limit or float("inf")
        self._sites = set(map(_site, urls))
        self._links = LinkExtractor(process_value=self._if_new)
        self._seen: set[int] = set()

    async def start(self) -> AsyncIterator[Request]:
        for url in self._urls:
            yield Request(url, errback=self._start_failed, meta={"is_start": True})

    def parse(self, response: Response) -> Iterator[Request]:
        if response.meta.get("is_start"):
            self._sites.add(_site(response.url))  # where it redirects to is the site
        if isinstance(response, HtmlResponse) and response.meta.get("famex", True):
            if self.settings.getint("DEPTH_LIMIT"):
                self._seen.clear()  # a link that lay too deep may come again from higher up
            for link in self._links.extract_links(response):
                if _site(link.url) in self._sites:
                    yield Request(link.url)

    def _if_new(self, url: str) -> str | None:
        """Most links are on every page, and Scrapy would build each request before dropping it."""
        url = url.partition("#")[0]
        if hash(url) in self._seen:
            return None
        self._seen.add(hash(url))
        return url

    def count_page(self, response: Response, request: Request) -> None:
        """Leave alone what a redirect took off the site, and what arrives past the limit."""
        if not is_page(response):
            return
        if request.meta.get("dont_obey_robotstxt"):
            return  # robots.txt itself, which some servers answer with a page
        on_site = request.meta.get("is_start") or _site(response.url) in self._sites
        request.meta["famex"] = on_site and self._room > 0
        if request.meta["famex"]:
            self._output.page_read()
            self._room -= 1
            if not self._room:
                internals.close_spider(self.crawler, "limit")

    def _start_failed(self, failure: Failure) -> None:
        response = getattr(failure.value, "response", None)
        cause = f"HTTP status {response.status}" if response else failure.getErrorMessage()
        self._output.problem(f"{failure.request.url}: {cause}")  # type: ignore[attr-defined]


def crawl_sites(
    urls: Sequence[str],
    limit: int | None,
    options: dict[str, Any],
    overrides: dict[str, str],
    output: Output,
) -> int:
    """Return the exit status."""
    start_urls = [url if "://" in url else f"https://{url}" for url in urls]
    for url in start_urls:
        if not url.startswith(("http://", "https://")) or not _site(url):
            raise OptionError(f"{url} is not an http or https URL.")
    settings = Settings(_SETTINGS)
    settings["USER_AGENT"] = f"famex-scrapy/{version('famex-scrapy')}"
    settings.setdict(
        {setting_name(name): value for name, value in options.items()} | overrides, "cmdline"
    )
    Options.from_settings(settings)
    output.append = bool(settings["JOBDIR"])  # a resumed crawl adds to what it wrote before

    process = AsyncCrawlerProcess(settings)
    for name in ("scrapy.downloadermiddlewares.robotstxt", "scrapy.core.scraper"):
        logging.getLogger(name).addFilter(_without_traceback)
    crawler = process.create_crawler(_SiteSpider)

    def count_page(response: Response, request: Request, spider: _SiteSpider) -> None:
        spider.count_page(response, request)

    def guarded(action: Callable[[], None]) -> None:
        try:
            action()
        except OSError as error:
            output.fail(error)
            internals.close_spider(crawler, "output_failed")

    def open_output() -> None:
        guarded(output.open)

    def write(item: BodyItem) -> None:
        guarded(lambda: output.write(item))

    crawler.signals.connect(count_page, signals.response_received)
    crawler.signals.connect(write, signals.item_scraped)
    # Not before the crawl starts: a wrong setting must not empty yesterday's output.
    crawler.signals.connect(open_output, signals.spider_opened)
    with output:
        crawl = process.crawl(crawler, start_urls, limit, output)
        process.start()
        if crawl.done() and not crawl.cancelled():
            crawl.result()  # raises what kept the crawl from starting
    reason = crawler.stats.get_value("finish_reason", "") if crawler.stats else ""
    if reason == "shutdown":
        return INTERRUPTED
    return int(bool(output.problems) or reason.startswith("famex_"))


def _site(url: str) -> str:
    return host_of(url).removeprefix("www.")


def _without_traceback(record: logging.LogRecord) -> bool:
    """A host that doesn't answer is no bug, and its one line says all."""
    if "downloading" in str(record.msg):
        record.exc_info = None
    return True
