"""Cheaply tell which pages in the articles' layout need `listing_probability`, which is dear."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from famex_scrapy.template.listing import has_index_url
from famex_scrapy.template.matching import Match

_FEWEST_ENTRIES = 3
# A body whose share of links is this much above its template's usual one gets a closer look.
_MORE_LINKS = 0.18
_LINKED_HEADINGS = ':is(h1,h2,h3,h4) a[href]:not([href^="#"]),a :is(h2,h3,h4)'
# After so many pages of one shape have all been beyond one of these probabilities, the next are.
_ENOUGH_ALIKE = 4
_SURE_ARTICLE, _SURE_LISTING = 0.15, 0.6
_MOST_SHAPES = 100


@dataclass(slots=True)
class LikelyListings:
    """One site's. A manual may have thousands of pages that are half links, and all alike."""

    # For each shape, how many pages were judged, and their least and greatest probability.
    _seen: dict[Hashable, tuple[int, float, float]] = field(default_factory=dict)

    def probability(self, url: str, found: Match, judge: Callable[[], float]) -> float:
        if (shape := _suspect_shape(url, found)) is None:
            return 0.0
        pages, least, most = self._seen.get(shape, (0, 1.0, 0.0))
        if pages >= _ENOUGH_ALIKE and (most < _SURE_ARTICLE or least > _SURE_LISTING):
            return (least + most) / 2
        probability = judge()
        if pages or len(self._seen) < _MOST_SHAPES:
            self._seen[shape] = pages + 1, min(least, probability), max(most, probability)
        return probability


def _suspect_shape(url: str, found: Match) -> Hashable | None:
    """Describe a page roughly, unless it is plainly an article."""
    containers, is_index = found.containers, has_index_url(url)  # with what an article would drop
    labels = [
        link.text.strip()
        for container in containers
        for link in container.iter_elements("a")
        if not (link.attr("href") or "#top").startswith("#") or link.attr("href") == "#"
    ]
    if len(labels) < _FEWEST_ENTRIES and not is_index:
        return None
    length = sum(len("".join(container.stripped_strings)) for container in containers)
    share = len("".join(labels)) / max(1, length)
    has_teasers = sum(len(c.select(_LINKED_HEADINGS)) for c in containers) >= _FEWEST_ENTRIES
    if is_index or has_teasers or share > min(found.template.link_share + _MORE_LINKS, 0.5):
        return found.template.body, is_index, has_teasers, int(8 * share), length.bit_length() // 2
    return None
