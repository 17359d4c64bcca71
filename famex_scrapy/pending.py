"""A page between its release and the delivery of its item."""

from dataclasses import dataclass, field
from typing import Any

from famex_scrapy.body import Body
from famex_scrapy.item import BodyItem
from famex_scrapy.page.page import Page


@dataclass(slots=True, eq=False)
class PendingPage:
    url: str
    family: str
    spider_items: Any  # the caller's, returned with the item
    row: int | None = None  # in the spool
    page: Page | None = None  # if it is not in the spool
    body: Body | None = None  # until its item is made
    item: BodyItem | None = None
    later_parts: list["PendingPage"] = field(default_factory=list)  # which its item includes
    undelivered: int = 0  # with FAMEX_FIELDS a page can have many items, or none
    version: bytes | None = None  # for the store, if the page is new or changed
    has_arrived: bool = False  # an item of it has reached the user
    has_failed: bool = False  # a pipeline has raised on an item of it
    is_due_again: bool = False  # its delivery was cut off, so the job's next run delivers it
