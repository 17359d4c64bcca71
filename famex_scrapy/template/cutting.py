"""Cut a body out: clean a copy of its containers, empty the slots without body, trim its ends."""

from copy import copy
from operator import attrgetter
from typing import NamedTuple

from famex_scrapy.fields.lines import line_shape
from famex_scrapy.fields.titles import Headline
from famex_scrapy.page.blocks import excerpt
from famex_scrapy.page.cleaning import clean
from famex_scrapy.page.notation.footnotes import MARK, NOTE, NOTE_LABEL
from famex_scrapy.page.pager import may_lead_to_a_part, remove_pager
from famex_scrapy.page.parser import Element
from famex_scrapy.page.styles import mark_hidden
from famex_scrapy.page.text import ending_key, ends_sentence, masked_key, only_letters, size_of
from famex_scrapy.template.template import Match

# A link to "#" is opened by a script. Other such links stay on the page.
_LINKS_TO_PAGES = "a[href]:not([href^='#'],[href='']),a[href='#']"
_TEASER_HEADINGS = ("h1", "h2", "h3", "h4")
_TEXT = attrgetter("text")

# How many blocks at each end can be boilerplate rather than body.
EDGE_DEPTH = 6
HEADLINE = "the headline"
# In bytes: a breadcrumb or a kicker above the headline has no more text of its own than this.
_MOST_ABOVE = 300
# In characters: a line shorter than this may open the text twice by chance.
_SHORTEST_SUMMARY = 24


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
    tree = found.tree
    for container in found.containers if tree.style_sheet and not tree.is_clean else ():
        mark_hidden(container, tree.style_sheet)
    body = excerpt(found.containers)
    notes = tree.notes if tree.is_clean else clean(body, tree)
    labels = list(map(str.strip, map(_TEXT, body.select(_LINKS_TO_PAGES))))
    linked_headings = _count_linked_headings(body) if labels else 0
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
            if selector.rpartition(" ")[2] == "h1":
                del parts[1:]  # a page has one headline, so further ones head its sections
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


class Edges(NamedTuple):
    kept: range
    reasons: dict[str, str]  # for the text of each block that is not kept


def trim_edges(blocks: list[str], headline: Headline, found: Match) -> Edges:
    template, title = found.template, headline.text
    reasons: dict[str, str] = {}
    unused = set(template.edge_shapes or ())

    def is_trimmed(line: str, *, at_start: bool) -> bool:
        keys = (
            (masked_key(line), "" if at_start else ending_key(line)) if template.edge_lines else ()
        )
        if not template.edge_lines.isdisjoint(keys):
            reasons[line] = "at the edge of nearly every body"
        elif (unused or template.edge_shapes is None) and (shape := line_shape(line, at_start)):
            # The site has one such line a page, so a second one is the body's own.
            if shape in unused or template.edge_shapes is None:
                unused.discard(shape)
                reasons[line] = f"a line like {shape!r}, which the site puts at a body's edge"
        return line in reasons

    start = _after_headline(blocks, title, headline.element, found) if title else 0
    end, above = len(blocks), dict.fromkeys(blocks[:start], HEADLINE)
    while start < end and is_trimmed(blocks[start], at_start=True):
        start += 1
    if start < end - 1 and blocks[start] == title:
        above[blocks[start]] = HEADLINE
        start += 1
    if start < end - 1 and _is_summary(blocks, start):
        above[blocks[start]] = "a summary that the body's opening repeats"
        start += 1
    while end > start and is_trimmed(blocks[end - 1], at_start=False):
        end -= 1
    return Edges(range(start, end), reasons | above)


def _is_summary(blocks: list[str], at: int) -> bool:
    """Many CMSs show the body's first words once more above it. Without them no text is lost."""
    block, following = blocks[at], blocks[at + 1 : at + EDGE_DEPTH]
    opening = block[: _SHORTEST_SUMMARY // 3]
    if not following[0].startswith(opening) and not following[:2][-1].startswith(opening):
        return False
    is_repeated = only_letters(block) in only_letters("".join(following))
    return is_repeated and len(block) >= _SHORTEST_SUMMARY


def _after_headline(blocks: list[str], title: str, element: Element | None, found: Match) -> int:
    """Skip the headline, which may take several lines, and the few short lines above it."""
    for start, block in enumerate(blocks[:EDGE_DEPTH]):
        if block[0] == title[0] and (end := _end_of_headline(blocks, start, title)):
            return end if not start or _is_top(blocks[:start], element, found) else 0
    return 0


def _is_top(above: list[str], headline: Element | None, found: Match) -> bool:
    """Tell the headline itself, under a breadcrumb or a kicker, from a line that repeats it."""
    template, headline = found.template, found.headlines[0] if found.headlines else headline
    if headline is None or set(found.containers).isdisjoint([headline, *headline.ancestors]):
        return False
    if template.drop and headline.closest(",".join(template.drop_selectors)):
        return False
    own = [line for line in above if masked_key(line) not in template.site.boilerplate]
    return size_of("".join(own)) <= _MOST_ABOVE and not any(map(ends_sentence, own))


def _end_of_headline(blocks: list[str], start: int, title: str) -> int:
    rest = "".join(title.split())
    for end in range(start, min(start + EDGE_DEPTH, len(blocks) - 1)):
        if len(blocks[end]) > 2 * len(title):
            break
        if not rest.startswith(line := "".join(blocks[end].split())):
            break
        if not (rest := rest[len(line) :]):
            return end + 1
    return 0
