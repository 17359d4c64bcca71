"""A page's pictures and attachments, as absolute URLs with their labels."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from famex_scrapy.page.text import tidy
from famex_scrapy.page.tree import Element
from famex_scrapy.page.urls import absolute_url

Link = dict[str, str]

_EXTENSIONS = "pdf|docx?|xlsx?|pptx?|wps|et|ofd|rtf|od[tsp]|csv|zip|rar|7z|ceb|hwp|epub"
_EXTENSION = re.compile(rf"\.(?:{_EXTENSIONS})(?:$|[?#&])", re.M)
# Many CMSs serve files through a script, and only the label names the file.
_DOWNLOAD_WORDS = ("down", "attach", "getfile")
DOCUMENT_NAME = re.compile(rf"\.(?i:{_EXTENSIONS})(?![A-Za-z0-9])")
# A notice's list of files stands at most this many levels above its container.
_LEVELS_BESIDE = 4
_FRAME = "nav,aside,footer,header,.footer,#footer,.foot,.sidebar,#sidebar"
# Lazy loaders keep a placeholder in `src`.
_IMAGE_SOURCES = ("data-src", "data-original", "data-lazy-src", "zoomfile", "src")
# In pixels: icons, spacers and counters are smaller.
_SMALLEST_PICTURE = 48
_ICON = re.compile(r"\bicons?(?![a-z])|smil(?:ey|ie)|emoji|spacer|blank\.|filetype|/sysimage/")


def image_source(image: Element) -> str:
    for name in _IMAGE_SOURCES:
        if source := image.attr(name):
            return source
    return ""


def pictures(images: Iterable[Element], base_url: str) -> list[Link]:
    found: dict[str, Link] = {}
    for image in images:
        source = image_source(image)
        if not source or _is_small(image) or _ICON.search(source[-60:].lower()):
            continue
        if url := absolute_url(base_url, source):
            label = tidy(image.attr("alt") or image.attr("title") or "")
            found.setdefault(url, {"url": url, "label": label})
    return list(found.values())


def attachments_around(
    containers: Sequence[Element], base_url: str
) -> tuple[list[Link], list[Link]]:
    """Return the documents linked from within *containers*, and those linked from beside them."""
    if not containers:
        return [], []
    area = containers[0]
    for ancestor in islice(area.ancestors, _LEVELS_BESIDE):
        if isinstance(ancestor, Element):
            area = ancestor
    anchors = list(area.iter_elements("a"))
    targets = [anchor.attr("href") or "" for anchor in anchors]
    joined = "\n".join(targets).lower()
    if not (_EXTENSION.search(joined) or any(map(joined.__contains__, _DOWNLOAD_WORDS))):
        return [], []
    own = {anchor for container in containers for anchor in container.iter_elements("a")}
    found: dict[str, tuple[bool, Link]] = {}
    for anchor, target in zip(anchors, targets, strict=True):
        if _is_document(anchor, target.lower()) and (url := absolute_url(base_url, target)):
            if anchor in own or not anchor.closest(_FRAME):
                _, link = found.setdefault(url, (anchor in own, {"url": url, "label": ""}))
                link["label"] = link["label"] or tidy(anchor.text or anchor.attr("title") or "")
    return (
        [link for inside, link in found.values() if inside],
        [link for inside, link in found.values() if not inside],
    )


def _is_document(anchor: Element, target: str) -> bool:
    if _EXTENSION.search(target):
        return True
    return any(map(target.__contains__, _DOWNLOAD_WORDS)) and bool(
        DOCUMENT_NAME.search(anchor.text)
    )


def _is_small(image: Element) -> bool:
    for name in ("width", "height"):
        pixels = image.attr(name)
        if pixels and pixels.isdecimal() and len(pixels) < 4 and int(pixels) < _SMALLEST_PICTURE:
            return True
    return False
