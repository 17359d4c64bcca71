"""Decide who wrote a page: by its byline, its linked data, its marked elements or its head."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from famex_scrapy.metadata.credits import read_authors
from famex_scrapy.metadata.linked_data import LinkedData
from famex_scrapy.metadata.names import names_in
from famex_scrapy.metadata.nearby import AUTHORS, lines_after, marked_near
from famex_scrapy.page.tags import Element
from famex_scrapy.page.tree import Tree

_META_NAMES = ("citation_author", "author", "article:author", "dc.creator", "parsely-author", "byl")
_ACCOUNTS = ("admin", "administrator", "webmaster", "redaktion", "staff")
_NAME_PARTS = "[itemprop=name],[rel~=author],.fn,[class*=name i],a[href]"
_MOST_AUTHORS = 30
_LONGEST_BYLINE = 300
_NO_LETTER = re.compile(r"\W+")


def find_authors(tree: Tree, data: LinkedData, byline: str, headline: Element | None) -> str | None:
    """*byline* is labelled text from around the body."""
    site = _NO_LETTER.sub("", tree.meta.get("og:site_name", "")).lower()
    outlet = None
    for names in filter(None, _candidates(tree, data, byline, headline)):
        joined = "; ".join(list(dict.fromkeys(names))[:_MOST_AUTHORS])
        if _NO_LETTER.sub("", joined).lower() not in {site, *_ACCOUNTS}:
            return joined
        outlet = outlet or joined  # these sign only what no person does
    organisations = [name for name, is_organisation in data.authors() if is_organisation]
    return outlet or "; ".join(name for text in organisations for name in names_in(text)) or None


def _candidates(
    tree: Tree, data: LinkedData, byline: str, headline: Element | None
) -> Iterator[list[str]]:
    shown = read_authors(byline)
    people = [
        n for text, is_organisation in data.authors() if not is_organisation for n in names_in(text)
    ]
    yield _fuller(shown, people)
    marked = _names_of_marked(marked_near(headline, tree, AUTHORS)) if headline else []
    yield _fuller(marked, people) if people and people[0] in marked else people
    yield marked
    yield read_authors("\n".join(lines_after(headline))) if headline else []
    yield _sender(headline) if headline else []
    for stated in filter(None, map(tree.meta.get, _META_NAMES)):
        yield [n for line in stated.split("\n") for n in names_in(line)]


def _sender(headline: Element) -> list[str]:
    """A mail archive puts the sender's name and address right under the subject."""
    elements = (node for node in headline.next_siblings if isinstance(node, Element))
    for name, address in pairwise(islice(elements, 2)):
        if address.matches("a[href^='mailto:' i]"):
            return names_in(name.text)
    return []


def _fuller(shown: list[str], stated: list[str]) -> list[str]:
    """Linked data has clean names, but often only the first author, or the one who uploaded."""
    return stated if shown and len(stated) >= len(shown) and stated[0] in shown[0] else shown


def _names_of_marked(elements: list[Element]) -> list[str]:
    """Take the first element with a name, and those like it beside it."""
    for at, element in enumerate(elements):
        if names := _names_of(element):
            wrappers = set(islice(element.ancestors, 2))
            alike = [
                other
                for other in elements[at + 1 :]
                if (other.tag, other.attr("class")) == (element.tag, element.attr("class"))
                and not wrappers.isdisjoint(islice(other.ancestors, 2))
            ]
            return names + [name for other in alike for name in _names_of(other)]
    return []


def _names_of(element: Element) -> list[str]:
    if stated := element.attr("content"):
        return names_in(stated)
    text = " ".join(islice(element.stripped_strings, 30))
    parts = [
        name
        for part in element.select(_NAME_PARTS)[:_MOST_AUTHORS]
        if not part.select_one(_NAME_PARTS) and not part.closest("time,[rel~=tag],[rel~=category]")
        for name in names_in(part.attr("content") or part.text)
    ]
    whole = (read_authors(text) or names_in(text)) if len(text) <= _LONGEST_BYLINE else []
    # Links name a person more exactly than the line does, but also name sections and buttons.
    exact = [name for name in parts if any(name in found for found in whole)]
    if len(exact) >= len(whole) and exact:
        return exact if len(whole) > 1 else whole if len(exact) > 1 else exact
    return whole or parts[:1]
