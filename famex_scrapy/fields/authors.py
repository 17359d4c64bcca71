"""The sources of a page's authors, the surest first."""

from collections.abc import Callable
from itertools import islice, pairwise

from famex_scrapy.fields.clues import Clues
from famex_scrapy.fields.credits import names_in, read_authors
from famex_scrapy.fields.nearby import marked_near
from famex_scrapy.page.cleaning import readable
from famex_scrapy.page.parser import Element
from famex_scrapy.page.text import only_letters
from famex_scrapy.page.tree import Tree
from famex_scrapy.vocabulary import AUTHOR_MARKS

ORGANISATIONS = "organisations in JSON-LD"
_META_NAMES = ("citation_author", "author", "article:author", "dc.creator", "parsely-author", "byl")
_ACCOUNTS = ("admin", "administrator", "webmaster", "redaktion", "staff")
_NAME_PARTS = "[itemprop=name],[rel~=author],.fn,[class*=name i],a[href]"
_MOST_AUTHORS = 30
_LONGEST_BYLINE = 300


def is_person(authors: str, tree: Tree) -> bool:
    """Tell a person's name from the site's own, and from that of an account."""
    site = only_letters(tree.meta.get("og:site_name", ""))
    return only_letters(authors) not in {site, *_ACCOUNTS}


def _joined(names: list[str]) -> str:
    return "; ".join(list(dict.fromkeys(names))[:_MOST_AUTHORS])


def _stated(clues: Clues, *, organisations: bool = False) -> list[str]:
    authors = clues.data.authors()
    return [name for text, kind in authors if kind == organisations for name in names_in(text)]


def _people(clues: Clues) -> list[str]:
    people = _stated(clues)
    marked = clues.ask("co-authors marked near the headline", _marked) if people else None
    return _fuller(marked, people) if marked and people[0] in marked else people


def _marked(clues: Clues) -> list[str]:
    marked = marked_near(clues.headline, clues.tree, AUTHOR_MARKS) if clues.headline else []
    return _names_of_marked(marked, clues.tree)


def _in_meta(clues: Clues) -> list[str]:
    stated = filter(None, map(clues.tree.meta.get, _META_NAMES))
    found = ([name for line in text.split("\n") for name in names_in(line)] for text in stated)
    return next(filter(None, found), [])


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


def _names_of_marked(elements: list[Element], tree: Tree) -> list[str]:
    """Take the first element with a name, and those like it beside it."""
    for at, element in enumerate(elements):
        if names := _names_of(readable(element, tree)):
            wrappers = set(islice(element.ancestors, 2))
            alike = [
                other
                for other in elements[at + 1 :]
                if (other.tag, other.attr("class")) == (element.tag, element.attr("class"))
                and not wrappers.isdisjoint(islice(other.ancestors, 2))
            ]
            return names + [name for other in alike for name in _names_of(readable(other, tree))]
    return []


def _names_of(element: Element) -> list[str]:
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


AUTHOR_SOURCES: dict[str, Callable[[Clues], str]] = {
    "authors in the byline": lambda c: _joined(read_authors(c.byline)) if c.byline else "",
    "authors in JSON-LD": lambda c: _joined(_people(c)),
    "authors marked near the headline": lambda c: _joined(_marked(c)),
    "authors in a line near the headline": lambda c: _joined(read_authors(c.lines_near)),
    "the sender of a mail": lambda c: _joined(_sender(c.headline)) if c.headline else "",
    "authors in a meta tag": lambda c: _joined(_in_meta(c)),
    ORGANISATIONS: lambda c: _joined(_stated(c, organisations=True)),
}
