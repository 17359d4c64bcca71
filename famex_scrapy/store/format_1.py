"""Format 1 kept every version of a page in the duplicate index. Upgrading keeps the latest."""

import json

from famex_scrapy.page.urls import page_key


def page_of(record: bytes) -> int | None:
    """A record starts with the size of a JSON list, whose first value is the URL."""
    try:
        return page_key(json.loads(record[4 : 4 + int.from_bytes(record[:4], "little")])[0])
    except (LookupError, TypeError, ValueError):
        return None  # it is damaged
