"""Learn templates from a family's pages: one for each layout among them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.family.forest import Floats
from famex_scrapy.family.landmarks import Landmarks
from famex_scrapy.family.odds import BODY, body_odds
from famex_scrapy.family.sample import Sample
from famex_scrapy.family.selectors import best_selector, relative_forms, selector_forms
from famex_scrapy.family.survey import Survey
from famex_scrapy.family.template import SHORT_SIZE, Template, select_outermost
from famex_scrapy.page.blocks import BLOCK_TAGS

_SURE = 0.9
_DOUBT_COST = 0.4
# A container pays this share of the text that it has to drop, and these bytes for each slot
# dropped: what a sample page had there, other pages will have in other forms.
_DROPPED_COST = 0.3
_DROP_COST = 4
# A page follows the family's container if it scores this share of the page's own best.
_FOLLOWS = 0.5
_REGRET = 0.5
_UNANIMOUS = 0.97
_LEAST_VOTE = 0.05
_MOST_RIVALS = 3
_FEWEST_TO_OUTVOTE = 5
# A page with less body than this, in bytes, has no opinion against its family's.
_OPINION = 150
# A slot is dropped whole if no more than this share of it looks like body.
_STRAY = 0.1
# A further container adds at least this share to the bodies.
_LEAST_EXTRA = 0.01
_MOST_EXTRAS = 8
_MOST_DROPS = 60
# These are parts of a body, whose next page will have other parts.
_NO_CONTAINERS = frozenset(["p", "h1", "h2", "h3", "h4", "h5", "h6", "li", "ul", "ol", "dt", "tr", "blockquote", "b", "strong", "em", "i"])
_SUBHEADINGS = frozenset({"h2", "h3", "h4", "h5"})
_BLOCK_TAGS = frozenset(BLOCK_TAGS)


def learn(samples: Sequence[Sample], dictionary: Dictionary) -> list[Template]:
    """Return each sample's template. Samples of one layout share theirs."""
    survey = Survey(samples, dictionary)
    return Layouts(survey, body_odds(survey)).templates()


def _first_best(values: Floats) -> int:
    return int(np.argmax(values >= values.max() - 1e-9))


class _Choice(NamedTuple):
    votes: float
    selector: str
    followers: dict[int, list[int]]  # for each page that follows it, the slots that it finds


class Layouts:
    """Lets the pages vote on containers, until each page has one."""

    def __init__(self, survey: Survey, odds: Floats) -> None:
        self._survey = survey
        self._slots = slots = survey.slots
        self._slot_of = [
            dict(zip(sample.outline.elements, of.tolist(), strict=True))
            for sample, of in zip(survey.samples, slots.of_elements, strict=True)
        ]
        sizes = survey.by_slot_and_page(survey.size)
        self.is_body = is_body = odds >= min(BODY, odds.max())
        body, rest = sizes * is_body[:, None], sizes * ~is_body[:, None]
        self._body, self._rest = slots.below(body), slots.below(rest)
        sizes_below = self._body + self._rest
        self._droppable = self._body.sum(axis=1) <= _STRAY * self._rest.sum(axis=1)
        topmost = self._droppable & ~self._droppable[slots.parents]
        self._drops = np.flatnonzero(topmost)
        undroppable = slots.below(rest * ~self._droppable[:, None])
        cost = (
            _DROPPED_COST * self._rest
            + undroppable
            + _DROP_COST * slots.below(survey.present * topmost[:, None] * 1.0)
        )
        self._eligible = np.array([step.tag not in _NO_CONTAINERS for step in slots.steps])
        # Doubtful and repeated text is kept where it lies inside, but is no reason to reach for it.
        sureness = np.clip((odds / odds.max(initial=1e-9) - BODY) / (_SURE - BODY), 0, 1) * is_body
        worth = survey.by_slot_and_page(survey.rare + survey.size / 20) * sureness[:, None]
        cost = cost + _DOUBT_COST * slots.below(np.maximum(body - worth, 0))
        self._body = slots.below(worth)
        # Slot × page: the share of the page's body that a container gains, less what it costs.
        self._gains = (self._body - cost) / (self._body[0] + 1)
        scores = np.where(self._eligible[:, None] & survey.present, self._gains, -np.inf)
        self._best_gains = scores.max(axis=0)
        self._regrets = self._best_gains - scores
        self._largest = (sizes_below / np.maximum(slots.elements, 1)).max(axis=1)

    def templates(self) -> list[Template]:
        chosen: dict[int, Template] = {}
        waiting = list(range(len(self._survey.samples)))
        while waiting:
            _, selector, followers = self._elect(waiting)
            chosen |= dict.fromkeys(followers, self._template(selector, followers))
            waiting = [page for page in waiting if page not in followers]
        return [chosen[page] for page in sorted(chosen)]

    def _elect(self, pages: list[int]) -> _Choice:
        """Return the selector that gains most on *pages*, with the pages that follow it."""
        regrets = self._regrets[:, pages]
        votes = np.maximum(0, 1 - regrets / _REGRET)
        # Of equally good containers take the outermost: editors' wrappers come and go.
        favourite = _first_best(votes.sum(axis=1))
        best = self._locate(favourite, pages)
        if best.votes < _UNANIMOUS * len(pages):
            # One container may lie on several paths, under wrappers named for each section.
            own_choices = Counter(_first_best(column) for column in votes.T)
            for slot, _ in own_choices.most_common(_MOST_RIVALS):
                if slot != favourite and (rival := self._locate(slot, pages)).votes > best.votes:
                    best = rival
        return best

    def _locate(self, slot: int, pages: list[int]) -> _Choice:
        best = _Choice(-1, "", {})
        for selector in selector_forms(self._slots.path(slot)):
            votes, followers = 0.0, {}
            for page in pages:
                if found := self._select(page, selector):
                    slots = set(found) - {-1}
                    regret = self._best_gains[page] - sum(self._gains[s, page] for s in slots)
                    if self._follows(page, slots):
                        votes += max(_LEAST_VOTE, 1 - regret / _REGRET)
                        followers[page] = found
            repeating = [page for page, found in followers.items() if len(found) > 1]
            if len(repeating) == 1 and len(followers) >= _FEWEST_TO_OUTVOTE:
                # One page among many that repeats the container is a page of teasers.
                del followers[repeating[0]]
            if followers and votes > best.votes + _LEAST_VOTE:
                best = _Choice(votes, selector, followers)
            if best.votes >= _UNANIMOUS * len(pages) and self._is_complete(best):
                break
        return best if best.followers else _Choice(0, "body", {pages[0]: [0]})

    def _is_complete(self, choice: _Choice) -> bool:
        """Tell whether no more general selector could add to the bodies."""
        return all(
            sum(self._body[slot, page] for slot in set(found) - {-1}) >= 0.9 * self._body[0, page]
            for page, found in choice.followers.items()
        )

    def _select(self, page: int, selector: str) -> list[int]:
        """Return the slot of each element found; -1 for an element without text."""
        tree = self._survey.samples[page].outline.tree
        return [self._slot_of[page].get(found, -1) for found in select_outermost(tree, selector)]

    def _follows(self, page: int, slots: set[int]) -> bool:
        if self._body[0, page] < _OPINION:
            return True
        held = sum(self._body[slot, page] for slot in slots)
        return bool(held >= _FOLLOWS * self._body[self._regrets[:, page].argmin(), page])

    def _template(self, selector: str, followers: dict[int, list[int]]) -> Template:
        pages = list(followers)
        containers = {slot for found in followers.values() for slot in found} - {-1}
        template = Template(
            selector,
            repeats=any(len(found) > 1 for found in followers.values()),
            form_letter=self._survey.is_form_letter,
            support=len(pages),
        )
        inside = np.zeros(len(self._eligible), bool)
        for slot in containers:
            inside[slot : self._slots.ends[slot]] = True
        template.link_share = round(
            float(max(self._survey.features["linked"][[*containers]], default=0)), 2
        )
        for slot in self._extras(inside, pages):
            containers.add(slot)
            template.extras.append(self._extra_selector(slot, pages))
        for drop, is_short in self._drop_selectors(containers, pages).items():
            (template.drop_if_short if is_short else template.drop).append(drop)
        Landmarks(self._survey, pages, inside & self.is_body).fill(template)
        return template

    def _extras(self, inside: Any, pages: list[int]) -> list[int]:
        """Choose further containers for the body that lies outside, and mark them *inside*."""
        gains = self._gains[:, pages].mean(axis=1)
        gains[self._survey.present[:, pages].sum(axis=1) < min(2, len(pages))] = 0
        extras: list[int] = []
        while len(extras) < _MOST_EXTRAS:
            gains[self._slots.below(inside * 1.0) > 0] = 0
            slot = _first_best(gains)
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

    def _drop_selectors(self, containers: set[int], pages: list[int]) -> dict[str, bool]:
        """Return each selector with whether its slot always held a short text."""
        slots = self._slots
        selectors: dict[str, bool] = {}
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
                        is_short = not path[-1].names and self._largest[slot] < SHORT_SIZE
                        selectors[selector] = selectors.get(selector, True) and is_short
                        break
        return selectors

    def _is_furniture(self, slot: int, path: list[Any], share_of_pages: float) -> bool:
        """Tell a slot of the template from a part of some body that only looks odd."""
        last = path[-1]
        if last.tag not in _BLOCK_TAGS and self.is_body[self._slots.parents[slot]]:
            return False  # a piece of a sentence
        parent, features = self._slots.parents[slot], self._survey.features
        if (
            last.tag in _SUBHEADINGS
            and features["linked"][slot] < 0.5
            and features["after_headline"][slot] > 0
        ):
            if self.is_body[self._slots.parents == parent].any():
                return False  # "Examples" heads a section of many bodies
        return bool(last.names) or share_of_pages >= 0.5
