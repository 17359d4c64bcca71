"""Choose a layout's headline, date and credit slots, and the site's name in its titles."""

from collections import Counter
from collections.abc import Sequence

from famex_scrapy.fields.titles import title_parts
from famex_scrapy.learning.sample import Sample
from famex_scrapy.learning.selectors import css, page_patterns

# The least mean score, over a layout's pages, of a slot that has the role.
_LEAST_SCORES = {"headline": 0.2, "date": 0.15, "byline": 0.02}
_MOST_RIVALS = 3
# With more pages than this, one date on all of them is today's rather than theirs.
_FEW_PAGES = 2


def role_selectors(role: str, samples: Sequence[Sample]) -> list[str]:
    """Return selectors whose first match has *role* on the most pages, the best first."""
    totals: Counter[int] = Counter()
    examples = {}
    for sample in samples:
        for slot, score in sample.roles[role].items():
            totals[sample.paths[slot]] += score  # type: ignore[assignment]
            examples[sample.paths[slot]] = sample, slot
    scores: dict[str, float] = {}
    for path, _ in totals.most_common(_MOST_RIVALS):
        sample, slot = examples[path]
        by_pattern = {
            pattern: sum(
                other.roles[role].get(found[0], 0)
                for other in samples
                if (found := other.finder.find(pattern))
            )
            for pattern in page_patterns(sample.slots.path(slot))
        }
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
