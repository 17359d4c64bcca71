"""Decide whether a page has a template's layout. A page is never forced into one."""

import math
import re
from enum import Enum

from famex_scrapy.body.visit import Visit
from famex_scrapy.family.listings import INDEX_URL
from famex_scrapy.family.template import Template
from famex_scrapy.page.links import DOCUMENT_NAME
from famex_scrapy.page.tree import EMBEDS, Element, Tree

_MEDIA = EMBEDS | {"img"}
_LINKED_HEADINGS = ':is(h1,h2,h3,h4) a:is([href="#"],:not([href^="#"])),a :is(h2,h3,h4)'
# Files and bare addresses are content, not pointers to other pages of the site.
_NO_POINTER = re.compile(rf"://|{DOCUMENT_NAME.pattern}")
_FEWEST_ENTRIES = 4
# Shares of a body's text that lie in links.
_SOME_LINKS = 0.3
_MOSTLY_LINKS = 0.55
_MORE_THAN_USUAL = 0.2
# In characters.
_LONGEST_TEASER = 500


class Signs(Enum):
    """Each value is the probability from which a page with such signs is a listing."""

    NONE = math.inf
    SOME = 0.4
    CLEAR = 0.03


def fitting_containers(tree: Tree, template: Template, *, strict: bool) -> list[Element]:
    """Return the page's containers. A *strict* fit needs their content, and the headline, too."""
    containers = template.containers(tree)
    if not (containers and strict):
        return containers
    if template.headline and not tree.body.select_one(template.headline):
        return []
    first = containers[0]
    filled = next(first.stripped_strings, None) or next(first.iter_elements(_MEDIA), None)
    return containers if filled or len(containers) > 1 else []


def listing_signs(visit: Visit) -> Signs:
    """Cheaply tell how much a page that fits an article's template looks like a listing."""
    containers, url = visit.containers, visit.page.url
    # A container may hold menus on every page. A page that alone taught it shows nothing usual.
    usual = visit.template.link_share if visit.template and visit.template.support > 2 else 0
    if len(containers) >= _FEWEST_ENTRIES:
        if len(visit.tree.body.select(_LINKED_HEADINGS)) >= len(containers):
            return Signs.SOME
    links = [link.text.strip() for container in containers for link in container.iter_elements("a")]
    if len(links) >= _FEWEST_ENTRIES:
        length = sum(len("".join(container.stripped_strings)) for container in containers)
        if len("".join(links)) > max(_SOME_LINKS, usual + _MORE_THAN_USUAL) * length:
            pointers = [label for label in links if not _NO_POINTER.search(label)]
            share = len("".join(pointers)) / length
            if share > _MOSTLY_LINKS and len(pointers) >= 2 * _FEWEST_ENTRIES:
                return Signs.CLEAR
            if share > _SOME_LINKS:
                return Signs.SOME
        entries = len(containers[0].select(_LINKED_HEADINGS))
        if entries >= _FEWEST_ENTRIES and length < _LONGEST_TEASER * entries:
            return Signs.CLEAR
    return Signs.SOME if INDEX_URL.search(url, url.find("/", len("https://"))) else Signs.NONE
