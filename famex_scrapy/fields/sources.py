"""Ask the sources of a page's date, authors and outlet: all of them, or those that a plan names."""

from collections.abc import Callable, Mapping, Set
from functools import lru_cache
from typing import NamedTuple

from famex_scrapy.fields.authors import AUTHOR_SOURCES, ORGANISATIONS, is_person
from famex_scrapy.fields.clues import Clues
from famex_scrapy.fields.credits import read_source, source_name
from famex_scrapy.fields.publication import DATE_SOURCES

Source = Callable[[Clues], str | None]
_Sources = tuple[tuple[str, Source], ...]

SOURCES: Mapping[str, Mapping[str, Source]] = {
    "published": DATE_SOURCES,
    "author": AUTHOR_SOURCES,
    "source": {
        "outlet in the byline": lambda clues: read_source(clues.byline) if clues.byline else None,
        "outlet in a meta tag": lambda clues: source_name(clues.tree.meta.get("contentsource", "")),
    },
}
# These read the template's own slots and search nothing, so every plan has them.
_IN_EVERY_PLAN = {
    "date in the date line",
    "modification in the date line",
    "authors in the byline",
    "outlet in the byline",
}


class Credits(NamedTuple):
    published: str | None
    author: str | None
    source: str | None


def read_credits(clues: Clues) -> Credits:
    dates, authors, outlets = _planned(clues.plan)
    return Credits(_first(dates, clues), _author(authors, clues), _first(outlets, clues))


@lru_cache(maxsize=1 << 10)
def _planned(plan: frozenset[str] | None) -> list[_Sources]:
    wanted: Set[str] | None = None if plan is None else plan | _IN_EVERY_PLAN
    return [
        tuple(pair for pair in sources.items() if wanted is None or pair[0] in wanted)
        for sources in SOURCES.values()
    ]


def _first(sources: _Sources, clues: Clues) -> str | None:
    for name, source in sources:
        if value := source(clues):
            clues.answers.append(name)
            return value
    return None


def _author(sources: _Sources, clues: Clues) -> str | None:
    """The site, an account or an organisation is the author only if no person is."""
    fallback = None
    for name, source in sources:
        if value := source(clues):
            if name != ORGANISATIONS and is_person(value, clues.tree):
                clues.answers.append(name)
                return value
            fallback = fallback or (name, value)
    clues.answers += fallback[:1] if fallback else ()
    return fallback[1] if fallback else None
