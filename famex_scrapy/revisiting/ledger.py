"""What one run has met, in a temporary file. It reaches the store if all was written."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import batched, groupby

from famex_scrapy.revisiting import schedule
from famex_scrapy.revisiting.schedule import Known, read_known
from famex_scrapy.store.base import VISITS_AT_ONCE, Store
from famex_scrapy.store.database import open_database

# What became of a page in this run. `FAILED` stays due, and `MISSING` backs off.
SKIPPED, ASKED, FAILED, MISSING, READ = "skipped", "asked", "failed", "missing", "read"
# An article may stand in a few listings, each of which shows it in its own way.
_ENTRIES_KEPT = 4
_TABLES = """
CREATE TABLE met (page INTEGER PRIMARY KEY, scope, state, final, leads_on, is_new, record, facts);
CREATE INDEX by_final ON met (final);
CREATE TABLE links (target, parent, entry, number, UNIQUE (target, parent))
"""
_FROM_LISTINGS = """
SELECT entry, number FROM links JOIN met ON page = parent WHERE target = ? AND leads_on
"""
# For each new article that no listing links to, the page that did so first.
_ONLY_WAYS = """
SELECT parent, min(links.rowid) FROM met AS new JOIN links ON target = new.page
JOIN met AS way ON way.page = parent WHERE new.is_new GROUP BY target HAVING NOT max(way.leads_on)
"""


@dataclass(slots=True)
class Met:
    page: int
    scope: str  # the spider and the host
    known: Known
    state: str = SKIPPED
    final: int = 0  # the page that it redirects to, or itself
    is_new: bool = False  # as an article
    parent: int = 0  # through which it was asked for
    depth: int = -1  # 0 for a start URL
    is_hinted: bool = False
    is_unseen: bool = False  # by earlier runs
    validators: dict[str, str] | None = None  # they count once its item is written


class Ledger:
    def __init__(self) -> None:
        self._database = open_database(None, 0, 0, lambda db: db.executescript(_TABLES))

    def get(self, page: int) -> Met | None:
        return next(self._select("page = ?", page), None)

    def has(self, page: int) -> bool:
        return bool(self._database.execute("SELECT 1 FROM met WHERE page = ?", (page,)).fetchone())

    def ending_at(self, final: int) -> list[Met]:
        return list(self._select("final = ?", final))

    def put(self, met: Met) -> None:
        facts = json.dumps([met.parent, met.depth, met.is_hinted, met.is_unseen, met.validators])
        leads_on = met.known.leads_on or met.depth == 0
        row = met.page, met.scope, met.state, met.final, leads_on, met.is_new
        self._database.execute(
            "REPLACE INTO met VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (*row, met.known.to_text(), facts)
        )

    def add_links(self, links: Iterable[tuple[int, int, int, int]]) -> None:
        self._database.executemany("INSERT OR IGNORE INTO links VALUES (?, ?, ?, ?)", links)

    def has_link(self, target: int, parent: int) -> bool:
        query = "SELECT 1 FROM links WHERE target = ? AND parent = ?"
        return bool(self._database.execute(query, (target, parent)).fetchone())

    def save(self, store: Store, first_runs: set[str], *, is_complete: bool) -> None:
        """*first_runs* are the scopes that no earlier run has completed."""
        ways = Counter(parent for parent, _ in self._database.execute(_ONLY_WAYS))
        for scope, group in groupby(self._select("1 ORDER BY scope"), lambda met: met.scope):
            for batch in batched(group, VISITS_AT_ONCE, strict=False):
                # Another worker of this crawl may have read a page that we only linked to.
                stored = read_known(store.visits(scope, [met.page for met in batch]))
                records = {}
                for met in batch:
                    theirs = stored.get(met.page)
                    if not theirs or theirs.checked <= met.known.checked or met.state == READ:
                        # A first run finds much through "next" links, which show nothing new later.
                        fewest = 2 if scope in first_runs and met.depth > 1 else 1
                        met.known.is_hub |= ways[met.page] >= fewest
                        records[met.page] = self._completed(met, is_complete).to_text()
                if records:
                    store.save_visits(scope, records)

    def close(self) -> None:
        self._database.close()

    def _completed(self, met: Met, is_complete: bool) -> Known:
        known = met.known
        shown = self._database.execute(_FROM_LISTINGS, (met.page,)).fetchall()
        if known.role != "listing":
            entries = [*known.entries, *(entry for entry, _ in shown if entry)]
            known.entries = list(dict.fromkeys(reversed(entries)))[:_ENTRIES_KEPT][::-1]
        elif numbers := [number for _, number in shown if number]:
            known.number = max(numbers) * (met.depth != 0 and not known.is_hub)
        # robots.txt or the filter of duplicates has kept it from ever being asked for.
        is_kept_out = met.state == ASKED and is_complete and not known.role and not met.final
        if met.state == MISSING or is_kept_out:
            known.misses, known.checked = known.misses + 1, schedule.now()
        elif met.state in {ASKED, FAILED}:
            known.checked = 0
        return known

    def _select(self, condition: str, *values: object) -> Iterator[Met]:
        rows: sqlite3.Cursor = self._database.execute(
            f"SELECT * FROM met WHERE {condition}", values
        )
        for page, scope, state, final, _, is_new, record, facts in rows:
            known = Known(*json.loads(record))
            yield Met(page, scope, known, state, final, bool(is_new), *json.loads(facts))
