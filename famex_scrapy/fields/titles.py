"""Read what a page's head calls it."""

import html
import re
from collections.abc import Collection

from famex_scrapy.fields.linked_data import LinkedData
from famex_scrapy.page.text import size_of
from famex_scrapy.page.tree import Tree

# A hyphen between Latin letters or digits joins a word; anywhere else it separates.
_SEPARATOR = re.compile(
    r"(\s*[|｜]+\s*|\s+(?:[-–—·•»«>/]+|::)\s+|-{2,}|(?<![A-Za-z0-9])[-_]|[-_](?![A-Za-z0-9]))"
)
_STATED = ("articletitle", "og:title", "twitter:title", "citation_title", "dc.title")
_MOST, _LONGEST = 4, 500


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


def stated_titles(tree: Tree) -> list[str]:
    """Return what the head tells other sites to call the page."""
    titles = [*map(tree.meta.get, _STATED), *LinkedData(tree).texts("headline")]
    return [html.unescape(title[:_LONGEST]) for title in dict.fromkeys(titles) if title][:_MOST]
