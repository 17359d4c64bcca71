"""Statistics per path: what each slot holds across a family's pages."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import numpy as np

from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.family.features import slot_features
from famex_scrapy.family.forest import Floats, Integers
from famex_scrapy.family.sample import Sample
from famex_scrapy.family.slots import merge

# In bytes: a string this long is prose even without a full stop.
_PROSE_SIZE = 100
# A form letter's fixed text is on this share of pages, with this many bytes between its blanks.
_FORM_SHARE = 0.5
_FORM_SIZE = 80
_PARTS_OF_A_BODY = frozenset({"p", "span", "font", "b", "strong", "li"})


class Survey:
    """Samples' strings laid end to end, and summed by slot."""

    def __init__(self, samples: Sequence[Sample], dictionary: Dictionary) -> None:
        self.samples = samples
        self.slots = slots = merge([sample.outline for sample in samples])
        lengths = [len(sample.holders) for sample in samples]
        self.page = np.repeat(np.arange(len(samples)), lengths)
        self.starts = np.cumsum([0, *lengths])
        self.slot: Integers = np.concatenate(
            [of[sample.holders] for of, sample in zip(slots.of_elements, samples, strict=True)]
        )
        self.size, self.linked = self.joined("size"), self.joined("linked")
        self.common = np.concatenate([sample.measures.commonness(dictionary) for sample in samples])
        form = self._form_letter()
        self.is_form_letter = bool(form.any())
        self.common[form] = 0
        # One other page with the same string already tells against it.
        self.rare = self.size * (1 - np.sqrt(self.common)) ** 2
        self.unlinked_rare = self.rare * (1 - self.linked)
        self.stops = self.joined("stops") * (1 - self.common)
        self.prose = self.unlinked_rare * ((self.stops > 0) | (self.size >= _PROSE_SIZE))
        self.present = slots.elements > 0
        self.pages_with = self.present.sum(axis=1)
        self.compared_pages = dictionary.pages
        self.features = slot_features(self)

    def by_slot(self, values: Any) -> Floats:
        return np.bincount(self.slot, values, len(self.slots.steps))

    def by_page(self, values: Any) -> Floats:
        return np.bincount(self.page, values, len(self.samples))

    def by_slot_and_page(self, values: Any) -> Floats:
        slots, pages = self.present.shape
        return np.bincount(self.slot * pages + self.page, values, slots * pages).reshape(-1, pages)

    def span(self, chosen: Any) -> tuple[Integers, Integers]:
        """Return for each string where its page's *chosen* strings start, and where they end."""
        at = np.flatnonzero(chosen)
        padded = np.append(at, 0)
        first, last = at.searchsorted(self.starts[:-1]), at.searchsorted(self.starts[1:]) - 1
        none = first > last
        return (
            np.where(none, self.starts[:-1], padded[first])[self.page],
            np.where(none, self.starts[:-1], padded[last])[self.page],
        )

    def joined(self, column: str) -> Floats:
        """Return one of the samples' arrays, or of their measures', for all strings."""
        name = column if column in Sample.__slots__ else f"measures.{column}"
        return np.concatenate(list(map(attrgetter(name), self.samples)), dtype=float)

    def _form_letter(self) -> Any:
        """Mark the strings of a body that is mostly the same on every page, but for its blanks.

        As in method A, frequent text between rare strings is no boilerplate.
        """
        slots, text = self.slots, self.size * (1 - self.linked)
        by_slot = self.by_slot(text)
        hub = int((by_slot + np.bincount(slots.parents, by_slot, len(by_slot))).argmax())
        while hub and slots.steps[hub].tag in _PARTS_OF_A_BODY:
            hub = slots.parents[hub]
        inside = (self.slot >= hub) & (self.slot < slots.ends[hub]) & (text > 0)
        blanks = inside & (self.common < _FORM_SHARE)
        first, last = self.span(blanks)
        index = np.arange(len(text))
        fixed = text[inside & ~blanks & (index > first) & (index < last)].sum()
        is_form = fixed > _FORM_SIZE * len(self.samples) and 3 * fixed > text[blanks].sum()
        return inside & is_form
