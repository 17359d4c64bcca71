"""Complete a layout's container: further ones, the slots to drop in them, and the asides."""

import numpy as np

from famex_scrapy.learning import Flags, Floats
from famex_scrapy.learning.containers import Containers, ContainerScores, outermost_best
from famex_scrapy.learning.selectors import Pattern, css, inner_patterns, page_patterns
from famex_scrapy.template.template import LEAST_ALLOWANCE

# These bound the work on a page of endless variety.
_MOST_DROPS = 40
_MOST_ASIDES = 12
# A slot without a name belongs to the layout if this share of the pages has it.
_USUAL = 0.6
# A slot is dropped even if a fifth of the pages take it for body, unless it is 2% of their body.
_EXCEPTIONS, _LEAST_LOSS = 0.2, 0.02
# A slot may hold this many times the text that it was seen with, before a page is doubted.
_ALLOWANCE = 3
# In bytes: the check overlooks less than this, so a slot with less needs no selector.
_LEAST_ASIDE = 40
# A further container must add this share to the bodies of the pages that have it.
_LEAST_EXTRA = 0.01
_MOST_EXTRAS = 8
# What a page with no body of its own says about them counts for this much.
_LEAST_SAY = 0.1


def choose_extras(followers: Containers) -> dict[Pattern, Containers]:
    """Choose further containers, such as a lead, for the body that lies outside the first."""
    left = {page: page.gains.copy() for page in followers}
    for page, gains in left.items():
        gains[page.is_part] = -np.inf
        _strike(page, gains, followers[page])
    extras: dict[Pattern, Containers] = {}
    for _ in range(3 * _MOST_EXTRAS):
        page = max(left, key=lambda page: left[page].max())
        slot = outermost_best(left[page])
        if left[page][slot] < _LEAST_EXTRA or len(extras) == _MOST_EXTRAS:
            break
        options = []
        for pattern in page_patterns(page.sample.slots.path(slot)):
            found = {other: other.sample.finder.find(pattern) for other in left}
            added = [_added(other, left[other], slots) for other, slots in found.items() if slots]
            options.append((round(sum(added), 3), len(added), pattern, found))
        gain, pages, pattern, found = max(options, key=lambda option: option[0])
        if gain >= _LEAST_EXTRA * max(pages, len(left) / 2):
            extras[pattern] = found
            for other, slots in found.items():
                _strike(other, left[other], slots)
        left[page][slot] = -np.inf
    return extras


def choose_drops(containers: Containers) -> tuple[dict[str, int], dict[ContainerScores, Flags]]:
    """Return each selector with its allowance, and for each page the slots that stay."""
    kept = {page: page.sample.slots.within(slots) for page, slots in containers.items()}
    candidates = [
        (page.size[slot], page, container, slot)
        for page, slots in containers.items()
        for container in slots
        for slot in _droppable(page, container)
    ]
    drops: dict[str, int] = {}
    tried: set[Pattern] = set()
    for _, page, container, slot in sorted(candidates, key=lambda candidate: -candidate[0]):
        if not kept[page][slot] or len(drops) == _MOST_DROPS:
            continue
        for pattern in inner_patterns(page.sample.slots.path(slot, container)):
            if pattern in tried:
                continue
            tried.add(pattern)
            found = {
                other: [part for top in tops for part in other.sample.finder.find(pattern, top)]
                for other, tops in containers.items()
            }
            if _is_boilerplate(pattern, found):
                drops[css(pattern)] = _allowance(found)
                for other, parts in found.items():
                    kept[other] &= ~other.sample.slots.within(parts)
                break
    return drops, kept


def choose_asides(containers: Containers) -> dict[str, int]:
    """Name the slots outside that have text of their own, such as comments and teasers."""
    asides: dict[str, int] = {}
    covered = {page: page.sample.slots.within(slots) for page, slots in containers.items()}
    left = {page: page.sample.own * ~covered[page] * (page.gains <= 0) for page in containers}
    for _ in range(2 * _MOST_ASIDES):
        page = max(left, key=lambda page: left[page].max())
        slot = int(left[page].argmax())
        if left[page][slot] < _LEAST_ASIDE / 2 or len(asides) == _MOST_ASIDES:
            break
        slots = page.sample.slots
        over_body = slots.below(covered[page]) > 0
        # Replies nest and teasers vary, so take the whole box that the text stands in. If its
        # selectors find the body too, take the next box within it.
        boxes = [] if over_body[slot] else [slot]
        while boxes and not over_body[parent := int(slots.parents[boxes[-1]])]:
            boxes.append(parent)
        for pattern in (*page_patterns(slots.path(box)) for box in reversed(boxes)):
            found = {other: other.sample.finder.find(pattern) for other in containers}
            if not any((covered[p] & p.sample.slots.within(found[p])).any() for p in found):
                asides[css(pattern)] = _allowance(found)
                for other, parts in found.items():
                    left[other] *= ~other.sample.slots.within(parts)
                break
        left[page][slot] = 0
    return asides


def _strike(page: ContainerScores, gains: Floats, chosen: list[int]) -> None:
    """Rule out the slots in the *chosen* ones, and those around them."""
    slots = page.sample.slots
    gains[slots.below(slots.within(chosen)) > 0] = -np.inf


def _added(page: ContainerScores, left: Floats, slots: list[int]) -> float:
    """What *slots* add. One that is already part of the body, or around it, spoils the pattern."""
    added = sum(left[slot] if left[slot] > -np.inf else -_LEAST_EXTRA for slot in slots)
    return float(added * (_LEAST_SAY + page.sample.evidence**2))


def _droppable(page: ContainerScores, container: int) -> list[int]:
    """Return the slots that this page would drop, with the ones in them as a second choice."""
    ends = page.sample.slots.ends
    within = np.flatnonzero(page.may_drop[container + 1 : ends[container]]) + container + 1
    return [slot for slot in within.tolist() if page.gains[slot] < 0]


def _is_boilerplate(pattern: Pattern, found: Containers) -> bool:
    """Tell whether the slots that a pattern finds hold no body, on nearly all pages with them."""
    pages = {page: slots for page, slots in found.items() if slots}
    if not pattern[-1].names and len(pages) < _USUAL * len(found):
        return False
    against = [page for page, slots in pages.items() if not page.may_drop[slots].all()]
    return len(against) <= _EXCEPTIONS * len(pages) and not any(
        page.is_part[pages[page]].any() or page.gain(pages[page]) > _LEAST_LOSS for page in against
    )


def _allowance(found: Containers) -> int:
    most = max(page.sample.own @ page.sample.slots.within(slots) for page, slots in found.items())
    return max(LEAST_ALLOWANCE, int(_ALLOWANCE * most))
