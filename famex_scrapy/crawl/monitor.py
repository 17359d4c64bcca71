"""A crawl's part in monitoring: when pages count as seen, and the warning that ends the log."""

import logging

from scrapy import Request, signals
from scrapy.crawler import Crawler

from famex_scrapy.crawl.engine_caller import EngineCaller
from famex_scrapy.crawl.outputs import Outputs
from famex_scrapy.engine import Engine
from famex_scrapy.monitoring.health import HostHealth
from famex_scrapy.page.urls import host_of

logger = logging.getLogger(__name__)

_HOSTS_NAMED = 5
_MOST_ASKED = 20_000


class Monitor:
    def __init__(
        self, crawler: Crawler, engine: Engine, caller: EngineCaller, outputs: Outputs
    ) -> None:
        self._crawler, self._engine, self._caller, self._outputs = crawler, engine, caller, outputs
        self._asked: set[str] = set()
        self._worst: list[HostHealth] = []
        self.has_failed = False  # the crawl's exit status will say so
        crawler.signals.connect(self._stopped, signals.engine_stopped)
        if engine.options.store:
            crawler.signals.connect(self._note_host, signals.request_reached_downloader)

    async def confirm(self) -> None:
        if self._engine.options.store and self._outputs.are_safe(has_ended=False):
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
        are_safe = self._outputs.are_safe(has_ended=True)
        try:
            await self._caller.run(self._engine.confirm, are_safe=are_safe)
        finally:
            await self._caller.run(self._engine.close)
        if not are_safe:
            logger.error("A feed was not stored, so none of this run's pages counts as seen.")
        # Scrapy ignores a reason that comes while the crawl is closing already.
        if self.has_failed or self._engine.failure or not are_safe:
            self._crawler.stats.set_value("finish_reason_error", True)
        if self._worst:
            self._warn()

    def _warn(self) -> None:
        named = [f"{h.host} ({h.reasons[0]})" for h in self._worst[:_HOSTS_NAMED]]
        if more := len(self._worst) - len(named):
            named.append(f"and {more} more")
        report = self._engine.options.report
        advice = f"See {report}" if report else "FAMEX_REPORT shows their pages"
        logger.warning("Sites that need a look: %s. %s.", ", ".join(named), advice)
