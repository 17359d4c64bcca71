"""A crawl's part in monitoring: when pages count as seen, and the warning that ends the log."""

import logging

from scrapy import signals
from scrapy.crawler import Crawler

from famex_scrapy.crawl.engine_caller import EngineCaller
from famex_scrapy.crawl.outputs import Outputs
from famex_scrapy.crawl.requests import Requests
from famex_scrapy.crawl.revisits import Revisits
from famex_scrapy.engine import Engine
from famex_scrapy.monitoring.health import HostHealth, needs_a_look

logger = logging.getLogger(__name__)


class Monitor:
    def __init__(
        self,
        crawler: Crawler,
        engine: Engine,
        caller: EngineCaller,
        outputs: Outputs,
        revisits: Revisits | None,
    ) -> None:
        self._crawler, self._engine, self._caller, self._outputs = crawler, engine, caller, outputs
        self._revisits = revisits
        self._requests = Requests(crawler, revisits.note_failure if revisits else lambda _: None)
        self._worst: list[HostHealth] = []
        self.has_failed = False  # the crawl's exit status will say so
        crawler.signals.connect(self._stopped, signals.engine_stopped)

    async def confirm(self) -> None:
        if self._engine.options.store and self._outputs.are_safe(has_ended=False):
            await self._caller.run(self._engine.confirm)

    async def end_run(self) -> None:
        await self._caller.run(self._end_run)
        self._worst = [host for host in self._engine.hosts or () if host.needs_a_look]

    def _end_run(self) -> None:
        self._requests.count_in(self._engine)
        self._engine.end_run()

    async def _stopped(self) -> None:
        """The feeds have been stored by now."""
        are_safe = self._outputs.are_safe(has_ended=True)
        try:
            await self._caller.run(self._engine.confirm, are_safe=are_safe)
            if self._revisits:
                await self._revisits.end_run(are_safe=are_safe)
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
        report = self._engine.options.report
        advice = f"See {report}" if report else "FAMEX_REPORT shows their pages"
        logger.warning("%s. %s.", needs_a_look(self._worst), advice)
