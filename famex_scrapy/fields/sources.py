"""The sources of a page's date, authors and outlet, the surest first, and which of them to ask."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import islice, pairwise
from typing import Any

from famex_scrapy.fields.clues import Clues
from famex_scrapy.fields.credits import names_in, read_authors, read_byline, source_name
from famex_scrapy.fields.dates import (
    Date,
    best_date,
    date_in_url,
    is_day_elsewhere,
    modification_in,
    read_date,
)
from famex_scrapy.fields.lines import dated_lines, marked_near
from famex_scrapy.page.cleaning import readable
from famex_scrapy.page.parser import Element
from famex_scrapy.page.text import only_letters
from famex_scrapy.page.tree import Tree
from famex_scrapy.vocabulary import AUTHOR_MARKS, DATE_MARKS

Source = Callable[[Clues], str | None]

# Standards that mean the publication date and nothing else.
_FIRM_NAMES = (
    *("article:published_time", "og:article:published_time", "og:published_time", "datepublished"),
    *("citation_publication_date", "citation_date", "parsely-pub-date"),
)
# Some CMSs put the time of the last rebuild here, so the visible date line comes first.
_LOOSE_NAMES = (
    *("pubdate", "publishdate", "publish-date", "publish_date", "publication_date", "datecreated"),
    *("dc.date.issued", "dcterms.issued", "dcterms.created", "dc.date.created", "dcterms.date"),
    *("dc.date", "date", "sailthru.date"),
)
_MODIFIED_NAMES = ("article:modified_time", "og:updated_time", "datemodified", "dcterms.modified")

_ORGANISATIONS = "organisations in JSON-LD"
_META_NAMES = ("citation_author", "author", "article:author", "dc.creator", "parsely-author", "byl")
_ACCOUNTS = ("admin", "administrator", "webmaster", "redaktion", "staff")
_NAME_PARTS = "[itemprop=name],[rel~=author],.fn,[class*=name i],a[href]"
_MOST_AUTHORS = 30
_LONGEST_BYLINE = 300
# These read the template's own slots and search nothing, so every plan has them.
_IN_EVERY_PLAN = ("in the date line", "in the byline")


def _first_date(texts: Iterable[str | None], clues: Clues) -> str | None:
    dates = (read_date(text, clues.tree.declared_language) for text in texts if text)
    return next(filter(None, dates), None)


def _in_meta(names: tuple[str, ...], clues: Clues) -> str | None:
    return _first_date(map(clues.tree.meta.get, names), clues)


def _in_linked_data(key: str, clues: Clues) -> str | None:
    return _first_date(clues.data.texts(key), clues)


def _on_the_shown_day(stated: str | None, clues: Clues) -> str | None:
    """The head is more exact, but in UTC it may name the day before the reader's."""
    if stated and stated.endswith("+00:00"):
        shown = clues.shown or clues.ask("day shown near the headline", _near)
        if shown and is_day_elsewhere(stated, shown.value):
            return shown.value
    return stated


def _near(clues: Clues) -> Date | None:
    """Look in the lines after the headline, and then in the nearest <time>."""
    tree = clues.tree
    if (found := best_date(clues.lines_near, tree.declared_language)) or not clues.headline:
        return found
    for element in marked_near(clues.headline, tree, DATE_MARKS)[:1]:
        stated = element.attr("datetime") or element.attr("content") or element.attr("title")
        return best_date(f"{stated or ''} {element.text[:80]}", tree.declared_language)
    return None


def _unless_modified(date: Date | None) -> str | None:
    return date.value if date and not date.is_modification else None


def _anywhere(clues: Clues) -> str | None:
    """Only for a lone page, which has no others to show where dates stand."""
    return _first_date(
        dated_lines(clues.tree.body, clues.headline) if clues.is_alone else [], clues
    )


_DATE_SOURCES: dict[str, Source] = {
    "date in a standard meta tag": lambda c: _on_the_shown_day(_in_meta(_FIRM_NAMES, c), c),
    "date in JSON-LD": lambda c: _on_the_shown_day(_in_linked_data("datePublished", c), c),
    "date in the date line": lambda c: _unless_modified(c.shown),
    "date in another meta tag": lambda c: _in_meta(_LOOSE_NAMES, c),
    "date of creation in JSON-LD": lambda c: _in_linked_data("dateCreated", c),
    "date near the headline": lambda c: _unless_modified(_near(c)),
    "date in the URL": lambda c: date_in_url(c.tree.url),
    "modification in the date line": lambda c: c.shown and c.shown.value,
    "modification near the headline": lambda c: near.value if (near := _near(c)) else None,
    "modification in a meta tag": lambda c: _in_meta(_MODIFIED_NAMES, c),
    "modification in JSON-LD": lambda c: _in_linked_data("dateModified", c),
    "date anywhere": _anywhere,
}


def _is_person(authors: str, tree: Tree) -> bool:
    """Tell a person's name from the site's own, and from that of an account."""
    site = only_letters(tree.meta.get("og:site_name", ""))
    return only_letters(authors) not in {site, *_ACCOUNTS}


def _joined(names: list[str]) -> str:
    return "; ".join(list(dict.fromkeys(names))[:_MOST_AUTHORS])


def _stated(clues: Clues, *, organisations: bool = False) -> list[str]:
    authors = clues.data.authors()
    return [name for text, kind in authors if kind == organisations for name in names_in(text)]


def _marked(clues: Clues) -> list[str]:
    marked = marked_near(clues.headline, clues.tree, AUTHOR_MARKS) if clues.headline else []
    return _names_of_marked(marked, clues.tree)


def _authors_in_meta(clues: Clues) -> list[str]:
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


_AUTHOR_SOURCES: dict[str, Source] = {
    "authors in the byline": lambda c: _joined(read_authors(c.byline)) if c.byline else "",
    "authors in JSON-LD": lambda c: _joined(_stated(c)),
    "authors marked near the headline": lambda c: _joined(_marked(c)),
    "authors in a line near the headline": lambda c: _joined(read_authors(c.lines_near)),
    "the sender of a mail": lambda c: _joined(_sender(c.headline)) if c.headline else "",
    "authors in a meta tag": lambda c: _joined(_authors_in_meta(c)),
    _ORGANISATIONS: lambda c: _joined(_stated(c, organisations=True)),
}
_OUTLET_SOURCES: dict[str, Source] = {
    "outlet in the byline": lambda c: read_byline(c.byline)[1],
    "outlet in a meta tag": lambda c: source_name(c.tree.meta.get("contentsource", "")),
}
SOURCES = {"published": _DATE_SOURCES, "author": _AUTHOR_SOURCES, "source": _OUTLET_SOURCES}


def read_modified(clues: Clues) -> str | None:
    stated = _in_meta(_MODIFIED_NAMES, clues) or _in_linked_data("dateModified", clues)
    return stated or modification_in(clues.lines_near, clues.tree.declared_language)


def read_credits(clues: Clues) -> dict[str, Any]:
    """Return each of the fields that a source gives.

    The site, an account or an organisation is the author only if no source names a person.
    """
    values: dict[str, tuple[str, str]] = {}
    for field, sources in _planned(clues.plan).items():
        for name, source in sources:
            if value := source(clues):
                if field != "author" or (name != _ORGANISATIONS and _is_person(value, clues.tree)):
                    values[field] = name, value
                    break
                values.setdefault(field, (name, value))
    clues.answers += [name for name, _ in values.values()]
    return {field: value for field, (_, value) in values.items()}


@lru_cache(maxsize=1 << 10)
def _planned(plan: frozenset[str] | None) -> dict[str, list[tuple[str, Source]]]:
    def is_asked(name: str) -> bool:
        return plan is None or name in plan or name.endswith(_IN_EVERY_PLAN)

    return {field: [s for s in named.items() if is_asked(s[0])] for field, named in SOURCES.items()}
