"""Ask the sources of a page's date, authors and outlet: all of them, or those that a plan names."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from famex_scrapy.fields.authors import AUTHOR_SOURCES, ORGANISATIONS, is_person
from famex_scrapy.fields.clues import Clues
from famex_scrapy.fields.credits import read_byline, source_name
from famex_scrapy.fields.publication import DATE_SOURCES

Source = Callable[[Clues], str | None]

SOURCES: Mapping[str, Mapping[str, Source]] = {
    "published": DATE_SOURCES,
    "author": AUTHOR_SOURCES,
    "source": {
        "outlet in the byline": lambda clues: read_byline(clues.byline)[1],
        "outlet in a meta tag": lambda clues: source_name(clues.tree.meta.get("contentsource", "")),
    },
}
# These read the template's own slots and search nothing, so every plan has them.
_IN_EVERY_PLAN = ("in the date line", "in the byline")


def read_credits(clues: Clues) -> dict[str, Any]:
    """Return each of the fields that a source gives.

    The site, an account or an organisation is the author only if no source names a person.
    """
    values: dict[str, tuple[str, str]] = {}
    for field, sources in _planned(clues.plan).items():
        for name, source in sources:
            if value := source(clues):
                if field != "author" or (name != ORGANISATIONS and is_person(value, clues.tree)):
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
