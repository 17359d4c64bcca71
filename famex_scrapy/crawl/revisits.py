"""FAMEX_REVISIT in a crawl: leave out the requests that aren't due, and add those that are."""

import json
import re
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from famex_scrapy.crawl.engine_caller import EngineCaller
from famex_scrapy.crawl.origins import OWN_META, origin_of, request_like
from famex_scrapy.crawl.sitemaps import SitemapError, is_sitemap, read_sitemap
from famex_scrapy.engine import Engine
from famex_scrapy.page.page import Page, is_page
from famex_scrapy.page.urls import host_of, page_key
from famex_scrapy.revisiting.planner import NOT_FOUND, NOT_MODIFIED, Answer, Planner, Wish
from famex_scrapy.revisiting.schedule import Known

_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
# In `meta`: we have made the request conditional, and no callback of the spider's can take it.
_CONDITIONAL, _OURS = "famex_conditional", "famex_without_callback"
# These keys of `meta` are not stored: they are secret, or belong to one run.
_NOT_STORED = re.compile(r"proxy|pass|user|token|secret|auth|key|cookie|^download_|^_", re.I)
_LONGEST_REQUEST = 4000
_WISHES_AT_ONCE = 5000
_DUE_AT_ONCE = 500


class NotForTheSpider(IgnoreRequest):
    """The response answers a question that only famex has asked."""


class Revisits:
    def __init__(
        self, crawler: Crawler, engine: Engine, caller: EngineCaller, take: Callable[[Page], None]
    ) -> None:
        self._crawler, self._engine, self._caller, self._take = crawler, engine, caller, take
        # For each host of this run, a request to model ours on. Other hosts are left alone.
        self._origins: dict[str, bytes] = {}
        self._unsearched: deque[str] = deque()
        self._search: Iterator[list[tuple[Known, dict[str, str]]]] | None = None
        crawler.signals.connect(self._note_host, signals.request_scheduled)

    @property
    def has_more(self) -> bool:
        """Tell whether due pages may be left that nothing has linked to."""
        return bool(self._search or self._unsearched)

    def note_response(self, response: Response) -> None:
        """Raises `NotForTheSpider` to keep a response from its callback."""
        if (request := response.request) is None or not _is_chosen(request):
            return
        headers = {ours: response.headers.get(theirs) for theirs, ours in _VALIDATORS.items()}
        validators = {
            name: value.decode("latin-1")[:200] for name, value in headers.items() if value
        }
        self._note(request, response.url, response.status, is_page(response), validators)
        if response.status in NOT_FOUND:
            for url in [*request.meta.get("redirect_urls", ()), response.url]:
                self._take(
                    Page(
                        url,
                        "",
                        spider_items=[] if self._engine.options.fields else None,
                        is_missing=True,
                    )
                )
        if request.meta.get(_OURS) or (
            response.status == NOT_MODIFIED and request.meta.get(_CONDITIONAL)
        ):
            request.errback = None
            raise NotForTheSpider

    def note_failure(self, request: Request) -> None:
        if _is_chosen(request):
            self._note(request, request.url, 0)

    async def filtered(self, response: Response, output: AsyncIterator[Any]) -> AsyncIterator[Any]:
        """Yield a callback's *output*, without the requests for pages that aren't due."""
        requests: list[Request] = []
        failure = None
        try:
            async for part in output:
                if not (isinstance(part, Request) and _is_chosen(part)):
                    yield part
                    continue
                requests.append(part)
                if len(requests) >= _WISHES_AT_ONCE:
                    for request in await self._due(response, requests):
                        yield request
                    requests = []
        except Exception as error:  # what the callback gave before it raised still counts
            failure = error
        for request in await self._due(response, requests):
            yield request
        if failure:
            raise failure

    async def ask_for_unlinked(self) -> None:
        """Schedule some of the due pages that nothing has linked to."""
        asked = 0
        while self.has_more and asked < _DUE_AT_ONCE and self._crawler.engine.running:
            self._search = self._search or self._plan.unlinked(self._unsearched.popleft())
            if (due := await self._caller.run(next, self._search, None)) is None:
                self._search = None
            for known, validators in due or ():
                # The command's spider has rules of its own, which no middleware knows.
                if (
                    getattr(self._crawler.spider, "follows", bool)(known.url)
                    and self._crawler.engine.running
                ):
                    self._crawler.engine.crawl(_conditional(self._request_for(known), validators))
                    asked += 1

    async def end_run(self, *, are_safe: bool) -> None:
        is_complete = self._crawler.stats.get_value("finish_reason") == "finished"
        await self._caller.run(self._plan.end_run, are_safe=are_safe, is_complete=is_complete)

    @cached_property
    def _plan(self) -> Planner:
        return Planner(self._engine, getattr(self._crawler.spider, "name", ""))

    def _note_host(self, request: Request) -> None:
        if (host := host_of(request.url)) not in self._origins and request.method == "GET":
            self._origins[host] = origin_of(request)
            self._unsearched.append(host)

    def _note(self, request: Request, url: str, status: int, *page: Any) -> None:
        meta = request.meta
        wish = Wish(meta.get("redirect_urls", [url])[0], self._description(request))
        depth = 0 if meta.get("is_start_request") else max(1, meta.get("depth", 1))
        self._plan.answers.append(Answer(wish, url, depth, status, *page))

    async def _due(self, response: Response, requests: list[Request]) -> list[Request]:
        if not requests:
            return []
        for request in requests:
            self._note_host(request)
        html, lastmods = (
            response.text if is_page(response) else "",
            _lastmods(response, self._crawler),
        )
        wishes = [
            Wish(r.url, self._description(r), lastmods.get(page_key(r.url), "")) for r in requests
        ]
        choices = await self._caller.run(self._plan.choose, response.url, html, wishes)
        return [_conditional(r, c) for r, c in zip(requests, choices, strict=True) if c is not None]

    def _description(self, request: Request) -> dict[str, Any]:
        """Return what a later run needs for the same callback, as far as JSON can hold it."""
        spider, meta = self._crawler.spider, {}
        for key, value in request.meta.items():
            if isinstance(key, str) and not (key.startswith(OWN_META) or _NOT_STORED.search(key)):
                with suppress(TypeError, ValueError):
                    meta[key] = json.loads(json.dumps(value))
        callbacks = {"callback": request.callback, "errback": request.errback}
        names = {role: getattr(call, "__name__", "") for role, call in callbacks.items() if call}
        description = {"meta": meta, "cb_kwargs": request.cb_kwargs, **names}
        with suppress(TypeError, ValueError):
            are_methods = all(
                getattr(spider, names[role], None) == callbacks[role] for role in names
            )
            if (
                are_methods
                and len(json.dumps(description)) <= _LONGEST_REQUEST
                and _OURS not in request.meta
            ):
                return description
        return {"meta": {_OURS: True}}

    def _request_for(self, known: Known) -> Request:
        spider, described = self._crawler.spider, known.request
        names = {role: described[role] for role in ("callback", "errback") if role in described}
        request = request_like(self._origins.get(host_of(known.url), b""), known.url)
        request.meta.update(described.get("meta", {}))
        if all(hasattr(spider, name) for name in names.values()):
            calls = {role: getattr(spider, name) for role, name in names.items()}
            request = request.replace(cb_kwargs=described.get("cb_kwargs"), **calls)
        else:
            request.meta[_OURS] = True
        return request


def _is_chosen(request: Request) -> bool:
    """A URL alone names only what a plain GET brings."""
    is_plain = request.method == "GET" and request.callback is not NO_CALLBACK
    return is_plain and (bool(request.meta.get("famex", True)) or "is_sitemap" in request.meta)


def _conditional(request: Request, validators: dict[str, str]) -> Request:
    if validators and not any(name in request.headers for name in _VALIDATORS.values()):
        request.headers.update(
            {name: value.encode("latin-1") for name, value in validators.items()}
        )
        request.meta[_CONDITIONAL] = True
    return request


def _lastmods(response: Response, crawler: Crawler) -> dict[int, str]:
    if is_sitemap(response):
        with suppress(SitemapError):
            sitemap = read_sitemap(response, crawler.settings.getint("DOWNLOAD_MAXSIZE"))
            return {page_key(url): lastmod for url, lastmod in sitemap.lastmods.items()}
    return {}
