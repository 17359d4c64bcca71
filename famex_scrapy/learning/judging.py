"""Judge one page's slots, and keep the verdicts as a sample."""

from collections.abc import Collection

import numpy as np

from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.fields.dates import PUBLISHED_LABEL
from famex_scrapy.fields.lines import WAYFINDING, line_shape
from famex_scrapy.learning.arrays import Flags
from famex_scrapy.learning.body_slots import body_blocks, body_probabilities
from famex_scrapy.learning.features import slot_features
from famex_scrapy.learning.forest import Features
from famex_scrapy.learning.label_slots import labelled_values
from famex_scrapy.learning.landmarks import SlottedPage, slot_page
from famex_scrapy.learning.role_slots import distances, headline_scores, line_scores
from famex_scrapy.learning.sample import Sample
from famex_scrapy.learning.table import BlockTable
from famex_scrapy.page.tags import CODE_TAGS, HEADING_TAGS
from famex_scrapy.template.edges import EDGE_DEPTH

_SURE_HEADLINE = 0.5
_BESIDE = 3  # in blocks
# In characters: what may follow a button's first word, as in "打印本页" or "上一篇：没有了".
_LONGEST_BUTTON = 6
# A recurring heading, cell, list item or code block is part of a body's structure.
_NO_EDGE_LINES = HEADING_TAGS | CODE_TAGS | {"th", "dt", "dd", "li"}


def judge(table: BlockTable, dictionary: Dictionary) -> Sample:
    page = slot_page(table, dictionary)
    features = slot_features(page, dictionary)
    probability = body_probabilities(page, features)
    headlines = headline_scores(page, features, body_blocks(page, probability))
    headline = max(headlines, key=headlines.__getitem__, default=None)
    if headline is not None and features["own_blocks"][headline] == 1:
        if headlines[headline] > _SURE_HEADLINE:  # a slot has one role
            probability[headline] *= 1 - headlines[headline]
    is_body = body_blocks(page, probability)
    distance = distances(page, is_body, headline)
    lines, day = line_scores(page, features, is_body, distance)

    size = table.measures.size
    # Unlike `own`, this counts links to documents and to other sites: they can be a whole body.
    rare = size * (table.pointing < 0.5) * (1 - page.rarity.common) ** 4
    return Sample(
        url=table.url,
        title=table.title,
        slots=page.slots,
        size=page.by_slot(size),
        own=page.by_slot(page.rarity.own),
        linked=page.by_slot(size * table.pointing),
        blocks=page.by_slot(None),
        body_probability=probability,
        own_body=round(float(rare @ probability[page.slot_of])),
        roles=lines | {"headline": headlines},
        day=day,
        repeated_edges=_repeated_edges(page, features, is_body),
        labelled=labelled_values(page, distance, is_body),
        is_forum=page.is_forum,
        edge_shapes=_edge_shapes(page, is_body, headline, lines["date"]),
    )


def _edge_shapes(
    page: SlottedPage, is_body: Flags, headline: int | None, date_slots: Collection[int]
) -> list[tuple[str, int]]:
    """Return the shape and the slot of each line at the body's ends that may be no part of it."""
    table, (start, end) = page.table, np.flatnonzero(is_body)[[0, -1]].tolist()
    top = start - EDGE_DEPTH if headline is None else int((page.slot_of == headline).argmax())
    opening = range(max(0, start - 2 * EDGE_DEPTH, min(top, start - _BESIDE)), start + EDGE_DEPTH)
    shapes = []
    for at in {*opening, *range(max(0, end - EDGE_DEPTH), end + EDGE_DEPTH)}:
        if at < len(is_body) and (shape := line_shape(text := table.texts[at], at in opening)):
            if found := WAYFINDING.match(text):
                # "Next: restart the pump" leads nowhere, and stands on this page alone.
                has_value = len(text) - found.end() > _LONGEST_BUTTON
                is_own = has_value and not table.linked[at] and page.rarity.counts[at] < 2
            else:
                # The page has its date line elsewhere, so "时间：…" is the time of a meeting.
                is_dated = any(slot in date_slots for slot in page.slot_of[max(top, 0) : at])
                is_plain = shape.count(" ") < 2 and not PUBLISHED_LABEL.search(text)
                is_own = is_body[at] and is_dated and is_plain
            if not is_own:
                shapes.append((shape, int(page.slot_of[at])))
    return sorted(shapes)


def _repeated_edges(page: SlottedPage, features: Features, is_body: Flags) -> dict[str, int]:
    """A line that reads like a notice has the size 0: it is never part of a form letter."""
    table, blocks = page.table, np.flatnonzero(is_body).tolist()
    # What follows one of the body's own headings is that section's text.
    is_section_heading = (features["own_heading"] > 0) & (features["own_blocks"] > 1)
    is_notice = page.text_hints["small_print"] | page.text_hints["wayfinding"]
    edges = blocks[:EDGE_DEPTH] + blocks[-EDGE_DEPTH:]
    # A line right beside the body may share its container, and have no selector to drop it by.
    beside = (
        *range(blocks[0] - _BESIDE, blocks[0]),
        *range(blocks[-1] + 1, blocks[-1] + 1 + _BESIDE),
    )
    notices = {
        table.keys[at]: 0
        for at in beside
        if 0 <= at < len(is_body) and page.rarity.common[at] > 0.5 and is_notice[at]
    }
    return notices | {
        table.keys[at]: 0 if is_notice[at] else int(table.measures.size[at])
        for at in edges
        if page.rarity.counts[at] > 1
        and not table.dated[at : at + 2].any()  # a signature and its date
        and page.slots.steps[slot := page.slot_of[at]].tag not in _NO_EDGE_LINES
        and features["in_table"][slot] >= 0.9
        and not is_section_heading[page.slot_of[at - 1]]
    }
