"""What every method returns, and how it is made from a run of blocks."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from famex_scrapy.page.blocks import Blocks
from famex_scrapy.page.links import Link
from famex_scrapy.page.pager import Pager
from famex_scrapy.page.pictures import pictures
from famex_scrapy.page.tags import Element
from famex_scrapy.render.markup import render

Record = dict[str, str | None]
RICH_FORMATS = frozenset({"html", "markdown"})


class Decision(NamedTuple):
    """What became of one block of a page, and why."""

    text: str
    kept: bool
    reason: str


class WholePage(NamedTuple):
    title: str = ""
    blocks: Sequence[str] = ()
    documents: Sequence[str] = ()  # their URLs


@dataclass(slots=True)
class Body:
    method: str | None
    blocks: list[str]
    listing: bool = False
    title: str | None = None
    published: str | None = None
    author: str | None = None
    source: str | None = None
    language: str | None = None
    pictures: list[Link] = field(default_factory=list)
    attachments: list[Link] = field(default_factory=list)
    markdown: str = ""
    html: str = ""
    properties: dict[str, str] = field(default_factory=dict)
    posts: list[Record] = field(default_factory=list)
    comments: list[Record] = field(default_factory=list)
    entries: list[Record] = field(default_factory=list)
    pager: Pager | None = None
    parts: list[str] = field(default_factory=list)  # the URLs of the pages that were joined
    linked_data: list[dict[str, Any]] = field(default_factory=list)
    refusal: str | None = None
    why_empty: str | None = None  # where the page itself shows why it has no text
    missed_selectors: Sequence[str] = ()  # the keys of the user's selectors that found nothing
    # What the method knows about its own result, by name. `confidence` is estimated from it.
    signals: dict[str, float] = field(default_factory=dict)
    doubt: str | None = None  # why the page failed its template's check, if it did
    # Lists every block of the page. Only the report asks, and only for a few pages.
    decisions: Callable[[], list[Decision]] = list
    # Only `change` asks, and only where the body differs from the last one.
    whole_page: Callable[[], WholePage] = WholePage

    def without_tree(self) -> "Body":
        """Return a copy that can wait, since it doesn't keep its page's tree in memory."""
        return replace(self, decisions=list, whole_page=partial(WholePage, *self.whole_page()))


@dataclass(frozen=True, slots=True)
class Passage:
    """An element with its blocks, from which a method takes its body."""

    root: Element
    blocks: Blocks
    base_url: str

    def body(self, method: str, kept: range, formats: Collection[str], *, tight: bool) -> Body:
        """Return the *kept* blocks. If *tight*, images before the first or after the last go."""
        body = Body(method, self.blocks.texts[kept.start : kept.stop])
        first, last = kept.start + tight, kept.stop - tight
        images = [image for at, image in self.blocks.images if first <= at <= last]
        body.pictures = pictures(images, self.base_url)
        if not RICH_FORMATS.isdisjoint(formats):
            spans = self.blocks.spans[kept.start : kept.stop]
            text = range(spans[0][0], spans[-1][1]) if spans else range(0)
            urls = {picture["url"] for picture in body.pictures}
            body.html, body.markdown = render(self.root, text, urls, self.base_url)
        return body
