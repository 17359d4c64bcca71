"""Choose the slots to drop within a layout's containers, and their selectors."""

import numpy as np

from famex_scrapy.family.appraisal import Appraisal
from famex_scrapy.family.selectors import relative_forms
from famex_scrapy.family.template import SHORT_SIZE
from famex_scrapy.page.blocks import BLOCK_TAGS

# These bound the work on a page of endless variety.
_MOST_CONTAINERS = 30
_MOST_DROPS = 60
# A nameless slot belongs to the template if this share of the pages has it.
_USUAL = 0.5
_SUBHEADINGS = frozenset({"h2", "h3", "h4", "h5"})


def drop_selectors(appraisal: Appraisal, containers: set[int], pages: list[int]) -> dict[str, bool]:
    """Return each selector, with whether it may drop only a short text."""
    survey, slots = appraisal.survey, appraisal.survey.slots
    share_of_pages = survey.present[:, pages].mean(axis=1)
    largest = (appraisal.sizes / np.maximum(slots.elements, 1)).max(axis=1)
    drops = np.flatnonzero(appraisal.is_drop & (share_of_pages > 0))
    drops = drops[np.argsort(-appraisal.rest[drops].sum(axis=1), kind="stable")]
    selectors: dict[str, bool] = {}
    for container in sorted(containers)[:_MOST_CONTAINERS]:
        elements = [
            (appraisal.slot_of[page], survey.samples[page].outline.elements[row])
            for page in pages
            for row in np.flatnonzero(slots.of_elements[page] == container)
        ]
        within = drops[(drops > container) & (drops < slots.ends[container])]
        for slot in within[:_MOST_DROPS].tolist():
            is_named = bool(slots.steps[slot].names)
            if _is_part_of_body(appraisal, slot) or not (
                is_named or share_of_pages[slot] >= _USUAL
            ):
                continue
            for selector in relative_forms(slots.path(slot, container)):
                if selector in selectors or all(
                    appraisal.droppable[slot_of.get(found, slot)]
                    for slot_of, element in elements
                    for found in element.select(selector)
                ):
                    is_short = not is_named and largest[slot] < SHORT_SIZE
                    selectors[selector] = selectors.get(selector, True) and bool(is_short)
                    break
    return selectors


def _is_part_of_body(appraisal: Appraisal, slot: int) -> bool:
    """Some slots look odd alone: a piece of a sentence, or "Examples" above many sections."""
    slots, features = appraisal.survey.slots, appraisal.survey.features
    tag, parent = slots.steps[slot].tag, slots.parents[slot]
    if tag not in BLOCK_TAGS:
        return bool(appraisal.is_body[parent])
    return bool(
        tag in _SUBHEADINGS
        and features["linked"][slot] < 0.5
        and features["after_headline"][slot] > 0
        and appraisal.is_body[slots.parents == parent].any()
    )
