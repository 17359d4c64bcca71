"""Mark where a body's sections start, so that its Markdown can be cut there."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from famex_scrapy.page.parser import HEADING_TAGS, Element, Text
from famex_scrapy.page.text import tidy

# No page's text has this character.
_START = "\x03"
_STARTS = re.compile(rf"^{_START}(?:\n\n|\Z)|\n\n{_START}\Z", re.M)
# An API's signature, or a term that can be linked to, heads its description.
_TERMS = "dt:is([id],.sig,.memname,:has(> .descname),:has(> .term))"
_HEADS = f"{','.join(HEADING_TAGS)},{_TERMS}"
# Markdown can't be cut within these, or they are asides with a heading of their own.
_WHOLES = "li,blockquote,table,address,a,b,strong,i,em,code,del,s"
_LEVEL_OF_A_TERM = 7
_LONGEST_HEADING = 300


class Section(NamedTuple):
    markdown: str
    headings: Sequence[str] = ()
    anchor: str = ""
    url: str = ""  # of its page, if that is a later part of the article
    is_post: bool = False


class Head(NamedTuple):
    level: int
    text: str
    anchor: str
    scope: Element | None = None  # a term heads nothing outside its list


def note_anchors(root: Element) -> list[str]:
    """Return the heads' anchors. Each head gets its place in that list as its only id."""
    heads = root.select(_HEADS)
    anchors = list(map(_anchor, heads))
    for term in root.select("dt[id]"):
        del term.attrs["id"]
    for number, head in enumerate(heads):
        head.attrs["id"] = f"s{number}"
    return anchors


def _anchor(head: Element) -> str:
    """It stands on the heading, on the section that this opens, in it, or right before it."""
    places = [head]
    while len(places) < 4 and isinstance(parent := places[-1].parent, Element):
        if not _opens(places[-1]) or not parent.matches(
            "section,header,[class*=sect],[class*=title]"
        ):
            break
        places.append(parent)
    places += head.select("[id],a[name]")[:1]
    for sibling in islice(head.previous_siblings, 4):
        if sibling.text.strip():
            break
        if isinstance(sibling, Element) and sibling.tag in {"a", "span"}:
            places.append(sibling)
    return next(filter(None, (place.attr("id") or place.attr("name") for place in places)), "")


def _opens(element: Element) -> bool:
    return not any(sibling.text.strip() for sibling in islice(element.previous_siblings, 8))


def take_heads(root: Element, anchors: list[str]) -> dict[Element, Head]:
    """Read the sanitised heads, and take their ids away again."""
    heads = {}
    for head in root.select("[id]"):
        anchor = anchors[int(str(head.attrs.pop("id"))[1:])]
        if (text := tidy(head.text)[:_LONGEST_HEADING]) and not head.closest(_WHOLES):
            if head.tag == "dt":
                lists = [e for e in head.ancestors if isinstance(e, Element) and e.tag == "dl"]
                heads[head] = Head(_LEVEL_OF_A_TERM + len(lists), text, anchor, head.closest("dl"))
            else:
                heads[head] = Head(int(head.tag[1]), text, anchor)
    return heads


def mark_starts(root: Element, heads: dict[Element, Head]) -> list[Section]:
    """Put a mark before each section but the first. Return them all, still without Markdown."""
    # After a list of terms, the text belongs to the section around that list again.
    after = set(filter(None, map(_next_element, {h.scope for h in heads.values() if h.scope})))
    path: list[Head] = []
    sections = [Section("")]
    for element in list(root.iter_elements()) if after else heads:
        if (head := heads.get(element)) or element in after:
            above = set(element.ancestors) if head is None or any(h.scope for h in path) else set()
            path = [h for h in path if not h.scope or h.scope in above]
            path = [*(h for h in path if h.level < head.level), head] if head else path
            anchor = path[-1].anchor if path else ""
            sections.append(Section("", [h.text for h in path], anchor))
            element.insert_before(Element("p", children=[Text(_START)]))
    return sections


def _next_element(scope: Element) -> Element | None:
    """Return what follows a list of terms, if that can start a section."""
    for around in (scope, *scope.ancestors):
        for node in around.next_siblings:
            if isinstance(node, Text) and node.data.strip():
                return None
            if isinstance(node, Element):
                return None if node.tag in {"ul", "ol"} else node  # two lists would become one
    return None


def filled(markdown: str, sections: list[Section]) -> tuple[str, list[Section]]:
    """Return the Markdown without the marks, and the sections that have any of it."""
    parts = [part.strip("\n") for part in _STARTS.split(markdown)]
    if len(parts) != len(sections):  # a mark has ended up within a line
        markdown = re.sub(rf"{_START}\s*", "", markdown)
        return markdown, [Section(markdown)]
    pairs = zip(sections, parts, strict=True)
    return "\n\n".join(filter(None, parts)), [
        s._replace(markdown=text) for s, text in pairs if text
    ]
