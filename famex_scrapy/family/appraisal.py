"""What each slot would be worth as a container: the body under it, less what it must drop."""

import numpy as np

from famex_scrapy.family.forest import Floats
from famex_scrapy.family.odds import BODY
from famex_scrapy.family.survey import Survey
from famex_scrapy.family.template import select_outermost

# A container pays this share of the text that it has to drop, and these bytes for each slot
# dropped: what a sample page had there, other pages will have in other forms.
_DROPPED_COST = 0.3
_DROP_COST = 4
# Text counts in full from this probability on, relative to the surest slot's.
_SURE = 0.9
# Doubtful and repeated text is kept where it lies inside, but reaching for it costs this share.
_DOUBT_COST = 0.4
# What text is worth if every page has it.
_COMMON_WORTH = 0.05
# A slot is dropped whole if no more than this share of it looks like body.
_STRAY = 0.1
# An element without text is in no outline, and so has no slot.
NO_SLOT = -1


class Appraisal:
    """Tables with two axes are slot × page."""

    def __init__(self, survey: Survey, odds: Floats) -> None:
        self.survey, slots = survey, survey.slots
        self.slot_of = [
            dict(zip(sample.outline.elements, of.tolist(), strict=True))
            for sample, of in zip(survey.samples, slots.of_elements, strict=True)
        ]
        self.is_body = odds >= min(BODY, odds.max())
        sizes = survey.by_slot_and_page(survey.size)
        body = sizes * self.is_body[:, None]
        self.sizes, self.rest = slots.below(sizes), slots.below(sizes - body)
        self.droppable = slots.below(body.sum(axis=1)) <= _STRAY * self.rest.sum(axis=1)
        self.is_drop = self.droppable & ~self.droppable[slots.parents]

        sureness = np.clip((odds / odds.max(initial=1e-9) - BODY) / (_SURE - BODY), 0, 1)
        worth = survey.by_slot_and_page(survey.rare + _COMMON_WORTH * survey.size)
        worth *= (sureness * self.is_body)[:, None]
        costs = (
            (sizes - body) * (_DROPPED_COST + ~self.droppable[:, None])
            + _DROP_COST * (survey.present & self.is_drop[:, None])
            + _DOUBT_COST * np.maximum(body - worth, 0)
        )
        self.worth = slots.below(worth)
        # As a share of the page's whole body.
        self.gains = (self.worth - slots.below(costs)) / (self.worth[0] + 1)

    def select(self, page: int, selector: str) -> list[int]:
        """Return the slot of each container that *selector* finds on *page*."""
        found = select_outermost(self.survey.samples[page].outline.tree, selector)
        return [self.slot_of[page].get(element, NO_SLOT) for element in found]


def outermost_best(values: Floats) -> int:
    """Of equally good slots take the outermost: editors' wrappers come and go within it."""
    return int(np.argmax(values >= values.max() - 1e-9))
