"""The spool: one job's held pages, on disk until their items are delivered."""

import pickle
import sqlite3
from pathlib import Path
from typing import Any, NamedTuple

from famex_scrapy.errors import OnFailure, StoreError
from famex_scrapy.store.database import open_database

_APPLICATION_ID = int.from_bytes(b"fams")
_FORMAT_VERSION = 2
# `taken` has the fingerprints of requests whose pages we have, and may be brought again.
_TABLES = """
CREATE TABLE IF NOT EXISTS pages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, family TEXT NOT NULL, fingerprint INTEGER,
    page BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS by_family ON pages (family, id, fingerprint);
CREATE TABLE taken (request BLOB PRIMARY KEY, is_expected INTEGER NOT NULL) WITHOUT ROWID
"""


class Row(NamedTuple):
    id: int
    fingerprint: int | None  # equal for copies; none for a listing


class Spool:
    """Pages are pickled, as Scrapy's own queues in a JOBDIR are: the file is the job's alone."""

    def __init__(self, path: Path | None, on_failure: OnFailure) -> None:
        self._name = str(path or "the temporary directory")
        self._on_failure = on_failure
        self._database = open_database(path, _APPLICATION_ID, _FORMAT_VERSION, _create)

    def add(self, family: str, fingerprint: int | None, page: Any) -> int | None:
        """Return the page's row, or nothing if the disk won't take it."""
        values = family, fingerprint, pickle.dumps(page, pickle.HIGHEST_PROTOCOL)
        return self._write("INSERT INTO pages VALUES (NULL, ?, ?, ?)", values)

    def rows(self, family: str) -> list[Row]:
        query = "SELECT id, fingerprint FROM pages WHERE family = ? ORDER BY id"
        return list(map(Row._make, self._database.execute(query, (family,))))

    def all_ids(self) -> list[int]:
        return [row for (row,) in self._database.execute("SELECT id FROM pages ORDER BY id")]

    def page(self, row: int) -> Any:
        (data,) = self._database.execute("SELECT page FROM pages WHERE id = ?", (row,)).fetchone()
        return pickle.loads(data)

    def remove(self, row: int) -> bool:
        return self._write("DELETE FROM pages WHERE id = ?", (row,)) is not None

    def note(self, request: bytes, *, is_expected: bool) -> None:
        self._write("REPLACE INTO taken VALUES (?, ?)", (request, is_expected))

    def is_expected(self, request: bytes) -> bool | None:
        """Return nothing for a request that was never noted."""
        rows = self._database.execute("SELECT is_expected FROM taken WHERE request = ?", (request,))
        return next((bool(is_expected) for (is_expected,) in rows), None)

    def close(self) -> None:
        self._database.close()

    def _write(self, statement: str, values: tuple[Any, ...]) -> int | None:
        try:
            return self._database.execute(statement, values).lastrowid or 0
        except sqlite3.Error as error:
            # Reading what is held must not need the disk for anything else.
            self._database.execute("PRAGMA cache_spill = OFF")
            self._on_failure(StoreError(f"Can't hold pages in {self._name}: {error}"))
            return None


def _create(database: sqlite3.Connection) -> None:
    for statement in _TABLES.split(";"):
        database.execute(statement)
