"""The documents that a page links to, as absolute URLs with their labels."""

import re
from collections.abc import Container, Sequence
from itertools import islice

from famex_scrapy.page.frame import is_in_frame
from famex_scrapy.page.keys import file_key
from famex_scrapy.page.parser import Element, attribute_reader
from famex_scrapy.page.text import tidy
from famex_scrapy.page.urls import absolute_url
from famex_scrapy.vocabulary import FRAME

Link = dict[str, str]

_EXTENSIONS = "pdf|docx?|xlsx?|pptx?|wps|et|ofd|rtf|od[tsp]|csv|zip|rar|7z|ceb|hwp|epub"
_EXTENSION = re.compile(rf"\.(?:{_EXTENSIONS})(?=\s*$|[?#&;])", re.M)
# Many CMSs serve files through a script, and only the label names the file.
_SCRIPT_WORDS = ("down", "attach", "file", "upload")
DOCUMENT_NAME = re.compile(rf"\.(?i:{_EXTENSIONS})(?![A-Za-z0-9])")
_TARGETS = attribute_reader("descendant::a/@href")
# A notice's list of files stands at most this many levels above its container.
_LEVELS_BESIDE = 4
_AROUND_PAGES = f"{FRAME},header"


def attachments_around(
    containers: Sequence[Element], base_url: str, boilerplate: Container[str] = ()
) -> list[Link]:
    """Return the documents linked from within *containers*, then those linked from beside them.

    A link beside them counts unless its target is in the site's *boilerplate*.
    """
    area = containers[0]
    for ancestor in islice(area.ancestors, _LEVELS_BESIDE):
        if isinstance(ancestor, Element):
            area = ancestor
    if not (anchors := document_links(area)):
        return []
    inside = set(containers)
    found: dict[str, tuple[bool, Link]] = {}
    for anchor in anchors:
        target, is_inside = anchor.attr("href") or "", not inside.isdisjoint(anchor.ancestors)
        is_shared = file_key(target) in boilerplate
        if is_inside or not (is_shared or is_in_frame(anchor, containers[0], frame=_AROUND_PAGES)):
            if url := absolute_url(base_url, target):
                _, link = found.setdefault(url, (is_inside, {"url": url, "label": ""}))
                link["label"] = link["label"] or tidy(anchor.text or anchor.attr("title") or "")
    return [link for _, link in sorted(found.values(), key=lambda pair: not pair[0])]


def document_links(area: Element) -> list[Element]:
    """Most pages have none, which one search of all their links' targets shows."""
    targets = "\n".join(_TARGETS(area)).lower()
    signs = {*_EXTENSION.findall(targets), *filter(targets.__contains__, _SCRIPT_WORDS)}
    suspects = area.select(",".join([f"a[href*='{sign}' i]" for sign in signs])) if signs else []
    return list(filter(_is_document, suspects))


def _is_document(anchor: Element) -> bool:
    target = (anchor.attr("href") or "").lower()
    if _EXTENSION.search(target):
        return True
    return bool(DOCUMENT_NAME.search(anchor.text)) and any(map(target.__contains__, _SCRIPT_WORDS))
