"""Open an SQLite file of ours, and never touch one that isn't.

Only SQLite may open the file. Closing any other handle on it drops every lock that this process
holds on it, and another process would then corrupt it.
"""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from famex_scrapy.errors import StoreError

# Seconds to wait for another crawl's write, which takes well under a millisecond.
_BUSY_TIMEOUT = 30
# In KiB, for each open file.
_CACHE_SIZE = 2048
# In bytes: the structure of a larger file is not checked at the start, which would read it all.
_LARGEST_CHECKED = 16 * 1024 * 1024
_ADVICE = "The file is unchanged. Move it away, or name another."

# Makes the tables of the newest format, from none or from those of an older format.
Upgrade = Callable[[sqlite3.Connection], object]


def open_database(
    path: Path | None, application_id: int, version: int, upgrade: Upgrade
) -> sqlite3.Connection:
    """Without *path*, the database is a nameless file that vanishes even if we are killed."""
    try:
        if path is None:
            connection = _connect("")
            connection.execute("PRAGMA journal_mode = MEMORY")
            upgrade(connection)
            return connection
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.is_file() and path.stat().st_size:
            _check_owner(path, application_id)
            _check_contents(path, version)
        connection = _connect(str(path))
        if _pragma(connection, "user_version") != version:  # or else we need no lock
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                if _pragma(connection, "user_version") != version:
                    upgrade(connection)
                    connection.execute(f"PRAGMA application_id = {application_id}")
                    connection.execute(f"PRAGMA user_version = {version}")
        _use_write_ahead_log(connection)
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"Can't open {path or 'a temporary file'}: {error}") from error
    return connection


def _connect(name: str) -> sqlite3.Connection:
    # With a shared store the engine runs in worker threads, one call at a time.
    connection = sqlite3.connect(
        name, timeout=_BUSY_TIMEOUT, isolation_level=None, check_same_thread=False
    )
    connection.text_factory = lambda data: data.decode(errors="replace")
    connection.execute(f"PRAGMA cache_size = -{_CACHE_SIZE}")
    return connection


def _pragma(connection: sqlite3.Connection, name: str) -> object:
    return connection.execute(f"PRAGMA {name}").fetchone()[0]


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """Rows then survive SIGKILL without a sync for each, and readers never wait."""
    try:
        connection.execute("PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        # SQLite doesn't wait here. Busy means that another crawl is opening it, and will switch.
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
    connection.execute("PRAGMA synchronous = NORMAL")


def _check_owner(path: Path, application_id: int) -> None:
    """Read the header as immutable: merely opening another program's database can change it."""
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)) as probe:
        # The header of a file that is growing names more pages than it has. This overlooks that.
        probe.execute("PRAGMA writable_schema = ON")
        try:
            owner = _pragma(probe, "application_id")
            is_database = owner == application_id or _pragma(probe, "page_count")
        except sqlite3.DatabaseError:
            is_database = False
    if not is_database:
        raise StoreError(f"{path} is no famex store. {_ADVICE}")
    if owner != application_id:
        raise StoreError(f"{path} is another program's database. {_ADVICE}")


def _check_contents(path: Path, newest: int) -> None:
    try:
        with closing(_connect(str(path))) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > newest:
                raise StoreError(
                    f"{path} has format {version}, and this famex-scrapy reads up to"
                    f" {newest}. Upgrade famex-scrapy. The file is unchanged."
                )
            is_small = path.stat().st_size <= _LARGEST_CHECKED
            verdict = _pragma(connection, "quick_check(1)") if is_small else "ok"
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError as error:
        verdict = str(error)
    if verdict != "ok":
        raise StoreError(f"{path} is damaged ({verdict}). {_ADVICE}")
