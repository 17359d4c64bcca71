"""A page as it comes in, and while one call works on it. Parsing it again is cheap."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from scrapy.http import HtmlResponse, Response, TextResponse
from w3lib.encoding import html_to_unicode

from famex_scrapy.page.blocks import Blocks, read_blocks
from famex_scrapy.page.cleaning import cleaned
from famex_scrapy.page.text import without_controls
from famex_scrapy.page.tree import Tree
from famex_scrapy.page.urls import host_of

# Text has hardly any control characters; compressed or random bytes are a tenth of them.
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_SNIFFED_LENGTH = 512
_BINARY_SHARE = 0.04
_PAGE_END = re.compile(r"</(?:body|html)", re.I)
_STARTS_AS_HTML = re.compile(r"(?=\s*<).{0,4096}?<(?:html|head|body|div|p)\b", re.I | re.S)
_WHOLE_RANGE = re.compile(rb"\b0-(\d{1,15})/(\d{1,15})")
_DOCUMENT_STARTS = ("%PDF-", "{\\rtf")


class Page(NamedTuple):
    """The spool keeps it as a plain tuple, so a new field goes last and has a default."""

    url: str
    html: str
    refusal: str | None = None  # why it can't be read
    selected: str | None = None  # the markup that the user's own selectors chose
    spider_items: Any = None  # the caller's, returned with the item
    stated: dict[str, list[str]] | None = None  # the title, date and authors that they found
    # In a crawl that joins pages or can be resumed:
    key: bytes = b""  # its request's fingerprint
    origin: bytes = b""  # what the request for another part takes over from that one
    is_extra: bool = False  # we asked for it, not the spider
    is_missing: bool = False  # the answer was 404 or 410, so it gives an item only if it is gone

    @property
    def host(self) -> str:
        return host_of(self.url)


# Returns a released page, unless another process has it.
MaybePage = Callable[[], Page | None]


def is_page(response: Response) -> bool:
    """Some download handlers call any text an `HtmlResponse`, style sheets too."""
    if not (isinstance(response, HtmlResponse) and 200 <= response.status < 300):
        return False
    stated = response.headers.get(b"Content-Type") or b"html"
    return b"html" in stated.lower() or bool(_STARTS_AS_HTML.match(response.text))


def gives_item(response: Response) -> bool:
    # HttpErrorMiddleware comes after ours, so the status is ours to check.
    return is_page(response) and (response.request is None or response.meta.get("famex", True))


def read_page(
    url: str, content: str | bytes | Response, max_size: int, spider_items: Any = None
) -> Page:
    """Decode *content*, unless it is too large or no text at all."""
    url = url if url.isprintable() else without_controls(url)

    def refused(cause: str) -> Page:
        return Page(url, "", f"the page is {cause}", spider_items=spider_items)

    size = len(content.body if isinstance(content, Response) else content)
    if isinstance(content, str) and size <= max_size < 4 * size:
        size = len(content.encode(errors="replace"))
    if size > max_size:
        limit = f"the size limit of {max_size} bytes"
        return refused(f"over {limit}. Raise FAMEX_MAX_PAGE_SIZE to read it")
    if isinstance(content, str):
        html = content
    elif isinstance(content, TextResponse):
        html = content.text
    else:
        body = content.body if isinstance(content, Response) else content
        html = html_to_unicode(None, body, url=url)[1]
    if _is_binary(html[:_SNIFFED_LENGTH]):
        return refused("binary data, not HTML. If it is a document, save it as a file")
    if isinstance(content, Response) and _is_truncated(content, html):
        return refused("truncated: its download broke off. Request it again")
    return Page(url, html.removeprefix("\ufeff"), spider_items=spider_items)


def _is_binary(start: str) -> bool:
    has_controls = len(_CONTROL.findall(start)) > _BINARY_SHARE * len(start)
    return start.startswith(_DOCUMENT_STARTS) or (has_controls and "<html" not in start.lower())


def _is_truncated(response: Response, html: str) -> bool:
    """A server that merely states a wrong length still sends the page's end."""
    if response.status == 206:  # only a range of its bytes
        span = _WHOLE_RANGE.search(response.headers.get(b"Content-Range") or b"")
        if not span or int(span[1]) + 1 != int(span[2]):
            return True
    broke_off = "dataloss" in response.flags or "download_stopped" in response.flags
    return broke_off and not _PAGE_END.search(html)


class ParsedPage:
    def __init__(self, page: Page) -> None:
        self.page, self.url = page, page.url
        self._tree = Tree(page.url, page.html)

    @property
    def head(self) -> Tree:
        """The tree as it is now. Its title and meta tags can be read even if it is used up."""
        return self._tree

    @property
    def tree(self) -> Tree:
        """A whole tree: the bare one, unless somebody has asked for the clean one."""
        if self._tree.is_used_up:
            self._tree = Tree(self.url, self.page.html)
        return self._tree

    @property
    def clean_tree(self) -> Tree:
        return tree if (tree := self.tree).is_clean else cleaned(tree)

    @cached_property
    def blocks(self) -> Blocks:
        """Those of the whole clean tree."""
        return read_blocks(self.clean_tree.body)
