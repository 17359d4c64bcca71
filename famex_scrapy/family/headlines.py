"""Find a layout's headline slot, and the site's name in its pages' titles."""

from collections import Counter

import numpy as np

from famex_scrapy.family.features import Features
from famex_scrapy.family.forest import Integers, forest
from famex_scrapy.family.layout import LONGEST_LINE, Layout
from famex_scrapy.page.blocks import BLOCK_TAGS
from famex_scrapy.page.titles import title_parts

# Below this probability no slot is the headline's, and the <title> speaks.
_HEADLINE = 0.2
# On this share of the pages, a phrase above the date line is taken for the headline.
_ABOVE_DATE = 0.6


def headline_slot(layout: Layout) -> int | None:
    features, candidates = headline_features(layout)
    if not len(candidates):
        return None
    share_of_pages = layout.share_of_pages[candidates]
    odds = forest("headline").probabilities(features, candidates) * share_of_pages
    if odds.max() >= _HEADLINE:
        return _whole_heading(int(candidates[odds.argmax()]), layout)
    # There is no heading and no <title> to go by.
    phrase = (1 - features["first_common"]) * (1 - features["first_closed"])
    shares = (phrase * features["first_before_date"])[candidates] * share_of_pages
    return int(candidates[shares.argmax()]) if shares.max() >= _ABOVE_DATE else None


def _whole_heading(slot: int, layout: Layout) -> int:
    """A styled word of a headline may score as high as the headline that it is part of."""
    slots, features = layout.survey.slots, layout.survey.features
    parent = int(slots.parents[slot])
    is_part = slots.steps[slot].tag not in BLOCK_TAGS and features["own_in_title"][parent] > 0.5
    return parent if is_part and features["size"][parent] <= LONGEST_LINE else slot


def headline_features(layout: Layout) -> tuple[Features, Integers]:
    """Return the slots' features with their distance from the body, and the candidates."""
    survey = layout.survey
    rare_before = np.cumsum(survey.unlinked_rare)
    of_all = {
        "strings_to_body": layout.body_start - layout.index,
        "text_to_body": rare_before[layout.body_start] - rare_before,
        "is_body": layout.is_body[survey.slot],
    }
    strings = np.maximum(survey.slots.below(survey.by_slot(layout.is_member)), 1)
    features = survey.features | {
        name: survey.slots.below(survey.by_slot(values * layout.is_member)) / strings
        for name, values in of_all.items()
    }

    # A headline may share its slot with the paragraphs after it, so look at first strings too.
    is_first = np.zeros(len(layout.index))
    is_first[np.unique(survey.slot * len(survey.samples) + survey.page, return_index=True)[1]] = 1
    is_first *= layout.is_member
    dated = np.append(survey.joined("dated"), [0, 0, 0])
    of_first = of_all | {
        "length": survey.size,
        "common": survey.common,
        "closed": survey.joined("closed"),
        "titled": survey.joined("titled"),
        "dated": dated[:-3],
        "before_date": np.maximum(dated[1:-2], np.maximum(dated[2:-1], dated[3:]) / 2),
    }
    firsts = np.maximum(survey.by_slot(is_first), 1)
    for name, values in of_first.items():
        features[f"first_{name}"] = survey.by_slot(values * is_first) / firsts

    titled = features["titled"] * (1 - features["common"])
    plausible = (features["first_dated"] < 0.5) & (features["common"] < 0.9)
    candidates = np.flatnonzero(
        (layout.share_of_pages > 0)
        & (features["own_size"] > 0)
        & (features["first_length"] <= LONGEST_LINE)
        & (plausible | (titled > 0.1))
    )
    features["titled_rank"] = titled - titled[candidates].max(initial=0)
    features["pages"] = layout.share_of_pages
    return features, candidates


def site_names(layout: Layout) -> list[str]:
    """The site's name is the part of <title> that repeats."""
    titles = {layout.survey.samples[page].outline.tree.title for page in layout.pages}
    if len(titles) == 1:
        return list(titles) if len(layout.pages) > 2 else []  # two may be copies
    counts = Counter(part for title in titles for part in set(title_parts(title)))
    return sorted(part for part, count in counts.items() if count >= max(2, len(titles) / 2))
