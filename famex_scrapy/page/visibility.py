"""Remove what is no text for a reader. Text that a reader can open stays."""

import re
from collections import Counter
from copy import copy
from functools import cached_property
from itertools import islice

from famex_scrapy.page.links import SCRIPT_DOCUMENTS, shown_documents
from famex_scrapy.page.parser import EMBED_TAGS, HEADING_TAGS, Element, Node, Sought
from famex_scrapy.page.styles import BY_STYLE
from famex_scrapy.page.text import count_full_stops, size_of
from famex_scrapy.vocabulary import DATE_LIKE, OVERLAYS, PANELS

# Forms are not among them: ASP.NET wraps whole pages in one.
NO_TEXT = EMBED_TAGS | frozenset(
    "script style noscript select textarea svg title template dialog canvas datalist noembed "
    "noframes rp rt annotation button".split()
)
# Classes that style sheets hide, or that name a control: text for screen readers, Sphinx's
# permalinks and source links, the edit links of wikis, and tooltips.
_HIDDEN_BY_NAME = (
    ".sr-only,.visually-hidden,.screen-reader-text,.headerlink,[class*=editsection],div.ttc,"
    ".viewcode-link,.viewcode-back,[role=tooltip],.tooltiptext,.tooltip-text,.tooltip-content"
)
MAYBE_HIDDEN = Sought(
    f"[style]:is([style*=none i][style*=display i],[style*=visibility]),[hidden],{_HIDDEN_BY_NAME}"
)
_HIDING_STYLE = re.compile(
    r"display(?<![\w-].{7})\s*:\s*none|visibility(?<![\w-].{10})\s*:\s*hidden"
)
# Words in the id, class or role of what opens over the page, and of what opens within it.
_OVERLAY = re.compile(
    rf"{OVERLAYS}|pop|lightbox|overlay|menu|nav|drop-?down|tooltip|\btip|login|sign-?(?:in|up)"
    r"|password|error|success|alert|share|print|mobile|paywall"
)
_PANEL = re.compile(
    rf"{PANELS}|(?<![a-z])tab(?!le)|panel|expand|spoiler|toggle|answer|more|page_?-?\d"
)
# An overlay's name may stand on a wrapper this many levels up.
_LEVELS_NAMED = 2
# In bytes: hidden text without a telling name counts from a sentence of this size on.
_LEAST_PROSE = 80
# Hidden text with this share of the page's is the article, whatever its name: a script reveals it.
_REVEALED_SHARE = 0.6
_REVEALED_SIZE = 200
# In bytes: a button that opens a panel has a question or a heading on it, not "More".
_LEAST_QUESTION = 20
_PERMALINK_MARKS = frozenset({"#", "¶", "§", "🔗", "↑", "\u200b"})
# In characters: the longest label of a link that stands beside every heading.
_LONGEST_CONTROL = 20
_DATE = re.compile(DATE_LIKE)
_PHOTOGRAPH = re.compile(r"\.(?:jpe?g|webp|avif)\b|upload|/media/", re.I)
_BRACKETS = "[]()【】 \n"
_HEADINGS = HEADING_TAGS | {"dt"}


def empty_non_text(body: Element) -> None:
    """Elements are emptied in place, so that `:nth-of-type` counts as in the page's source."""
    for element in list(body.iter_elements(NO_TEXT)):
        if element.tag == "script" and (documents := shown_documents(element)):
            element.attrs[SCRIPT_DOCUMENTS] = str(documents)
        elif element.tag in {"video", "audio"} and (source := element.select_one("source[src]")):
            element.attrs.setdefault("src", source.attr("src"))
        if element.tag != "button":
            element.clear()
        elif not _is_heading_button(element):
            images = list(element.iter_elements("img"))  # a button around a picture enlarges it
            element.clear()
            element.extend([image for image in images if _is_large(image)])


def remove_hidden(body: Element, classes: str, whole_page: Element) -> list[Node]:
    """*body* is the *whole_page*, or a copy of a part of it. Return what was removed."""
    removed: list[Node] = []
    if not (found := MAYBE_HIDDEN.within(body, classes)):
        return removed
    page = _PageText(whole_page, has_scripts=body != whole_page)
    # Inner ones first: a hidden panel is judged without the hidden menus in it.
    for element in reversed(found):
        if (is_styled := is_hidden(element)) and element.tag == "img":
            element.extract()
        elif not _can_be_opened(element, page) if is_styled else element.matches(_HIDDEN_BY_NAME):
            removed += element.children
            element.clear()
    return removed


def is_hidden(element: Element) -> bool:
    style = element.attr("style")
    return element.attr("hidden") is not None or bool(style and _HIDING_STYLE.search(style.lower()))


class _PageText:
    """Reads a page's strings when first asked: most pages hide no prose."""

    def __init__(self, body: Element, *, has_scripts: bool) -> None:
        self._body, self._has_scripts = body, has_scripts

    @cached_property
    def _counts(self) -> Counter[str]:
        body = copy(self._body).remove("script,style,noscript") if self._has_scripts else self._body
        return Counter(body.stripped_strings)

    @cached_property
    def size(self) -> int:
        return size_of("".join(self._counts.elements()))

    def size_repeated(self, strings: list[str]) -> int:
        """Return how much of *strings* also stands elsewhere on the page."""
        own = Counter(strings)
        return sum(size_of(text) * n for text, n in own.items() if self._counts[text] > n)


def _can_be_opened(element: Element, page: _PageText) -> bool:
    """Tell an accordion, a tab or a further page from a dialog, a menu or a copy for scripts."""
    strings = list(element.stripped_strings)
    if not strings:
        return False
    if element.attr("hidden") == "until-found" or element.attr("role") == "tabpanel":
        return True
    text, names = " ".join(strings), _names(element)
    if element.tag in {"li", "tr"} and _DATE.search(text) and element.find("a"):
        return True  # a row of a list whose pages a script switches
    size = size_of(text)
    if size > _REVEALED_SIZE and size > _REVEALED_SHARE * page.size:
        return True
    wrappers = [e for e in islice(element.ancestors, _LEVELS_NAMED) if isinstance(e, Element)]
    if _OVERLAY.search(names) or any(_is_overlay(wrapper) for wrapper in wrappers):
        return False
    linked = size_of("".join(link.text.strip() for link in element.iter_elements("a")))
    if 2 * linked > size or element.select_one("input:not([type=hidden])") or text[0] in "{[<":
        return False
    is_panel = _PANEL.search(" ".join([names, *map(_names, wrappers[:1])]))
    # A script may show what an attribute hides. A lone paragraph that a style sheet hides stays so.
    is_lone = element.attr("hidden") == BY_STYLE and not (element.attr("id") or element.find("p"))
    is_prose = size >= _LEAST_PROSE and count_full_stops(text) and not is_lone
    if not (is_panel or is_prose or element.select_one("pre,table")):
        return False
    # A summary for search engines repeats the body. Tabs of code may well share their words.
    return bool(is_panel) or 2 * page.size_repeated(strings) < size


def _is_overlay(wrapper: Element) -> bool:
    """A class such as "has-menu" around the whole page names no overlay."""
    is_named = wrapper.tag != "body" and _OVERLAY.search(_names(wrapper))
    return bool(is_named) and wrapper.find("h1") is None


def _names(element: Element) -> str:
    parts = (element.tag, element.attr("id"), element.attr("class"), element.attr("role"))
    return " ".join(filter(None, parts)).lower()


def _is_heading_button(button: Element) -> bool:
    """An accordion's headings are buttons."""
    text = button.text.strip()
    if not text:
        return False
    if (heading := button.closest("h1,h2,h3,h4,h5,h6,dt,th,summary")) is not None:
        return 2 * len(text) > len(heading.text.strip())
    opens = button.attr("aria-expanded") is not None or _PANEL.search(_names(button))
    is_question = bool(opens) and size_of(text) >= _LEAST_QUESTION
    return is_question or any(button.iter_elements(HEADING_TAGS))


def _is_large(image: Element) -> bool:
    width = image.attr("width") or ""
    has_sizes = image.attr("srcset") or image.attr("sizes")
    return bool(has_sizes or len(width) > 2 or _PHOTOGRAPH.search(image.attr("src") or ""))


def remove_heading_controls(body: Element) -> None:
    """Remove permalink marks, and a link such as "edit" that stands beside several headings."""
    by_label: dict[str, list[Element]] = {}
    with_parts = [heading for heading in body.iter_elements(_HEADINGS) if len(heading) > 1]
    for heading, link in [(h, link) for h in with_parts for link in h.find_all("a")]:
        label = link.text.strip()
        if 0 < len(label) <= _LONGEST_CONTROL and label != heading.text.strip():
            wrapper = link.parent
            is_wrapped = isinstance(wrapper, Element) and wrapper.text.strip(_BRACKETS) == label
            control = wrapper if is_wrapped and isinstance(wrapper, Element) else link
            if label in _PERMALINK_MARKS:
                by_label.setdefault("", []).append(control)
            elif control.text.lstrip()[:1] in _BRACKETS or "edit" in (link.attr("href") or ""):
                by_label.setdefault(label, []).append(control)
    for label, controls in by_label.items():
        for control in controls if not label or len(controls) > 1 else ():
            control.clear()
