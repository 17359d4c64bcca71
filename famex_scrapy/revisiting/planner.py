"""Decide which of a spider's requests to make, and note what comes of them."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import cache
from typing import Any, NamedTuple

from famex_scrapy.engine import Engine
from famex_scrapy.finishing import PendingPage
from famex_scrapy.item import reason_to_drop
from famex_scrapy.page.pager import number_after
from famex_scrapy.page.urls import host_of, page_key
from famex_scrapy.revisiting import schedule
from famex_scrapy.revisiting.ledger import ASKED, FAILED, MISSING, READ, SKIPPED, Ledger, Met
from famex_scrapy.revisiting.links import LinkFacts, link_facts
from famex_scrapy.revisiting.schedule import Known, read_known

NOT_MODIFIED, NOT_FOUND = 304, (404, 410)
Validators = dict[str, str]


class Wish(NamedTuple):
    """A request of the spider's."""

    url: str
    request: dict[str, Any]  # what is needed to make it again
    lastmod: str = ""


class Answer(NamedTuple):
    wish: Wish
    final_url: str
    depth: int
    status: int  # 0 if the download failed
    is_page: bool = False
    validators: Validators | None = None


class Planner:
    """Its calls use the store, so they are made as the engine's are: one at a time."""

    def __init__(self, engine: Engine, spider: str) -> None:
        self._engine, self._store, self._spider = engine, engine.store, spider
        self._days, self._ledger = engine.options.revisit or 0, Ledger()
        self._is_first_run = cache(lambda scope: not self._store.load(f"revisited:{scope}"))
        self._scopes: set[str] = set()  # in which a page was read
        # The event loop adds to these without waiting. Each call below takes them in first.
        self.answers: deque[Answer] = deque()
        engine.on_settled = self._settle

    def choose(self, url: str, html: str, wishes: Sequence[Wish]) -> list[Validators | None]:
        """For each wish of the page at *url*, return the headers to add, or nothing to skip it."""
        self._take_answers()
        parent, *_ = self._ways_to(url) or self._met([Wish(url, {})])
        mets = self._met(wishes)
        is_listing = parent.known.leads_on or parent.depth == 0
        pages = {met.page for met in mets}
        facts = (
            link_facts(url, html, pages) if html and (is_listing or not parent.known.role) else {}
        )
        for met in mets if facts else ():
            if met.page not in facts:  # a script writes the pager, so the spider builds its URLs
                number = number_after(met.known.url, url)
                facts[met.page] = LinkFacts(number=number + bool(number))
        following = self._next_page(parent, mets, facts)
        choices: list[Validators | None] = []
        for wish, met in zip(wishes, mets, strict=True):
            before = self._ledger.has(met.page) and (met.state, met.is_hinted, met.known.lastmod)
            known, entry = met.known, facts.get(met.page, LinkFacts()).entry * is_listing
            met.is_hinted |= known.is_hinted(wish.lastmod, entry)
            is_due = met.is_hinted or met.page == following or known.is_due(met.page, self._days)
            if is_due and met.state == SKIPPED:
                met.state, met.parent = ASKED, parent.page
            known.lastmod, known.request = wish.lastmod or known.lastmod, wish.request
            # Links to other hosts leave no trace until those answer.
            after = met.state, met.is_hinted, known.lastmod
            if after != before and (known.role or met.scope == parent.scope):
                self._ledger.put(met)
            choices.append(_validators(known) if is_due else None)
        self._ledger.add_links(
            (met.page, parent.page, *facts.get(met.page, LinkFacts())[:2])
            for met in mets
            if is_listing or facts or not met.known.role
        )
        return choices

    def _take_answers(self) -> None:
        while self.answers:
            self._note(self.answers.popleft())

    def _note(self, answer: Answer) -> None:
        (met,) = self._met([answer.wish])
        known, status = met.known, answer.status
        met.final, met.depth, met.validators = (
            page_key(answer.final_url),
            answer.depth,
            answer.validators,
        )
        met.state, known.request = MISSING if status in NOT_FOUND else FAILED, answer.wish.request
        if status == NOT_MODIFIED:
            self._engine.removals.note(host := host_of(answer.final_url), "article")
            self._engine.health.tally(host).not_modified += 1
            self._engine.stats["revisit/not_modified"] += 1
            self._engine.stats["change/unchanged"] += 1
            self._note_read(met, has_changed=False)
        elif 200 <= status < 300 and not answer.is_page:
            known.role = "other"
            self._note_read(met, has_changed=True)
        self._ledger.put(met)

    def unlinked(self, host: str) -> Iterator[list[tuple[Known, Validators]]]:
        """Yield the due pages that nothing has linked to, some at a time. Count the others."""
        scope, cursor = self._scope(host), 0
        while True:
            self._take_answers()
            cursor, records = self._store.scan_visits(scope, cursor)
            due, skipped = [], 0
            for page, known in read_known(records).items():
                met = self._ledger.get(page)
                if met and met.state != SKIPPED:
                    continue
                if known.is_sought and known.is_due(page, self._days):
                    self._ledger.put(Met(page, scope, met.known if met else known, ASKED))
                    due.append((known, _validators(known)))
                else:
                    skipped += bool(known.role and not known.misses)
            if skipped:
                self._engine.stats["revisit/skipped"] += skipped
                self._engine.health.tally(host).skipped += skipped
            yield due
            if not cursor:
                return

    def end_run(self, *, are_safe: bool, is_complete: bool) -> None:
        """Unless the items *are_safe* with the user, their pages stay as due as they were."""
        if are_safe:
            self._take_answers()
            first_runs = set(filter(self._is_first_run, self._scopes))
            self._ledger.save(self._store, first_runs, is_complete=is_complete)
            for scope in first_runs if is_complete else ():
                self._store.save(f"revisited:{scope}", "1")
        self._ledger.close()

    def _scope(self, host: str) -> str:
        return f"{self._spider} {host}"

    def _ways_to(self, url: str) -> list[Met]:
        return self._ledger.ending_at(page_key(url))

    def _met(self, wishes: Sequence[Wish]) -> list[Met]:
        """Return each page as this run has met it, or else as the store knows it."""
        pages = [page_key(wish.url) for wish in wishes]
        mets = {page: met for page in pages if (met := self._ledger.get(page))}
        by_scope: dict[str, dict[int, Wish]] = defaultdict(dict)
        for page, wish in zip(pages, wishes, strict=True):
            if page not in mets:
                by_scope[self._scope(host_of(wish.url))][page] = wish
        for scope, others in by_scope.items():
            stored = read_known(self._store.visits(scope, list(others)))
            for page, wish in others.items():
                mets[page] = Met(page, scope, stored.get(page) or Known(wish.url))
                mets[page].known.url, mets[page].is_unseen = wish.url, page not in stored
        return [mets[page] for page in pages]

    def _next_page(self, parent: Met, mets: list[Met], facts: dict[int, LinkFacts]) -> int | None:
        """Return a listing's next page, if this one shows something unseen.

        What the page before has linked to as well may stand in a sidebar of all of them.
        """
        unseen = (met.page for met in mets if met.is_unseen and met.scope == parent.scope)
        if all(parent.known.number and self._ledger.has_link(p, parent.parent) for p in unseen):
            return None
        own = max(1, parent.known.number)
        later = [
            (not f.is_next, f.number, page)
            for page, f in facts.items()
            if f.is_next or f.number > own
        ]
        return min(later)[2] if later else None

    def _settle(self, pending: PendingPage) -> None:
        """A page has been read if its item was written, or if nobody wanted that."""
        self._take_answers()
        item = pending.item
        assert item is not None
        is_spared = reason_to_drop(item, self._engine.options) or item["change"] == "unchanged"
        if pending.has_failed or not (
            pending.is_written or is_spared or pending.spider_items == []
        ):
            state = FAILED
        elif item["obstacle"] == "not_found":
            state = FAILED if self._engine.removals.is_down(host_of(pending.url)) else MISSING
        else:
            state = READ if item["change"] and item["kind"] != "refused" else FAILED
        for met in (*self._ways_to(part.url) for part in (pending, *pending.later_parts)):
            met.state, known = state, met.known
            if state == READ:
                self._scopes.add(met.scope)
                if not known.role or known.misses:
                    met.is_new = item["kind"] == "article"
                    known.born = (
                        _birth(item["published"])
                        if self._is_first_run(met.scope)
                        else schedule.now()
                    )
                known.role = "listing" if item["kind"] == "listing" else "article"
                known.validators = met.validators or {}
                self._note_read(met, has_changed=item["change"] != "unchanged")
            self._ledger.put(met)

    def _note_read(self, met: Met, *, has_changed: bool) -> None:
        known = met.known
        met.state, known.checked, known.misses = READ, schedule.now(), 0
        known.false_hints = 0 if has_changed else known.false_hints + met.is_hinted


def _validators(known: Known) -> Validators:
    return {} if known.leads_on or known.misses else known.validators


def _birth(published: str | None) -> float:
    """What a first run finds is old, unless its date says otherwise."""
    day = datetime.fromisoformat(published[:10]).replace(tzinfo=UTC).timestamp() if published else 0
    return min(day, schedule.now()) if day < schedule.now() + 2 * schedule.DAY else 0
