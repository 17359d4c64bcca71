"""What a reading shows of itself: how far to trust it, and whether the page may be a listing."""

from collections.abc import Hashable

from famex_scrapy.body import Content
from famex_scrapy.page.text import size_of
from famex_scrapy.page.urls import has_index_url
from famex_scrapy.template.check import Check
from famex_scrapy.template.cutting import Cut
from famex_scrapy.template.matching import Match

_FEWEST_ENTRIES = 3
# A body whose share of links is this much above its template's usual one gets a closer look.
_MORE_LINKS = 0.18


def listing_shape(found: Match, cut: Cut, content: Content) -> Hashable | None:
    """Describe a page roughly, unless it is plainly an article. Like pages get like verdicts."""
    is_index = has_index_url(found.tree.url)
    if len(cut.link_labels) < _FEWEST_ENTRIES and not is_index:
        return None
    length = sum(map(len, content.blocks)) + sum(map(len, cut.dropped))
    share = min(1, sum(map(len, cut.link_labels)) / max(1, length))
    has_teasers = cut.linked_headings >= _FEWEST_ENTRIES
    if is_index or has_teasers or share > min(found.template.link_share + _MORE_LINKS, 0.5):
        return is_index, has_teasers, int(8 * share), length.bit_length() // 2
    return None


def template_signals(found: Match, cut: Cut, checked: Check) -> dict[str, float]:
    """`methods/confidence.py` weighs them."""
    template, size = found.template, checked.body_size + 1
    disagreement, dropped = 100 * (1 - template.agreement), size_of("".join(cut.dropped))
    return {
        "support": min(template.support, 10),
        "alone": template.support <= 1,
        "disagreement": disagreement,
        "own_disagreement": disagreement,
        "doubtful_share": 100 * template.doubtful_size / size,
        "doubtful_usual_share": 100 * template.doubtful_size / (template.usual_size + 1),
        "unexplained": 100 * checked.unexplained / (checked.unexplained + size),
        "doubted": checked.doubt is not None,
        "shorter_than_usual": max(0, template.usual_size / size - 1),
        "containers": len(found.containers),
        "drops": len(cut.dropped),
        "dropped": 100 * dropped / (dropped + size),
        "set_aside": 100 * checked.set_aside / (checked.set_aside + size),
        "extras": len(template.extras),
        "repeats": template.repeats,
        "link_share": 100 * size_of(cut.linked) / size,
        "longer_than_usual": max(0, size / (template.usual_size + 1) - 1),
        "no_headline": not template.headline,
    }
