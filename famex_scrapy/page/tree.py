"""Parse a page into the tree that a browser builds, with only the text that a reader can see."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import turbohtml
from turbohtml.clean import strip_comments_node

from famex_scrapy.page.code import flatten_code
from famex_scrapy.page.limits import check_contents, check_elements, check_source
from famex_scrapy.page.navbar import Navbar, find_navbar
from famex_scrapy.page.tags import Element
from famex_scrapy.page.text import tidy
from famex_scrapy.page.urls import absolute_url
from famex_scrapy.page.visibility import remove_unreadable

# Every string of a page is sought in its title and description, and every link repeats its base,
# so their length is bounded.
_LONGEST_VALUE = 1000
# In characters, each of which may take 30 bytes as objects.
_LONGEST_LINKED_DATA = 4_000_000


@dataclass(frozen=True, slots=True)
class Tree:
    """A page's elements, and what its head says. Nothing changes `body`: work on a copy."""

    body: Element
    base_url: str
    title: str
    meta: dict[str, str]
    linked_data: list[Any]
    declared_language: str
    navbar: Navbar

    @property
    def is_blank(self) -> bool:
        return not any(map(tidy, self.body.stripped_strings))


def parse(url: str, html: str) -> Tree:
    tags = check_source(html)
    document = turbohtml.parse(
        html, positions=False, scripting=True, allow_declarative_shadow_roots=False
    )
    root = document.root
    assert root is not None  # the HTML algorithm always builds one
    title, base_url = "", url
    meta: dict[str, str] = {}
    # Irregular pages have these anywhere, not only in their head.
    for element in root.iter_elements(("meta", "title", "base")):
        if content := element.attr("content"):
            if name := element.attr("name") or element.attr("property") or element.attr("itemprop"):
                meta.setdefault(name.lower(), content[:_LONGEST_VALUE])
        elif element.tag == "title":
            if not title and element.namespace is turbohtml.Namespace.HTML:
                title = tidy(element.text)[:_LONGEST_VALUE]
        elif element.tag == "base" and base_url == url:
            base_url = absolute_url(url, element.attr("href") or "") or url
            base_url = base_url if len(base_url) <= _LONGEST_VALUE else url
    body = root.find("body") or Element("body")  # a frameset has none
    check_elements(body, html, tags, base_url)
    language = root.attr("lang") or root.attr("xml:lang") or ""
    # Both are read before cleaning, which removes scripts and folded menus.
    linked_data, navbar = _linked_data(root), find_navbar(body)
    strip_comments_node(body)
    remove_unreadable(body)
    check_contents(body, html)
    flatten_code(body, html)
    return Tree(body, base_url, title, meta, linked_data, language, navbar)


def _linked_data(root: Element) -> list[Any]:
    found, room = [], _LONGEST_LINKED_DATA
    for script in root.iter_elements("script"):
        if "ld+json" in (script.attr("type") or "").lower() and len(text := script.text) <= room:
            room -= len(text)
            with suppress(RecursionError, ValueError):
                found.append(json.loads(text, strict=False))
    return found
