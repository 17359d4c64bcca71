"""`famex crawl`: a polite crawl that needs no project."""

import logging
from collections import Counter
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from ada_url import URL, check_url
from scrapy import Request, signals
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response
from scrapy.settings import Settings

from famex_scrapy.cli.extract import INTERRUPTED
from famex_scrapy.cli.manners import Manners
from famex_scrapy.cli.output import Output
from famex_scrapy.cli.spider import Scope, SiteSpider
from famex_scrapy.crawl import internals, outputs
from famex_scrapy.crawl.components import FamilyMiddleware
from famex_scrapy.errors import OptionError
from famex_scrapy.item import BodyItem
from famex_scrapy.option_values import without_password
from famex_scrapy.options import Options, setting_name

Values = dict[str, Any]

_OUTPUT = "the command's output"
_SETTINGS = {
    "SPIDER_MIDDLEWARES": {"famex_scrapy.FamilyMiddleware": 10},
    "DOWNLOADER_MIDDLEWARES": {Manners: 60},
    "ROBOTSTXT_OBEY": True,
    "AUTOTHROTTLE_ENABLED": True,
    "AUTOTHROTTLE_START_DELAY": 1,
    "DOWNLOAD_DELAY": 0.25,
    "DOWNLOAD_DELAY_JITTER": 0,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 2,
    # Breadth first, so that a limited crawl sees every section.
    "DEPTH_PRIORITY": 1,
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    "SCHEDULER_DISK_QUEUE": "scrapy.squeues.PickleFifoDiskQueue",
    "LOG_LEVEL": "WARNING",
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
}


def crawl_sites(
    urls: Sequence[str], scope: Scope, options: Values, overrides: Values, output: Output
) -> int:
    """Return the exit status."""
    start_urls = list(map(_start_url, urls))
    settings = Settings(_SETTINGS)
    settings["USER_AGENT"] = f"famex-scrapy/{version('famex-scrapy')}"
    settings.setdict({setting_name(key): options[key] for key in options} | overrides, "cmdline")
    # Requests beyond these would only wait in the downloader, where a stop must wait for them.
    at_once = settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN") * len(start_urls)
    settings["CONCURRENT_REQUESTS"] = min(at_once, settings.getint("CONCURRENT_REQUESTS"))
    output.adds = "unchanged" in Options.from_settings(settings).drop or bool(settings["JOBDIR"])

    process = AsyncCrawlerProcess(settings)
    for name in ("scrapy.downloadermiddlewares.robotstxt", "scrapy.core.scraper"):
        logging.getLogger(name).addFilter(_without_traceback)
    crawler = process.create_crawler(SiteSpider)

    def count_page(response: Response, request: Request, spider: SiteSpider) -> None:
        spider.count_page(response, request)

    def fail(error: OSError) -> None:
        output.fail(error)
        if isinstance(error, BrokenPipeError):  # `| head` wants no word on the items that it left
            logging.getLogger("famex_scrapy").setLevel(logging.ERROR)
        internals.close_spider(crawler, "output_failed")

    def open_output() -> None:
        if (middleware := crawler.get_spider_middleware(FamilyMiddleware)) and middleware.flow:
            middleware.flow.outputs.needed.add(_OUTPUT)
            middleware.flow.outputs.finish = (
                output.finish if output.is_whole_only_at_the_end else None
            )
        try:
            output.open()
        except OSError as error:
            fail(error)

    def write(item: BodyItem) -> None:
        try:
            if output.write(item):
                outputs.sign(_OUTPUT)
        except OSError as error:
            fail(error)

    crawler.signals.connect(count_page, signals.response_received)
    crawler.signals.connect(write, signals.item_scraped)
    # Not before the crawl starts: a wrong setting must not empty yesterday's output.
    crawler.signals.connect(open_output, signals.spider_opened)
    with output:
        crawl = process.crawl(crawler, start_urls, scope, output)
        process.start()
        if crawl.done() and not crawl.cancelled():
            crawl.result()  # raises what kept the crawl from starting
        for stat, what in (("skipped", "not due"), ("not_modified", "not modified")):
            output.skipped += Counter({what: crawler.stats.get_value(f"famex/revisit/{stat}", 0)})
    if crawler.stats.get_value("finish_reason") == "shutdown":
        return INTERRUPTED
    has_failed = crawler.stats.get_value("finish_reason_error")
    return 1 if has_failed else output.status(crawler.stats.get_value("famex/hosts_to_look_at"))


def _start_url(given: str) -> URL:
    url = given if "://" in given else f"https://{given}"
    if not (url.lower().startswith(("http://", "https://")) and check_url(url)):
        raise OptionError(f"{without_password(url)} is not an http or https URL.")
    return URL(url)


def _without_traceback(record: logging.LogRecord) -> bool:
    """A host that doesn't answer is no bug, and its one line says all."""
    if "downloading" in str(record.msg):
        record.exc_info = None
    return True
