"""FAMEX_SELECTORS: the user's own selectors, run by parsel as `scrapy shell` runs them."""

import html
from collections.abc import Collection, Mapping
from dataclasses import astuple
from itertools import chain
from typing import Any

from cssselect import SelectorError
from parsel import Selector, SelectorList

from famex_scrapy.body import Body, Reasons, Records, Verdict, content_of
from famex_scrapy.errors import OptionError
from famex_scrapy.fields.credits import read_authors
from famex_scrapy.fields.dates import read_date
from famex_scrapy.option_values import HostSelectors
from famex_scrapy.page.blocks import read_blocks
from famex_scrapy.page.cleaning import cleaned
from famex_scrapy.page.links import attachments_around
from famex_scrapy.page.page import Page, ParsedPage
from famex_scrapy.page.text import tidy
from famex_scrapy.page.tree import Tree
from famex_scrapy.page.urls import ascii_host

_XPATH_STARTS = ("/", "./", "(")
_REASONS = {"selector": "chosen by your selector", "linked_data": "stated in the JSON-LD"}
_METADATA = ("title", "published", "author")
# Of what a selector finds for one of them, so many texts are read, up to so many characters.
_MOST_STATED, _LONGEST_STATED = 50, 1000
_LONGEST_LINE = 150
_TABLE_PARTS = frozenset({"tbody", "thead", "tr", "td", "th"})


def check_selectors(by_host: Mapping[str, HostSelectors]) -> None:
    for host, selectors in by_host.items():
        for selector in chain.from_iterable(astuple(selectors)):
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
    """Return *page* without what `drop` finds, and with what the other selectors find."""
    document = Selector(text=page.html, type="html")

    def select(listed: tuple[str, ...]) -> list[Selector]:
        return [found for selector in listed for found in _select(document, selector)]

    # Elements are found before any is dropped, which would shift `:nth-of-type`.
    lines = {name: select(getattr(selectors, name))[:_MOST_STATED] for name in _METADATA}
    stated = {name: _texts(found, name) for name, found in lines.items()}
    chosen, dropped = select(selectors.body), select(selectors.drop)
    for found in dropped:
        if _is_element(found) and found.root.getparent() is not None:
            found.drop()
    if all(map(_is_element, chosen)):
        chosen = [c for c in chosen if document.root in (c.root, *c.root.iterancestors())]
    elif dropped:
        chosen = select(selectors.body)
    source = document.get() if dropped else page.html
    roots = {found.root for found in chosen}
    for line in filter(_is_element, lines["title"][:1] + lines["published"][:1]):
        is_short = len(line.xpath("normalize-space()").get("")) <= _LONGEST_LINE
        if is_short and not roots.isdisjoint(line.root.iterancestors()):
            line.drop()  # as in any body, the headline and the date line are left out
    selected = "".join(map(_markup, _outermost(chosen))) or None
    return page._replace(html=source, selected=selected, stated=stated)


def with_selected(
    body: Body, parsed: ParsedPage, selectors: HostSelectors, formats: Collection[str]
) -> Body:
    """Put what the selectors have found in *page* in the place of what a method has."""
    page, tree = parsed.page, parsed.head
    is_article = bool(body.content.blocks) and not body.verdict.is_listing
    if page.selected:
        body = body_of_markup(page.selected, "selector", body, tree.base_url, formats)
    texts = page.stated or {name: [] for name in _METADATA}
    dates = (read_date(text, tree.declared_language) for text in texts["published"])
    names = (name for text in texts["author"] for name in read_authors(text) or [text])
    found = {
        "title": next(iter(texts["title"]), None),
        "published": next(filter(None, dates), None),
        "author": "; ".join(dict.fromkeys(names)),
    }
    if found["published"] and (body.fields.published or "").startswith(found["published"]):
        found["published"] = body.fields.published  # the head may add the time
    wanted = ("title",) if body.verdict.is_listing else _METADATA
    stated: dict[str, Any] = {name: found[name] for name in wanted if found[name]}
    found["body"] = page.selected
    # Listings and empty pages are not what the selectors were written for.
    missed = [key for key in found if is_article and getattr(selectors, key) and not found[key]]
    body = body.with_verdict(missed_selectors=missed)
    return body._replace(fields=body.fields._replace(**stated))


def _texts(chosen: list[Selector], name: str) -> list[str]:
    def text(found: Selector) -> str:
        if not _is_element(found):
            return str(found.root)
        shown = " ".join(read_blocks(cleaned(Tree("", _markup(found))).body).texts)
        shown = shown or found.xpath("string()").get() or found.attrib.get("content", "")
        return f"{found.attrib.get('datetime', '')} {shown}" if name == "published" else shown

    return [t for found in chosen if (t := tidy(text(found))[:_LONGEST_STATED])]


def _is_element(found: Selector) -> bool:
    return not isinstance(found.root, str | float | bool)


def body_of_markup(
    markup: str, method: str, found: Body, base_url: str, formats: Collection[str]
) -> Body:
    """Return all of *markup* as the body, with the metadata that another method *found*."""
    root = cleaned(Tree(base_url, markup)).body
    blocks, files = read_blocks(root), attachments_around([root], base_url)
    files += [link for link in found.fields.attachments if link not in files]
    return Body(
        Verdict(method, Reasons(_REASONS[method], f"not {_REASONS[method]}")),
        content_of(root, blocks, range(len(blocks.texts)), base_url, formats),
        found.fields._replace(attachments=files),
        Records(comments=found.records.comments),
    )


def _select(document: Selector, selector: str) -> SelectorList[Selector]:
    return (document.xpath if selector.startswith(_XPATH_STARTS) else document.css)(selector)


def _outermost(chosen: list[Selector]) -> list[Selector]:
    elements = {found.root: found for found in chosen if _is_element(found)}
    roots = set(elements)
    outer = {id(e) for root, e in elements.items() if roots.isdisjoint(root.iterancestors())}
    return [found for found in chosen if id(found) in outer or not _is_element(found)]


def _markup(found: Selector) -> str:
    if not _is_element(found):
        return f"<div>{html.escape(str(found.root))}</div>"
    wrapper = "table" if found.root.tag in _TABLE_PARTS else "div"
    return f"<{wrapper}>{found.get()}</{wrapper}>"
