"""Count, for each host's health, the requests that gave no page."""

from collections import Counter
from collections.abc import Callable

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from famex_scrapy.engine import Engine
from famex_scrapy.page.urls import host_of

# In `meta`, from when a download starts until it has a response. A retry's copy inherits it.
_UNANSWERED = "famex_unanswered"
_MOST_HOSTS = _MOST_URLS = 20_000


class Requests:
    def __init__(self, crawler: Crawler, on_failure: Callable[[Request], None]) -> None:
        self._crawler, self._on_failure = crawler, on_failure
        self._errors: dict[str, Counter[str]] = {}  # by host
        self._urls: dict[str, None] = {}  # of the errors, but for those that say "not found"
        crawler.signals.connect(self._started, signals.request_reached_downloader)
        crawler.signals.connect(self._answered, signals.response_downloaded)
        crawler.signals.connect(self._ended, signals.request_left_downloader)
        crawler.signals.connect(self._received, signals.response_received)

    def count_in(self, engine: Engine) -> None:
        """A site that is down gives no page, and must not vanish from the report."""
        for host, errors in self._errors.items():
            engine.health.tally(host).errors.update(+errors)
        for url in self._urls if engine.changes else ():
            engine.health.tally(host_of(url)).lost += bool(
                engine.changes and engine.changes.was_delivered(url)
            )

    def _started(self, request: Request) -> None:
        if request.meta.get(_UNANSWERED) and _is_counted(request):  # its last try has failed
            self._count(request, "failed", -1)
            self._urls.pop(request.url, None)
        request.meta[_UNANSWERED] = True

    def _answered(self, request: Request) -> None:
        request.meta.pop(_UNANSWERED, None)

    def _ended(self, request: Request) -> None:
        if request.meta.get(_UNANSWERED) and _is_counted(request) and self._crawler.engine.running:
            self._count(request, "failed")
            self._on_failure(request)

    def _received(self, response: Response, request: Request) -> None:
        if _is_counted(request):
            self._count(request, str(response.status), int(response.status >= 400))

    def _count(self, request: Request, cause: str, number: int = 1) -> None:
        if (host := host_of(request.url)) in self._errors or len(self._errors) < _MOST_HOSTS:
            self._errors.setdefault(host, Counter())[cause] += number
        if number > 0 and cause not in {"404", "410"} and len(self._urls) < _MOST_URLS:
            self._urls[request.url] = None


def _is_counted(request: Request) -> bool:
    """A site may well lack a robots.txt, and a pipeline's files are no pages."""
    if request.meta.get("is_robotstxt_request"):
        return bool(request.meta.get(_UNANSWERED))
    return request.callback is not NO_CALLBACK and bool(request.meta.get("famex", True))
