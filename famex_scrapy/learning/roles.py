"""Find the headline, the date line and the credits: on one page, and then across a layout's."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from famex_scrapy.fields.credits import CREDIT_LABEL
from famex_scrapy.fields.dates import PUBLISHED_LABEL, read_date
from famex_scrapy.fields.titles import title_parts
from famex_scrapy.learning import Flags, Floats, Integers
from famex_scrapy.learning.forest import Features, forest
from famex_scrapy.learning.hints import SlottedPage
from famex_scrapy.learning.sample import Sample
from famex_scrapy.learning.selectors import Pattern, css, page_patterns
from famex_scrapy.vocabulary import JOINED, TODAY

# In bytes: the most that a headline takes, and a date line with its credits.
_LONGEST_HEADLINE, _LONGEST_LINE = 400, 200
# Below this probability a slot is not noted as a possible headline.
_LEAST_HEADLINE = 0.02
# Distances count blocks. A date line or byline stands at most this far from the article.
_REACH = 16
# Standing after the body adds this much.
_AFTER_BODY = 3
# At this distance a line scores half of what it would right by the headline.
_HALF_SCORE_AT = 4
_YEAR = re.compile(r"\d{4}")
_OTHER_DATE = re.compile(rf"{TODAY}|{JOINED}|(?i:updated|modified)|成文|生成|有效|截止")
# The least mean score, over a layout's pages, of a slot that has the role.
_LEAST_SCORES = {"headline": 0.2, "date": 0.15, "byline": 0.02}
_MOST_RIVALS = 3
# With more pages than this, one date on all of them is today's rather than theirs.
_FEW_PAGES = 2


def headline_scores(page: SlottedPage, features: Features, is_body: Flags) -> dict[int, float]:
    features, candidates = headline_features(page, features, is_body)
    scores = forest("headline").probabilities(features, candidates).round(2).tolist()
    pairs = zip(candidates.tolist(), scores, strict=True)
    return {slot: score for slot, score in pairs if score >= _LEAST_HEADLINE}


def headline_features(
    page: SlottedPage, features: Features, is_body: Flags
) -> tuple[Features, Integers]:
    """Return the slots' features with their place beside the body, and the candidates.

    A headline may share its slot with the paragraphs after it, so a slot's first block counts.
    """
    table, rarity = page.table, page.rarity
    start = int(is_body.argmax())
    own_before = np.cumsum(rarity.own)
    dated = np.append(table.dated | table.is_time, [0, 0, 0]) * 1.0
    titled = table.titled * (1 - rarity.common)
    of_blocks = {
        "blocks_to_body": start - np.arange(len(own_before)),
        "text_to_body": own_before[start] - own_before,
        "length": table.measures.size,
        "common": rarity.common,
        "linked": table.linked,
        "closed": table.measures.closed,
        "titled": table.titled,
        "titled_rank": titled - titled.max(),
        "dated": dated[:-3],
        "before_date": np.maximum(dated[1:-2], np.maximum(dated[2:-1], dated[3:]) / 2),
    }
    first = np.zeros(len(page.slots.steps), np.intp)
    first[page.slot_of[::-1]] = np.arange(len(page.slot_of))[::-1]
    features = features | {f"first_{n}": values[first] * 1.0 for n, values in of_blocks.items()}
    is_candidate = (features["first_length"] <= _LONGEST_HEADLINE) & (
        (features["first_titled"] > 0)
        | (features["own_heading"] > 0)
        | ((features["first_common"] < 0.9) & (abs(features["first_blocks_to_body"]) <= _REACH))
    )
    return features, page.with_text[is_candidate[page.with_text]]


def line_scores(
    page: SlottedPage, features: Features, is_body: Flags, distance: Floats
) -> tuple[dict[str, dict[int, float]], str | None]:
    """Score the short blocks around the body as date lines and labelled credits.

    Also return the likeliest date.
    """
    table = page.table
    is_near = (distance <= _REACH) & (table.measures.size <= _LONGEST_LINE) & ~is_body
    is_teaser = (features["parent_pointing"] > 0.5) & (page.slots.elements > 2)
    roles: dict[str, dict[int, float]] = {"date": {}, "byline": {}}
    days = {}
    for at in np.flatnonzero(is_near).tolist():
        text, slot = table.texts[at], int(page.slot_of[at])
        score = round(1 / (1 + float(distance[at]) / _HALF_SCORE_AT), 2)
        day = read_date(text, "en-US") if _YEAR.search(text) else None
        if (day or table.is_time[at]) and slot not in days:
            context = table.texts[at - 1][-12:] + text  # its label may be the cell before
            weighed = score / 4 if _OTHER_DATE.search(context) or table.titled[at] > 0.2 else score
            weighed = 1 + score if PUBLISHED_LABEL.search(context) else weighed
            roles["date"][slot], days[slot] = weighed / (5 if is_teaser[slot] else 1), day
        if CREDIT_LABEL.search(text):
            # A label alone has its value in the next cell.
            is_label = text.endswith((":", "：")) and len(text) < 12
            parent = int(page.slots.parents[slot])
            is_line = is_label and features["size"][parent] <= 2 * _LONGEST_LINE
            roles["byline"].setdefault(parent if is_line else slot, score)
    best = max(days, key=roles["date"].__getitem__, default=None)
    return roles, None if best is None else days[best]


def distances(page: SlottedPage, is_body: Flags, headline: int | None) -> Floats:
    """Return how many blocks each block is from the headline or from an end of the body."""
    index = np.arange(len(is_body))
    start, end = np.flatnonzero(is_body)[[0, -1]]
    distance = np.minimum(abs(index - start), abs(index - end) + _AFTER_BODY)
    if headline is not None:
        at = int((page.slot_of == headline).argmax())
        distance = np.minimum(distance + 1, np.where(index >= at, index - at, 2 * (at - index)))
    return np.asarray(distance, float)


def role_selectors(role: str, samples: Sequence[Sample]) -> list[str]:
    """Return selectors whose first match has *role* on the most pages, the best first."""

    def score(sample: Sample, pattern: Pattern) -> float:
        return sum(sample.roles[role].get(slot, 0) for slot in sample.finder.find(pattern)[:1])

    totals: Counter[int] = Counter()
    examples = {}
    for sample in samples:
        for slot, value in sample.roles[role].items():
            totals[sample.paths[slot]] += value  # type: ignore[assignment]
            examples[sample.paths[slot]] = sample, slot
    scores: dict[str, float] = {}
    for path, _ in totals.most_common(_MOST_RIVALS):
        sample, slot = examples[path]
        patterns = page_patterns(sample.slots.path(slot))
        by_pattern = {pattern: sum(score(s, pattern) for s in samples) for pattern in patterns}
        pattern = max(by_pattern, key=lambda pattern: round(by_pattern[pattern], 1))
        scores[css(pattern)] = by_pattern[pattern] / len(samples)
    days = [sample.day for sample in samples if sample.day]
    if role == "date" and len(days) > _FEW_PAGES and len(set(days)) == 1:
        best = max(scores, key=scores.__getitem__)
        scores[best] /= 2
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    return [selector for selector in ranked if scores[selector] >= _LEAST_SCORES[role]]


def site_names(samples: Sequence[Sample]) -> list[str]:
    """The site's name is the part of <title> that repeats."""
    titles = {sample.title for sample in samples}
    if len(titles) == 1:
        return list(titles) if len(samples) > _FEW_PAGES else []  # two may be copies
    counts = Counter(part for title in titles for part in set(title_parts(title)))
    return sorted(part for part, count in counts.items() if count >= max(2, len(titles) / 2))
