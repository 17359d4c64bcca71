"""The store in Redis, which crawls on many machines can share."""

import logging
import time
from collections.abc import Callable, Mapping, Sequence
from itertools import batched
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.retry import Retry

from famex_scrapy.errors import StoreError
from famex_scrapy.option_values import without_password
from famex_scrapy.store.base import (
    FORMAT_VERSION,
    MOST_BODIES_PER_KEY,
    VISITS_AT_ONCE,
    Decision,
    Entry,
)
from famex_scrapy.store.upgrades import page_of, upgraded_entries

logger = logging.getLogger(__name__)

# Seconds to wait for an answer, and to go on without Redis after getting none.
_TIMEOUT = 3
_PAUSE = 5
_IN_AN_OUTAGE = "Pages are still delivered, but not checked for duplicates or changes for now."
_PREFIX = "famex:"
_LESSONS, _VERSIONS = f"{_PREFIX}lessons", f"{_PREFIX}versions"
_VISITS = f"{_PREFIX}visits:"
_UPGRADE_BATCH = 500

# `bodies` has each record by its id. Each key is a sorted set of ids, scored by length class.
# `originals` has, for each page, its id and the names of its keys. Redis may evict any of them.
# Scripts run atomically. ARGV starts with the page and the bounds of the length classes.
_FIND = f"""
local bodies, originals = '{_PREFIX}bodies', '{_PREFIX}originals'
local entered = redis.call('HGET', originals, ARGV[1]) or '0'
local own = string.match(entered, '%d+')
local found, ids = {{[own] = true}}, {{}}
for _, key in ipairs(KEYS) do
    for _, id in ipairs(redis.call('ZRANGEBYSCORE', key, ARGV[2], ARGV[3])) do
        if redis.call('HEXISTS', bodies, id) == 0 then
            redis.call('ZREM', key, id)
        elseif not found[id] then
            found[id] = true; ids[#ids + 1] = tonumber(id)
        end
    end
end
table.sort(ids)
local seen = own .. ':' .. table.concat(ids, ' ')
"""
_SEARCH = f"""{_FIND}
local answer = {{seen, redis.call('HGET', bodies, own)}}
for _, id in ipairs(ids) do answer[#answer + 1] = redis.call('HGET', bodies, id) end
return answer
"""
# It acts only if the search still finds what the decision saw; otherwise the caller decides again.
_ENTER = f"""{_FIND}
if seen ~= ARGV[4] then return 0 end
for key in string.gmatch(entered, ' (%S+)') do redis.call('ZREM', key, own) end
redis.call('HDEL', bodies, own)
redis.call('HDEL', originals, ARGV[1])
if #ARGV == 4 then return 1 end
local id
repeat id = redis.call('INCR', '{_PREFIX}last-body')
until redis.call('HSETNX', bodies, id, ARGV[5]) == 1
for at = 7, #ARGV do
    if redis.call('ZCOUNT', ARGV[at], ARGV[6], ARGV[6]) < {MOST_BODIES_PER_KEY} then
        redis.call('ZADD', ARGV[at], ARGV[6], id)
    end
end
redis.call('HSET', originals, ARGV[1], id .. ' ' .. table.concat(ARGV, ' ', 7))
return 1
"""
# ARGV has pages and ids in turn. Each page keeps its latest body. Several crawls may run it.
_UPGRADE = f"""
for at = 1, #ARGV, 2 do
    local entered = redis.call('HGET', '{_PREFIX}originals', ARGV[at]) or '0'
    local known, id = tonumber(string.match(entered, '%d+')), tonumber(ARGV[at + 1])
    if id > known then redis.call('HSET', '{_PREFIX}originals', ARGV[at], id) end
    if id ~= known then redis.call('HDEL', '{_PREFIX}bodies', math.min(id, known)) end
end
"""


class RedisStore:
    """During an outage it holds nothing and keeps nothing, and the crawl goes on without it."""

    lasting = True

    def __init__(self, url: str) -> None:
        self._name = without_password(url)
        self._paused_until = 0.0
        self.misses = 0
        settings: dict[str, Any] = {
            "socket_timeout": _TIMEOUT,
            "socket_connect_timeout": _TIMEOUT,
            "retry": Retry(NoBackoff(), 1, (redis.ConnectionError,)),
        }
        try:
            settings |= parse_url(url)  # type: ignore[no-untyped-call]
        except ValueError:
            # Its message may quote the password.
            raise StoreError(f"{self._name} is not a valid Redis URL.") from None
        # A URL that other programs share may ask for text, but our records are bytes.
        settings["decode_responses"] = False
        self._client: Any = redis.Redis.from_pool(redis.ConnectionPool(**settings))
        self._search, self._enter = map(self._client.register_script, (_SEARCH, _ENTER))
        self._check()

    def _check(self) -> None:
        """Raise unless Redis answers and holds a format that we read, or nothing of ours yet."""
        try:
            found = self._client.get(f"{_PREFIX}format")
            if found in (None, b"1", b"2"):
                if found != b"2":
                    self._find_originals()
                self._upgrade_entries()
                self._client.set(f"{_PREFIX}format", FORMAT_VERSION)
            elif found != str(FORMAT_VERSION).encode():
                raise StoreError(
                    f"{self._name} has format {found!r}, and this famex-scrapy reads up to"
                    f" {FORMAT_VERSION}. Upgrade famex-scrapy. The data is unchanged."
                )
        except (redis.RedisError, TypeError) as error:
            raise StoreError(f"Can't use {self._name}: {error}") from None

    def _find_originals(self) -> None:
        upgrade = self._client.register_script(_UPGRADE)
        bodies = self._client.hscan_iter(f"{_PREFIX}bodies", count=_UPGRADE_BATCH)
        for batch in batched(bodies, _UPGRADE_BATCH, strict=False):
            pairs = [(page, id_) for id_, record in batch if (page := page_of(record))]
            upgrade(args=[value for pair in pairs for value in pair])

    def _upgrade_entries(self) -> None:
        """Unlike later calls, these raise in an outage: the format's number must stay then."""
        client = self._client
        names = map(_text, client.hkeys(_LESSONS))
        for name, value in upgraded_entries(names, lambda name: _text(client.hget(_LESSONS, name))):
            client.hdel(_LESSONS, name) if value is None else client.hset(_LESSONS, name, value)

    def load(self, name: str) -> str | None:
        return _text(self._unless_out(self._client.hget, _LESSONS, name)) or None

    def save(self, name: str, value: str) -> None:
        self._unless_out(self._client.hset, _LESSONS, name, value)

    def names(self) -> list[str]:
        return list(map(_text, self._unless_out(self._client.hkeys, _LESSONS) or ()))

    def delete(self, names: Sequence[str]) -> None:
        self._unless_out(self._client.hdel, _LESSONS, *names)

    def version(self, page: int) -> bytes | None:
        return bytes(self._unless_out(self._client.hget, _VERSIONS, page) or b"") or None

    def save_versions(self, versions: Mapping[int, bytes]) -> None:
        self._unless_out(lambda: self._client.hset(_VERSIONS, mapping=versions))

    def visits(self, scope: str, pages: Sequence[int]) -> dict[int, str]:
        records = self._unless_out(self._client.hmget, _VISITS + scope, pages) or ()
        return {page: _text(record) for page, record in zip(pages, records, strict=False) if record}

    def scan_visits(self, scope: str, cursor: int) -> tuple[int, dict[int, str]]:
        found = self._unless_out(self._client.hscan, _VISITS + scope, cursor, None, VISITS_AT_ONCE)
        cursor, records = found or (0, {})
        return cursor, {int(page): _text(record) for page, record in records.items()}

    def save_visits(self, scope: str, visits: Mapping[int, str]) -> None:
        self._unless_out(lambda: self._client.hset(_VISITS + scope, mapping=visits))

    def search_and_enter(
        self, page: int, keys: Sequence[int], length_classes: range, decide: Decision
    ) -> None:
        names, wanted = _names(keys), [page, length_classes[0], length_classes[-1]]

        def attempt() -> bool:
            seen, own, *records = self._search(names, wanted)
            outcome = decide(own, records)
            values: list[Any] = [*wanted, seen]
            if isinstance(outcome, Entry):
                values += [outcome.record, outcome.length_class, *_names(outcome.keys)]
            return outcome is own or bool(self._enter(names, values))

        while self._unless_out(attempt) is False:
            pass

    def close(self) -> None:
        self._client.close()

    def _unless_out(self, call: Callable[..., Any], *arguments: object) -> Any:
        if time.monotonic() >= self._paused_until:
            try:
                return call(*arguments)
            except redis.RedisError as error:
                self._paused_until = time.monotonic() + _PAUSE
                logger.warning("%s is out of reach (%s). %s", self._name, error, _IN_AN_OUTAGE)
        self.misses += 1
        return None


def _text(value: bytes | None) -> str:
    return (value or b"").decode(errors="replace")


def _names(keys: Sequence[int]) -> list[str]:
    return [f"{_PREFIX}key:{key:x}" for key in keys]
