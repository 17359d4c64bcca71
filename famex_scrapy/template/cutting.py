"""Copy a body out of its containers, clean the copy, and empty the slots that hold no body."""

from copy import copy
from operator import attrgetter
from typing import NamedTuple

from famex_scrapy.page.blocks import excerpt
from famex_scrapy.page.cleaning import clean
from famex_scrapy.page.notation.footnotes import MARK, NOTE, NOTE_LABEL
from famex_scrapy.page.pager import may_lead_to_a_part, remove_pager
from famex_scrapy.page.parser import Element
from famex_scrapy.page.text import size_of
from famex_scrapy.template.matching import Match

# A link to "#" is opened by a script. Other such links stay on the page.
_LINKS_TO_PAGES = "a[href]:not([href^='#'],[href='']),a[href='#']"
_TEASER_HEADINGS = ("h1", "h2", "h3", "h4")
_TEXT = attrgetter("text")


class Cut(NamedTuple):
    body: Element
    dropped: list[str]  # the text that each drop selector took out, if it found anything
    linked: str  # the text of the links that are left
    suspects: dict[str, list[Element]]  # what a drop selector took out, if that may be too much
    notes: list[Element]  # the body's footnotes that stand elsewhere in the page
    # Of the containers before anything was dropped, which tell a listing in the articles' layout:
    link_labels: list[str]
    linked_headings: int


def cut_out(found: Match) -> Cut:
    """Raises `NotesOutsideError` for a bare tree whose body has footnotes elsewhere."""
    tree, body = found.tree, excerpt(found.containers)
    notes = tree.notes if tree.is_clean else clean(body, tree)
    labels = list(map(str.strip, map(_TEXT, body.select(_LINKS_TO_PAGES))))
    linked_headings = _count_linked_headings(body) if len(labels) > 2 else 0
    dropped, suspects = _drop(body, found) if found.template.drop else ([], {})
    if any(map(may_lead_to_a_part, labels)):
        remove_pager(body, tree.url, tree.base_url)
    missing = _missing_notes(body, notes) if notes else []
    if missing:
        body.append(excerpt(missing))
    linked = "".join(map(str.strip, map(_TEXT, body.iter_elements("a"))))
    return Cut(body, dropped, linked, suspects, missing, labels, linked_headings)


def _count_linked_headings(body: Element) -> int:
    headings = body.iter_elements(_TEASER_HEADINGS)
    return sum([bool(h.select_one(_LINKS_TO_PAGES) or h.closest("a")) for h in headings])


def _drop(body: Element, found: Match) -> tuple[list[str], dict[str, list[Element]]]:
    """Slots are emptied in place, so that `:nth-of-type` counts as in the page's source."""
    texts, suspects, containers = [], {}, body.select(":scope > * > *")
    for selector, allowance in found.template.drop.items():
        if parts := [part for container in containers for part in container.select(selector)]:
            texts.append("".join(["".join(part.stripped_strings) for part in parts]))
            if size_of(texts[-1]) > allowance:
                suspects[selector] = list(map(copy, parts))
            for part in parts:
                part.clear()
    return texts, suspects


def _missing_notes(body: Element, notes: dict[str, Element]) -> list[Element]:
    """A body's footnotes belong to it, wherever the page puts them."""
    marks = dict.fromkeys(mark.attr(NOTE) or "" for mark in body.iter_elements(MARK))
    present = {note.attr(NOTE) for note in body.select(f"[{NOTE}]:has({NOTE_LABEL})")}
    return [notes[number] for number in marks if number not in present and number in notes]
