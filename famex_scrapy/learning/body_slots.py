"""For each slot of a page, the probability that the text directly in it is body."""

import numpy as np

from famex_scrapy.learning.arrays import Flags, Floats
from famex_scrapy.learning.forest import Features, forest
from famex_scrapy.learning.landmarks import SlottedPage
from famex_scrapy.page.tags import CODE_TAGS

# What is left of the forest's probability for the asides that a rule recognises.
_ASIDE_SHARE = 0.15
# How far below its named wrapper the text of a box, and of a table or a comment, may stand.
_LEVELS_OF_A_BOX, _LEVELS_OF_A_TABLE = 3, 4
_BESIDE_THE_BODY = ("comments", "replies", "side", "footer", "related", "offer", "consent")


def body_probabilities(page: SlottedPage, features: Features) -> Floats:
    """The forest judges each slot. Three rules add what its corpus has too few examples of."""
    probability = np.zeros(len(page.slots.steps))
    probability[page.with_text] = forest("body").probabilities(features, page.with_text)
    probability = _with_replies(page, features, _without_asides(features, probability))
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
    is_aside = (
        is_teaser | is_notice | is_small_print | (is_comment & (features["before_core"] == 0))
    )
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
    # A command that every page shows is still a command.
    beside = np.min([features[f"below_{hint}"] for hint in _BESIDE_THE_BODY], axis=0)
    is_code = page.slots.has_tag(CODE_TAGS) & (beside > 2 * _LEVELS_OF_A_TABLE)
    return np.where(is_enclosed | is_code, np.maximum(probability, 0.5), probability)


def _with_replies(page: SlottedPage, features: Features, probability: Floats) -> Floats:
    """In a forum, text that is named like the surest post is a post too, however short."""
    is_post = (
        (features["like_core"] > 0) & (features["own_common"] < 0.5) & (features["own_size"] > 0)
    )
    if not (page.is_forum and is_post.any()):
        return probability
    is_post &= features["own_pointing"] < 0.5
    return np.where(is_post, probability[is_post].max(initial=0), probability)
