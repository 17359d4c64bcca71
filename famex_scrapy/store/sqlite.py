"""The store in an SQLite file, which crawls on one machine can share."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from famex_scrapy.errors import OnFailure, StoreError
from famex_scrapy.store.base import (
    FORMAT_VERSION,
    MOST_BODIES_PER_KEY,
    VISITS_AT_ONCE,
    Decision,
    Entry,
)
from famex_scrapy.store.database import open_database
from famex_scrapy.store.upgrades import page_of, upgraded_entries

_APPLICATION_ID = int.from_bytes(b"famx")
_TEMPORARY_BATCH = 100
# A posting's key is the body's key, with its length class as the low byte. `originals` has each
# page's body, and its postings' keys as JSON, so that they can be removed with it.
_TABLES = """
CREATE TABLE IF NOT EXISTS lessons (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS bodies (id INTEGER PRIMARY KEY, record BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS postings (key INTEGER, body INTEGER, PRIMARY KEY (key, body))
    WITHOUT ROWID;
CREATE TABLE versions (page INTEGER PRIMARY KEY, record BLOB NOT NULL);
CREATE TABLE originals (page INTEGER PRIMARY KEY, body INTEGER NOT NULL, postings TEXT NOT NULL);
REPLACE INTO originals SELECT page_of(record) AS page, id, coalesce(keys, '[]') FROM bodies
    LEFT JOIN (SELECT body, json_group_array(key) AS keys FROM postings GROUP BY body) ON body = id
    WHERE page IS NOT NULL ORDER BY id;
DELETE FROM bodies WHERE id NOT IN (SELECT body FROM originals);
DELETE FROM postings WHERE body NOT IN (SELECT id FROM bodies)
"""
_VISITS_TABLE = """
CREATE TABLE IF NOT EXISTS visits (scope TEXT, page INTEGER, record TEXT, PRIMARY KEY (scope, page))
    WITHOUT ROWID
"""
_OF_SCOPE = "SELECT page, record FROM visits WHERE scope = ?"
_VISITS = f"{_OF_SCOPE} AND page IN (SELECT value FROM json_each(?))"
_SCAN = f"{_OF_SCOPE} AND page > ? ORDER BY page LIMIT {VISITS_AT_ONCE}"
_SAVE_VISITS = "REPLACE INTO visits SELECT ?, key, value FROM json_each(?)"
_LOAD = "SELECT value FROM lessons WHERE name = ?"
_SAVE = "REPLACE INTO lessons VALUES (?, ?)"
_DELETE = "DELETE FROM lessons WHERE name IN (SELECT value FROM json_each(?))"
_OWN = "SELECT id, record, postings FROM originals JOIN bodies ON id = body WHERE page = ?"
_SEARCH = """
SELECT record FROM bodies WHERE id != ? AND id IN (
    SELECT body FROM json_each(?) AS wanted CROSS JOIN postings
    WHERE postings.key BETWEEN (wanted.value << 8) + ? AND (wanted.value << 8) + ?
) ORDER BY id
"""
_POST = f"""
INSERT OR IGNORE INTO postings SELECT wanted.value, ? FROM json_each(?) AS wanted
WHERE (SELECT count(*) FROM postings WHERE postings.key = wanted.value) < {MOST_BODIES_PER_KEY}
"""
_UNPOST = "DELETE FROM postings WHERE body = ? AND key IN (SELECT value FROM json_each(?))"


class SqliteStore:
    """A failed read or write is told to *on_failure*, and the caller goes on without it."""

    def __init__(self, path: Path | None, on_failure: OnFailure) -> None:
        self.lasting = path is not None
        self.misses = self._uncommitted = 0
        self._name = str(path or "the temporary store")
        self._on_failure = on_failure
        self._database = open_database(path, _APPLICATION_ID, FORMAT_VERSION, _upgrade)

    def load(self, name: str) -> str | None:
        values = self._column(_LOAD, name)
        return str(values[0]) if values else None

    def save(self, name: str, value: str) -> None:
        self._column(_SAVE, name, value)

    def names(self) -> list[str]:
        return self._column("SELECT name FROM lessons")

    def delete(self, names: Sequence[str]) -> None:
        self._column(_DELETE, json.dumps(names))

    def version(self, page: int) -> bytes | None:
        records = self._column("SELECT record FROM versions WHERE page = ?", page)
        return records[0] if records else None

    def save_versions(self, versions: Mapping[int, bytes]) -> None:
        rows, values = ",".join(["(?, ?)"] * len(versions)), chain(*versions.items())
        self._column(f"REPLACE INTO versions VALUES {rows}", *values)

    def visits(self, scope: str, pages: Sequence[int]) -> dict[int, str]:
        return dict(self._rows(_VISITS, scope, json.dumps(pages)))

    def scan_visits(self, scope: str, cursor: int) -> tuple[int, dict[int, str]]:
        found = dict(self._rows(_SCAN, scope, cursor))
        return max(found, default=0), found

    def save_visits(self, scope: str, visits: Mapping[int, str]) -> None:
        self._rows(_SAVE_VISITS, scope, json.dumps(dict(visits)))

    def take_versions(self) -> Iterator[tuple[int, bytes]]:
        """Yield each version, and then delete them all."""
        for page in (pages := self._column("SELECT page FROM versions")):
            if record := self.version(page):
                yield page, record
        if pages:
            self._column("DELETE FROM versions")

    def search_and_enter(
        self, page: int, keys: Sequence[int], length_classes: range, decide: Decision
    ) -> None:
        execute = self._database.execute
        wanted = json.dumps(keys), length_classes[0], length_classes[-1]
        try:
            if not self._database.in_transaction:
                execute("BEGIN IMMEDIATE")
            body, own, postings = execute(_OWN, (page,)).fetchone() or (0, None, "")
            outcome = decide(own, [record for (record,) in execute(_SEARCH, (body, *wanted))])
            if own is not None and outcome is not own:
                execute(_UNPOST, (body, postings))
                execute("DELETE FROM bodies WHERE id = ?", (body,))
                execute("DELETE FROM originals WHERE page = ?", (page,))
            if isinstance(outcome, Entry):
                self._add(page, outcome)
        except sqlite3.Error as error:
            self._fail(error)
        finally:
            self._commit()

    def close(self) -> None:
        self._database.close()

    def _column(self, statement: str, *values: object) -> list[Any]:
        return [row[0] for row in self._rows(statement, *values)]

    def _rows(self, statement: str, *values: object) -> list[Any]:
        try:
            return self._database.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            self._fail(error)
            return []

    def _commit(self) -> None:
        """Nobody else reads a temporary store, so it commits only now and then."""
        self._uncommitted += 1
        if self.lasting or self._uncommitted >= _TEMPORARY_BATCH:
            self._uncommitted = 0
            try:
                self._database.commit()
            except sqlite3.Error as error:
                self._fail(error)

    def _add(self, page: int, entry: Entry) -> None:
        execute = self._database.execute
        body = execute("INSERT INTO bodies VALUES (NULL, ?)", (entry.record,)).lastrowid
        postings = str([(key << 8) + entry.length_class for key in entry.keys])
        execute(_POST, (body, postings))
        execute("REPLACE INTO originals VALUES (?, ?, ?)", (page, body, postings))

    def _fail(self, error: sqlite3.Error) -> None:
        """Write no more to a file that may be damaged, and don't wait for its lock again."""
        self._database.rollback()
        self._database.execute("PRAGMA query_only = ON")
        self._database.execute("PRAGMA busy_timeout = 0")
        self.misses += 1
        self._on_failure(StoreError(f"Can't use {self._name}: {error}"))


def _upgrade(database: sqlite3.Connection) -> None:
    execute = database.execute
    if not execute("SELECT 1 FROM sqlite_master WHERE name = 'originals'").fetchone():
        database.create_function("page_of", 1, page_of, deterministic=True)
        for statement in _TABLES.split(";"):  # `executescript` would end the transaction
            execute(statement)
    execute(_VISITS_TABLE)

    def load(name: str) -> str | None:
        return next((str(value) for (value,) in execute(_LOAD, (name,))), None)

    for name, value in upgraded_entries((n for (n,) in execute("SELECT name FROM lessons")), load):
        execute(_SAVE, (name, value)) if value else execute(_DELETE, (json.dumps([name]),))
