"""A layout: the surveyed pages that share a container, and where their bodies lie."""

import numpy as np

from famex_scrapy.family.measures import Flags
from famex_scrapy.family.selectors import best_selector
from famex_scrapy.family.survey import Survey

# In bytes: the most that a headline, or a date line with its credits, takes.
LONGEST_LINE = 400


class Layout:
    def __init__(self, survey: Survey, pages: list[int], is_body: Flags) -> None:
        self.survey, self.pages = survey, pages
        # For each slot:
        self.is_body = is_body
        self.share_of_pages = survey.present[:, pages].mean(axis=1)
        # For each of the survey's strings:
        self.index = np.arange(len(survey.slot))
        self.is_member = np.isin(survey.page, pages)
        self.body_start, self.body_end = survey.span(is_body[survey.slot])

    def selector(self, slot: int | None) -> str | None:
        """Return a selector whose first match on each page is the first element of *slot*."""
        if slot is None:
            return None
        survey = self.survey
        firsts = [
            (survey.samples[page].outline, int(np.argmax(survey.slots.of_elements[page] == slot)))
            for page in self.pages
            if survey.present[slot, page]
        ]

        def pages_right(selector: str) -> int:
            return sum(
                page.tree.body.select_one(selector) == page.elements[row] for page, row in firsts
            )

        return best_selector(survey.slots.path(slot), pages_right, len(firsts))
