"""A crawl's part in monitoring: when pages count as seen, and the warning that ends the log."""

import logging

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter

from famex_scrapy.crawl.engine_caller import EngineCaller
from famex_scrapy.engine import Engine
from famex_scrapy.monitoring.health import HostHealth
from famex_scrapy.page.urls import host_of

logger = logging.getLogger(__name__)

_HOSTS_NAMED = 5
_MOST_ASKED = 20_000


class Monitor:
    def __init__(self, crawler: Crawler, engine: Engine, caller: EngineCaller) -> None:
        self._crawler, self._engine, self._caller = crawler, engine, caller
        self._asked: set[str] = set()
        self._worst: list[HostHealth] = []
        self.output_has_failed = False
        crawler.signals.connect(self._stopped, signals.engine_stopped)
        if engine.options.store:
            crawler.signals.connect(self._note_host, signals.request_reached_downloader)

    async def confirm(self) -> None:
        """A feed buffers its items, or uploads them at its close. Until then they aren't safe."""
        feeds = self._crawler.get_extension(FeedExporter)
        if self._engine.options.store and not ((feeds and feeds.feeds) or self.output_has_failed):
            await self._caller.run(self._engine.confirm)

    async def end_run(self) -> None:
        hosts = await self._caller.run(self._engine.end_run, frozenset(self._asked))
        self._worst = [host for host in hosts if host.needs_a_look]

    def _note_host(self, request: Request) -> None:
        """A site that is down gives no page, and must not vanish from the report."""
        if len(self._asked) < _MOST_ASKED and request.meta.get("famex", True):
            self._asked.add(host_of(request.url))

    async def _stopped(self) -> None:
        """The feeds have been stored by now."""
        stats = self._crawler.stats.get_stats() if self._crawler.stats else {}
        self.output_has_failed |= any(name.startswith("feedexport/failed_count") for name in stats)
        try:
            if not self.output_has_failed:
                await self._caller.run(self._engine.confirm)
        finally:
            await self._caller.run(self._engine.close)
        if self._worst:
            self._warn()

    def _warn(self) -> None:
        named = [f"{h.host} ({h.reasons[0]})" for h in self._worst[:_HOSTS_NAMED]]
        if more := len(self._worst) - len(named):
            named.append(f"and {more} more")
        report = self._engine.options.report
        advice = f"See {report}" if report else "FAMEX_REPORT shows their pages"
        logger.warning("Sites that need a look: %s. %s.", ", ".join(named), advice)
