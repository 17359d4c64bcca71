"""The spider of `famex crawl`: it follows each site's own links, up to a limit of pages."""

import re
from collections.abc import AsyncIterator, Iterator, Sequence
from typing import Any, NamedTuple
from urllib.parse import unquote

from ada_url import URL
from scrapy import Request, Spider
from scrapy.http import HtmlResponse, Response
from scrapy.http.request import NO_CALLBACK
from scrapy.linkextractors import LinkExtractor
from twisted.python.failure import Failure
from w3lib.http import basic_auth_header

from famex_scrapy.cli.output import Output
from famex_scrapy.crawl import internals
from famex_scrapy.crawl.sitemaps import SitemapError, is_sitemap, read_sitemap
from famex_scrapy.page.page import is_page
from famex_scrapy.page.urls import host_of


class Scope(NamedTuple):
    limit: int | None
    allow: Sequence[re.Pattern[str]]
    deny: Sequence[re.Pattern[str]]

    def includes(self, url: str) -> bool:
        """People write a pattern for the URL as a browser shows it, or as it is sent."""
        forms = {url, unquote(url)}
        is_allowed = any(pattern.search(form) for pattern in self.allow for form in forms)
        is_denied = any(pattern.search(form) for pattern in self.deny for form in forms)
        return (is_allowed or not self.allow) and not is_denied


class SiteSpider(Spider):
    name = "famex"

    def __init__(self, urls: list[URL], scope: Scope, output: Output) -> None:
        super().__init__()
        self.output, self._scope = output, scope
        self.state: dict[str, Any] = {}  # Scrapy keeps it in the JOBDIR
        self._room = scope.limit or float("inf")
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
        if response.meta.get("is_sitemap"):
            yield from self._parse_sitemap(response)
        elif not is_page(response):
            if response.meta.get("is_start"):
                self.output.problem(f"{response.url} is neither an HTML page nor a sitemap")
        elif isinstance(response, HtmlResponse) and response.meta.get("famex", True):
            # A link that lay too deep may come again from higher up. A revisit weighs each link.
            if self.settings.getint("DEPTH_LIMIT") or "FAMEX_REVISIT" in self.settings:
                self._seen.clear()
            for link in self._links.extract_links(response):
                if self.follows(link.url):
                    yield Request(link.url)

    def follows(self, url: str) -> bool:
        return _site(url) in self._sites and self._scope.includes(url)

    def _parse_sitemap(self, response: Response) -> Iterator[Request]:
        try:
            sitemap = read_sitemap(response, self.settings.getint("DOWNLOAD_MAXSIZE"))
        except SitemapError as error:
            self.output.problem(f"{response.url}: {error}")
            return
        # An index doesn't count towards DEPTH_LIMIT, so that a limit of 1 gives the listed pages.
        meta = {"is_sitemap": True, "famex": False, "depth_reset": True}
        # A site's robots.txt may keep its sitemaps on any host. An index speaks for its own.
        sites = self._sites | {_site(response.url)} if sitemap.is_index else self._sites
        own = [url for url in sitemap.urls if sitemap.is_robots_txt or _site(url) in sites]
        if sitemap.urls and not own:
            self.output.problem(f"{response.url} lists only URLs on other hosts")
        if others := len(sitemap.urls) - len(own):
            self.output.skipped["of a sitemap's URLs on other hosts"] += others
        for url in own:
            if sitemap.is_index:
                yield Request(url, errback=self._start_failed, meta=meta)
            elif self.follows(url):
                yield Request(url)

    def may_fetch(self, request: Request) -> bool:
        """Only a start URL or a sitemap may redirect to another host."""
        is_free = request.meta.get("is_start") or request.meta.get("is_sitemap")
        is_home = "redirect_urls" not in request.meta or _site(request.url) in self._sites
        return bool(is_free or is_home)

    def authorization_for(self, url: str) -> bytes | None:
        return self._log_ins.get("/".join(url.split("/")[:3]))

    def count_page(self, response: Response, request: Request) -> None:
        if request.meta.get("is_start") and is_sitemap(response):
            request.meta.update(is_sitemap=True, famex=False)
        # Some servers answer a request for robots.txt or a sitemap with a page. Like the former, a
        # request for an article's part has no callback.
        is_other = request.callback is NO_CALLBACK or request.meta.get("is_sitemap")
        if is_other or not is_page(response):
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
