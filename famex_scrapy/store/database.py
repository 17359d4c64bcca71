"""Open an SQLite file of ours, and never touch one that isn't."""

import sqlite3
from contextlib import closing
from pathlib import Path

from famex_scrapy.errors import StoreError

# Seconds to wait for another crawl's write, which takes well under a millisecond.
_BUSY_TIMEOUT = 30
# In KiB, for each open file.
_CACHE_SIZE = 8192
_MAGIC = b"SQLite format 3\0"
_APPLICATION_ID_AT = slice(68, 72)


def open_database(
    path: Path | None, application_id: int, version: int, schema: str
) -> sqlite3.Connection:
    """Without *path*, the database is a nameless file that vanishes even if we are killed."""
    try:
        if path is None:
            connection = _connect("")
            connection.executescript(f"PRAGMA journal_mode = MEMORY; {schema}")
            return connection
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size:
            _check(path, application_id, version)
        connection = _connect(str(path))
        connection.executescript(
            f"BEGIN IMMEDIATE; PRAGMA application_id = {application_id};"
            f"PRAGMA user_version = {version}; {schema}; COMMIT"
        )
        _use_write_ahead_log(connection)
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"Can't open {path or 'a temporary file'}: {error}") from error
    return connection


def _connect(name: str) -> sqlite3.Connection:
    # With a Redis store the engine runs in worker threads, one call at a time.
    connection = sqlite3.connect(
        name, timeout=_BUSY_TIMEOUT, isolation_level=None, check_same_thread=False
    )
    connection.execute(f"PRAGMA cache_size = -{_CACHE_SIZE}")
    return connection


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """Rows then survive SIGKILL without a sync for each, and readers never wait."""
    try:
        connection.execute("PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        # SQLite doesn't wait here. Busy means that another crawl is opening it, and will switch.
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
    connection.execute("PRAGMA synchronous = NORMAL")


def _check(path: Path, application_id: int, newest: int) -> None:
    advice = "The file is unchanged. Move it away, or name another."
    # Before SQLite sees the file: merely opening another program's database can change it.
    with path.open("rb") as file:
        header = file.read(_APPLICATION_ID_AT.stop)
    if not header.startswith(_MAGIC):
        raise StoreError(f"{path} is no famex store. {advice}")
    if int.from_bytes(header[_APPLICATION_ID_AT]) != application_id:
        raise StoreError(f"{path} is another program's database. {advice}")
    try:
        with closing(_connect(str(path))) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > newest:
                raise StoreError(
                    f"{path} has format {version}, and this famex-scrapy reads up to"
                    f" {newest}. Upgrade famex-scrapy. The file is unchanged."
                )
            (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError as error:
        verdict = str(error)
    if verdict != "ok":
        raise StoreError(f"{path} is damaged ({verdict}). {advice}")
