"""A page's slots. A slot is a path: all elements that the same steps lead to."""

from collections import Counter
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import takewhile
from operator import attrgetter
from typing import Any, Self

import numpy as np

from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.learning import Flags, Floats, Integers
from famex_scrapy.page.parser import BLOCK_TAGS, Element
from famex_scrapy.page.steps import LAST_POSITION, POSITIONAL_TAGS, Step, step_of
from famex_scrapy.page.text import name_key

# With fewer pages to compare, any name may be one that only this page has.
_FEWEST_PEERS = 3
# Each slot takes kilobytes. On a page of endless variety, further elements join their parent's.
_MOST_SLOTS = 20_000

_LONGEST_NAMES = 300
_WRAPPED_BLOCKS = ":scope > :is(div,p,header,footer)"
_parent: Callable[[Element], Element] = attrgetter("parent")  # only <html> has none
_POSITIONED = {(t, n): Step(t, (), n) for t in POSITIONAL_TAGS for n in range(LAST_POSITION + 1)}


@dataclass(frozen=True)
class Slots:
    """Slots in depth-first order, so that those below slot `s` are `s + 1` to `ends[s] - 1`."""

    steps: list[Step]
    parents: Integers  # the root, <body>, is its own parent
    elements: Floats  # how many elements fill each
    positions: list[int]  # a bit for each position that they have among their siblings
    more_classes: dict[int, list[str]]  # those that their step leaves out

    @cached_property
    def ends(self) -> Integers:
        ends, parents = list(range(1, len(self.steps) + 1)), self.parents.tolist()
        for slot in range(len(ends) - 1, 0, -1):
            ends[parents[slot]] = max(ends[parents[slot]], ends[slot])
        return np.array(ends)

    def to_json(self) -> list[Any]:
        numbers = self.parents.tolist(), self.elements.tolist(), self.positions
        return [self.steps, *numbers, list(self.more_classes.items())]

    @classmethod
    def from_json(cls, data: list[Any]) -> Self:
        steps, parents, elements, positions, more_classes = data
        steps = [Step(tag, tuple(names), position) for tag, names, position in steps]
        return cls(steps, np.array(parents), np.array(elements), positions, dict(more_classes))

    def below(self, values: Floats | Flags) -> Floats:
        """Sum each slot's value with those of all slots under it. *values* may have many rows."""
        running: Floats = np.zeros((*values.shape[:-1], values.shape[-1] + 1))
        np.add.accumulate(values, -1, float, out=running[..., 1:])
        return running.take(self.ends, -1) - running[..., :-1]

    def above(self, values: Floats | Flags | Integers) -> Floats:
        """Sum each slot's value with those of all slots over it."""
        closed = np.bincount(self.ends, values, len(values) + 1)[:-1]
        return (values - closed).cumsum()

    def has_tag(self, tags: Container[str]) -> Flags:
        distinct, numbers = self._tags
        return np.fromiter(map(tags.__contains__, distinct), bool, len(distinct))[numbers]

    @cached_property
    def _tags(self) -> tuple[list[str], Integers]:
        """The distinct tags, and each slot's place among them."""
        places: dict[str, int] = {}
        numbers = [places.setdefault(step.tag, len(places)) for step in self.steps]
        return list(places), np.array(numbers)

    def on_path(self, slot: int) -> Flags:
        """Mark *slot* and the slots over it."""
        return (np.arange(len(self.steps)) <= slot) & (slot < self.ends)

    def within(self, chosen: Iterable[int]) -> Flags:
        """Mark the *chosen* slots and the slots under them."""
        inside = np.zeros(len(self.steps), bool)
        for slot in chosen:
            inside[slot : self.ends[slot]] = True
        return inside

    def path(self, slot: int, top: int = 0) -> tuple[Step, ...]:
        """Return the steps from below *top* down to *slot*."""
        steps = []
        while slot != top:
            steps.append(self.steps[slot])
            slot = self.parents[slot]
        return tuple(steps[::-1])


def merge(outline: Outline, dictionary: Dictionary, peers: int) -> tuple[Slots, Integers]:
    """Return the page's slots, and the slot of each row of its *outline*."""
    known = set(outline.steps) if peers >= _FEWEST_PEERS else ()
    simpler = {step: _without_unique_names(step, dictionary) for step in known}
    steps, parents = [outline.steps[0]], [0]
    children: list[dict[Step, int]] = [{}]
    slot_of = [0]
    for row, step in zip(outline.parents[1:], outline.steps[1:], strict=True):
        parent, step = slot_of[row], simpler.get(step, step)
        is_full = len(steps) == _MOST_SLOTS and step not in children[parent]
        slot = parent if is_full else children[parent].setdefault(step, len(steps))
        if slot == len(steps):
            steps.append(step)
            parents.append(parent)
            children.append({})
        slot_of.append(slot)

    order, stack = [], [0]
    while stack:
        order.append(slot := stack.pop())
        stack += reversed(children[slot].values())
    renumbered = np.array(order).argsort()
    of_rows = renumbered[slot_of]
    positions = np.zeros(len(order), np.intp)
    np.bitwise_or.at(positions, of_rows, 1 << np.array(outline.positions))
    more_classes: dict[int, set[str]] = {}
    for row, classes in outline.more_classes.items():
        more_classes.setdefault(int(of_rows[row]), set()).update(classes)
    return Slots(
        steps=[steps[slot] for slot in order],
        parents=renumbered[np.array(parents)[order]],
        elements=np.bincount(of_rows).astype(float),
        positions=positions.tolist(),
        more_classes={slot: sorted(classes) for slot, classes in more_classes.items()},
    ), of_rows


def _without_unique_names(step: Step, dictionary: Dictionary) -> Step:
    """Map `div#my-slug.post` to `div.post`: a name that one page alone has would split a slot."""
    shared = tuple([name for name in step.names if dictionary.counts.get(name_key(name), 0) > 1])
    if shared == step.names:
        return step
    return Step(step.tag, shared) if shared else step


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
        # A link may wrap blocks and text of its own. Dropping it would take that text along.
        if first == last != holder and len(first) > 1 and first.select_one(_WRAPPED_BLOCKS):
            holder = first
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
