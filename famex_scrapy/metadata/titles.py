"""Find a page's headline within its <title>."""

import re
from collections.abc import Collection

from famex_scrapy.metadata.dates import read_date
from famex_scrapy.page.blocks import read_blocks
from famex_scrapy.page.sentences import size_of
from famex_scrapy.page.tags import Element, Text
from famex_scrapy.page.text import tidy
from famex_scrapy.page.tree import Tree

# A hyphen between Latin letters or digits joins a word; anywhere else it separates.
_SEPARATOR = re.compile(
    r"(\s*[|｜]+\s*|\s+(?:[-–—·•»«>/]+|::)\s+|-{2,}|(?<![A-Za-z0-9])[-_]|[-_](?![A-Za-z0-9]))"
)
_MOST_RIVALS = 4


def title_parts(title: str) -> list[str]:
    return [part for part in map(str.strip, _SEPARATOR.split(title)[::2]) if part]


def declared_title(tree: Tree, site_names: Collection[str] = ()) -> str | None:
    """Return what the head calls the page, without the site's name."""
    meta = tree.meta
    names = {*site_names, meta.get("og:site_name"), meta.get("sitename")}
    stated = " ".join((meta.get("articletitle") or meta.get("og:title") or "").split())
    title = stated if stated and stated not in names else tree.title
    if title in names:
        return None
    pieces = _SEPARATOR.split(title)
    whole = len(pieces)
    while len(pieces) > 1 and pieces[-1].strip() in names:
        del pieces[-2:]
    while len(pieces) > 1 and pieces[0].strip() in names:
        del pieces[:2]
    if len(pieces) == whole > 1 and title == tree.title and not site_names:
        # Nothing names the site, so take the shorter end for it.
        if size_of(pieces[0]) * 2 < size_of(pieces[-1]):
            del pieces[:2]
        else:
            del pieces[-2:]
    return "".join(pieces).strip() or None


def read_headline(tree: Tree, selector: str | None) -> str | None:
    """Return the text of the headline's slot. Of several, the <title> names the right one."""
    found = tree.body.select(selector)[:_MOST_RIVALS] if selector else []
    texts = [text for element in found if (text := _headline_text(element, tree))]
    if len(texts) > 1:
        return max(texts, key=lambda text: len(text) * (text in tree.title))
    return texts[0] if texts else None


def _headline_text(element: Element, tree: Tree) -> str:
    """Leave out a date line or a button that shares the headline's element."""
    if len(element) == 1 and isinstance(element[0], Text):
        return tidy(element.text)
    title = tree.title
    lines = read_blocks(element).texts
    whole = " ".join(lines)
    if whole not in title and (read_date(whole) or element.find("a")):
        for part in (*lines[:1], tidy(next(element.stripped_strings, ""))):
            if part in title_parts(title):
                return part
    return whole
