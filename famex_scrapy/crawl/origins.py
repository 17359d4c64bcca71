"""Make a request like one of the spider's: with its session, its proxy and its other headers."""

import pickle
from contextlib import suppress
from typing import Any

from scrapy import Request

# These are about one request. Another inherits all other headers and keys of `meta`.
_OWN_HEADERS = (b"Content-Length", b"Content-Type", b"If-", b"Range")
OWN_META = (
    "redirect_",
    "retry_times",
    "is_start",
    "is_sitemap",
    "famex",
    "playwright_include_page",
)


def origin_of(request: Request) -> bytes:
    meta = {}
    for key in (key for key in request.meta if not str(key).startswith(OWN_META)):
        with suppress(Exception):  # a browser's page can't be kept, and raises its own kind
            meta[key] = pickle.dumps(request.meta[key])
    headers = {k: v for k, v in request.headers.items() if not k.startswith(_OWN_HEADERS)}
    return pickle.dumps((headers | {b"Referer": [request.url.encode()]}, meta))


def request_like(origin: bytes, url: str, **arguments: Any) -> Request:
    headers, kept = pickle.loads(origin) if origin else ({}, {})
    meta = {}
    for key, value in kept.items():
        with suppress(Exception):  # an earlier run kept it, and its class is gone
            meta[key] = pickle.loads(value)
    return Request(url, headers=headers, meta=meta, **arguments)
