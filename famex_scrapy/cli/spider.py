"""The spider of `famex crawl`: it follows each site's own links, up to a limit of pages."""

from collections.abc import AsyncIterator, Iterator
from typing import Any
from urllib.parse import unquote

from ada_url import URL
from scrapy import Request, Spider
from scrapy.http import HtmlResponse, Response
from scrapy.linkextractors import LinkExtractor
from twisted.python.failure import Failure
from w3lib.http import basic_auth_header

from famex_scrapy.cli.output import Output
from famex_scrapy.crawl import internals
from famex_scrapy.page.page import is_page
from famex_scrapy.page.urls import host_of


class SiteSpider(Spider):
    name = "famex"

    def __init__(self, urls: list[URL], limit: int | None, output: Output) -> None:
        super().__init__()
        self.output = output
        self.state: dict[str, Any] = {}  # Scrapy keeps it in the JOBDIR
        self._room = limit or float("inf")
        self._links = LinkExtractor(process_value=self._if_new)
        self._seen: set[int] = set()
        # A password goes into a header, so that no item, log line or queue has it in a URL.
        self._log_ins: dict[str, bytes] = {}
        for url in urls:
            if url.username or url.password:
                header = basic_auth_header(unquote(url.username), unquote(url.password), "utf-8")
                self._log_ins[url.origin] = self._log_ins[f"https://{url.host}"] = header
                url.username = url.password = ""
        self._urls = [url.href for url in urls]

    @property
    def _sites(self) -> set[str]:
        sites: set[str] = self.state.setdefault("sites", set())
        return sites

    async def start(self) -> AsyncIterator[Request]:
        self._sites.update(map(_site, self._urls))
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

    def may_fetch(self, request: Request) -> bool:
        """Only a start URL may redirect to another host."""
        is_redirect = "redirect_urls" in request.meta and not request.meta.get("is_start")
        return not is_redirect or _site(request.url) in self._sites

    def authorization_for(self, url: str) -> bytes | None:
        return self._log_ins.get("/".join(url.split("/")[:3]))

    def count_page(self, response: Response, request: Request) -> None:
        # Some servers answer a request for robots.txt with a page.
        if not is_page(response) or request.meta.get("dont_obey_robotstxt"):
            return
        request.meta["famex"] = self._room > 0
        if not self._room:
            # It was under way at the limit, and is noted as seen. A resumed job needs it.
            self.crawler.engine.crawl(request.replace(dont_filter=True))
            return
        self.output.page_read()
        self._room -= 1
        if not self._room:
            internals.close_spider(self.crawler, "limit")

    def _if_new(self, url: str) -> str | None:
        """Most links are on every page, and Scrapy would build each request before dropping it."""
        url = url.partition("#")[0]
        if hash(url) in self._seen:
            return None
        self._seen.add(hash(url))
        return url

    def _start_failed(self, failure: Failure) -> None:
        response = getattr(failure.value, "response", None)
        cause = f"HTTP status {response.status}" if response else failure.getErrorMessage()
        self.output.problem(f"{failure.request.url}: {cause}")  # type: ignore[attr-defined]


def _site(url: str) -> str:
    return host_of(url).removeprefix("www.")
