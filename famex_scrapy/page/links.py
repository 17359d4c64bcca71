"""The documents that a page links to, as absolute URLs with their labels."""

import re
from collections.abc import Callable, Sequence
from itertools import islice

from famex_scrapy.page.tags import Element
from famex_scrapy.page.text import tidy
from famex_scrapy.page.urls import absolute_url

Link = dict[str, str]

_EXTENSIONS = "pdf|docx?|xlsx?|pptx?|wps|et|ofd|rtf|od[tsp]|csv|zip|rar|7z|ceb|hwp|epub"
_EXTENSION = re.compile(rf"\.(?:{_EXTENSIONS})(?:\s*$|[?#&;])", re.M)
DOCUMENT_NAME = re.compile(rf"\.(?i:{_EXTENSIONS})(?![A-Za-z0-9])")
# A notice's list of files stands at most this many levels above its container.
_LEVELS_BESIDE = 4
_BOILERPLATE = "nav,aside,footer,header,.footer,#footer,.foot,.sidebar,#sidebar"


def attachments_around(
    containers: Sequence[Element], base_url: str, is_own: Callable[[str], bool] = bool
) -> list[Link]:
    """Return the documents linked from within *containers*, then those linked from beside them.

    A link beside them counts if *is_own* says that its target is not the whole site's.
    """
    area = containers[0]
    for ancestor in islice(area.ancestors, _LEVELS_BESIDE):
        if isinstance(ancestor, Element):
            area = ancestor
    anchors = list(area.iter_elements("a"))
    targets = [anchor.attr("href") or "" for anchor in anchors]
    if not _may_be_document("\n".join(targets).lower()):
        return []
    own = {anchor for container in containers for anchor in container.iter_elements("a")}
    found: dict[str, tuple[bool, Link]] = {}
    for anchor, target in zip(anchors, targets, strict=True):
        if is_document(anchor, target.lower()) and (url := absolute_url(base_url, target)):
            if anchor in own or (is_own(target) and not anchor.closest(_BOILERPLATE)):
                _, link = found.setdefault(url, (anchor in own, {"url": url, "label": ""}))
                link["label"] = link["label"] or tidy(anchor.text or anchor.attr("title") or "")
    return [link for _, link in sorted(found.values(), key=lambda pair: not pair[0])]


def is_document(anchor: Element, target: str) -> bool:
    """*target* is in lower case."""
    if _EXTENSION.search(target):
        return True
    return _has_script_word(target) and bool(DOCUMENT_NAME.search(anchor.text))


def _may_be_document(targets: str) -> bool:
    return _has_script_word(targets) or bool(_EXTENSION.search(targets))


def _has_script_word(target: str) -> bool:
    """Many CMSs serve files through a script, and only the label names the file."""
    return "down" in target or "attach" in target or "file" in target or "upload" in target
