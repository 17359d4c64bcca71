"""Statistics per path: what each slot holds across a family's pages."""

import re
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import numpy as np

from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.family.forest import Floats, Integers
from famex_scrapy.family.roles import ROLES, roles_of, tag_rank
from famex_scrapy.family.sample import Sample
from famex_scrapy.family.slots import merge

Features = dict[str, Any]

# In bytes: a string this long is prose even without a full stop.
_PROSE_SIZE = 100
# A string that is this share of the <title> is taken for the headline until we know better.
_HEADLINE_SHARE = 0.2
_NO_SUCH_ANCESTOR = 2.0
_BRANCH_DEPTH = 8
# A form letter's fixed text is on this share of pages, with this many bytes between its blanks.
_FORM_SHARE = 0.5
_FORM_SIZE = 80
_PARTS_OF_A_BODY = frozenset({"p", "span", "font", "b", "strong", "li"})
_FORUM = re.compile(r"forum|thread|viewtopic|bbs|论坛|論壇|掲示板|форум")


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
        self.features = self._features(dictionary)

    def by_slot(self, values: Any) -> Floats:
        return np.bincount(self.slot, values, len(self.slots.steps))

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
        hub = int((by_slot + np.bincount(slots.parents, by_slot, len(by_slot)) * 1.01).argmax())
        while hub and slots.steps[hub].tag in _PARTS_OF_A_BODY:
            hub = slots.parents[hub]
        inside = (self.slot >= hub) & (self.slot < slots.ends[hub]) & (text > 0)
        blanks = inside & (self.common < _FORM_SHARE)
        first, last = self.span(blanks)
        index = np.arange(len(text))
        fixed = text[inside & ~blanks & (index > first) & (index < last)].sum()
        is_form = fixed > _FORM_SIZE * len(self.samples) and 3 * fixed > text[blanks].sum()
        return inside & is_form

    def _features(self, dictionary: Dictionary) -> Features:
        slots, size = self.slots, self.size
        titled = self.joined("titled")
        in_sample_slot, near = self._near_sample_path(titled)
        first, last = self.span(in_sample_slot)
        index = np.arange(len(size))
        prose_before = np.cumsum(self.prose) - self.prose
        page_prose = np.bincount(self.page, self.prose, len(self.samples))
        text_before = np.cumsum(size)
        headline = self.span(self._likely_headlines(titled, index <= first))[1]

        # Each is summed over a slot's strings, then divided by the measure that it is listed under.
        per_byte = {
            "linked": size * self.linked,
            "common": size * self.common,
            "unique": size * (self.common == 0),
            "prose": self.prose,
            "stops": self.stops * 100,
            "small_print": size * self.joined("small_print"),
            "in_title": size * (titled > 0),
        }
        per_string = {
            "length": size,
            "closed": self.joined("closed"),
            "dated": self.joined("dated"),
            "heading": self.joined("heading"),
            "linked_heading": self.joined("heading") * self.linked,
            "since_headline": np.log1p(np.maximum(prose_before - prose_before[headline], 0)),
            "after_headline": np.sign(index - headline),
            "before_sample": np.log1p(np.maximum(text_before[first] - text_before, 0)),
            "after_sample": np.log1p(np.maximum(text_before - text_before[last], 0)),
            "prose_before": (prose_before - prose_before[self.starts[self.page]])
            / (page_prose[self.page] + 1),
        }
        per_page = {"size": size, "described": self.joined("described"), "titled": titled}
        of_page = {"prose_share": self.prose, "rare_share": self.unlinked_rare, "share": size}

        measures = per_byte | per_string | per_page | of_page
        own = np.array([self.by_slot(values) for values in measures.values()]).T
        strings = self.by_slot(None).astype(float)
        totals = (
            self.present
            @ np.array(
                [np.bincount(self.page, values, len(self.samples)) for values in of_page.values()]
            ).T
        )

        def ratios(sums: Floats, count: Floats) -> Floats:
            bytes_ = sums[:, len(per_byte)]
            divisors = [bytes_] * len(per_byte) + [count] * len(per_string)
            divisors += [self.pages_with] * len(per_page) + list(totals.T)
            return sums.T / np.maximum(divisors, 1)

        whole = ratios(slots.below(own), slots.below(strings))
        shape = [
            slots.elements.sum(axis=1) / self.pages_with,
            self.pages_with / len(self.samples),
            [tag_rank(step.tag) for step in slots.steps],
            [len(step.names) for step in slots.steps],
        ]
        whole = np.vstack([whole, *shape])
        names = [*measures, "elements", "pages", "tag", "names"]
        parent = whole[:, slots.parents]
        features: Features = dict(zip(names, whole, strict=True))
        branch = np.arange(len(strings))
        for climbed in range(1, _BRANCH_DEPTH):
            branch = np.where(near["steps_down"] > climbed + 0.5, slots.parents[branch], branch)
        for prefix, table in (
            ("own", ratios(own, strings)),
            ("parent", parent),
            ("branch", whole[:, branch]),  # where the slot's path leaves the sample path
            ("grandparent", parent[:, slots.parents]),
        ):
            features.update(zip([f"{prefix}_{name}" for name in names], table, strict=False))
        features["family_pages"] = np.full(len(strings), min(dictionary.pages, 5))
        features |= near | self._roles(features["prose_share"])
        # Replies are body in a forum, where they look like the first post, and not in a blog.
        first_posts = np.unique(self.slot[self.span((self.prose > 0) & (index > headline))[0]])
        shapes = [
            (step.css, slots.steps[parent].names)
            for step, parent in zip(slots.steps, slots.parents.tolist(), strict=True)
        ]
        first_shapes = {
            shapes[slot] for slot in first_posts if shapes[slot][1] or slots.steps[slot].names
        }
        features["like_first_post"] = np.array([shape in first_shapes for shape in shapes])
        forums = sum(
            bool(_FORUM.search(f"{s.url} {s.outline.tree.title}".lower())) for s in self.samples
        )
        features["forum"] = np.full(len(strings), forums / len(self.samples))
        return features

    def _likely_headlines(self, titled: Floats, early: Any) -> Any:
        return early & (titled * (1 - self.common) >= _HEADLINE_SHARE)

    def _near_sample_path(self, titled: Floats) -> tuple[Any, Features]:
        """Method B's idea: measure each slot against the path that is richest in sentences."""
        slots = self.slots
        richness = self.by_slot_and_page(self.prose + self.unlinked_rare / 10)
        # The family's opinion counts beside the page's own.
        richness /= richness.sum(axis=0) + 1
        richness += self.present * (richness.sum(axis=1) / self.pages_with)[:, None]
        sample_slots = richness.argmax(axis=0)
        headline_slots = self.by_slot_and_page(
            titled * (1 - self.common) * (1 + self.joined("heading")) * (2 - self.linked)
        ).argmax(axis=0)

        numbers = np.arange(len(slots.steps))
        shared_depths: dict[int, Integers] = {}
        for slot in {*sample_slots.tolist(), *headline_slots.tolist()}:
            above = np.flatnonzero((numbers <= slot) & (slot < slots.ends))
            # The ancestors are nested ranges: count those opened, less those closed.
            closed = slots.ends[above][::-1].searchsorted(numbers, "right")
            shared_depths[slot] = above.searchsorted(numbers, "right") - closed - 1
        shared = np.array([shared_depths[slot] for slot in sample_slots.tolist()]).T
        with_headline = np.array([shared_depths[slot] for slot in headline_slots.tolist()]).T
        depth, sample_depth = slots.depths[:, None], slots.depths[sample_slots]
        article_depth = shared[headline_slots, np.arange(len(sample_slots))]
        by_page = {
            "path_similarity": 2 * (shared + 1) / (depth + sample_depth + 2),
            "steps_down": depth - shared,
            "steps_up": sample_depth - shared,
            "inside_article": shared - article_depth,
            "nearer_headline": with_headline - shared,
            "sample_richness": np.broadcast_to(richness.max(axis=0), shared.shape),
        }
        means = (np.array(list(by_page.values())) * self.present).sum(axis=2) / self.pages_with
        return self.slot == sample_slots[self.page], dict(zip(by_page, means, strict=True))

    def _roles(self, prose_share: Floats) -> Features:
        """Weigh a hint by the page's prose under it: "sidebar" around everything says nothing."""
        none = len(prose_share)
        nearest = [[none] * len(ROLES)]
        for slot, parent in enumerate(self.slots.parents.tolist()[1:], 1):
            row = nearest[parent]
            step = self.slots.steps[slot]
            if roles := roles_of(step.tag, step.words):
                row = row.copy()
                for role in roles:
                    row[role] = slot
            nearest.append(row)
        table = np.array(nearest).T
        shares = np.append(prose_share, _NO_SUCH_ANCESTOR)[table]
        distances = self.slots.depths - np.append(self.slots.depths, -1000)[table]
        features = {f"in_{role}": share for role, share in zip(ROLES, shares, strict=True)}
        return features | {
            f"below_{role}": np.minimum(distance, 20)
            for role, distance in zip(ROLES, distances, strict=True)
        }
