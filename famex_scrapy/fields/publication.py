"""The sources of a page's date, the surest first. A date of modification is the last resort."""

from collections.abc import Callable, Iterable

from famex_scrapy.fields.clues import Clues
from famex_scrapy.fields.dates import Date, best_date, date_in_url, is_day_elsewhere, read_date
from famex_scrapy.fields.nearby import dated_lines, marked_near
from famex_scrapy.vocabulary import DATE_MARKS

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
    lines = dated_lines(clues.tree.body, clues.headline) if clues.is_alone else []
    return _first_date(lines, clues)


DATE_SOURCES: dict[str, Callable[[Clues], str | None]] = {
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
