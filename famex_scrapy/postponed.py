"""Pages that are read, but whose item must wait: parts of an article, and pages not found."""

from collections.abc import Callable

from famex_scrapy.body import Body, Verdict
from famex_scrapy.family.holding import Holding
from famex_scrapy.family.parts import Parts, joined
from famex_scrapy.finishing import PendingPage
from famex_scrapy.monitoring.changes import Changes
from famex_scrapy.monitoring.removals import Removals
from famex_scrapy.options import Options
from famex_scrapy.page.page import Page


class Postponed:
    """Its calls return the pages that have got their item by *make_item*."""

    def __init__(
        self,
        options: Options,
        holding: Holding,
        changes: Changes | None,
        make_item: Callable[[PendingPage, Body], None],
    ) -> None:
        self._options, self._holding, self._changes = options, holding, changes
        self._make_item = make_item
        self.parts: Parts[PendingPage] = Parts(options.max_wait)
        self.removals: Removals[PendingPage] = Removals(options.max_wait)

    def must_wait(self, url: str, host: str, body: Body) -> bool:
        """Each body is shown here, since the others tell whether a host is down."""
        is_missing = body.verdict.obstacle == "not_found"
        if self._changes:
            self.removals.note(host, "missing" if is_missing else body.kind)
        if is_missing:
            return bool(self._changes and self._changes.was_delivered(url))
        return body.facts.pager is not None and not body.verdict.is_listing

    def add(self, pending: PendingPage, host: str) -> list[PendingPage]:
        """*pending* has a body that `must_wait`."""
        body, page = pending.body, pending.load(self._holding)
        assert body
        pending.keep(self._holding)
        if body.verdict.obstacle == "not_found":
            return list(map(self._remove, self.removals.add(host, pending)))
        assert body.facts.pager
        if page.is_extra and self._options.fields:
            self._holding.expect_again(page)
        return list(map(self._join, self.parts.add(pending, body.facts.pager, body, page.origin)))

    def add_missing(self, page: Page, family: str) -> list[PendingPage]:
        """*page* has answered 404 or 410. That gives an item only if it was delivered before."""
        body = Body(Verdict(obstacle="not_found"))
        if not self.must_wait(page.url, page.host, body):
            return []
        return self.add(
            PendingPage(page.url, family, page.spider_items, None, page, body), page.host
        )

    def release_parts(self, most: int | None = None) -> list[PendingPage]:
        """Release the oldest split articles with the parts that they have."""
        return list(map(self._join, self.parts.oldest(most)))

    def release_removals(self, *, everything: bool = True) -> list[PendingPage]:
        """Release all pages that are not found, or else those that have waited long enough."""
        return list(map(self._remove, self.removals.due(everything=everything)))

    def _join(self, article: tuple[list[PendingPage], list[str]]) -> PendingPage:
        parts, missing = article
        first, *first.later_parts = parts
        body = joined([part.body for part in parts if part.body], [part.url for part in parts])
        first.spider_items = next((p.spider_items for p in parts if p.spider_items != []), [])
        self._make_item(first, body.with_verdict(missing_parts=missing))
        return first

    def _remove(self, judged: tuple[PendingPage, bool]) -> PendingPage:
        pending, is_gone = judged
        body, pending.body = pending.body, None
        assert body
        if pending.load(self._holding).is_missing and not is_gone:
            pending.spider_items = []  # an error's status gives no item
        self._make_item(pending, body.with_verdict(is_gone=is_gone))
        return pending
