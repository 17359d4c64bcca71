"""Find a layout's headline, date and byline slots, around its body."""

import re
from collections import Counter
from typing import Any

import numpy as np

from famex_scrapy.family.forest import forest
from famex_scrapy.family.selectors import best_selector
from famex_scrapy.family.survey import Features, Survey
from famex_scrapy.family.template import Template
from famex_scrapy.page.credits import CREDIT_LABEL
from famex_scrapy.page.dates import PUBLISHED_LABEL, read_date
from famex_scrapy.page.titles import title_parts

# Below this probability no slot is the headline's, and the <title> speaks.
_HEADLINE = 0.2
# In bytes: the most that a headline, or a date line with its credits, takes.
_LONGEST_LINE = 400
# In strings: how far from the headline and the body a date line or byline may stand.
_REACH = 30
_LEAST_DATE_SCORE = 0.2
_MOST_BYLINES = 3
_AUTHOR_SLOT = re.compile(r"author|byline|\bwriter|username")
_OTHER_DATE = re.compile(
    r"今天|今日|成文|生成|有效|截止|注册|登录|(?i:today|updated|modified|joined)"
)


class Landmarks:
    def __init__(self, survey: Survey, pages: list[int], is_body: Any) -> None:
        self._survey, self._pages, self._is_body = survey, pages, is_body
        self._index = np.arange(len(survey.slot))
        self._on_pages = np.isin(survey.page, pages)
        self._first, self._last = survey.span(is_body[survey.slot])
        self._share_of_pages = survey.present[:, pages].mean(axis=1)

    def fill(self, template: Template) -> None:
        template.site_names = self._site_names()
        if (headline := self._headline()) is not None:
            template.headline = self._selector(headline)
        nearby = self._nearby_strings(headline)
        if (date := self._date(nearby)) is not None:
            template.date = self._selector(date)
        template.bylines = [self._selector(slot) for slot in self._bylines(nearby)]
        if (author := self._author(nearby)) is not None:
            template.author = self._selector(author)

    def headline_features(self) -> tuple[Features, Any]:
        """Return the slots' features with their distance from the body, and the candidates."""
        survey, below = self._survey, self._survey.slots.below
        strings = np.maximum(below(survey.by_slot(self._on_pages)), 1)
        rare_before = np.cumsum(survey.unlinked_rare)
        measures = {
            "strings_to_body": self._first - self._index,
            "text_to_body": rare_before[self._first] - rare_before,
            "is_body": self._is_body[survey.slot],
        }
        features = survey.features | {
            name: below(survey.by_slot(values * self._on_pages)) / strings
            for name, values in measures.items()
        }
        # A headline may share its slot with the paragraphs after it, so look at first strings too.
        firsts = np.zeros(len(self._index))
        firsts[np.unique(survey.slot * len(survey.samples) + survey.page, return_index=True)[1]] = 1
        firsts *= self._on_pages
        dated = np.append(survey.joined("dated"), [0, 0, 0])
        measures |= {
            "length": survey.size,
            "common": survey.common,
            "closed": survey.joined("closed"),
            "titled": survey.joined("titled"),
            "dated": dated[:-3],
            "before_date": np.maximum(dated[1:-2], np.maximum(dated[2:-1], dated[3:]) / 2),
        }
        count = np.maximum(survey.by_slot(firsts), 1)
        features |= {
            f"first_{name}": survey.by_slot(values * firsts) / count
            for name, values in measures.items()
        }
        titled = features["titled"] * (1 - features["common"])
        candidates = np.flatnonzero(
            (self._share_of_pages > 0)
            & (features["first_length"] <= _LONGEST_LINE)
            & (features["own_size"] > 0)
            & ((features["first_dated"] < 0.5) | (titled > 0.1))
            & ((features["common"] < 0.9) | (titled > 0.1))
        )
        best_titled = titled[candidates].max(initial=0)
        features |= {"titled_rank": titled - best_titled, "pages": self._share_of_pages}
        return features, candidates

    def _headline(self) -> int | None:
        features, candidates = self.headline_features()
        if not len(candidates):
            return None
        odds = forest("headline").probabilities(features, candidates)
        odds *= self._share_of_pages[candidates]
        if odds.max() < _HEADLINE:
            # With no heading and no <title> to go by: the phrase that stands above the date line.
            phrase = (1 - features["first_common"]) * (1 - features["first_closed"])
            odds = (features["first_before_date"] * phrase * self._share_of_pages)[candidates] - 0.4
        return int(candidates[odds.argmax()]) if odds.max() >= _HEADLINE else None

    def _site_names(self) -> list[str]:
        titles = {self._survey.samples[page].outline.tree.title for page in self._pages}
        if len(titles) == 1:
            return list(titles) if len(self._pages) > 2 else []
        counts = Counter(part for title in titles for part in set(title_parts(title)))
        return sorted(part for part, count in counts.items() if count >= max(2, len(titles) / 2))

    def _nearby_strings(self, headline: int | None) -> list[tuple[int, int, float, str, str]]:
        """List short strings around the body: slot, page, distance, text, and the text before."""
        survey, index = self._survey, self._index
        distance = np.minimum(abs(index - self._first), abs(index - self._last) + 4)
        if headline is not None:
            at, _ = survey.span(survey.slot == headline)
            distance = np.minimum(distance + 1, np.where(index >= at, index - at, 2 * (at - index)))
            # Whatever lies between a headline and its body belongs to the article.
            distance = np.where(
                (index > at) & (index < self._first), np.minimum(distance, 8), distance
            )
        near = self._on_pages & (distance <= _REACH) & (survey.size <= _LONGEST_LINE / 2)
        near &= ~self._is_body[survey.slot] & (survey.slot != headline)
        strings = [string for sample in survey.samples for string in sample.outline.strings]
        at = np.flatnonzero(near)
        return [
            (slot, page, far, strings[i], strings[i - 1])
            for i, slot, page, far in zip(
                *(
                    column.tolist()
                    for column in (at, survey.slot[at], survey.page[at], distance[at])
                ),
                strict=True,
            )
        ]

    def _date(self, nearby: list[tuple[int, int, float, str, str]]) -> int | None:
        survey = self._survey
        found: dict[int, dict[int, tuple[float, str]]] = {}
        for slot, page, distance, text, before in nearby:
            if page in found.get(slot, ()):
                continue
            is_time = survey.slots.steps[slot].tag == "time"
            day = read_date(text, "en-US") if _YEAR.search(text) else None
            if day or is_time:
                context = before[-12:] + text
                score = 1 / (1 + distance / 5) + bool(PUBLISHED_LABEL.search(context))
                if _OTHER_DATE.search(context) and score <= 1:
                    score /= 4
                found.setdefault(slot, {})[page] = score, day or text
        best, best_score = None, _LEAST_DATE_SCORE
        for slot, by_page in found.items():
            score = sum(score for score, _ in by_page.values()) / len(self._pages)
            if len(by_page) > 2 and len({day for _, day in by_page.values()}) == 1:
                score *= 0.5  # today's date, unless nothing else is near
            if (
                survey.features["parent_linked"][slot] > 0.5
                and survey.features["elements"][slot] > 2
            ):
                score *= 0.2  # the dates of a list of other pages
            if score > best_score:
                best, best_score = slot, score
        return best

    def _bylines(self, nearby: list[tuple[int, int, float, str, str]]) -> list[int]:
        slots, sizes = self._survey.slots, self._survey.features["size"]
        holds_body = slots.below(self._is_body * 1.0) > 0
        scores: Counter[int] = Counter()
        for slot, _, distance, text, _ in nearby:
            if CREDIT_LABEL.search(text):
                parent = int(slots.parents[slot])
                # A label may have its value in the next cell or span.
                scores[
                    parent if sizes[parent] <= _LONGEST_LINE and not holds_body[parent] else slot
                ] += _REACH - int(distance)
        return [slot for slot, _ in scores.most_common(_MOST_BYLINES)]

    def _author(self, nearby: list[tuple[int, int, float, str, str]]) -> int | None:
        steps, features = self._survey.slots.steps, self._survey.features
        scores: Counter[int] = Counter()
        for slot, _, distance, _, _ in nearby:
            if (
                _AUTHOR_SLOT.search(steps[slot].words)
                and features["size"][slot] <= 80 * features["elements"][slot]
            ):
                scores[slot] += _REACH - int(distance)
        return scores.most_common(1)[0][0] if scores else None

    def _selector(self, slot: int) -> str:
        survey = self._survey
        firsts = [
            (survey.samples[page].outline, int(np.argmax(survey.slots.of_elements[page] == slot)))
            for page in self._pages
            if survey.present[slot, page]
        ]

        def pages_right(selector: str) -> int:
            return sum(
                page.tree.body.select_one(selector) == page.elements[row] for page, row in firsts
            )

        return best_selector(survey.slots.path(slot), pages_right, len(firsts))


_YEAR = re.compile(r"\d{4}")
