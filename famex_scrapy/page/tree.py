"""Parse a page into the tree that a browser builds, with only the text that a reader can see."""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import turbohtml
from turbohtml.clean import strip_comments_node

from famex_scrapy.page.limits import check_contents, check_elements, check_source
from famex_scrapy.page.navbar import Navbar, find_navbar
from famex_scrapy.page.notation import code, footnotes, formulas
from famex_scrapy.page.notation.raw_tex import mark_raw_tex
from famex_scrapy.page.notation.scripts import spell_scripts
from famex_scrapy.page.notation.tabs import label_panels
from famex_scrapy.page.pager import Pager, find_pager
from famex_scrapy.page.scripted import use_fallbacks
from famex_scrapy.page.sought import class_names
from famex_scrapy.page.tags import CODE_TAGS, FOREIGN_SCOPES, Element
from famex_scrapy.page.text import tidy
from famex_scrapy.page.urls import absolute_url
from famex_scrapy.page.visibility import remove_unreadable

# Every string of a page is sought in its title and description, and every link repeats its base,
# so their length is bounded.
_LONGEST_VALUE = 1000
# In characters, each of which may take 30 bytes as objects.
_LONGEST_LINKED_DATA = 4_000_000
# One walk finds all of these, and a page pays only for the kinds that it has.
_SOUGHT = (
    CODE_TAGS | formulas.SIGNAL_TAGS | {*"meta title base script noscript code sup sub".split()}
)

_ByTag = dict[str, list[Element]]


@dataclass(frozen=True)
class Tree:
    """A page's elements, and what its head says. Nothing changes `body`: work on a copy."""

    body: Element
    base_url: str
    title: str
    meta: dict[str, str]  # several authors stand on lines of their own
    declared_language: str
    classes: str  # for `sought.py`
    navbar: Navbar
    pager: Pager | None
    notes: dict[str, Element]  # footnotes, by their numbers
    has_scripts: bool
    asks_for_scripts: bool
    json_ld: list[str]

    @property
    def is_blank(self) -> bool:
        return not any(map(tidy, self.body.stripped_strings))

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


def parse(url: str, html: str) -> Tree:
    check_source(html)
    root = turbohtml.parse(
        html, positions=False, scripting=True, allow_declarative_shadow_roots=False
    ).root
    assert root is not None  # the HTML algorithm always builds one
    body = root.find("body") or Element("body")  # a frameset has none
    found = _by_tag(root)
    base_url = _base_url(url, found["base"])
    check_elements(body, html, base_url)
    fallbacks = found["noscript"]
    asks_for_scripts = use_fallbacks(body, fallbacks)
    if any(fallback.parent is None for fallback in fallbacks):  # its content is in the page now
        found = _by_tag(root)
    titles = (e.text for e in found["title"] if e.namespace is turbohtml.Namespace.HTML)
    # These are read before cleaning, which removes scripts and folded menus.
    title = next(filter(None, map(tidy, titles)), "")[:_LONGEST_VALUE]
    json_ld, navbar = _json_ld(found["script"]), find_navbar(body)
    return Tree(
        body=body,
        base_url=base_url,
        title=title,
        meta=_meta(found["meta"]),
        declared_language=root.attr("lang") or root.attr("xml:lang") or body.attr("lang") or "",
        classes=(classes := class_names(body)),
        navbar=navbar,
        pager=find_pager(body, url, base_url, found["script"]),
        notes=_clean(body, html, found, classes),
        has_scripts=bool(found["script"]),
        asks_for_scripts=asks_for_scripts,
        json_ld=json_ld,
    )


def _clean(body: Element, html: str, found: _ByTag, classes: str) -> dict[str, Element]:
    """Remove what no reader sees, and give notation its one form. Return the footnotes."""
    strip_comments_node(body)
    has_code = (
        "code" in found or not CODE_TAGS.isdisjoint(found) or code.SIGNS.within(body, classes)
    )
    has_formula_tag = not formulas.SIGNAL_TAGS.isdisjoint(found)
    formulas.mark_formulas(body, classes, has_formula_tag, found["script"])
    if has_code:
        label_panels(body)
    remove_unreadable(body, classes)
    check_contents(body, html)
    if has_code:
        code.flatten_code(body, classes)
    mark_raw_tex(body, html)
    has_marks = found["sup"] or body.select_one(footnotes.SIGNS)
    notes = footnotes.mark_footnotes(body) if has_marks else {}
    if found["sup"] or found["sub"]:
        spell_scripts(body.iter_elements(("sup", "sub")))
    return notes


def _by_tag(root: Element) -> _ByTag:
    """Irregular pages have <meta> and <title> anywhere, not only in their head."""
    found: _ByTag = defaultdict(list)
    for element in root.iter_elements(_SOUGHT):
        found[element.tag].append(element)
    return found


def _base_url(url: str, bases: list[Element]) -> str:
    stated = (absolute_url(url, target) for base in bases if (target := base.attr("href")))
    base_url = next(filter(None, stated), url)
    return base_url if len(base_url) <= _LONGEST_VALUE else url


def _meta(elements: list[Element]) -> dict[str, str]:
    meta: dict[str, str] = {}
    for element in elements:
        name = element.attr("name") or element.attr("property") or element.attr("itemprop")
        if element.attr("itemprop") and element.closest(FOREIGN_SCOPES):
            continue
        if (name := name or element.attr("http-equiv")) and (content := element.attr("content")):
            name, content = name.lower(), content[:_LONGEST_VALUE]
            if name not in meta:
                meta[name] = content
            elif name.endswith(("author", "creator")) and len(meta[name]) < _LONGEST_VALUE:
                meta[name] += f"\n{content}"
    return meta


def _json_ld(scripts: list[Element]) -> list[str]:
    texts, room = [], _LONGEST_LINKED_DATA
    for script in scripts:
        if "ld+json" in (script.attr("type") or "").lower() and len(text := script.text) <= room:
            room -= len(text)
            texts.append(text)
    return texts
