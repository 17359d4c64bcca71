"""Decide a page's date and credits from the lines around its body, and from its head."""

from collections.abc import Iterator
from typing import NamedTuple

from famex_scrapy.metadata.authors import find_authors
from famex_scrapy.metadata.credits import read_source, source_name
from famex_scrapy.metadata.dates import Date, best_date, date_in_url, is_day_elsewhere, read_date
from famex_scrapy.metadata.linked_data import LinkedData
from famex_scrapy.metadata.nearby import DATES, dated_lines, lines_after, marked_near
from famex_scrapy.page.tags import Element
from famex_scrapy.page.tree import Tree

# Standards that mean the publication date and nothing else.
_FIRM_DATES = (
    *("article:published_time", "og:article:published_time", "og:published_time", "datepublished"),
    *("citation_publication_date", "citation_date", "parsely-pub-date"),
)
# Some CMSs put the time of the last rebuild here, so the visible date line comes first.
_LOOSE_DATES = (
    *("pubdate", "publishdate", "publish-date", "publish_date", "publication_date", "datecreated"),
    *("dc.date.issued", "dcterms.issued", "dcterms.created", "dc.date.created", "dcterms.date"),
    *("dc.date", "date", "sailthru.date"),
)
_MODIFIED_DATES = ("article:modified_time", "og:updated_time", "datemodified", "dcterms.modified")


class Credits(NamedTuple):
    published: str | None
    author: str | None
    source: str | None


def read_credits(
    tree: Tree, url: str, date_line: str, byline: str, headline: Element | None, *, alone: bool
) -> Credits:
    """*date_line* and *byline* are text from around the body.

    A page that is *alone* has no others to show where dates stand, so all of it is searched.
    """
    data = LinkedData(tree)
    published = next(filter(None, _dates(tree, data, url, date_line, headline)), None)
    if alone and not published:
        dates = (
            read_date(line, tree.declared_language) for line in dated_lines(tree.body, headline)
        )
        published = next(filter(None, dates), None)
    source = read_source(byline) or source_name(tree.meta.get("contentsource", ""))
    return Credits(published, find_authors(tree, data, byline, headline), source)


def _dates(
    tree: Tree, data: LinkedData, url: str, date_line: str, headline: Element | None
) -> Iterator[str | None]:
    """Yield the candidates, the surest first. A date of modification is the last resort."""
    language = tree.declared_language

    def stated(names: tuple[str, ...], key: str) -> Iterator[str | None]:
        texts = (*filter(None, map(tree.meta.get, names)), *data.texts(key))
        return (read_date(text, language) for text in texts)

    shown = best_date(date_line, language) if date_line else None
    for firm in filter(None, stated(_FIRM_DATES, "datePublished")):
        if firm.endswith("+00:00") and headline and not shown:
            shown = next(filter(None, _near(headline, tree)), None)
        # The head is more exact, but in UTC it may name the day before the reader's.
        yield shown.value if shown and is_day_elsewhere(firm, shown.value) else firm
    yield _unless_modified(shown)
    near = next(filter(None, _near(headline, tree)), None) if headline else None
    yield from stated(_LOOSE_DATES, "dateCreated")
    yield _unless_modified(near)
    yield date_in_url(url)
    yield from (date.value for date in (shown, near) if date)
    yield from stated(_MODIFIED_DATES, "dateModified")


def _unless_modified(date: Date | None) -> str | None:
    return date.value if date and not date.is_modification else None


def _near(headline: Element, tree: Tree) -> Iterator[Date | None]:
    yield best_date("\n".join(lines_after(headline)), tree.declared_language)
    for element in marked_near(headline, tree, DATES)[:1]:
        stated = element.attr("datetime") or element.attr("content") or element.attr("title")
        yield best_date(f"{stated or ''} {element.text[:80]}", tree.declared_language)
