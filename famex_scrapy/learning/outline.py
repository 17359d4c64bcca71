"""A page's outline: the elements that hold its blocks, each with its step and its parent."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile
from operator import attrgetter

from famex_scrapy.page.parser import BLOCK_TAGS, Element
from famex_scrapy.page.steps import LAST_POSITION, POSITIONAL_TAGS, Step, step_of

_LONGEST_NAMES = 300
_parent: Callable[[Element], Element] = attrgetter("parent")  # only <html> has none
_POSITIONED = {(t, n): Step(t, (), n) for t in POSITIONAL_TAGS for n in range(LAST_POSITION + 1)}


@dataclass(frozen=True, slots=True)
class Outline:
    """A row for each element, parents first. Row 0 is <body>, which is its own parent."""

    steps: list[Step] = field(default_factory=lambda: [Step("body")])
    parents: list[int] = field(default_factory=lambda: [0])
    names: list[str] = field(default_factory=lambda: [""])  # the whole id, class and role
    positions: list[int] = field(default_factory=lambda: [0])  # also of those with names
    more_classes: dict[int, tuple[str, ...]] = field(default_factory=dict)  # beyond its step's
    holders: list[int] = field(default_factory=list)  # for each block, the row that holds it


def outline(body: Element, firsts: list[Element], lasts: list[Element]) -> Outline:
    """For each block, *firsts* has the parent of its first text node and *lasts* of its last."""
    around = list(map(_block_around, firsts))
    blocks_in = Counter(around)
    result, rows = Outline(), {body: 0}
    roles = {e: e.attr("role") or e.attr("itemprop") for e in body.select("[role],[itemprop]")}
    for holder, first, last in zip(around, firsts, lasts, strict=True):
        # Where line breaks part an element's text, a headline may differ only by its <font>.
        if first != holder and (blocks_in[holder] > 1 or first.attr("id")) and holder.tag != "p":
            holder = _common_ancestor(first, last, holder)
            if holder.tag == "a":  # links come and go within a text
                holder = _parent(holder)
        row = rows.get(holder)
        result.holders.append(_add_row(holder, rows, roles, result) if row is None else row)
    return result


def _block_around(element: Element) -> Element:
    while element.tag not in BLOCK_TAGS:
        element = _parent(element)
    return element


def _common_ancestor(first: Element, last: Element, block: Element) -> Element:
    above_last = {last, *takewhile(block.__ne__, last.ancestors)}
    while first != block and first not in above_last:
        first = _parent(first)
    return first


def _add_row(
    element: Element, rows: dict[Element, int], roles: dict[Element, str | None], result: Outline
) -> int:
    """Add *element* to the outline, after those of its ancestors that are new."""
    unplaced = []
    while element not in rows:
        unplaced.append(element)
        element = _parent(element)
    row = rows[element]
    for element in reversed(unplaced):
        tag, attr = element.tag, element.attr
        step, more_classes, names = _described(tag, attr("id"), attr("class"), roles.get(element))
        position = _position(element, tag) if tag in POSITIONAL_TAGS else 0
        result.names.append(names)
        result.steps.append(_POSITIONED[tag, position] if position and not step.names else step)
        if more_classes:
            result.more_classes[len(rows)] = more_classes
        result.positions.append(position)
        result.parents.append(row)
        row = rows[element] = len(rows)
    return row


@lru_cache(maxsize=1 << 13)
def _described(
    tag: str, id_: str | None, classes: str | None, role: str | None
) -> tuple[Step, tuple[str, ...], str]:
    names = f"{id_ or ''} {classes or ''} {role or ''}"[:_LONGEST_NAMES]
    return *step_of(tag, id_, classes), names


def _position(element: Element, tag: str) -> int:
    position = 1
    for sibling in element.previous_siblings:
        if isinstance(sibling, Element) and sibling.tag == tag:
            position += 1
            if position == LAST_POSITION:
                break
    return position
