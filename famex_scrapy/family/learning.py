"""Learn templates from a family's pages: one for each layout among them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.family.forest import Floats, forest
from famex_scrapy.family.landmarks import Landmarks
from famex_scrapy.family.sample import Sample
from famex_scrapy.family.selectors import best_selector, relative_forms
from famex_scrapy.family.survey import Survey
from famex_scrapy.family.template import Template, select_outermost
from famex_scrapy.page.blocks import BLOCK_TAGS

# A slot is body from this probability on.
_BODY = 0.45
# A container pays this share of the text that it has to drop, and these bytes for each slot
# dropped: what a sample page had there, other pages will have in other forms.
_DROPPED_COST = 0.1
_DROP_COST = 4
# A page follows the family's container if it scores this share of the page's own best.
_FOLLOWS = 0.5
# A page with less body than this, in bytes, has no opinion against its family's.
_OPINION = 150
# A slot is dropped whole if no more than this share of it looks like body.
_STRAY = 0.1
# A further container adds at least this share to the bodies.
_LEAST_EXTRA = 0.01
_MOST_EXTRAS = 8
_MOST_DROPS = 60
# These are parts of a body, whose next page will have other parts.
_NO_CONTAINERS = frozenset("p h1 h2 h3 h4 h5 h6 li ul ol dt tr blockquote b strong em i".split())
_BLOCK_TAGS = frozenset(BLOCK_TAGS)


def learn(
    samples: Sequence[Sample], dictionary: Dictionary, *, listing: bool = False
) -> list[Template]:
    """Return each sample's template. Samples of one layout share theirs."""
    survey = Survey(samples, dictionary)
    odds = _pointer_odds(survey) if listing else body_odds(survey)
    return Layouts(survey, odds, listing=listing).templates()


def body_odds(survey: Survey) -> Floats:
    """Return for each slot the probability that the text directly in it is body."""
    odds = np.zeros(len(survey.pages_with))
    rows = np.flatnonzero(survey.features["own_size"])
    odds[rows] = forest("body").probabilities(survey.features, rows)
    return odds


def _pointer_odds(survey: Survey) -> Floats:
    """A listing's main text is whatever is its own, links and all."""
    features = survey.features
    frame = np.min([features[f"in_{role}"] for role in ("menu", "side", "frame")], axis=0)
    odds: Floats = (1 - features["own_common"]) * np.where(frame < 0.5, 0.3, 1)
    return odds


class Layouts:
    """Lets the pages vote on containers, until each page has one."""

    def __init__(self, survey: Survey, odds: Floats, *, listing: bool) -> None:
        self._survey, self._listing = survey, listing
        self._slots = slots = survey.slots
        self._slot_of = [
            dict(zip(sample.outline.elements, of.tolist(), strict=True))
            for sample, of in zip(survey.samples, slots.of_elements, strict=True)
        ]
        sizes = survey.by_slot_and_page(survey.size)
        self.is_body = is_body = odds >= min(_BODY, odds.max())
        body, rest = sizes * is_body[:, None], sizes * ~is_body[:, None]
        self._body, self._rest = slots.below(body), slots.below(rest)
        self._droppable = self._body.sum(axis=1) <= _STRAY * self._rest.sum(axis=1)
        topmost = self._droppable & ~self._droppable[slots.parents]
        self._drops = np.flatnonzero(topmost)
        undroppable = slots.below(rest * ~self._droppable[:, None])
        cost = (
            _DROPPED_COST * self._rest
            + undroppable
            + _DROP_COST * slots.below(survey.present * topmost[:, None] * 1.0)
        )
        # Slot × page: the F1 to expect if the slot were the page's only container.
        self._scores = 2 * self._body / (self._body + self._body[0] + cost + 1)
        self._gains = (self._body - cost) / (self._body[0] + 1)
        self._eligible = np.array([step.tag not in _NO_CONTAINERS for step in slots.steps])

    def templates(self) -> list[Template]:
        chosen: dict[int, Template] = {}
        waiting = list(range(len(self._survey.samples)))
        while waiting:
            slot = self._elect(waiting)
            selector, followers = self._locate(slot, waiting)
            template = self._template(selector, followers)
            chosen |= dict.fromkeys(followers, template)
            waiting = [page for page in waiting if page not in followers]
        return [chosen[page] for page in sorted(chosen)]

    def _elect(self, pages: list[int]) -> int:
        """Of equally good containers take the outermost: editors' wrappers come and go."""
        votes = self._scores[:, pages].sum(axis=1) * self._eligible
        slot = int(np.argmax(votes >= votes.max() - 1e-9))
        return slot

    def _locate(self, slot: int, pages: list[int]) -> tuple[str, dict[int, list[int]]]:
        """Return the container's selector, and the slots that it finds on each page it suits."""
        followers_by_selector: dict[str, dict[int, list[int]]] = {}

        def pages_right(selector: str) -> int:
            followers = followers_by_selector[selector] = {}
            for page in pages:
                found = self._select(page, selector)
                if found and self._suits(found, page, slot):
                    followers[page] = found
            return len(followers)

        selector = best_selector(self._slots.path(slot), pages_right, len(pages))
        if not followers_by_selector.get(selector):
            voters = [page for page in pages if self._survey.present[slot, page]]
            return selector, {page: self._select(page, selector) for page in voters}
        return selector, followers_by_selector[selector]

    def _select(self, page: int, selector: str) -> list[int]:
        """Return the slot of each element found; -1 for an element without text."""
        tree = self._survey.samples[page].outline.tree
        return [self._slot_of[page].get(found, -1) for found in select_outermost(tree, selector)]

    def _suits(self, found: list[int], page: int, elected: int) -> bool:
        distinct = set(found)
        if len(distinct) > 1 and (self._survey.present[elected, page] or -1 in distinct):
            return False
        if self._body[0, page] < _OPINION:
            return True
        best = (self._scores[:, page] * self._eligible).max()
        score = sum(self._scores[slot, page] for slot in distinct - {-1})
        return bool(score >= _FOLLOWS * best)

    def _template(self, selector: str, followers: dict[int, list[int]]) -> Template:
        pages = list(followers)
        containers = {slot for found in followers.values() for slot in found} - {-1}
        template = Template(
            selector,
            repeats=any(len(found) > 1 for found in followers.values()),
            listing=self._listing,
            support=len(pages),
        )
        inside = np.zeros(len(self._eligible), bool)
        for slot in containers:
            inside[slot : self._slots.ends[slot]] = True
        for slot in self._extras(inside, pages):
            containers.add(slot)
            template.extras.append(self._extra_selector(slot, pages))
        template.drop = self._drop_selectors(containers, pages)
        Landmarks(self._survey, pages, inside & self.is_body).fill(template)
        return template

    def _extras(self, inside: Any, pages: list[int]) -> list[int]:
        """Choose further containers for the body that lies outside, and mark them *inside*."""
        gains = self._gains[:, pages].mean(axis=1)
        gains[self._survey.present[:, pages].sum(axis=1) < min(2, len(pages))] = 0
        extras: list[int] = []
        while len(extras) < _MOST_EXTRAS:
            gains[self._slots.below(inside * 1.0) > 0] = 0
            slot = int(np.argmax(gains >= gains.max() - 1e-9))
            if gains[slot] < _LEAST_EXTRA:
                break
            extras.append(slot)
            inside[slot : self._slots.ends[slot]] = True
        return extras

    def _extra_selector(self, slot: int, pages: list[int]) -> str:
        def pages_right(selector: str) -> int:
            return sum(
                set(self._select(page, selector)) - {-1}
                == ({slot} if self._survey.present[slot, page] else set())
                for page in pages
            )

        return best_selector(self._slots.path(slot), pages_right, len(pages))

    def _drop_selectors(self, containers: set[int], pages: list[int]) -> list[str]:
        slots, selectors = self._slots, {}
        seen_on = self._survey.present[:, pages].sum(axis=1)
        drops = self._drops[seen_on[self._drops] > 0]
        drops = drops[np.argsort(-self._rest[drops].sum(axis=1), kind="stable")]
        for container in sorted(containers):
            elements = [
                (page, self._survey.samples[page].outline.elements[row])
                for page in pages
                for row in np.flatnonzero(slots.of_elements[page] == container)
            ]
            within = drops[(drops > container) & (drops < slots.ends[container])]
            for slot in within[:_MOST_DROPS].tolist():
                path = slots.path(slot, container)
                if not self._is_furniture(slot, path, seen_on[slot] / len(pages)):
                    continue
                for selector in relative_forms(path):
                    if selector in selectors or all(
                        self._droppable[self._slot_of[page].get(found, slot)]
                        for page, element in elements
                        for found in element.select(selector)
                    ):
                        selectors[selector] = None
                        break
        return list(selectors)

    def _is_furniture(self, slot: int, path: list[Any], share_of_pages: float) -> bool:
        """Tell a slot of the template from a part of some body that only looks odd."""
        last = path[-1]
        if last.tag not in _BLOCK_TAGS and self.is_body[self._slots.parents[slot]]:
            return False  # a piece of a sentence
        return bool(last.names) or share_of_pages >= 0.5
