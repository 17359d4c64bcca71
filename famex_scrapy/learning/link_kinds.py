"""Tell where each link of a page leads: a link to a document is content, not navigation."""

import re
from enum import IntEnum
from functools import lru_cache

from famex_scrapy.page.links import DOCUMENT_NAME, document_links
from famex_scrapy.page.parser import Element
from famex_scrapy.page.urls import host_of

# This many of a page's first links are taken for its menu.
_OPENING_LINKS = 6
_FILE_NAME = re.compile(rf"{DOCUMENT_NAME.pattern}\s*$")


class LinkKind(IntEnum):
    NONE = 0
    PAGE = 1  # another page of the site
    DOCUMENT = 2
    OTHER = 3  # a place on this page, an address or another site


def link_kinds(body: Element, url: str) -> dict[Element, LinkKind]:
    """Return the kind of link that each element within a link stands in."""
    links = body.select("a[href]")
    targets = [a.attr("href") or "" for a in links]
    # A mirror or an archived page has another host than its menu points to.
    opening = list(map(_site_of, targets[:_OPENING_LINKS]))
    home = {"", _site_of(url), *(s for s in opening if 2 * opening.count(s) > _OPENING_LINKS)}
    kinds, documents = {}, set(document_links(body))
    for link, target in zip(links, targets, strict=True):
        if link in documents or ("." in (label := link.text[-20:]) and _FILE_NAME.search(label)):
            kind = LinkKind.DOCUMENT
        elif _site_of(target) in home and not _stays_here(target, url):
            kind = LinkKind.PAGE
        else:
            kind = LinkKind.OTHER
        kinds[link] = kind
        if link.find():
            kinds.update(dict.fromkeys(link.iter_elements(), kind))
    return kinds


@lru_cache(maxsize=1 << 11)  # a site's menus are on all of its pages
def _site_of(target: str) -> str:
    if "//" not in target[:8]:
        return ""
    return host_of(target if target[0] != "/" else f"http:{target}").removeprefix("www.")


def _stays_here(target: str, url: str) -> bool:
    path, _, fragment = target.partition("#")
    return bool(fragment and url.endswith(path)) or path.startswith(("mailto:", "tel:"))
