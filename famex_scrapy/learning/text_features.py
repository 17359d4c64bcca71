"""Features of the text in a slot: how it reads, how rare it is, and where on the page it is."""

from typing import Any

import numpy as np

from famex_scrapy.learning.arrays import Floats
from famex_scrapy.learning.forest import Features
from famex_scrapy.learning.hints import CUT_SHORT
from famex_scrapy.learning.landmarks import PROSE_SIZE, Landmarks, SlottedPage

# In characters: a shorter opening is found in any description by chance.
_QUOTED = 20


def text_features(page: SlottedPage, landmarks: Landmarks) -> tuple[Features, Features]:
    """Measure the text directly in each slot, and all text under it."""
    table, rarity, measures = page.table, page.rarity, page.table.measures
    prose, in_heading = page.prose, page.in_heading
    size, index = measures.size, np.arange(len(measures.size))
    text_before, prose_before = np.cumsum(size), np.cumsum(prose) - prose
    description = table.meta.get("og:description") or table.meta.get("description", "")
    described = np.zeros(len(size))
    for at in np.flatnonzero(rarity.own >= 2 * _QUOTED).tolist() if description else ():
        described[at] = table.texts[at][:_QUOTED] in description
    hints = dict(page.text_hints)
    seen: dict[str, int] = {}
    # A summary repeats the body's opening, and a page for phones may repeat all of it.
    first = np.array([seen.setdefault(key[:_QUOTED], at) for at, key in enumerate(table.keys)])
    is_repeat, is_repeated = first != index, np.bincount(first, minlength=len(size)) > 1
    # A heading such as "3 comments" ends an article, once that has had some prose.
    is_late = prose_before > prose_before[landmarks.headline]
    replies = np.cumsum(hints["replies"] * (size < PROSE_SIZE) * is_late)
    around = np.convolve(rarity.own, [0.25, 0.5, 1, 0, 1, 0.5, 0.25])[3:-3]

    # Each is summed over a slot's blocks, then divided by what it is listed under.
    per_byte = {
        "linked": size * table.linked,
        "pointing": size * table.pointing,
        "common": size * rarity.common,
        "unique": size * (rarity.counts <= 1),
        "prose": prose,
        "stops": measures.stops * 100,
        "in_title": size * (table.titled > 0),
        "digits": measures.digits,
        "capitals": measures.capitals,
        "commas": measures.commas,
        "colons": measures.colons,
        "italic": size * table.italic,
        "bold": size * table.bold,
        "long": size * (size > 2 * PROSE_SIZE),
        "repeat": size * is_repeat,
        "repeated": size * is_repeated,
        "cut_short": size * np.array([text.endswith(CUT_SHORT) for text in table.texts]),
        "opens_with_link": size * table.opens_with_link,
        "small_print": size * hints.pop("small_print") * (size < 9 * PROSE_SIZE),
    }
    per_block = {
        "length": size,
        "closed": measures.closed,
        "dated": table.dated | table.is_time,
        "after_image": table.after_image,
        "in_form": table.in_form,
        "after_date": np.convolve(table.dated | table.is_time, [0, 0, 0, 1, 1])[2:-2],
        "before_date": np.convolve(table.dated | table.is_time, [1, 1, 0, 0, 0])[2:-2],
        "replies_before": np.minimum(replies - replies[landmarks.headline], 5).clip(0),
        "author": table.is_author,
        "heading": in_heading,
        "linked_heading": in_heading * table.pointing,
        "all_link": table.linked > 0.9,
        "fixed_label": (rarity.common > 0.5) & (table.linked < 0.5),
        "since_headline": np.log1p(np.maximum(prose_before - prose_before[landmarks.headline], 0)),
        "after_headline": np.sign(index - landmarks.headline),
        "from_headline": np.log1p(abs(index - landmarks.headline)),
        "before_core": np.log1p(np.maximum(text_before[landmarks.core_start] - text_before, 0)),
        "after_core": np.log1p(np.maximum(text_before - text_before[landmarks.core_end], 0)),
        "prose_before": prose_before / (prose.sum() + 1),
        "prose_after": 1 - (prose_before + prose) / (prose.sum() + 1),
        "around": np.log1p(around),
        **{name: hint * (size < 2 * PROSE_SIZE) for name, hint in hints.items()},
    }
    sums = {"described": described, "titled": table.titled, "size": size, "blocks": size > 0}
    shares = {"prose_share": prose, "own_share": rarity.own, "share": size}
    columns: dict[str, Any] = {**per_byte, **per_block, **shares, **sums}
    totals = [[values.sum()] for values in shares.values()]

    def ratios(summed: Floats) -> Features:
        divisors = np.ones_like(summed)
        divisors[: len(per_byte)] = summed[-2]
        divisors[len(per_byte) : len(per_byte) + len(per_block)] = summed[-1]
        divisors[-len(sums) - len(shares) : -len(sums)] = totals
        return dict(zip(columns, summed / np.maximum(divisors, 1), strict=True))

    summed = page.by_slot_in_rows(np.array(list(columns.values()), float))
    return ratios(summed), ratios(page.slots.below(summed))
