"""What `famex crawl` owes the sites that it visits, beyond what Scrapy does by itself."""

import logging
from typing import Self, cast

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError, IgnoreRequest
from scrapy.http import Response
from scrapy.robotstxt import RobotParser

from famex_scrapy.cli.spider import SiteSpider
from famex_scrapy.crawl import internals
from famex_scrapy.page.urls import host_of

logger = logging.getLogger(__name__)

# In seconds: from this `Crawl-delay` on, a user would take the crawl for stuck.
_NOTABLE_DELAY = 5
_NOTHING_ALLOWED = b"User-agent: *\nDisallow: /\n"


class Manners:
    """A downloader middleware. It comes before the one that fetches robots.txt."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._delays: dict[str, float] = {}
        crawler.signals.connect(self._note_delay, signals.robots_parsed)
        crawler.signals.connect(self._keep_delay, signals.request_reached_downloader)
        # AutoThrottle has connected before us, and has just set a delay of its own.
        crawler.signals.connect(self._keep_delay, signals.response_downloaded)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @property
    def _spider(self) -> SiteSpider:
        return cast("SiteSpider", self._crawler.spider)

    def process_request(self, request: Request) -> None:
        if not (_is_robots_txt(request) or self._spider.may_fetch(request)):
            raise IgnoreRequest("a redirect leads off the site")
        if authorization := self._spider.authorization_for(request.url):
            request.headers.setdefault("Authorization", authorization)

    def process_response(self, request: Request, response: Response) -> Response:
        """RFC 9309: a missing robots.txt allows all, and one that is unreachable nothing."""
        if not _is_robots_txt(request) or response.status < 400:
            return response
        if response.status >= 500 or response.status == 429:
            return self._unreachable(request, f"HTTP status {response.status}")
        return response.replace(body=b"")

    def process_exception(self, request: Request, exception: Exception) -> Response | None:
        is_ours = isinstance(exception, IgnoreRequest | DownloadCancelledError)
        if _is_robots_txt(request) and not is_ours:
            return self._unreachable(request, str(exception) or type(exception).__name__)
        return None

    def _unreachable(self, request: Request, cause: str) -> Response:
        self._spider.output.problem(f"{request.url}: {cause}. Without it, its host is left alone.")
        return Response(request.url, body=_NOTHING_ALLOWED)

    def _note_delay(self, robotparser: RobotParser, request: Request) -> None:
        settings = self._crawler.settings
        agent = settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"]
        if delay := robotparser.crawl_delay(agent):
            self._delays[host := host_of(request.url)] = delay
            if delay >= _NOTABLE_DELAY:
                logger.warning("%s asks for %g seconds between requests", host, delay)

    def _keep_delay(self, request: Request) -> None:
        if delay := self._delays.get(host_of(request.url)):
            internals.slow_down(self._crawler, request, delay)


def _is_robots_txt(request: Request) -> bool:
    return bool(request.meta.get("is_robotstxt_request"))
