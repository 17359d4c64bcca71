"""Find, among the things that a page's JSON-LD describes, those that are the page itself."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice
from typing import Any

from famex_scrapy.fields.months import language_code
from famex_scrapy.page.tree import Tree

Thing = dict[str, Any]

# By the endings of their schema.org types. A book or a product is only what the page is about.
_TEXTS = ("Article", "Posting", "Report", "Review", "Recipe", "HowTo", "Question", "Episode")
_PAGES = ("Page", "VideoObject", "CreativeWork")
_MOST_THINGS, _MOST_NODES = 200, 5000
_CODE = re.compile(r"(?!url$)[a-z]{2,3}(?:-[\w-]+)?|@none")


def objects(tree: Tree) -> list[Thing]:
    """Return the JSON-LD's top-level objects, as the page has them."""
    return [thing for value in tree.linked_data for thing in _listed(value) if type(thing) is dict]


class LinkedData:
    def __init__(self, tree: Tree) -> None:
        self._tops, self._language = objects(tree), language_code(tree.declared_language)
        # A node may have a graph and still be a thing of its own.
        things = [t for top in self._tops for t in [*_listed(_keyword(top, "graph")), top]]
        things = [thing for thing in things if isinstance(thing, dict)][:_MOST_THINGS]
        things += [main for thing in things for main in self._values(thing, "mainEntity")[:1]]
        things = [thing for thing in things if isinstance(thing, dict)]
        texts = [thing for thing in things if _has_type(thing, _TEXTS)]
        pages = [t for t in things if not _keyword(t, "type") or _has_type(t, _PAGES)]
        # Of a review and an article, the article is the page. A listing describes many.
        texts.sort(key=lambda thing: _has_type(thing, ("Review", "Question")))
        headlines = {str(thing["headline"]) for thing in texts if "headline" in thing}
        if len(headlines) > 2:
            texts = [thing for thing in texts if str(thing.get("headline")) in tree.title]
        self._own = texts + pages
        self._products = [t for t in things if _has_type(t, ("Product", "ProductGroup"))]

    def texts(self, key: str) -> Iterator[str]:
        """Yield what each of the page's own things says, the likeliest first."""
        for thing in self._own:
            yield from self._texts(thing, key)[:1]

    def keywords(self) -> list[str]:
        return next(filter(None, (self._texts(thing, "keywords") for thing in self._own)), [])

    def pictures(self) -> list[str]:
        images = (*self._values(thing, "image")[:1] for thing in [*self._own, *self._products])
        urls = (i.get("url", i.get("contentUrl")) if isinstance(i, dict) else i for i in images)
        return [url for url in urls if isinstance(url, str)]

    def offer(self) -> dict[str, str]:
        """Return the terms on which the page's one product is sold, or its first variant."""
        if len({str(product.get("name")) for product in self._products}) != 1:
            return {}
        variants = [*self._products, *self._values(self._products[0], "hasVariant")[:1]]
        offers = (*self._values(v, "offers") for v in variants if isinstance(v, dict))
        terms: Thing = {}
        for offer in islice((offer for offer in offers if isinstance(offer, dict)), 1):
            details = self._values(offer, "priceSpecification")[:1]
            terms = {**d for d in details if isinstance(d, dict)} | offer
            terms.setdefault("price", terms.get("lowPrice"))
        return {
            key: str(value) for key, value in terms.items() if isinstance(value, str | int | float)
        }

    def authors(self) -> list[tuple[str, bool]]:
        """Return each author's name, and whether it is an organisation."""
        for thing in self._own:
            key, authors = "author" if thing.get("author") else "creator", []
            for author in self._values(thing, key):
                author = author if isinstance(author, dict) else {"name": author}
                parts = (self._texts(author, key)[:1] for key in ("givenName", "familyName"))
                names = self._texts(author, "name") or [" ".join(chain(*parts))]
                authors += [(name, _has_type(author, ("Organization",))) for name in names if name]
            if authors:
                return authors
        return []

    def _values(self, thing: Thing, key: str) -> list[Any]:
        """Return the values themselves, where a Role wraps one or an id stands for one."""
        values = []
        for value in _listed(thing.get(key)):
            is_role = isinstance(value, dict) and _has_type(value, ("Role",))
            values += _listed(value.get(key)) if is_role else [value]
        ids = (_keyword(v, "id") if isinstance(v, dict) else v for v in values)
        return [
            self._by_id.get(id_, value) if isinstance(id_, str) and not _is_named(value) else value
            for id_, value in zip(ids, values, strict=True)
        ]

    def _texts(self, thing: Thing, key: str) -> list[str]:
        """One text may be given in several languages. The page's own counts, or else the first."""
        plain: list[Any] = []
        by_language: dict[str, Any] = {}
        for value in _listed(thing.get(key)):
            if not isinstance(value, dict):
                plain.append(value)
            elif (text := _keyword(value, "value")) is None:  # a map from languages to texts
                by_language |= {code: v for code, v in value.items() if _CODE.fullmatch(code)}
            elif code := _keyword(value, "language"):
                by_language.setdefault(str(code), text)
            else:
                plain.append(text)
        codes = sorted(by_language, key=lambda code: language_code(code) != self._language)
        chosen = plain or [text for code in codes[:1] for text in _listed(by_language[code])]
        return [text for text in chosen if text and isinstance(text, str)]

    @cached_property
    def _by_id(self) -> dict[str, Thing]:
        """The fullest description of each node, however deep it stands."""
        nodes: list[Any] = list(self._tops)
        for node in islice(nodes, _MOST_NODES):
            parts = node.values() if isinstance(node, dict) else node
            nodes += [part for part in parts if isinstance(part, dict | list)]
        things = sorted((node for node in nodes if isinstance(node, dict)), key=len)
        return {id_: thing for thing in things if isinstance(id_ := _keyword(thing, "id"), str)}


def _keyword(thing: Thing, name: str) -> Any:
    """schema.org lets "type" and "id" stand for "@type" and "@id", and sites extend that."""
    return thing.get(f"@{name}", thing.get(name))


def _listed(value: Any) -> list[Any]:
    if isinstance(value, dict):
        value = value.get("@list", value.get("@set", value))
    return value if isinstance(value, list) else [] if value is None else [value]


def _has_type(thing: Thing, endings: tuple[str, ...]) -> bool:
    return any(str(kind).endswith(endings) for kind in _listed(_keyword(thing, "type")))


def _is_named(value: Any) -> bool:
    return isinstance(value, dict) and ("name" in value or "headline" in value)
