"""The store in an SQLite file, which crawls on one machine can share."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path

from famex_scrapy.errors import StoreError
from famex_scrapy.store.base import FORMAT_VERSION, MOST_BODIES_PER_KEY, Decision, Entry
from famex_scrapy.store.database import open_database

_APPLICATION_ID = int.from_bytes(b"famx")
_TEMPORARY_BATCH = 100
# A posting's key is the body's key, with its length class as the low byte.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS lessons (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS bodies (id INTEGER PRIMARY KEY, record BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS postings (key INTEGER, body INTEGER, PRIMARY KEY (key, body))
    WITHOUT ROWID
"""
_SEARCH = """
SELECT record FROM bodies WHERE id IN (
    SELECT body FROM json_each(?) AS wanted CROSS JOIN postings
    WHERE postings.key BETWEEN (wanted.value << 8) + ? AND (wanted.value << 8) + ?
) ORDER BY id
"""
_POST = f"""
INSERT OR IGNORE INTO postings SELECT ?1, ?2
WHERE (SELECT count(*) FROM postings WHERE key = ?1) < {MOST_BODIES_PER_KEY}
"""


class SqliteStore:
    """A failed read or write is told to *on_failure*, and the caller goes on without it."""

    remote = False

    def __init__(self, path: Path | None, on_failure: Callable[[StoreError], None]) -> None:
        self.lasting = path is not None
        self.misses = self._uncommitted = 0
        self._name = str(path or "the temporary store")
        self._on_failure = on_failure
        self._database = open_database(path, _APPLICATION_ID, FORMAT_VERSION, _SCHEMA)

    def load(self, name: str) -> str | None:
        try:
            row = self._database.execute(
                "SELECT value FROM lessons WHERE name = ?", (name,)
            ).fetchone()
        except sqlite3.Error as error:
            self._fail(error)
            return None
        return str(row[0]) if row else None

    def save(self, name: str, value: str) -> None:
        try:
            self._database.execute("REPLACE INTO lessons VALUES (?, ?)", (name, value))
        except sqlite3.Error as error:
            self._fail(error)

    def search_and_add(self, keys: Sequence[int], length_classes: range, decide: Decision) -> None:
        wanted = json.dumps(keys), length_classes[0], length_classes[-1]
        try:
            if not self._database.in_transaction:
                self._database.execute("BEGIN IMMEDIATE")
            records = [record for (record,) in self._database.execute(_SEARCH, wanted)]
            if entry := decide(records):
                self._add(entry)
        except sqlite3.Error as error:
            self._database.rollback()
            self._fail(error)
        finally:
            self._commit()

    def close(self) -> None:
        self._database.close()

    def _commit(self) -> None:
        """Nobody else reads a temporary store, so it commits only now and then."""
        self._uncommitted += 1
        if self.lasting or self._uncommitted >= _TEMPORARY_BATCH:
            self._uncommitted = 0
            try:
                self._database.commit()
            except sqlite3.Error as error:
                self._database.rollback()
                self._fail(error)

    def _add(self, entry: Entry) -> None:
        body = self._database.execute(
            "INSERT INTO bodies VALUES (NULL, ?)", (entry.record,)
        ).lastrowid
        self._database.executemany(
            _POST, [((key << 8) + entry.length_class, body) for key in entry.keys]
        )

    def _fail(self, error: sqlite3.Error) -> None:
        self.misses += 1
        self._on_failure(StoreError(f"Can't use {self._name}: {error}"))
