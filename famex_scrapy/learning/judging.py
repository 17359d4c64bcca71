"""Judge one page's slots, and keep the verdicts as a sample."""

from collections.abc import Collection
from itertools import compress

import numpy as np

from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.fields.dates import PUBLISHED_LABEL
from famex_scrapy.fields.lines import WAYFINDING, line_shape
from famex_scrapy.fields.properties import has_colon
from famex_scrapy.learning import Flags, Floats
from famex_scrapy.learning.features import slot_features
from famex_scrapy.learning.forest import Features, forest
from famex_scrapy.learning.hints import SlottedPage, slot_page
from famex_scrapy.learning.label_slots import labelled_values
from famex_scrapy.learning.roles import distances, headline_scores, line_scores
from famex_scrapy.learning.sample import Sample
from famex_scrapy.learning.table import BlockTable
from famex_scrapy.page.parser import CODE_TAGS, HEADING_TAGS
from famex_scrapy.page.text import ending_key
from famex_scrapy.template.cutting import EDGE_DEPTH

_SURE_HEADLINE = 0.5
_BESIDE = 3  # in blocks
# In characters: what may follow a button's first word, as in "打印本页" or "上一篇：没有了".
_LONGEST_BUTTON = 6
# A recurring heading, cell, list item or code block is part of a body's structure.
_NO_EDGE_LINES = HEADING_TAGS | CODE_TAGS | {"th", "dt", "dd", "li"}
# What is left of the forest's probability for the asides that a rule recognises.
_ASIDE_SHARE = 0.15
# How far below its named wrapper the text of a box, and of a table or a comment, may stand.
_LEVELS_OF_A_BOX, _LEVELS_OF_A_TABLE = 3, 4
_DOUBTFUL = 0.2
_ROWS_OF_A_TABLE = 4  # a notice may close with an address, a phone number and an e-mail
_BESIDE_THE_BODY = ("comments", "replies", "side", "footer", "related", "offer", "consent")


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
    before, after = range(blocks[0])[-_BESIDE:], range(blocks[-1] + 1, len(is_body))[:_BESIDE]
    beside = (at for at in (*before, *after) if page.rarity.common[at] > 0.5 and is_notice[at])
    # A notice under every body may have the day or the section in it. Unlike prose, it has links.
    notices = [
        ending_key(table.texts[at])
        for at in (*blocks[-_BESIDE:], *after)
        if 0 < table.linked[at] < 0.9
    ]
    return dict.fromkeys(
        [*(n for n in notices if n[0] == "…"), *(table.keys[at] for at in beside)], 0
    ) | {
        table.keys[at]: 0 if is_notice[at] else int(table.measures.size[at])
        for at in edges
        if page.rarity.counts[at] > 1
        and not table.dated[at : at + 2].any()  # a signature and its date
        and page.slots.steps[slot := page.slot_of[at]].tag not in _NO_EDGE_LINES
        and features["in_table"][slot] >= 0.9
        and not is_section_heading[page.slot_of[at - 1]]
        and (is_notice[at] or not _is_row(page, at))
    }


def _is_row(page: SlottedPage, at: int) -> bool:
    """Lines like "Weight: 30" in a run are a table in all but its tags, and stay whole."""
    run = slice(max(0, at - _ROWS_OF_A_TABLE + 1), at + 1)
    labelled = compress(page.table.texts[run], page.slot_of[run] == page.slot_of[at])
    return sum(map(has_colon, labelled)) == _ROWS_OF_A_TABLE


def body_probabilities(page: SlottedPage, features: Features) -> Floats:
    """The forest judges each slot. Three rules add what its corpus has too few examples of."""
    probability = np.zeros(len(page.slots.steps))
    probability[page.with_text] = forest("body").probabilities(features, page.with_text)
    probability = _without_asides(features, probability)
    return _with_enclosed(page, features, probability)


def body_blocks(page: SlottedPage, probability: Floats) -> Flags:
    """A first guess at the body, of one block at least, by which the other roles are located."""
    return np.asarray(probability[page.slot_of] >= min(0.5, probability[page.slot_of].max()))


def _without_asides(features: Features, probability: Floats) -> Floats:
    """Doubt teasers, small print, cookie notices and comments, though they read like prose."""
    is_teaser = (features["parent_linked_heading"] > 0.3) & (features["parent_prose_share"] < 0.3)
    is_teaser &= features["page_core_share"] > 0.4  # on a page of teasers, they are the text
    is_related = features["below_related"] <= _LEVELS_OF_A_BOX
    is_teaser |= is_related & (features["opens_with_link"] > 0.8)
    # With pages to compare, the dictionary tells a disclaimer from a tip in the body.
    is_small_print = (features["own_small_print"] > 0.9) & (features["peers"] < 3)
    is_small_print &= features["inside_article"] < 0
    is_comment = (features["below_comments"] <= _LEVELS_OF_A_TABLE) & (features["like_core"] == 0)
    is_notice = features["below_consent"] <= _LEVELS_OF_A_BOX
    is_comment &= features["before_core"] == 0
    is_aside = is_teaser | is_notice | is_small_print | is_comment
    return np.where(is_aside, _ASIDE_SHARE * probability, probability)


def _with_enclosed(page: SlottedPage, features: Features, probability: Floats) -> Floats:
    """As in method A, frequent text between rare text is body, such as a table's header."""
    is_sure = np.flatnonzero(probability[page.slot_of] >= 0.5)
    if not len(is_sure):
        return probability
    index = np.arange(len(page.slot_of))
    outside = page.by_slot((index < is_sure[0]) | (index > is_sure[-1]))
    is_like_body = (features["like_core"] > 0) | (features["below_table"] <= _LEVELS_OF_A_TABLE)
    is_enclosed = is_like_body & (outside == 0) & (features["narrow_depth"] > 0)
    is_enclosed &= (features["own_pointing"] < 0.5) & (features["own_common"] > 0.3)
    beside = np.min([features[f"below_{hint}"] for hint in _BESIDE_THE_BODY], axis=0)
    # So is a lone page's doubtful box, such as a recipe's ingredients or a quoted post.
    is_plain = np.minimum(beside, features["below_caption"]) > _LEVELS_OF_A_TABLE
    is_text = page.slots.has_tag({"li", "td", "dd"}) | (features["own_closed"] > 0.5)
    least = np.where(is_text, _DOUBTFUL / 3, _DOUBTFUL)
    is_box = is_plain & (features["own_pointing"] < 0.5) & (outside == 0) & (features["peers"] < 2)
    probability = np.where(
        is_box & (probability > least), np.maximum(probability, 0.7), probability
    )
    # A command that every page shows is still a command.
    is_code = page.slots.has_tag(CODE_TAGS) & (beside > 2 * _LEVELS_OF_A_TABLE)
    return np.where(is_enclosed | is_code, np.maximum(probability, 0.5), probability)
