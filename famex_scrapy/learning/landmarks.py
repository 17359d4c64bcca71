"""A page with its slots, and first guesses at its headline and its body to locate them by."""

import re
from typing import NamedTuple

import numpy as np

from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.learning.arrays import Flags, Floats, Integers
from famex_scrapy.learning.hints import NAME_HINTS, TEXT_HINTS, name_hints, text_hints
from famex_scrapy.learning.rarity import Rarity, rarity_of
from famex_scrapy.learning.slots import Slots, merge
from famex_scrapy.learning.table import BlockTable
from famex_scrapy.page.parser import HEADING_TAGS

# In bytes: a block this long is prose even without a full stop.
PROSE_SIZE = 100
_FORUM = re.compile(r"forum|thread|viewtopic|bbs|论坛|論壇|掲示板|форум", re.I)
# On a forum, a name counts if this share of the page's own text stands beside it.
_FORUM_SHARE = 0.05
# Comments or a footer can be longer than a short body. In the search for the core they count 3%.
_ASIDE_HINTS = ("comments", "replies", "consent", "footer", "related")
_ASIDE_WORTH = 0.03


class SlottedPage(NamedTuple):
    table: BlockTable
    rarity: Rarity
    slots: Slots
    # For each block:
    slot_of: Integers
    prose: Floats  # the bytes of its own text, if it reads like sentences
    in_heading: Flags
    text_hints: dict[str, Flags]
    # For each slot, a column for each of `NAME_HINTS`:
    name_hints: Flags
    is_forum: bool

    @property
    def with_text(self) -> Integers:
        """The slots that hold blocks themselves."""
        return np.flatnonzero(np.bincount(self.slot_of))

    def by_slot(self, values: Floats | Flags | None) -> Floats:
        """Sum a value of each block by its slot."""
        return np.bincount(self.slot_of, values, len(self.slots.steps)).astype(float, copy=False)

    def by_slot_in_rows(self, rows: Floats) -> Floats:
        """Do the same for many values at once."""
        slots = len(self.slots.steps)
        cells = self.slot_of + np.arange(0, len(rows) * slots, slots)[:, None]
        summed = np.bincount(cells.ravel(), rows.ravel(), len(rows) * slots)
        return summed.astype(float, copy=False).reshape(len(rows), slots)


class Landmarks(NamedTuple):
    headline: int  # a block
    core: int  # the slot that is richest in the page's own prose
    core_start: int  # its first block
    core_end: int  # its last block
    opening: int  # the slot of the first prose after the headline


def slot_page(table: BlockTable, dictionary: Dictionary) -> SlottedPage:
    rarity, measures = rarity_of(table, dictionary), table.measures
    slots, of_rows = merge(table.outline, dictionary, rarity.peers)
    slot_of = of_rows[table.outline.holders]
    names = dict(zip(of_rows.tolist(), table.outline.names, strict=True))
    hinted = [name_hints(step.tag, names[slot]) for slot, step in enumerate(slots.steps)]
    hints = np.frombuffer(b"".join(hinted), bool).reshape(len(hinted), -1)

    # A menu may link to a forum, so a name counts only where the page has text of its own.
    own = slots.below(np.bincount(slot_of, rarity.own, len(hinted)).astype(float))
    is_named = _hinted(hints, "forum") & (own[slots.parents] > _FORUM_SHARE * own[0])
    is_forum = bool(is_named.any() or _FORUM.search(f"{table.url} {table.title}"))
    if is_forum:  # replies are body there, though they are named like a blog's comments
        hints = hints & [name not in {"comments", "replies"} for name in NAME_HINTS]
    prose = rarity.own * ((measures.stops > 0) | (measures.size >= PROSE_SIZE))
    in_heading = slots.above(slots.has_tag(HEADING_TAGS))[slot_of] > 0
    of_text = dict(zip(TEXT_HINTS, text_hints(table), strict=True))
    return SlottedPage(table, rarity, slots, slot_of, prose, in_heading, of_text, hints, is_forum)


def find_landmarks(page: SlottedPage) -> Landmarks:
    """These are rough. The forests learn how far to trust them."""
    table, rarity, slots = page.table, page.rarity, page.slots
    in_h1 = slots.above(slots.has_tag({"h1"}))[page.slot_of] > 0
    like_headline = table.titled * (1 + page.in_heading) + 0.3 * in_h1
    headline = int((like_headline * (1.1 - rarity.common) * (2 - table.linked)).argmax())

    # Prose counts most, then other text of the page's own, then rare links.
    worth = page.prose + rarity.own / 5 + table.measures.size * (1 - rarity.common) / 50 + 1e-6
    worth[headline] /= 10
    worth[page.text_hints["small_print"]] /= 5
    worth[:headline] /= 2
    is_aside = _hinted(page.name_hints, *_ASIDE_HINTS) & ~slots.on_path(page.slot_of[headline])
    core = int((page.by_slot(worth) * np.where(slots.above(is_aside), _ASIDE_WORTH, 1)).argmax())
    in_core = np.flatnonzero(page.slot_of == core)
    later = np.flatnonzero(page.prose[headline + 1 :] >= PROSE_SIZE / 2)
    opening = int(page.slot_of[headline + 1 + later[0]]) if len(later) else core
    return Landmarks(headline, core, int(in_core[0]), int(in_core[-1]), opening)


def _hinted(hints: Flags, *names: str) -> Flags:
    return np.asarray(hints[:, [name in names for name in NAME_HINTS]].any(axis=1))
