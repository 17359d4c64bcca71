"""What a page states of itself for other sites: a description, tags, a picture and the like."""

import html
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Self

from xxhash import xxh32_intdigest

from famex_scrapy.fields.clues import Clues
from famex_scrapy.fields.lines import is_elsewhere
from famex_scrapy.fields.linked_data import LinkedData
from famex_scrapy.fields.sources import read_modified
from famex_scrapy.page.text import tidy
from famex_scrapy.page.tree import Tree
from famex_scrapy.page.urls import absolute_url, page_key

_DESCRIPTIONS = ("og:description", "description", "twitter:description", "dc.description")
_PICTURES = (
    "og:image",
    "og:image:url",
    "og:image:secure_url",
    "twitter:image",
    "twitter:image:src",
)
_KEYWORDS = ("news_keywords", "keywords", "parsely-tags")
_BETWEEN_TAGS = re.compile(r"[,，;；、|]")
_LOGO = re.compile(r"\blogo|favicon", re.I)
_MOST_TAGS, _LONGEST_TAG, _LONGEST_DESCRIPTION = 50, 100, 1000
# A value is the whole site's if so many of its last pages have it, or half of them.
_PAGES_REMEMBERED, _PAGES_OF_A_SITE = 40, 3


@dataclass(slots=True)
class SiteStatements:
    """The digests of what a host's last pages have stated, by page."""

    pages: dict[str, list[int]] = field(default_factory=dict)

    def note(self, tree: Tree) -> None:
        values = [*_descriptions(tree), *_pictures(tree), *map(str, _stated_tags(tree))]
        self.pages.pop(page := str(page_key(tree.url)), None)
        self.pages[page] = list(map(_digest, values))
        if len(self.pages) > _PAGES_REMEMBERED:
            del self.pages[next(iter(self.pages))]

    def is_own(self, value: object) -> bool:
        digest = _digest(str(value))
        pages = sum(digest in digests for digests in self.pages.values())
        return pages < max(2, min(_PAGES_OF_A_SITE, len(self.pages) / 2))

    @property
    def weight(self) -> int:
        return len(self.pages)

    def to_json(self) -> dict[str, list[int]]:
        return self.pages

    @classmethod
    def from_json(cls, _: str, data: dict[str, list[int]]) -> Self:
        return cls(dict(data))


def statements_of(tree: Tree, site: SiteStatements, wanted: Collection[str]) -> dict[str, Any]:
    """*tree* is whole."""
    stated: dict[str, Any] = {
        "description": next(filter(site.is_own, _descriptions(tree)), None),
        "lead_picture": next(filter(site.is_own, _pictures(tree)), None),
    }
    if "canonical" in wanted:
        link = tree.root.select_one("link[rel~=canonical i][href]")
        target = link.attr("href") if link else tree.meta.get("og:url")
        stated["canonical"] = absolute_url(tree.base_url, target) if target else None
    if "modified" in wanted:
        stated["modified"] = read_modified(Clues(tree, tree.body.find("h1")))
    if "tags" in wanted:
        article = tree.body.find("h1") or tree.body
        links = (
            a
            for a in tree.body.select("a[rel~=tag]:not([rel~=category])")
            if not is_elsewhere(a, article)
        )
        shown = _tags([link.text for link in links])
        stated["tags"] = shown or next(filter(site.is_own, _stated_tags(tree)), [])
    return stated


def _descriptions(tree: Tree) -> list[str]:
    texts = [*map(tree.meta.get, _DESCRIPTIONS), *LinkedData(tree).texts("description")]
    return list(filter(None, (tidy(html.unescape(t[:_LONGEST_DESCRIPTION])) for t in texts if t)))


def _pictures(tree: Tree) -> list[str]:
    targets = [*map(tree.meta.get, _PICTURES), *LinkedData(tree).pictures()]
    urls = (absolute_url(tree.base_url, target) for target in targets if target)
    return [url for url in urls if url and not _LOGO.search(url.rpartition("/")[2])]


def _stated_tags(tree: Tree) -> list[list[str]]:
    """Return each list that the head has, the surest first."""
    own = [meta.attr("content") or "" for meta in tree.root.select("meta[property='article:tag']")]
    lists = [own, LinkedData(tree).keywords(), *([tree.meta.get(name, "")] for name in _KEYWORDS)]
    return list(filter(None, map(_tags, lists)))


def _tags(texts: list[str]) -> list[str]:
    tags = (tidy(tag).lstrip("#") for text in texts for tag in _BETWEEN_TAGS.split(text))
    return list(dict.fromkeys(tag for tag in tags if 0 < len(tag) <= _LONGEST_TAG))[:_MOST_TAGS]


def _digest(text: str) -> int:
    return xxh32_intdigest(text.encode(errors="replace"))
