"""Score each slot as a container, and let the pages vote on the selector of theirs."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from famex_scrapy.learning import Floats
from famex_scrapy.learning.sample import SMALL_BODY, Sample
from famex_scrapy.learning.selectors import BODY, Pattern, page_patterns
from famex_scrapy.page.parser import CODE_TAGS

# Keeping a text is worth it if its probability of being body passes a limit. The F1 is highest with
# the limit at half the F1 that the page can expect: 0.45 for a page that can expect 0.9. We stay a
# little under half, since a stray line costs a reader less than a missing one.
_BODY_FROM, _LEAST_BODY_FROM = 0.47, 0.1
# A slot in a container is dropped only well under that limit: at 0.75 of it, or at 0.3 of it if
# the slot looks like part of a text, as a list or a heading does.
_DROP_BELOW, _DROP_TEXT_BELOW = 0.75, 0.3
# In a manual, a heading or a list of links right beside the body needs only 0.45 of the limit.
_FLOW_FROM = 0.45
_TEXT_TAGS = frozenset("p blockquote ul ol dl table figure h2 h3 h4 h5 h6".split())
# A container that needs drops scores less, since other pages will have such boxes in other forms.
# Each dropped slot costs it 5% of the slot's own text, and 3 bytes.
_DROPPED_COST, _DROP_COST = 0.05, 3
# A page votes for another's container if that loses less than a quarter of its body.
_REGRET = 0.25
# In bytes: a longer body is scored as if it had this size, or it would hardly miss a paragraph.
_LARGE_BODY = 4000
# A selector with this share of the possible votes ends the search for a better wording.
_UNANIMOUS = 0.98
_MOST_RIVALS = 4
# A later selector needs this multiple of the best one's votes. A close vote goes to the wider
# container, so that one more sample doesn't cut a doubtful box from a site's bodies.
_MARGIN, _WIDER_MARGIN = 1.01, 0.97
# These are parts of a body, whose next page will have other parts.
_NO_CONTAINERS = frozenset("p h1 h2 h3 h4 h5 h6 ul ol dt tr blockquote b strong em i".split())


class ContainerScores:
    """For one page: what each slot would gain as its container, with the best drops in it.

    Each array has one value for each slot, and is about all text under it.
    """

    def __init__(self, sample: Sample, probability: Floats) -> None:
        self.sample, slots = sample, sample.slots
        self.size, self.body_size = slots.below(sample.size), slots.below(sample.size * probability)
        self.is_part = slots.above(sample.is_whole) > sample.is_whole  # of a table, list or figure
        body_from = max(_LEAST_BODY_FROM, _BODY_FROM * _best_f1(sample.size, probability))
        is_code, is_text = slots.has_tag(CODE_TAGS), slots.has_tag(_TEXT_TAGS)
        has_data = slots.below((is_code | slots.has_tag({"table"})) & sample.is_whole) > 0
        limits = body_from * np.where(is_text | has_data, _DROP_TEXT_BELOW, _DROP_BELOW)
        is_mostly_code = 2 * slots.below(sample.size * is_code) > self.size
        self.may_drop = (self.body_size < limits * self.size) & ~self.is_part & ~is_mostly_code

        is_bulk = 2 * self.body_size > self.body_size[0]
        is_manual = bool(sample.size @ (is_code * probability) > 0.5)
        is_flow = slots.above((is_text | is_code) & is_bulk[slots.parents] & ~is_bulk & is_manual)
        gains = sample.size * (probability - body_from * np.where(is_flow, _FLOW_FROM, 1))
        scale = (1 - body_from) * min(self.body_size[0], _LARGE_BODY) + SMALL_BODY / 2
        self.gains: Floats = self._summed(gains) / scale
        # A cell that holds most of the body lays the page out, whatever its table looks like.
        is_eligible = ~slots.has_tag(_NO_CONTAINERS) & (is_bulk | ~self.is_part)
        self.best = outermost_best(np.where(is_eligible, self.gains, -np.inf))

    def _summed(self, own_gains: Floats) -> Floats:
        """Add to each slot what its children gain, or what it costs to drop them."""
        slots = self.sample.slots
        dropped = np.minimum(slots.below(self.sample.own), _LARGE_BODY / 2)
        costs = np.where(self.may_drop, _DROPPED_COST * dropped + _DROP_COST, np.inf).tolist()
        gains, parents = own_gains.tolist(), slots.parents.tolist()
        for slot in range(len(gains) - 1, 0, -1):
            gains[parents[slot]] += max(gains[slot], -costs[slot])
        return np.array(gains)

    def gain(self, slots: list[int]) -> float:
        return float(sum(self.gains[slot] for slot in slots))


# For each page, the slots of its containers.
Containers = dict[ContainerScores, list[int]]


class Choice(NamedTuple):
    votes: float
    pattern: Pattern
    followers: Containers  # the pages that have voted for it


def choose_container(pages: Sequence[ContainerScores]) -> Choice:
    """Return the pattern that serves *pages* best. At least one of them follows it."""
    rivals: dict[int, list[ContainerScores]] = defaultdict(list)
    for page in pages:
        rivals[page.sample.paths[page.best]].append(page)
    ranked = sorted(rivals.values(), key=lambda group: -sum(map(_say, group)))
    best, enough = Choice(-1, (BODY,), {}), _UNANIMOUS * sum(map(_say, pages))
    for page, *_ in ranked[:_MOST_RIVALS]:
        for pattern in page_patterns(page.sample.slots.path(page.best)):
            choice = _tally(pattern, pages)
            margin = _WIDER_MARGIN if _is_wider(choice, best) else _MARGIN
            if choice.followers and choice.votes > best.votes * margin:
                best = choice
            if best.votes >= enough:
                break
    return best if best.followers else Choice(0, (BODY,), {pages[0]: [0]})


def outermost_best(values: Floats) -> int:
    """Of equally good slots take the outermost: editors' wrappers come and go within it."""
    return int(np.argmax(values >= values.max() - 1e-9))


def _best_f1(size: Floats, probability: Floats) -> float:
    """Return the F1 to expect from keeping the likeliest slots, as many as is best."""
    order = np.argsort(-probability)
    body = np.cumsum((size * probability)[order])
    return float((2 * body / (np.cumsum(size[order]) + body[-1] + 1)).max())


def _say(page: ContainerScores) -> float:
    return min(max(float(page.gains[page.best]), 0), 1) + 0.01


def _tally(pattern: Pattern, pages: Sequence[ContainerScores]) -> Choice:
    votes, followers = 0.0, {}
    for page in pages:
        if found := page.sample.finder.find(pattern):
            regret = page.gains[page.best] - page.gain(found)
            # Every page has a <body>, so that says nothing about whether two have one layout.
            if regret < _REGRET and (pattern != (BODY,) or page.best == 0):
                votes += _say(page) * (1 - regret / _REGRET / 2)
                followers[page] = found
    return Choice(votes, pattern, followers)


def _is_wider(choice: Choice, other: Choice) -> bool:
    """Tell whether *choice* has the same pages as *other*, and more of their text."""
    if choice.followers.keys() != other.followers.keys():
        return False
    sides = choice.followers.items(), other.followers.items()
    wide, narrow = (sum(page.body_size[slots].sum() for page, slots in side) for side in sides)
    return bool(wide > narrow * _MARGIN)
