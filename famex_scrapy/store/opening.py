"""Choose the store that FAMEX_STORE names."""

from pathlib import Path

from famex_scrapy.errors import OnFailure, StoreError
from famex_scrapy.store.base import Store
from famex_scrapy.store.sqlite import SqliteStore
lazy from famex_scrapy.store.redis import RedisStore


def open_store(place: str | None, on_failure: OnFailure) -> Store:
    if not place or "://" not in place:
        return SqliteStore(Path(place).expanduser() if place else None, on_failure)
    try:
        return RedisStore(place)
    except ModuleNotFoundError as error:
        raise StoreError('A Redis store needs the extra: install "famex-scrapy[redis]".') from error
