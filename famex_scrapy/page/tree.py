"""Parse a page into the tree that a browser would show."""

import re
from dataclasses import dataclass
from typing import Any

import turbohtml
from turbohtml import Element as Element
from turbohtml import Text as Text
from turbohtml.clean import strip_comments_node

# Never text for a reader. Forms stay: ASP.NET wraps whole pages in one.
_UNSEEN = frozenset(
    "annotation annotation-xml button canvas datalist dialog noembed noframes noscript rp rt "
    "select style svg template textarea".split()
)
# Their content is a fallback, but their presence shows that a body is not missing.
EMBEDS = frozenset({"audio", "embed", "iframe", "object", "video"})
_OF_INTEREST = _UNSEEN | EMBEDS | {"base", "meta", "script", "title"}

_MAYBE_HIDDEN = (
    "[style*=none i],[style*=hidden i],[hidden],"
    ".sr-only,.visually-hidden,.screen-reader-text,.headerlink"
)
_SHOWN_STYLE = re.compile(r"(?!.*(?:display\s*:\s*none|visibility\s*:\s*hidden))", re.I | re.S)
_HIDDEN_OTHERWISE = "[hidden],.sr-only,.visually-hidden,.screen-reader-text,.headerlink"
# Some sites hide the whole article until a script reveals it. Hidden text is taken for that
# when it is this long, and this share of the page.
_REVEALED_LENGTH = 200
_REVEALED_SHARE = 0.6


@dataclass(frozen=True, slots=True)
class Tree:
    """A page's visible elements, and what its head says."""

    body: Element
    base_url: str
    title: str
    meta: dict[str, str]
    linked_data: list[Any]
    declared_language: str


def parse(url: str, html: str) -> Tree:
    """Return the tree of *html*, without scripts, comments and hidden text."""
    document = turbohtml.parse(
        html, positions=False, scripting=True, allow_declarative_shadow_roots=False
    )
    root = document.root
    assert root is not None  # the HTML algorithm always builds one
    body = root.find("body") or Element("body")  # a frameset has none
    title = ""
    base_url = url
    meta: dict[str, str] = {}
    linked_data = None
    for element in list(root.iter_elements(_OF_INTEREST)):
        tag = element.tag
        if tag == "script":
            if linked_data is None and element.attr("type") == "application/ld+json":
                linked_data = document.json_ld()
        elif tag == "meta":
            name = element.attr("name") or element.attr("property") or element.attr("itemprop")
            if name and (content := element.attr("content")):
                meta.setdefault(name.lower(), content)
            continue
        elif tag == "title":
            if not title and element.namespace is turbohtml.Namespace.HTML:
                title = " ".join(element.text.split())
        elif tag == "base":
            base_url = document.base_url(url)
        elif tag in EMBEDS:
            element.clear()
            continue
        element.extract()
    strip_comments_node(body)
    _empty_hidden(body)
    language = root.attr("lang") or root.attr("xml:lang") or ""
    return Tree(body, base_url, title, meta, linked_data or [], language)


def _empty_hidden(body: Element) -> None:
    """Empty rather than remove, so that `:nth-of-type` counts as it does in the source."""
    page_length = 0
    for element in body.select(_MAYBE_HIDDEN):
        if _SHOWN_STYLE.match(element.attr("style") or "") and not element.matches(
            _HIDDEN_OTHERWISE
        ):
            continue
        length = _visible_length(element)
        if length > _REVEALED_LENGTH:
            page_length = page_length or _visible_length(body)
            if length > _REVEALED_SHARE * page_length:
                continue
        if element.tag == "img":
            element.extract()
        else:
            element.clear()


def _visible_length(element: Element) -> int:
    return sum(map(len, element.stripped_strings))
