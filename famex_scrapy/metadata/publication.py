"""Decide a page's date and credits from its byline text and its head."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from famex_scrapy.metadata.credits import bare_name, read_author, read_source, real_name
from famex_scrapy.metadata.dates import date_in_url, read_date
from famex_scrapy.page.tree import Tree

# Standards that mean the publication date and nothing else.
_FIRM_DATES = ("article:published_time", "datepublished", "citation_publication_date")
# Some CMSs put the time of the last rebuild here, so the visible date line comes first.
_LOOSE_DATES = ("pubdate", "publishdate", "dc.date.issued", "dcterms.created", "dc.date", "date")
_LONGEST_NAME = 80


class Credits(NamedTuple):
    published: str | None
    author: str | None
    source: str | None


def read_credits(tree: Tree, url: str, date_line: str, byline: str, name: str = "") -> Credits:
    """*date_line* and *byline* are text from around the body, *name* an author slot's."""
    meta = tree.meta
    author = read_author(byline) or read_author(name) or _name(name) or _stated_author(tree)
    source = read_source(byline) or real_name(meta.get("contentsource", ""))
    return Credits(_published(tree, url, date_line), author, source)


def _published(tree: Tree, url: str, date_line: str) -> str | None:
    language = tree.declared_language
    shown = read_date(date_line, language) if date_line else None
    for stated in (*map(tree.meta.get, _FIRM_DATES), *_linked(tree, "datePublished")):
        if isinstance(stated, str) and (firm := read_date(stated)):
            # The head is more exact, but in UTC it may name the day before the reader's.
            in_utc = firm.endswith("+00:00") and shown and shown[:7] == firm[:7]
            return (
                shown if in_utc and shown and abs(int(shown[8:10]) - int(firm[8:10])) == 1 else firm
            )
    if shown:
        return shown
    for name in _LOOSE_DATES:
        if name in tree.meta and (loose := read_date(tree.meta[name], language)):
            return loose
    return date_in_url(url)


def _stated_author(tree: Tree) -> str | None:
    for author in _linked(tree, "author"):
        first = author[0] if isinstance(author, list) and author else author
        name = first.get("name") if isinstance(first, dict) else first
        if isinstance(name, str) and (name := _name(name)):
            return str(name)
    return _name(tree.meta.get("author") or tree.meta.get("article:author", ""))


def _name(text: str) -> str | None:
    return bare_name(text) if 0 < len(text) <= _LONGEST_NAME else None


def _linked(tree: Tree, key: str) -> Iterator[Any]:
    """Yield the values of *key* in the page's JSON-LD, from its top-level things."""
    for entry in tree.linked_data:
        things = entry.get("@graph", [entry]) if isinstance(entry, dict) else entry
        if isinstance(things, list):
            yield from (thing[key] for thing in things if isinstance(thing, dict) and key in thing)
