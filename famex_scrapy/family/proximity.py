"""Method B's idea, for slots: measure each against the path that is richest in sentences."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from famex_scrapy.family.forest import Floats, Integers
from famex_scrapy.family.measures import Flags
from famex_scrapy.family.slots import Slots

if TYPE_CHECKING:
    from famex_scrapy.family.survey import Survey


def near_sample_path(survey: Survey) -> tuple[Flags, dict[str, Floats]]:
    """Return which strings lie on their page's sample path, and the slots' features."""
    slots = survey.slots
    richness = survey.by_slot_and_page(survey.prose + survey.unlinked_rare / 10)
    richness /= richness.sum(axis=0) + 1
    # The family's opinion counts beside the page's own.
    richness += survey.present * (richness.sum(axis=1) / survey.pages_with)[:, None]
    samples = richness.argmax(axis=0)
    titled = survey.joined("titled") * (1 - survey.common)
    headlines = survey.by_slot_and_page(
        titled * (1 + survey.joined("heading")) * (2 - survey.linked)
    ).argmax(axis=0)

    shared, with_headline = _shared_depths(slots, samples), _shared_depths(slots, headlines)
    depth, sample_depth = slots.depths[:, None], slots.depths[samples]
    by_page = {
        "path_similarity": 2 * (shared + 1) / (depth + sample_depth + 2),
        "steps_down": depth - shared,
        "steps_up": sample_depth - shared,
        "inside_article": shared - shared[headlines, np.arange(len(samples))],
        "nearer_headline": with_headline - shared,
        "sample_richness": np.broadcast_to(richness.max(axis=0), shared.shape),
    }
    means = (np.array(list(by_page.values())) * survey.present).sum(axis=2) / survey.pages_with
    return survey.slot == samples[survey.page], dict(zip(by_page, means, strict=True))


def _shared_depths(slots: Slots, one_a_page: Integers) -> Integers:
    """Return, slot × page, the depth to which a slot's path is that of the page's given slot."""
    numbers, depths = np.arange(len(slots.steps)), {}
    for slot in set(one_a_page.tolist()):
        above = np.flatnonzero((numbers <= slot) & (slot < slots.ends))
        # The ancestors are nested ranges: count those opened, less those closed.
        closed = slots.ends[above][::-1].searchsorted(numbers, "right")
        depths[slot] = above.searchsorted(numbers, "right") - closed - 1
    return np.array([depths[slot] for slot in one_a_page.tolist()]).T
