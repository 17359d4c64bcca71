"""The store in Redis, which crawls on many machines can share."""

import logging
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from famex_scrapy.errors import StoreError
from famex_scrapy.options import without_password
from famex_scrapy.store.base import FORMAT_VERSION, MOST_BODIES_PER_KEY, Decision

logger = logging.getLogger(__name__)
_T = TypeVar("_T")

# Seconds to wait for an answer, and to go on without Redis after getting none.
_TIMEOUT = 3
_PAUSE = 5
_PREFIX = "famex:"

# Each key is a sorted set of bodies, scored by length class. Scripts run atomically.
_FIND = """
local found, ids = {}, {}
for _, key in ipairs(KEYS) do
    for _, id in ipairs(redis.call('ZRANGEBYSCORE', key, ARGV[1], ARGV[2])) do
        if not found[id] then found[id] = true; ids[#ids + 1] = tonumber(id) end
    end
end
table.sort(ids)
"""
_SEARCH = f"""{_FIND}
local records = {{}}
for at, id in ipairs(ids) do records[at] = redis.call('HGET', '{_PREFIX}bodies', id) end
return records
"""
# Adds only if the search still finds what the decision saw; otherwise the caller decides again.
_ADD = f"""{_FIND}
if #ids ~= tonumber(ARGV[3]) then return 0 end
local id = redis.call('INCR', '{_PREFIX}last-body')
redis.call('HSET', '{_PREFIX}bodies', id, ARGV[4])
for at = 6, #ARGV do
    if redis.call('ZCOUNT', ARGV[at], ARGV[5], ARGV[5]) < {MOST_BODIES_PER_KEY} then
        redis.call('ZADD', ARGV[at], ARGV[5], id)
    end
end
return 1
"""


class RedisStore:
    """During an outage it holds nothing and keeps nothing, and the crawl goes on without it."""

    lasting = remote = True

    def __init__(self, url: str) -> None:
        self._name = without_password(url)
        self._paused_until = 0.0
        self.misses = 0
        try:
            self._client = redis.Redis.from_url(
                url,
                socket_timeout=_TIMEOUT,
                socket_connect_timeout=_TIMEOUT,
                retry=Retry(NoBackoff(), 1, (redis.ConnectionError,)),
            )
        except ValueError:
            # Its message may quote the password.
            raise StoreError(f"{self._name} is not a valid Redis URL.") from None
        self._search, self._add = map(self._client.register_script, (_SEARCH, _ADD))
        self._check()

    def _check(self) -> None:
        """Raise unless Redis answers and holds our format, or nothing of ours yet."""
        try:
            self._client.set(f"{_PREFIX}format", FORMAT_VERSION, nx=True)
            found = self._client.get(f"{_PREFIX}format")
            if found == b"1":  # its entries are read as they are needed
                self._client.set(f"{_PREFIX}format", found := str(FORMAT_VERSION).encode())
        except (redis.RedisError, TypeError) as error:
            raise StoreError(f"Can't use {self._name}: {error}") from None
        if found != str(FORMAT_VERSION).encode():
            raise StoreError(
                f"{self._name} has format {found!r}, and this famex-scrapy reads up to"
                f" {FORMAT_VERSION}. Upgrade famex-scrapy. The data is unchanged."
            )

    def load(self, name: str) -> str | None:
        value: Any = self._unless_out(lambda: self._client.hget(f"{_PREFIX}lessons", name))
        return value.decode() if value else None

    def save(self, name: str, value: str) -> None:
        self._unless_out(lambda: self._client.hset(f"{_PREFIX}lessons", name, value))

    def search_and_add(self, keys: Sequence[int], length_classes: range, decide: Decision) -> None:
        names, bounds = _names(keys), [length_classes[0], length_classes[-1]]

        def attempt() -> bool:
            records: Any = self._search(names, bounds)
            entry = decide(records)
            if entry is None:
                return True
            values: list[Any] = [*bounds, len(records), entry.record, entry.length_class]
            return bool(self._add(names, values + _names(entry.keys)))

        while self._unless_out(attempt) is False:
            pass

    def close(self) -> None:
        self._client.close()

    def _unless_out(self, call: Callable[[], _T]) -> _T | None:
        if time.monotonic() >= self._paused_until:
            try:
                return call()
            except redis.RedisError as error:
                self._paused_until = time.monotonic() + _PAUSE
                logger.warning(
                    "%s is out of reach (%s). Pages are still delivered, but not checked for"
                    " duplicates until it is back.",
                    self._name,
                    error,
                )
        self.misses += 1
        return None


def _names(keys: Sequence[int]) -> list[str]:
    return [f"{_PREFIX}key:{key:x}" for key in keys]
