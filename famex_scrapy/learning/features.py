"""Describe each slot of a page to the forests. A change here needs benchmarks/fit.py run again."""

from functools import cache
from typing import Any

import numpy as np

from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.learning import Floats, Integers
from famex_scrapy.learning import hints as guesses
from famex_scrapy.learning.forest import Features
from famex_scrapy.learning.hints import CUT_SHORT, NAME_HINTS, PROSE_SIZE, Landmarks, SlottedPage
from famex_scrapy.page.text import name_key

# Beyond this many pages, a dictionary is as good as it gets.
_ENOUGH_PEERS = 6
# What stands for "no slot above has this hint": more than any share, and than any distance.
_NO_SHARE, _NO_DISTANCE = 2.0, 20
# The regions around the core, by the share of the page's own text that each holds.
_REGIONS = {"narrow": 0.4, "wide": 0.8}
_OF_FORK = ("linked", "common", "prose_share", "share", "titled", "elements")
_OF_OWNER = ("linked", "common", "prose_share", "elements", "usual_name", "size")

# In characters: a shorter opening is found in any description by chance.
_QUOTED = 20


def slot_features(page: SlottedPage, dictionary: Dictionary) -> Features:
    """A plain name measures all text under a slot, and "own_" the text directly in it.

    Other prefixes give the same measure for a relative: "parent_", "grandparent_", the "owner_"
    (the nearest slot with a name), the "fork_" where its path leaves the core's, and the "branch_"
    just below that.
    """
    slots, landmarks = page.slots, guesses.find_landmarks(page)
    own, whole = text_features(page, landmarks)
    whole |= _step_features(page, dictionary)
    nearness, branches = _nearness(page, landmarks, whole)
    features = whole | dict(zip(_named("own", *own), own.values(), strict=True)) | nearness
    parents = slots.parents
    relatives = {"parent": parents, "grandparent": parents[parents], "branch": branches}
    stacked = np.array(list(whole.values()))
    for relation, relative in relatives.items():
        features.update(zip(_named(relation, *whole), stacked.take(relative, 1), strict=True))
    features |= _hint_features(page, landmarks, whole["prose_share"], nearness["depth"])
    features |= _region_features(page, landmarks, whole["own_share"], nearness["depth"])
    of_page = {
        "peers": min(page.rarity.peers, _ENOUGH_PEERS),
        "page_prose": page.prose.sum(),
        "page_own": page.rarity.own.sum(),
        "page_forum": page.is_forum,
        "page_titled": page.table.titled[landmarks.headline],
        "page_core_share": whole["prose_share"][landmarks.core],
    }
    return features | {name: np.full(len(branches), value) for name, value in of_page.items()}


@cache
def _named(prefix: str, *names: str) -> list[str]:
    return [f"{prefix}_{name}" for name in names]


def _step_features(page: SlottedPage, dictionary: Dictionary) -> Features:
    slots, counts = page.slots, dictionary.counts
    pages_with = [
        min([counts.get(name_key(name), 0) for name in step.names], default=-1)
        for step in slots.steps
    ]
    return {
        "elements": slots.elements,
        "per_parent": slots.elements / slots.elements[slots.parents],
        "tag": np.array([guesses.tag_rank(step.tag) for step in slots.steps], float),
        "usual_name": np.minimum(np.array(pages_with) / page.rarity.peers, 1).clip(-0.01),
        "variety": (slots.ends - np.arange(len(slots.steps))).astype(float),
    }


def _nearness(
    page: SlottedPage, landmarks: Landmarks, whole: Features
) -> tuple[Features, Integers]:
    """Method B's idea: measure each slot's path against the path that is richest in sentences.

    Also return each slot's branch.
    """
    slots, headline = page.slots, int(page.slot_of[landmarks.headline])
    numbers = np.arange(len(slots.steps))
    depths = slots.above(np.ones(len(numbers)))
    core_path = slots.on_path(landmarks.core)
    shared = slots.above(core_path)
    forks = np.flatnonzero(core_path)[shared.astype(int) - 1]
    is_branch = ~core_path & core_path[slots.parents]
    branches = np.where(core_path, numbers, slots.above(is_branch * numbers).astype(int))
    owners = [0]
    for slot, parent in enumerate(slots.parents[1:].tolist(), 1):
        owners.append(slot if slots.steps[slot].names else owners[parent])
    owner_names = [slots.steps[owner].names[-1:] for owner in owners]

    def named_like(slot: int) -> Floats:
        return np.array([names == owner_names[slot] for names in owner_names], float)

    return {
        "depth": depths,
        "path_similarity": 2 * shared / (depths + depths[landmarks.core]),
        "steps_down": depths - shared,
        "steps_up": depths[landmarks.core] - shared,
        "inside_article": shared - shared[headline],
        "nearer_headline": slots.above(slots.on_path(headline)) - shared,
        "nearer_opening": slots.above(slots.on_path(landmarks.opening)) - shared,
        "like_core": named_like(landmarks.core),
        "like_opening": named_like(landmarks.opening),
        **{f"fork_{name}": whole[name][forks] for name in _OF_FORK},
        **{f"owner_{name}": whole[name][owners] for name in _OF_OWNER},
    }, branches


def _hint_features(
    page: SlottedPage, landmarks: Landmarks, prose_share: Floats, depths: Floats
) -> Features:
    """Find the nearest slot above with each hint. "Sidebar" around everything says nothing.

    So "in_" is the share of the page's prose under that slot, and "below_" is the number of levels
    up to it, unless it holds the headline too.
    """
    slots = page.slots
    nearest = np.where(page.name_hints, np.arange(len(depths))[:, None], slots.parents[:, None])
    for _ in range(int(depths.max()).bit_length()):  # each round looks twice as far up
        nearest = nearest.take(nearest * len(NAME_HINTS) + np.arange(len(NAME_HINTS)))
    shares = np.where(nearest > 0, prose_share[nearest], _NO_SHARE)
    over_headline = slots.on_path(page.slot_of[landmarks.headline])[nearest]
    distances = np.where(over_headline, _NO_DISTANCE, depths[:, None] - depths[nearest])
    names = _named("in", *NAME_HINTS) + _named("below", *NAME_HINTS)
    return dict(zip(names, np.concatenate([shares.T, distances.T]), strict=True))


def _region_features(
    page: SlottedPage, landmarks: Landmarks, own_share: Floats, depths: Floats
) -> Features:
    """Locate slots in the smallest regions around the core that hold much of the page's own text.

    What stands between two paragraphs of such a region is body, prose or not.
    """
    slots, features = page.slots, {}
    core_path = np.flatnonzero(slots.on_path(landmarks.core))
    blocks = np.maximum(page.by_slot(None), 1)
    for name, least in _REGIONS.items():
        region = int(core_path[max(0, int((own_share[core_path] >= least).sum()) - 1)])
        if name == "wide":
            region = min(region, int(slots.parents[landmarks.core]))
        while region and slots.elements[region] > 1:  # a paragraph's wrapper is no region
            region = int(slots.parents[region])
        inside = slots.within([region])
        own = (page.prose + page.rarity.own / 4) * inside[page.slot_of]
        before = np.cumsum(own) - own
        enclosed = np.log1p(np.minimum(before, own.sum() - before - own).clip(0))
        features[f"{name}_depth"] = np.where(inside, depths - depths[region], -1)
        features[f"{name}_enclosed"] = page.by_slot(enclosed) / blocks
    return features


def text_features(page: SlottedPage, landmarks: Landmarks) -> tuple[Features, Features]:
    """Measure the text directly in each slot, and all text under it."""
    table, rarity, measures = page.table, page.rarity, page.table.measures
    prose, in_heading = page.prose, page.in_heading
    size, index = measures.size, np.arange(len(measures.size))
    text_before, prose_before = np.cumsum(size), np.cumsum(prose) - prose
    description = table.meta.get("og:description") or table.meta.get("description", "")
    described = np.zeros(len(size))
    for at in np.flatnonzero(rarity.own >= 2 * _QUOTED).tolist() if description else ():
        described[at] = table.texts[at][:_QUOTED] in description
    hints = dict(page.text_hints)
    seen: dict[str, int] = {}
    # A summary repeats the body's opening, and a page for phones may repeat all of it.
    first = np.array([seen.setdefault(key[:_QUOTED], at) for at, key in enumerate(table.keys)])
    is_repeat, is_repeated = first != index, np.bincount(first, minlength=len(size)) > 1
    # A heading such as "3 comments" ends an article, once that has had some prose.
    is_late = prose_before > prose_before[landmarks.headline]
    replies = np.cumsum(hints["replies"] * (size < PROSE_SIZE) * is_late)
    around = np.convolve(rarity.own, [0.25, 0.5, 1, 0, 1, 0.5, 0.25])[3:-3]

    # Each is summed over a slot's blocks, then divided by what it is listed under.
    per_byte = {
        "linked": size * table.linked,
        "pointing": size * table.pointing,
        "common": size * rarity.common,
        "unique": size * (rarity.counts <= 1),
        "prose": prose,
        "stops": measures.stops * 100,
        "in_title": size * (table.titled > 0),
        "digits": measures.digits,
        "capitals": measures.capitals,
        "commas": measures.commas,
        "colons": measures.colons,
        "italic": size * table.italic,
        "bold": size * table.bold,
        "long": size * (size > 2 * PROSE_SIZE),
        "repeat": size * is_repeat,
        "repeated": size * is_repeated,
        "cut_short": size * np.array([text.endswith(CUT_SHORT) for text in table.texts]),
        "opens_with_link": size * table.opens_with_link,
        "small_print": size * hints.pop("small_print") * (size < 9 * PROSE_SIZE),
    }
    per_block = {
        "length": size,
        "closed": measures.closed,
        "dated": table.dated | table.is_time,
        "after_image": table.after_image,
        "in_form": table.in_form,
        "after_date": np.convolve(table.dated | table.is_time, [0, 0, 0, 1, 1])[2:-2],
        "before_date": np.convolve(table.dated | table.is_time, [1, 1, 0, 0, 0])[2:-2],
        "replies_before": np.minimum(replies - replies[landmarks.headline], 5).clip(0),
        "author": table.is_author,
        "heading": in_heading,
        "linked_heading": in_heading * table.pointing,
        "all_link": table.linked > 0.9,
        "fixed_label": (rarity.common > 0.5) & (table.linked < 0.5),
        "since_headline": np.log1p(np.maximum(prose_before - prose_before[landmarks.headline], 0)),
        "after_headline": np.sign(index - landmarks.headline),
        "from_headline": np.log1p(abs(index - landmarks.headline)),
        "before_core": np.log1p(np.maximum(text_before[landmarks.core_start] - text_before, 0)),
        "after_core": np.log1p(np.maximum(text_before - text_before[landmarks.core_end], 0)),
        "prose_before": prose_before / (prose.sum() + 1),
        "prose_after": 1 - (prose_before + prose) / (prose.sum() + 1),
        "around": np.log1p(around),
        **{name: hint * (size < 2 * PROSE_SIZE) for name, hint in hints.items()},
    }
    sums = {"described": described, "titled": table.titled, "size": size, "blocks": size > 0}
    shares = {"prose_share": prose, "own_share": rarity.own, "share": size}
    columns: dict[str, Any] = {**per_byte, **per_block, **shares, **sums}
    totals = [[values.sum()] for values in shares.values()]

    def ratios(summed: Floats) -> Features:
        divisors = np.ones_like(summed)
        divisors[: len(per_byte)] = summed[-2]
        divisors[len(per_byte) : len(per_byte) + len(per_block)] = summed[-1]
        divisors[-len(sums) - len(shares) : -len(sums)] = totals
        return dict(zip(columns, summed / np.maximum(divisors, 1), strict=True))

    summed = page.by_slot_in_rows(np.array(list(columns.values()), float))
    return ratios(summed), ratios(page.slots.below(summed))
