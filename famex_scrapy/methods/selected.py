"""FAMEX_SELECTORS: the user's own selectors, run by parsel as `scrapy shell` runs them."""

import html
from collections.abc import Collection, Mapping

from cssselect import SelectorError
from parsel import Selector, SelectorList

from famex_scrapy.body import Body, Decision, Passage
from famex_scrapy.errors import OptionError
from famex_scrapy.options import HostSelectors
from famex_scrapy.page.blocks import read_blocks
from famex_scrapy.page.links import attachments_around
from famex_scrapy.page.page import Page
from famex_scrapy.page.tree import parse
from famex_scrapy.page.urls import ascii_host

_XPATH_STARTS = ("/", "./", "(")
_REASONS = {"selector": "chosen by your selector", "linked_data": "stated in the JSON-LD"}
_TABLE_PARTS = frozenset({"tbody", "thead", "tr", "td", "th"})


def check_selectors(by_host: Mapping[str, HostSelectors]) -> None:
    for host, selectors in by_host.items():
        for selector in selectors.body + selectors.drop:
            try:
                _select(Selector(text="<p>"), selector)
            except (SelectorError, ValueError) as error:
                message = f"The selector {selector!r} for {host} is not valid CSS or XPath: {error}"
                raise OptionError(message) from None


def selectors_for(host: str, by_host: Mapping[str, HostSelectors]) -> HostSelectors | None:
    """Look *host* up with its port, then without, then by each domain above it."""
    host = ascii_host(host)
    labels = host.rsplit(":", 1)[0].split(".")
    names = [host, *(".".join(labels[start:]) for start in range(len(labels)))]
    return next((by_host[name] for name in names if name in by_host), None)


def apply_selectors(page: Page, selectors: HostSelectors) -> Page:
    """Return *page* without what `drop` finds, and with what `body` finds as `selected`."""
    document = Selector(text=page.html, type="html")
    dropped = [found for selector in selectors.drop for found in _select(document, selector)]
    for found in dropped:
        if not isinstance(found.root, str) and found.root.getparent() is not None:
            found.drop()
    chosen = [found for selector in selectors.body for found in _select(document, selector)]
    selected = "".join(map(_markup, _outermost(chosen))) or None
    return page._replace(html=document.get() if dropped else page.html, selected=selected)


def body_of_markup(
    markup: str, method: str, found: Body, base_url: str, formats: Collection[str]
) -> Body:
    """Return all of *markup* as the body, with the metadata that another method *found*."""
    tree = parse(base_url, markup)
    blocks = read_blocks(tree.body)
    passage = Passage(tree.body, blocks, base_url)
    body = passage.body(method, range(len(blocks.texts)), formats, tight=False)
    body.decisions = lambda: [Decision(t, True, _REASONS[method]) for t in blocks.texts]
    attachments = attachments_around([tree.body], base_url)
    body.title, body.published = found.title, found.published
    body.author, body.source = found.author, found.source
    body.properties, body.comments = found.properties, found.comments
    body.attachments = attachments + [link for link in found.attachments if link not in attachments]
    return body


def _select(document: Selector, selector: str) -> SelectorList[Selector]:
    return (
        document.xpath(selector) if selector.startswith(_XPATH_STARTS) else document.css(selector)
    )


def _outermost(chosen: list[Selector]) -> list[Selector]:
    elements = {found.root: found for found in chosen if not isinstance(found.root, str)}
    return [
        found
        for found in chosen
        if isinstance(found.root, str)
        or (
            elements[found.root] is found and elements.keys().isdisjoint(found.root.iterancestors())
        )
    ]


def _markup(found: Selector) -> str:
    if isinstance(found.root, str):
        return f"<div>{html.escape(found.root)}</div>"
    wrapper = "table" if found.root.tag in _TABLE_PARTS else "div"
    return f"<{wrapper}>{found.get()}</{wrapper}>"
