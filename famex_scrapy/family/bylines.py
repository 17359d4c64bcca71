"""Find a layout's date, credit and author slots among the short strings around its body."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from famex_scrapy.family.layout import LONGEST_LINE, Layout
from famex_scrapy.page.credits import CREDIT_LABEL
from famex_scrapy.page.dates import PUBLISHED_LABEL, read_date

# Distances count strings. This is the farthest that a date line or byline may stand...
_REACH = 30
# ...what standing after the body adds, and the most that it is between headline and body.
_AFTER_BODY = 4
_WITHIN_ARTICLE = 8
# An unlabelled date scores a half at this distance, and a labelled one a whole point more.
_HALF_SCORE_AT = 5
_LEAST_DATE_SCORE = 0.2
_MOST_CREDIT_SLOTS = 3
# In bytes.
_LONGEST_NAME = 80
_AUTHOR_SLOT = re.compile(r"auth(?:or|i\b)|byline|\bwriter|username")
_YEAR = re.compile(r"\d{4}")
_OTHER_DATE = re.compile(
    r"今天|今日|成文|生成|有效|截止|注册|登录|(?i:today|updated|modified|joined)"
)


class _Nearby(NamedTuple):
    slot: int
    page: int
    distance: int
    text: str
    before: str  # the string before it, which may be its label


class Bylines:
    def __init__(self, layout: Layout, headline: int | None) -> None:
        self._layout, self._features = layout, layout.survey.features
        self._nearby = _nearby_strings(layout, headline)

    def date_slot(self) -> int | None:
        found: dict[int, dict[int, tuple[float, str]]] = defaultdict(dict)
        for string in self._nearby:
            day = read_date(string.text, "en-US") if _YEAR.search(string.text) else None
            if day or self._layout.survey.slots.steps[string.slot].tag == "time":
                found[string.slot].setdefault(
                    string.page, (_date_score(string), day or string.text)
                )
        scores = {slot: self._slot_score(slot, [*dates.values()]) for slot, dates in found.items()}
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best is not None and scores[best] > _LEAST_DATE_SCORE else None

    def credit_slots(self) -> list[int]:
        """Return the slots that hold labels such as "作者：" or "By", with their values."""
        slots = self._layout.survey.slots
        is_line = (self._features["size"] <= LONGEST_LINE) & (
            slots.below(self._layout.is_body * 1.0) == 0
        )
        labelled = [string for string in self._nearby if CREDIT_LABEL.search(string.text)]
        # A label may have its value in the next cell or span.
        lines = [
            string._replace(slot=parent)
            if is_line[parent := int(slots.parents[string.slot])]
            else string
            for string in labelled
        ]
        return _nearest_first(lines)[:_MOST_CREDIT_SLOTS]

    def author_slot(self) -> int | None:
        steps = self._layout.survey.slots.steps
        is_name = self._features["size"] <= _LONGEST_NAME * self._features["elements"]
        names = [
            string
            for string in self._nearby
            if is_name[string.slot]
            and _AUTHOR_SLOT.search(steps[string.slot].words)
            and not (_YEAR.search(string.text) or PUBLISHED_LABEL.search(string.text))
        ]
        return next(iter(_nearest_first(names)), None)

    def _slot_score(self, slot: int, dates: list[tuple[float, str]]) -> float:
        score = sum(score for score, _ in dates) / len(self._layout.pages)
        if len(dates) > 2 and len({day for _, day in dates}) == 1:
            score /= 2  # today's date, unless it is labelled or right by the headline
        if self._features["parent_linked"][slot] > 0.5 and self._features["elements"][slot] > 2:
            score /= 5  # the dates in a list of other pages
        return score


def _nearest_first(strings: list[_Nearby]) -> list[int]:
    """Rank slots by their first string on each page: a reply's byline repeats, and is later."""
    firsts = {(string.slot, string.page): string for string in reversed(strings)}
    scores: Counter[int] = Counter()
    for string in firsts.values():
        scores[string.slot] += _REACH - string.distance
    return [slot for slot, _ in scores.most_common()]


def _date_score(string: _Nearby) -> float:
    nearness, context = (
        1 / (1 + string.distance / _HALF_SCORE_AT),
        string.before[-12:] + string.text,
    )
    if PUBLISHED_LABEL.search(context):
        return 1 + nearness
    return nearness / 4 if _OTHER_DATE.search(context) else nearness


def _nearby_strings(layout: Layout, headline: int | None) -> list[_Nearby]:
    survey, index = layout.survey, layout.index
    distance = np.minimum(
        abs(index - layout.body_start), abs(index - layout.body_end) + _AFTER_BODY
    )
    if headline is not None:
        at, _ = survey.span(survey.slot == headline)
        distance = np.minimum(distance + 1, np.where(index >= at, index - at, 2 * (at - index)))
        between = (index > at) & (index < layout.body_start)
        distance[between] = np.minimum(distance[between], _WITHIN_ARTICLE)
    is_near = layout.is_member & (distance <= _REACH) & (survey.size <= LONGEST_LINE / 2)
    chosen = np.flatnonzero(is_near & ~layout.is_body[survey.slot] & (survey.slot != headline))
    strings = [string for sample in survey.samples for string in sample.outline.strings]
    rows = np.array([chosen, survey.slot[chosen], survey.page[chosen], distance[chosen]]).T.tolist()
    return [_Nearby(slot, page, far, strings[at], strings[at - 1]) for at, slot, page, far in rows]
