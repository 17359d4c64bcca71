"""What every method returns: a page's content, its fields, and how they were found."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from famex_scrapy.page.blocks import Blocks
from famex_scrapy.page.links import Link, pictures
from famex_scrapy.page.pager import Pager
from famex_scrapy.page.parser import Element
from famex_scrapy.render.markup import Markup, render, wants_markup

Record = dict[str, str | None]


class Content(NamedTuple):
    blocks: Sequence[str] = ()
    pictures: Sequence[Link] = ()
    markup: Markup = Markup()
    beside: int = 0  # how many of the pictures, the first ones, stand beside the body


class Fields(NamedTuple):
    title: str | None = None
    published: str | None = None
    author: str | None = None
    source: str | None = None
    properties: Mapping[str, str] = {}
    attachments: Sequence[Link] = ()


class Records(NamedTuple):
    posts: Sequence[Record] = ()
    comments: Sequence[Record] = ()
    entries: Sequence[Record] = ()


class Reasons(NamedTuple):
    """Why a page's blocks were kept or removed, for the report."""

    kept: str = ""
    removed: str = ""  # unless one of these says more:
    by_selector: Mapping[str, str] = {}
    by_text: Mapping[str, str] = {}


class Verdict(NamedTuple):
    """What a method knows about its own result."""

    method: str | None = None
    reasons: Reasons = Reasons()
    signals: Mapping[str, float] = {}  # `confidence` is estimated from them
    doubt: str | None = None  # why the page failed its template's check
    is_listing: bool = False
    refusal: str | None = None
    why_empty: str | None = None  # where the page itself shows why it has no text
    obstacle: str | None = None  # what stood between the crawler and the page's own text
    is_gone: bool = False  # it was delivered, and is now not found on a host that is up
    missed_selectors: Sequence[str] = ()  # the keys of the user's selectors that found nothing
    missing_parts: Sequence[str] = ()  # the URLs that a split article's pager names in vain


class WholePage(NamedTuple):
    """`change` needs it, to tell new text from text that only we read differently now."""

    title: str = ""
    blocks: Sequence[str] = ()
    documents: Sequence[str] = ()  # their URLs
    pictures: Sequence[str] = ()


class PageFacts(NamedTuple):
    """These are found in the same way whatever the method. Most only if an option asks."""

    language: str | None = None
    linked_data: Sequence[dict[str, Any]] = ()
    stated: Mapping[str, Any] = {}  # the description and the like, by their formats' names
    pager: Pager | None = None
    whole: WholePage = WholePage()
    parts: Sequence[str] = ()  # the URLs of the pages that were joined


class Body(NamedTuple):
    verdict: Verdict
    content: Content = Content()
    fields: Fields = Fields()
    records: Records = Records()
    facts: PageFacts = PageFacts()

    @property
    def kind(self) -> str:
        if self.verdict.refusal:
            return "refused"
        if self.verdict.is_listing:
            return "listing"
        has_some = self.content.blocks or self.content.pictures or self.fields.attachments
        return "article" if has_some else "empty"

    def with_verdict(self, **changes: Any) -> Body:
        return self._replace(verdict=self.verdict._replace(**changes))


def content_of(
    root: Element, blocks: Blocks, kept: range, base_url: str, formats: Collection[str]
) -> Content:
    """Return the *kept* ones of the *blocks* of *root*, with the pictures among and around them."""
    images = [image for at, image in blocks.images if kept.start <= at <= kept.stop]
    texts, found = blocks.texts[kept.start : kept.stop], pictures(images, base_url)
    if not wants_markup(formats):
        return Content(texts, found)
    urls = {picture["url"] for picture in found}
    markup = render(root, blocks.span(kept), urls, base_url, formats, is_span=blocks.is_span)
    return Content(texts, found, markup)


def between_ends(blocks: Blocks, kept: range) -> Blocks:
    """Leave out the pictures around a span of a whole page: nothing says that they belong to it."""
    inner = [(at, image) for at, image in blocks.images if kept.start < at < kept.stop]
    return blocks._replace(images=inner, is_span=True)
