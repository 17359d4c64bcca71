"""Let a release's pages vote on the selector of their body's container."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from famex_scrapy.family.appraisal import NO_SLOT, Appraisal, outermost_best
from famex_scrapy.family.selectors import selector_forms

# A page's vote falls from 1, for its own best container, to 0 for one that gains this much less.
_REGRET = 0.5
# Even a page that would choose otherwise counts a little if it follows.
_LEAST_VOTE = 0.05
# A selector with this share of the votes, and of each page's body, ends the search.
_UNANIMOUS = 0.97
_COMPLETE = 0.9
_MOST_RIVALS = 3
# A page follows a container that holds this share of what its own best holds...
_FOLLOWS = 0.5
# ...and always if it has fewer bytes of body than this: the family knows better.
_OPINION = 150
_FEWEST_TO_OUTVOTE = 5
# These are parts of a body, whose next page will have other parts.
_NO_CONTAINERS = frozenset("p h1 h2 h3 h4 h5 h6 li ul ol dt tr blockquote b strong em i".split())


class Choice(NamedTuple):
    votes: float
    selector: str
    followers: dict[int, list[int]]  # for each page that follows it, the slots that it finds


class Election:
    def __init__(self, appraisal: Appraisal) -> None:
        self._appraisal, self._slots = appraisal, appraisal.survey.slots
        eligible = np.array([step.tag not in _NO_CONTAINERS for step in self._slots.steps])
        gains = np.where(eligible[:, None] & appraisal.survey.present, appraisal.gains, -np.inf)
        self._best_slots, self._best_gains = gains.argmax(axis=0), gains.max(axis=0)
        self._votes = np.maximum(0, 1 - (self._best_gains - gains) / _REGRET)
        # A page that gains nowhere would vote for the least loss: some scrap of the site's frame.
        self.abstains = (self._best_gains <= 0) & (self._best_gains > 0).any()
        self._votes[:, self.abstains] = 0

    def hold(self, pages: list[int]) -> Choice:
        """Return the selector that gains most on *pages*. At least one of them follows it."""
        votes = self._votes[:, pages]
        favourite = outermost_best(votes.sum(axis=1))
        best = self._best_form(favourite, pages)
        if best.votes < _UNANIMOUS * len(pages):
            # One container may lie on several paths, under wrappers named for each section.
            ballots = votes.T[~self.abstains[pages]]
            for slot, _ in Counter(map(outermost_best, ballots)).most_common(_MOST_RIVALS):
                if slot != favourite and (rival := self._best_form(slot, pages)).votes > best.votes:
                    best = rival
        return best if best.followers else Choice(0, "body", {pages[0]: [0]})

    def _best_form(self, slot: int, pages: list[int]) -> Choice:
        best = Choice(-1, "", {})
        for selector in selector_forms(self._slots.path(slot)):
            choice = self._tally(selector, pages)
            if choice.followers and choice.votes > best.votes + _LEAST_VOTE:
                best = choice
            if best.votes >= _UNANIMOUS * len(pages) and self._is_complete(best):
                break
        return best

    def _tally(self, selector: str, pages: list[int]) -> Choice:
        worth, gains = self._appraisal.worth, self._appraisal.gains
        votes, followers = 0.0, {}
        for page in pages:
            found = self._appraisal.select(page, selector)
            enough = _FOLLOWS * worth[self._best_slots[page], page]
            if found and (worth[0, page] < _OPINION or _sum(worth[:, page], found) >= enough):
                regret = self._best_gains[page] - _sum(gains[:, page], found)
                votes += 1 if self.abstains[page] else max(_LEAST_VOTE, 1 - regret / _REGRET)
                followers[page] = found
        repeating = [page for page, found in followers.items() if len(found) > 1]
        if len(repeating) == 1 and len(followers) >= _FEWEST_TO_OUTVOTE:
            # One page among many that repeats the container is a page of teasers.
            del followers[repeating[0]]
        return Choice(votes, selector, followers)

    def _is_complete(self, choice: Choice) -> bool:
        """Tell whether no more general selector could add to the bodies."""
        worth = self._appraisal.worth
        return all(
            _sum(worth[:, page], found) >= _COMPLETE * worth[0, page]
            for page, found in choice.followers.items()
        )


def _sum(by_slot: np.ndarray, slots: list[int]) -> float:
    return float(sum(by_slot[slot] for slot in set(slots) if slot != NO_SLOT))
