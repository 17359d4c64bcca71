"""A page's documents and pictures, as absolute URLs with their labels."""

import re
from collections.abc import Container, Iterable, Sequence
from itertools import islice
from urllib.parse import parse_qsl, urljoin

from famex_scrapy.page.frame import is_in_frame
from famex_scrapy.page.parser import Element, attribute_reader
from famex_scrapy.page.text import file_key, tidy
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
_VIEWERS = ("iframe", "embed", "object", "script")
_IN_A_CALL = re.compile(r"""["']([^"'\s<>+]*[\w%]\.pdf(?:\?[^"'\s<>]*)?)["']""", re.I)
# In characters: a longer script is a library, if it has any code in braces.
_LONGEST_CALL = 3000
# Cleaning empties scripts. One that names documents keeps them, quoted, in this attribute.
SCRIPT_DOCUMENTS = "_documents"

# A link around a picture enlarges it, or else makes it a teaser for another page.
_PICTURE_LINK = re.compile(r"\.(?:jpe?g|png|gif|webp|avif)\b|^#", re.I)
# Lazy loaders keep a placeholder in `src`.
_LAZY_SOURCES = (
    *("data-src", "data-original", "data-lazy-src", "data-actualsrc", "data-original-src"),
    *("data-lazy", "data-echo", "data-url", "lazy-src", "zoomfile", "file"),
)
_LAZY_NAMES = frozenset(_LAZY_SOURCES)
_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:,+(?=\s|$)|\s+(?:(\d{1,5}(?:\.\d+)?)[wx])?[^,]*|$)")
_PLACEHOLDER = re.compile(
    r"^data:|^about:|placeholder|blank\.|spacer|transparent|lazy|/1x1|loading"
)
# In pixels: icons, spacers and counters are smaller.
_SMALLEST_PICTURE = 48
_ICON = re.compile(r"\bicons?(?![a-z])|smil(?:ey|ie)|emoji|spacer|blank\.|filetype|/sysimage/")
_BUTTON_LABELS = frozenset("+-*")
_NOT_THE_ARTICLES = f"{FRAME},[class*=avatar],[class*=author],[class*=logo],[class*=share]"


def attachments_around(
    containers: Sequence[Element],
    base_url: str,
    boilerplate: Container[str] = (),
    *,
    is_short: bool = False,
) -> list[Link]:
    """Return the documents linked from within *containers*, then those linked from beside them.

    A link beside them counts unless its target is in the site's *boilerplate*.
    """
    area = containers[0]
    for ancestor in islice(area.ancestors, _LEVELS_BESIDE):
        if isinstance(ancestor, Element):
            area = ancestor
    targets = [(anchor, anchor.attr("href") or "") for anchor in document_links(area)]
    # A short body may be only the caption of a document that stands beside it.
    for root in [area] if is_short else containers:
        for viewer in root.iter_elements(_VIEWERS):
            targets += [(viewer, target) for target in shown_documents(viewer)]
    inside = set(containers)
    found: dict[str, tuple[bool, Link]] = {}
    for anchor, target in targets:
        is_inside = not inside.isdisjoint(anchor.ancestors)
        is_shared = file_key(target) in boilerplate
        if is_inside or not (is_shared or is_in_frame(anchor, containers[0], frame=_AROUND_PAGES)):
            if url := absolute_url(base_url, target):
                _, link = found.setdefault(url, (is_inside, {"url": url, "label": ""}))
                label = (anchor.tag == "a" and anchor.text) or anchor.attr("title") or ""
                link["label"] = link["label"] or tidy(label)
    return [link for _, link in sorted(found.values(), key=lambda pair: not pair[0])]


def shown_documents(viewer: Element) -> list[str]:
    """Return the documents that a frame, a plug-in or a script's call shows in the page."""
    if viewer.tag == "script":
        source = viewer.attr(SCRIPT_DOCUMENTS) or viewer.text
        # A call's data may be long, as with a picture of each of the document's pages.
        is_call = len(source) < _LONGEST_CALL or "{" not in source
        return _IN_A_CALL.findall(source) if is_call and ".pdf" in source.lower() else []
    address = viewer.attr("src") or viewer.attr("data") or viewer.attr("data-src") or ""
    # A viewer has the document's address in its query, relative to its own.
    query = address.partition("?")[2].partition("#")[0]
    if named := [
        value
        for _, value in parse_qsl(query[:_LONGEST_CALL])
        if "/" in value and _EXTENSION.search(value.lower())
    ]:
        return [urljoin(address, named[0]) if named[0][0] == "." else named[0]]
    is_document = _EXTENSION.search(address.lower()) or viewer.attr("type") == "application/pdf"
    return [address.partition("#")[0]] if address and is_document else []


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


def image_source(image: Element) -> str:
    """Return the plain source if it is real, or else the largest that the image offers."""
    source = image.attr("src") or ""
    if not _LAZY_NAMES.isdisjoint(image.attrs):
        source = next(filter(None, map(image.attr, _LAZY_SOURCES)), None) or source
    if _is_real(source):
        return source
    picture = image.closest("picture")
    others = picture.select("source") if picture else []
    for element in (image, *others):
        for offered in filter(None, map(element.attr, _SETS)):
            largest = max(_CANDIDATE.findall(offered), key=lambda c: float(c[1] or 1), default=None)
            if largest and _is_real(largest[0]):
                return str(largest[0])
    return source


def _is_real(source: str | None) -> bool:
    return bool(source and not _PLACEHOLDER.search(source[:6] + source[6:][-40:]))


def pictures(images: Iterable[Element], base_url: str) -> list[Link]:
    found: dict[str, Link] = {}
    for image in images:
        source = image_source(image)
        if not source or is_small(image) or _ICON.search(source[-60:].lower()):
            continue
        if image.attr("alt") not in _BUTTON_LABELS and (url := absolute_url(base_url, source)):
            label = tidy(image.attr("alt") or image.attr("title") or "")
            found.setdefault(url, {"url": url, "label": label})
    return list(found.values())


def pictures_beside(
    headline: Element, last: Element | None, boilerplate: Container[str]
) -> list[Element]:
    """Return the images in the article's wrapper, up to its *last* container if it has text."""
    above_last = set((last or headline).ancestors)
    area = next(element for element in headline.ancestors if element in above_last)
    if not isinstance(area, Element) or (last and area.tag in {"body", "html"}):
        return []
    images = []
    for element in area.iter_elements(("img", (last or headline).tag)) if area.find("img") else ():
        if element == last:
            break
        if element.tag == "img" and file_key(image_source(element)) not in boilerplate:
            link = element.closest("a[href]")
            is_teaser = link and not _PICTURE_LINK.search(link.attr("href") or "")
            if not (is_teaser or is_in_frame(element, headline, frame=_NOT_THE_ARTICLES)):
                images.append(element)
    return images


def is_small(image: Element) -> bool:
    sides = filter(str.isdecimal, (image.attr("width") or "", image.attr("height") or ""))
    return any(len(pixels) < 4 and int(pixels) < _SMALLEST_PICTURE for pixels in sides)
