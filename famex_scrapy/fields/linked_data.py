"""Find, among the things that a page's JSON-LD describes, those that are the page itself."""

from collections.abc import Iterator
from typing import Any

from famex_scrapy.page.tree import Tree

Thing = dict[str, Any]

# By the endings of their schema.org types. A book or a product is only what the page is about.
_TEXTS = ("Article", "Posting", "Report", "Review", "Recipe", "HowTo", "Question", "Episode")
_PAGES = ("Page", "VideoObject", "CreativeWork")
_MOST_THINGS = 200


def objects(tree: Tree) -> list[Thing]:
    """Return the JSON-LD's top-level objects, as the page has them."""
    return [thing for value in tree.linked_data for thing in _listed(value) if type(thing) is dict]


class LinkedData:
    def __init__(self, tree: Tree) -> None:
        graphs = (_listed(top.get("@graph", top)) for top in objects(tree))
        things = [t for graph in graphs for t in graph if isinstance(t, dict)][:_MOST_THINGS]
        things += [main for t in things for main in _listed(t.get("mainEntity"))[:1]]
        things = [thing for thing in things if isinstance(thing, dict)]
        # The fullest description of each comes last, and stays.
        self._by_id = {str(t["@id"]): t for t in sorted(things, key=len) if "@id" in t}
        texts = [thing for thing in things if _has_type(thing, _TEXTS)]
        pages = [t for t in things if "@type" not in t or _has_type(t, _PAGES)]
        # Of a review and an article, the article is the page. A listing describes many.
        texts.sort(key=lambda thing: _has_type(thing, ("Review", "Question")))
        headlines = {str(thing["headline"]) for thing in texts if "headline" in thing}
        if len(headlines) > 2:
            texts = [thing for thing in texts if str(thing.get("headline")) in tree.title]
        self._own = texts + pages

    def texts(self, key: str) -> Iterator[str]:
        """Yield what each of the page's own things says, the likeliest first."""
        for thing in self._own:
            yield from filter(None, map(_text, _listed(thing.get(key))[:1]))

    def authors(self) -> list[tuple[str, bool]]:
        """Return each author's name, and whether it is an organisation."""
        for thing in self._own:
            authors = []
            for author in _listed(thing.get("author") or thing.get("creator")):
                if not isinstance(author, dict):
                    author = self._by_id.get(str(author), {"name": author})
                if "name" not in author:
                    author = self._by_id.get(str(author.get("@id")), author)
                parts = (_text(author.get(key)) for key in ("givenName", "familyName"))
                names = list(map(_text, _listed(author.get("name")))) or [" ".join(parts).strip()]
                authors += [(name, _has_type(author, ("Organization",))) for name in names if name]
            if authors:
                return authors
        return []


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _has_type(thing: Thing, endings: tuple[str, ...]) -> bool:
    return any(str(kind).endswith(endings) for kind in _listed(thing.get("@type")))


def _text(value: Any) -> str:
    value = value.get("@value") if isinstance(value, dict) else value
    return value if isinstance(value, str) else ""
