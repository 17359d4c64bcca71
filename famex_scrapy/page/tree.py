"""Parse a page into the tree that a browser builds, and remove what a browser doesn't show."""

import re
from dataclasses import dataclass
from typing import Any

import turbohtml
from turbohtml import Element as Element
from turbohtml import Text as Text
from turbohtml.clean import strip_comments_node

from famex_scrapy.page.text import tidy
from famex_scrapy.page.urls import absolute_url

# Never text for a reader. Forms stay: ASP.NET wraps whole pages in one.
_UNSEEN = tuple(
    "script style noscript select button textarea svg title template dialog canvas "
    "datalist noembed noframes rp rt annotation".split()
)
# Their content is a fallback, but their presence shows that a body is not missing.
EMBEDS = frozenset({"audio", "embed", "iframe", "object", "video"})
_EMPTIED = (*_UNSEEN, *EMBEDS)

_HIDDEN_BY_NAME = "[hidden],.sr-only,.visually-hidden,.screen-reader-text,.headerlink"
_MAYBE_HIDDEN = f"[style]:is([style*=display i],[style*=visibility i]),{_HIDDEN_BY_NAME}"
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
# Some sites hide the whole article until a script reveals it. Hidden text is taken for that
# when it is this long, and this share of the page.
_REVEALED_LENGTH = 200
_REVEALED_SHARE = 0.6
# Every string of a page is sought in its title and description, so their length is bounded.
_LONGEST_VALUE = 1000


@dataclass(slots=True)
class Tree:
    """A page's elements, and what its head says. Clean an element before reading its text."""

    body: Element
    base_url: str
    title: str
    meta: dict[str, str]
    linked_data: list[Any]
    declared_language: str
    is_clean: bool = False

    def cleaned_body(self) -> Element:
        self.clean(self.body)
        self.is_clean = True
        return self.body

    def clean(self, element: Element) -> None:
        """Empty the scripts and hidden parts of *element*.

        They stay in place, so that `:nth-of-type` counts as it does in the page's source.
        """
        if self.is_clean:
            return
        for unseen in list(element.iter_elements(_EMPTIED)):
            unseen.clear()
        strip_comments_node(element)
        page_length = 0
        for hidden in element.select(_MAYBE_HIDDEN):
            if not (
                _HIDING_STYLE.search(hidden.attr("style") or "") or hidden.matches(_HIDDEN_BY_NAME)
            ):
                continue
            if (length := _length(hidden)) > _REVEALED_LENGTH:
                page_length = page_length or _length(self.body.remove("script,style"))
                if length > _REVEALED_SHARE * page_length:
                    continue
            if hidden.tag == "img":
                hidden.extract()
            else:
                hidden.clear()


def parse(url: str, html: str) -> Tree:
    document = turbohtml.parse(
        html, positions=False, scripting=True, allow_declarative_shadow_roots=False
    )
    root = document.root
    assert root is not None  # the HTML algorithm always builds one
    title, base_url = "", url
    meta: dict[str, str] = {}
    # Irregular pages have these anywhere, not only in their head.
    for element in root.iter_elements(("meta", "title", "base")):
        if content := element.attr("content"):
            if name := element.attr("name") or element.attr("property") or element.attr("itemprop"):
                meta.setdefault(name.lower(), content[:_LONGEST_VALUE])
        elif element.tag == "title":
            if not title and element.namespace is turbohtml.Namespace.HTML:
                title = tidy(element.text)[:_LONGEST_VALUE]
        elif element.tag == "base" and base_url == url:
            base_url = absolute_url(url, element.attr("href") or "") or url
    body = root.find("body") or Element("body")  # a frameset has none
    language = root.attr("lang") or root.attr("xml:lang") or ""
    return Tree(body, base_url, title, meta, document.json_ld(), language)


def _length(element: Element) -> int:
    return sum(map(len, element.stripped_strings))
