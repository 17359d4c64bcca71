"""Parse a page into the tree that a browser builds. `cleaning.py` removes what no reader sees."""

import json
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from typing import Any

import turbohtml

from famex_scrapy.page.limits import SHORT_PAGE, check_elements, check_source
from famex_scrapy.page.parser import FOREIGN_SCOPES, Element
from famex_scrapy.page.text import tidy
from famex_scrapy.page.urls import absolute_url

# Every string of a page is sought in its title and description, and every link repeats its base,
# so their length is bounded.
_LONGEST_VALUE = 1000
# In characters, each of which may take 30 bytes as objects.
_LONGEST_LINKED_DATA = 4_000_000
_DECLARATIONS = "base[href],script[type*='ld+json' i],style,template[shadowrootmode]"


class Tree:
    """A page's elements, and what its head says.

    A new tree is bare: it has scripts and hidden text. Reading it by a template uses it up.
    A clean tree is never changed again.
    """

    is_clean = is_used_up = asks_for_scripts = has_offer = False

    def __init__(self, url: str, html: str) -> None:
        check_source(html)
        root = turbohtml.parse(
            html, positions=False, scripting=True, allow_declarative_shadow_roots=False
        ).root
        assert root is not None  # the HTML algorithm always builds one
        self.url, self.html, self.root = url, html, root
        self.body = root.find("body") or Element("body")  # a frameset has none
        self.notes: dict[str, Element] = {}  # a clean tree's footnotes, by their numbers
        self.hidden: list[str] = []  # the strings that cleaning has removed from it
        self.title, self.base_url, self.style_sheet = _title(root), url, ""
        self.json_ld: list[str] = []
        # Irregular pages have these anywhere, not only in their head.
        if found := root.select(_DECLARATIONS):
            self._read_declarations(found)
        if len(html) > SHORT_PAGE:
            check_elements(self.body, html, self.base_url)

    def _read_declarations(self, elements: list[Element]) -> None:
        base, room, sheets, shadows = None, _LONGEST_LINKED_DATA, [], []
        for element in elements:
            if element.tag == "base":
                base = base or absolute_url(self.url, element.attr("href") or "")
            elif element.tag == "template":
                shadows.append(element)
            elif element.tag == "style":
                is_general = (element.attr("media") or "all").lower() in {"all", "screen"}
                text = "" if shadows and element.closest("template") else element.text
                sheets.append(text if is_general else f"@media {{{text}}}")
            elif len(text := element.text) <= room:
                room -= len(text)
                self.json_ld.append(text)
        if base and len(base) <= _LONGEST_VALUE:
            self.base_url = base
        self.style_sheet = "\n".join(sheets)
        for template in reversed(shadows):  # inner ones first
            _show_shadow_root(template)

    @property
    def declared_language(self) -> str:
        return self.root.attr("lang") or self.root.attr("xml:lang") or self.body.attr("lang") or ""

    @property
    def is_blank(self) -> bool:
        return not any(map(tidy, self.body.stripped_strings))

    @cached_property
    def meta(self) -> dict[str, str]:
        """Each name's content. Several authors stand on lines of their own."""
        meta: dict[str, str] = {}
        for element in self.root.find_all("meta"):
            attr = element.attr
            if not (name := attr("name") or attr("property")):
                if (name := attr("itemprop")) and element.closest(FOREIGN_SCOPES):
                    continue
            if (name := name or attr("http-equiv")) and (content := attr("content")):
                if (name := name.lower()) not in meta:
                    meta[name] = content[:_LONGEST_VALUE]
                elif name.endswith(("author", "creator")) and len(meta[name]) < _LONGEST_VALUE:
                    meta[name] += f"\n{content[:_LONGEST_VALUE]}"
        return meta

    @cached_property
    def linked_data(self) -> list[Any]:
        """The value of each JSON-LD script that can be read."""
        values = []
        for text in self.json_ld:
            # Some CMSs wrap it in a comment for old browsers, or end it as a statement.
            start = min((at for at in map(text.find, "{[") if at >= 0), default=0)
            start = text.find("{") if "<![CDATA[" in text[:30] else start
            with suppress(RecursionError, ValueError):
                values.append(json.JSONDecoder(strict=False).raw_decode(text, max(start, 0))[0])
        return values


def _show_shadow_root(template: Element) -> None:
    """Its content takes the place of its host's children, which go into its slots."""
    host, by_slot = template.parent, defaultdict(list)
    template.extract()
    if isinstance(host, Element):
        for child in host:
            by_slot[(child.attr("slot") if isinstance(child, Element) else "") or ""].append(child)
        for slot in template.select("slot"):
            children = by_slot.pop(slot.attr("name") or "", [])
            if any(isinstance(child, Element) or child.text.strip() for child in children):
                slot.clear()
                slot.extend(children)
        host.clear()
        host.extend([node for content in template for node in content.children])


def _title(root: Element) -> str:
    """A drawing has titles of its own. An empty title may stand before the real one."""
    if (first := root.find("title")) is None:
        return ""
    is_real = first.namespace is turbohtml.Namespace.HTML and first.text.strip()
    titles = [first] if is_real else root.select("title:not(svg *)")
    return next(filter(None, (tidy(title.text) for title in titles)), "")[:_LONGEST_VALUE]
