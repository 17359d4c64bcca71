"""Choose a page's title: the visible headline that the titles in its head confirm."""

import html
import re
from collections.abc import Collection, Container, Iterable, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from famex_scrapy.fields.dates import read_date
from famex_scrapy.fields.linked_data import LinkedData
from famex_scrapy.page.blocks import excerpt, read_blocks
from famex_scrapy.page.cleaning import readable
from famex_scrapy.page.parser import HEADING_TAGS, Element, Text, text_nodes
from famex_scrapy.page.text import masked_key, only_letters, size_of, tidy
from famex_scrapy.page.tree import Tree
from famex_scrapy.vocabulary import ELLIPSES

# What shares a headline's element without being part of it.
_BESIDE_HEADLINE = (
    "time,nav,ul,ol,[class*=kicker i],[class*=overline i],[class*=topline i],[class*=dachzeile i],"
    "[class*=eyebrow i],[class*=roofline i],[class*=supertitle i],[class*=pretitle i],.badge,"
    ".label,[class*=categor i],[class*=date],[class*=toc],.ingroups"
)
_HEADLINE_ITSELF = "[class*=headline i],[itemprop~=headline]"
_LOGOS = "[class*=logo i],[id*=logo i],.site-title,#site-title,.site-name,.blog-title,#blog-title"
_HOME = re.compile(r"(?:(?:https?:)?//[^/]+)?/(?:index\.\w+)?|https?://[^/]+")
# A plan has this source if the template's slot has not always been the headline.
_COMPARED = "headline compared with the head's titles"
_MOST_RIVALS, _MOST_HEADINGS = 4, 20
# A text that shares this much of its wording with a stated title is confirmed by it.
_CONFIRMED = 0.7
# Only one that a title all but quotes outweighs an <h1>.
_QUOTED = 0.9
# In bytes.
_LONGEST = 500
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060"))

# A hyphen between Latin letters or digits joins a word; anywhere else it separates.
_SEPARATOR = re.compile(
    r"(\s*[|｜]+\s*|\s+(?:[-–—·•»«>/]+|::)\s+|-{2,}|(?<![A-Za-z0-9])[-_]|[-_](?![A-Za-z0-9]))"
)
_STATED = ("articletitle", "og:title", "twitter:title", "citation_title", "dc.title")
_MOST_STATED = 4


class Headline(NamedTuple):
    text: str | None
    element: Element | None


def read_headline(
    tree: Tree,
    slots: list[Element],
    site_names: Collection[str],
    boilerplate: Container[str],
    plan: Container[str] | None,
) -> tuple[Headline, list[str]]:
    """Take the template's slot, where the head quotes it or the *plan* has never seen it mislead.

    Also return what a plan should know from now on.
    """
    own = _in_slot(tree, slots[0], site_names, boilerplate) if slots else None
    is_quoted = own and len(slots) == 1 and 2 * len(own) > len(tree.title) and own in tree.title
    if own and (is_quoted or (plan is not None and _COMPARED not in plan)):
        return Headline(own, slots[0]), []
    found = find_headline(tree, slots[:_MOST_RIVALS], site_names, boilerplate)
    return found, [_COMPARED] if own and found.text != own else []


def _in_slot(
    tree: Tree, slot: Element, site_names: Collection[str], boilerplate: Container[str]
) -> str | None:
    """Return the slot's text, if nothing about it needs a closer look."""
    shown = readable(slot, tree)
    text = tidy(shown.text)
    if text not in tree.title:
        has_parts = len(shown) > 1 and len(list(islice(shown.stripped_strings, 2))) > 1
        if has_parts or text in boilerplate or text.endswith(ELLIPSES):
            return None
    if text in site_names or size_of(text) > _LONGEST:
        return None
    return text if text.isprintable() else text.translate(_INVISIBLE)


def find_headline(
    tree: Tree,
    slots: Sequence[Element] = (),
    site_names: Collection[str] = (),
    boilerplate: Container[str] = (),
) -> Headline:
    """Compare the template's *slots*, and then the page's headings, with the head's titles."""
    declared = declared_title(tree, site_names)
    stated = [*filter(None, [declared]), *stated_titles(tree)]
    names = {*site_names, tree.meta.get("og:site_name"), tree.meta.get("sitename")}

    def candidates(elements: Iterable[Element]) -> list[tuple[float, Headline]]:
        found = [Headline(_text_of(readable(e, tree), stated), e) for e in elements]
        return [
            (_support(text, stated), Headline(text, element))
            for text, element in found
            if text and text not in names and size_of(text) <= _LONGEST
        ]

    support, own = _best(candidates(slots))
    if own.text and own.text.endswith(ELLIPSES) and declared:
        if declared.startswith(own.text.rstrip(" .…")) and not declared.endswith(ELLIPSES):
            return _quoted(tree, declared, boilerplate)
    if support >= _CONFIRMED:
        return own
    headings = candidates(islice(tree.body.iter_elements(HEADING_TAGS), _MOST_HEADINGS))
    other_support, other = _best(headings)
    is_own = own.text and (support > 0.2 or masked_key(own.text) not in boilerplate or not declared)
    if is_own and own.element and not _is_logo(own.element):
        is_main = own.element.closest("h1") or own.element.select_one("h1")
        return other if other_support >= (_QUOTED if is_main else _CONFIRMED) > 2 * support else own
    if other_support >= _CONFIRMED:
        return other
    for _, first in headings:
        if first.element and first.element.tag == "h1" and not _is_logo(first.element):
            if masked_key(first.text or "") not in boilerplate:
                return first
    return _quoted(tree, declared, boilerplate) if declared else own


def _best(candidates: list[tuple[float, Headline]]) -> tuple[float, Headline]:
    return max(candidates, key=lambda pair: round(pair[0], 1), default=(0, Headline(None, None)))


def _support(text: str, stated: list[str]) -> float:
    """Return the share of pairs of letters that *text* has in common with a stated title."""
    ours = _pairs(text)
    shares = (2 * len(ours & theirs) / (len(ours) + len(theirs)) for theirs in map(_pairs, stated))
    share = max(shares, default=0)
    # A title may go on with the site's name, and a heading may start with its section's number.
    words = only_letters(text.lstrip("0123456789. "))
    opens_title = len(words) > 3 and any(only_letters(title).startswith(words) for title in stated)
    return max(share, _CONFIRMED) if opens_title and share > 0.2 else share


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(f" {only_letters(text)} "))


def _is_logo(element: Element) -> bool:
    """The site's name links to its home page."""
    link = element.closest("a[href]") or element.select_one("a[href]")
    if link and _HOME.fullmatch(link.attr("href") or "") and link.text.strip():
        return True
    return element.matches(_LOGOS)


def _text_of(element: Element, stated: list[str]) -> str:
    """Leave out a kicker, a date line or a button that shares the headline's element."""
    if len(element) == 1 and isinstance(element[0], Text):
        return tidy(element.text).translate(_INVISIBLE)
    if len(element.text) > 20 * _LONGEST:
        return ""
    inner = element.select(_HEADLINE_ITSELF)
    if len(inner) == 1 and 2 * len(inner[0].text.strip()) > len("".join(element.stripped_strings)):
        element = inner[0]
    whole = " ".join(read_blocks(element).texts).translate(_INVISIBLE)
    bare = excerpt([element]).select_one(":scope > * > *")
    assert bare is not None
    bare.remove(_BESIDE_HEADLINE)
    lines = [line.translate(_INVISIBLE) for line in read_blocks(bare).texts]
    text = " ".join(lines)
    text = text if 3 * len(text) > len(whole) or _support(text, stated) >= _CONFIRMED else whole
    pieces = [*lines, *(tidy(part.text).translate(_INVISIBLE) for part in bare)]
    if len(pieces) > 1 and not any(only_letters(text) in only_letters(title) for title in stated):
        parts = {only_letters(part) for title in stated for part in (title, *title_parts(title))}
        if named := [piece for piece in pieces if piece and only_letters(piece) in parts]:
            longest = max(named, key=len)
            if 3 * len(longest) > len(text) or read_date(text) or element.find("a"):
                return longest
    return text


def _quoted(tree: Tree, declared: str, boilerplate: Container[str]) -> Headline:
    """No heading is the headline, so take the most of the title that the page shows."""
    shown = filter(declared.__contains__, map(tidy, tree.body.stripped_strings))
    longest = max((s for s in shown if masked_key(s) not in boilerplate), key=len, default="")
    rest = declared.replace(longest, "").strip()
    is_part = 3 * len(longest) > len(declared) and not (rest[:1].isalnum() and rest[-1:].isalnum())
    if not is_part and longest != declared:
        return Headline(declared, None)
    nodes = (node for node in text_nodes(tree.body) if longest[:8] in node.data)
    holders = [node.parent for node in nodes if tidy(node.data) == longest]
    # Breadcrumbs repeat it, before it and mostly as a link.
    elements = [e for e in holders if isinstance(e, Element) and not e.closest("a,nav")]
    return Headline(longest, elements[-1] if elements else None)


def title_parts(title: str) -> list[str]:
    return [part for part in map(str.strip, _SEPARATOR.split(title)[::2]) if part]


def declared_title(tree: Tree, site_names: Collection[str] = ()) -> str | None:
    """Return what the head calls the page, without the site's name."""
    meta = tree.meta
    names = {*site_names, meta.get("og:site_name"), meta.get("sitename")}
    stated = " ".join((meta.get("articletitle") or meta.get("og:title") or "").split())
    title = stated if stated and stated not in names else tree.title
    if title in names:
        return None
    pieces = _SEPARATOR.split(title)
    whole = len(pieces)
    while len(pieces) > 1 and pieces[-1].strip() in names:
        del pieces[-2:]
    while len(pieces) > 1 and pieces[0].strip() in names:
        del pieces[:2]
    if len(pieces) == whole > 1 and title == tree.title and not site_names:
        # Nothing names the site, so take the shorter end for it.
        if size_of(pieces[0]) * 2 < size_of(pieces[-1]):
            del pieces[:2]
        else:
            del pieces[-2:]
    return "".join(pieces).strip() or None


def stated_titles(tree: Tree) -> list[str]:
    """Return what the head tells other sites to call the page."""
    titles = [*map(tree.meta.get, _STATED), *LinkedData(tree).texts("headline")]
    return [html.unescape(title[:_LONGEST]) for title in dict.fromkeys(titles) if title][
        :_MOST_STATED
    ]
