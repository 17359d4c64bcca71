"""Pair footnote marks with their notes. Both then start as "[1]", and lose their links."""

import re
from urllib.parse import unquote

from famex_scrapy.page.parser import HEADING_TAGS, Element, Text, text_nodes

# No parser makes an element with these names. Each has the note's label as its text.
MARK, NOTE_LABEL = "_mark", "_label"
# This attribute of a note's element, and of its marks, is the note's number on the page.
NOTE = "_note"

_MARKS = (
    "sup a[href*='#'],a[href*='#']:has(sup),a[role=doc-noteref],a[rel=footnote],"
    "a[href*='#']:is([class*=foot i],[class*=fn],[href*='#_ftn'],[href*='#_edn'],[href*='#fn'])"
)
SIGNS = (
    "a[href*='#']:is([role=doc-noteref],[class*=foot],"
    "[href*='#_ftn'],[href*='#fn'],[href*='#_edn'])"
)
_LABEL = re.compile(
    r"[\[(（【〔]?\s*((?:[^\W\d]{1,4} ?)?\d{1,4}|[a-z]{1,3}|[*†‡§]{1,3})\s*[\])）】〕]?"
)
_BACK = re.compile(r"back|reverse|return", re.I)
_BACK_MARKS = " \n\xa0^↩↑⤴\ufe0e\ufe0f"
_NOTE_ELEMENTS = "li,p,dd,dt,tr,aside,div,table"
# In characters.
_LONGEST_NOTE = 6000


class NotesOutsideError(Exception):
    """A part of a page has marks whose notes stand elsewhere, so all of the page is needed."""


def mark_footnotes(body: Element, whole_page: Element) -> dict[str, Element]:
    """*body* is the *whole_page*, or a copy of a part. Return the notes by their numbers."""
    links = [(a, m[1]) for a in body.select(_MARKS) if (m := _LABEL.fullmatch(a.text.strip()))]
    if not links:
        return {}
    targets = _targets(body)
    if body != whole_page:
        missing = [link for link, _ in links if not _target_of(link, targets)]
        outside = _targets(whole_page) if missing else {}
        if any(_note_at(target) for link in missing if (target := _target_of(link, outside))):
            raise NotesOutsideError
    order = {element: at for at, element in enumerate(body.iter_elements())}
    numbers: dict[Element, str] = {}
    for link, label in links:
        if link.closest("body") != body:
            continue  # it was a note's link back
        target = _target_of(link, targets)
        note = _note_at(target) if target and order[target] > order[link] else None
        raised = link.closest("sup")
        # A mark may have its brackets outside its link, or share its <sup> with other marks.
        whole = raised if raised and _LABEL.fullmatch(raised.text.strip()) else link
        if note is None or note in set(link.ancestors):
            if raised or link.find("sup"):
                link.text = link.text if "[" in whole.text else f"[{label}]"
            continue
        if note not in numbers:
            numbers[note] = note.attrs[NOTE] = str(len(numbers) + 1)
            _relabel(note, label, {e.attr("id") or e.attr("name") for e in (link, whole)})
        whole.replace_with(Element(MARK, {NOTE: numbers[note]}, [Text(f"[{label}]")]))
    return {number: note for note, number in numbers.items()}


def _targets(body: Element) -> dict[str | None, Element]:
    return {e.attr("id") or e.attr("name"): e for e in reversed(body.select("[id],a[name]"))}


def _target_of(link: Element, targets: dict[str | None, Element]) -> Element | None:
    name = (link.attr("href") or "").partition("#")[2]
    return targets.get(name) or targets.get(unquote(name))


def _note_at(target: Element) -> Element | None:
    note = target.closest(_NOTE_ELEMENTS)
    if note is not None and note.tag == "dt":  # the label has an element of its own
        note = next((e for e in note.next_siblings if isinstance(e, Element)), None)
    if note is None or not 0 < len(note.text.strip()) <= _LONGEST_NOTE:
        return None
    if note.attr(NOTE) is None and note.select_one(NOTE_LABEL):
        return None
    # An anchor within a paragraph names a note only at its start: several may share one.
    is_start = note == target or target.tag == "dt" or _opens(note, target)
    return note if is_start and not any(note.iter_elements(HEADING_TAGS)) else None


def _opens(note: Element, target: Element) -> bool:
    for node in note.descendants:
        if node == target:
            return True
        if isinstance(node, Text) and len(node.data.strip(" \n[]()")) > 3:
            break
    return False


def _relabel(note: Element, label: str, mark_names: set[str | None]) -> None:
    for link in note.select("a[href*='#'],.mw-cite-backlink,.fn-backref,.backrefs"):
        is_back = (link.attr("href") or "#").partition("#")[2] in mark_names
        names = f"{link.attr('class')} {link.attr('role')}"
        if is_back or _BACK.search(names) or not link.text.strip(_BACK_MARKS):
            is_bare = not link.text.strip(f"{_BACK_MARKS}{label}[]")
            if is_bare or len(link.text) < len(note.text) / 2:
                link.extract()
    term = next((e for e in note.previous_siblings if isinstance(e, Element)), None)
    if term is not None and term.tag == "dt":
        term.clear()
    texts = [node for node in text_nodes(note) if node.data.strip()]
    own_label = re.compile(rf"[\s\[\]().:：、]*(?:{re.escape(label)}(?:[\]).:]+|$)(?!\d))?\s*")
    for text in texts:
        if found := own_label.match(text.data):
            if text.data[: found.end()].strip() not in {"(", "["} or len(text.data.strip()) == 1:
                text.data = text.data[found.end() :]
        if text.data:
            text.insert_before(Element(NOTE_LABEL, children=[Text(f"[{label}] ")]))
            break
