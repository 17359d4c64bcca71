"""Describe each slot to the forests. A change here needs benchmarks/fit.py run again."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import numpy as np

from famex_scrapy.family.forest import Floats, Integers
from famex_scrapy.family.proximity import near_sample_path
from famex_scrapy.family.roles import role_features, tag_rank

if TYPE_CHECKING:
    from famex_scrapy.family.survey import Survey

Features = dict[str, Any]

# A string that is this share of the <title> is taken for the headline until we know better.
_HEADLINE_SHARE = 0.2
_BRANCH_DEPTH = 8
# Beyond this many pages, a dictionary is as good as it gets.
_ENOUGH_PAGES = 5
_FORUM = re.compile(r"forum|thread|viewtopic|bbs|论坛|論壇|掲示板|форум")


def slot_features(survey: Survey) -> Features:
    slots = survey.slots
    in_sample_slot, near = near_sample_path(survey)
    sample_span = survey.span(in_sample_slot)
    is_early = np.arange(len(survey.size)) <= sample_span[0]
    titled = survey.joined("titled") * (1 - survey.common)
    _, headline = survey.span(is_early & (titled >= _HEADLINE_SHARE))

    own, whole = _text_features(survey, sample_span, headline)
    whole |= {
        "elements": slots.elements.sum(axis=1) / survey.pages_with,
        "pages": survey.pages_with / len(survey.samples),
        "tag": [tag_rank(step.tag) for step in slots.steps],
        "names": [len(step.names) for step in slots.steps],
    }
    table = np.array(list(whole.values()))
    features = dict(zip(whole, table, strict=True)) | {f"own_{name}": own[name] for name in own}
    # A slot's branch is where its path leaves the sample path.
    branches = np.arange(len(slots.steps))
    for climbed in range(1, _BRANCH_DEPTH):
        branches = np.where(near["steps_down"] > climbed + 0.5, slots.parents[branches], branches)
    relatives = {
        "parent": slots.parents,
        "branch": branches,
        "grandparent": slots.parents[slots.parents],
    }
    for relation, relative in relatives.items():
        features.update(
            zip([f"{relation}_{name}" for name in whole], table[:, relative], strict=True)
        )
    features["family_pages"] = np.full(len(branches), min(survey.compared_pages, _ENOUGH_PAGES))
    roles = role_features(slots, features["prose_share"])
    return features | near | roles | _forum_features(survey, headline)


def _text_features(
    survey: Survey, sample_span: tuple[Integers, Integers], headline: Integers
) -> tuple[Features, Features]:
    """Measure the text directly in each slot, and all text under it."""
    size, titled, heading = survey.size, survey.joined("titled"), survey.joined("heading")
    text_before, prose_before = np.cumsum(size), np.cumsum(survey.prose) - survey.prose
    prose_before -= prose_before[survey.starts[survey.page]]
    first, last = sample_span
    # Each is summed over a slot's strings, then divided by what it is listed under.
    per_byte = {
        "linked": size * survey.linked,
        "common": size * survey.common,
        "unique": size * (survey.common == 0),
        "prose": survey.prose,
        "stops": survey.stops * 100,
        "small_print": size * survey.joined("small_print"),
        "in_title": size * (titled > 0),
    }
    per_string = {
        "length": size,
        "closed": survey.joined("closed"),
        "dated": survey.joined("dated"),
        "heading": heading,
        "linked_heading": heading * survey.linked,
        "since_headline": np.log1p(np.maximum(prose_before - prose_before[headline], 0)),
        "after_headline": np.sign(np.arange(len(size)) - headline),
        "before_sample": np.log1p(np.maximum(text_before[first] - text_before, 0)),
        "after_sample": np.log1p(np.maximum(text_before - text_before[last], 0)),
        "prose_before": prose_before / (survey.by_page(survey.prose)[survey.page] + 1),
    }
    per_page = {"size": size, "described": survey.joined("described"), "titled": titled}
    per_total = {"prose_share": survey.prose, "rare_share": survey.unlinked_rare, "share": size}
    measures = per_byte | per_string | per_page | per_total
    totals = [survey.present @ survey.by_page(values) for values in per_total.values()]

    def ratios(sums: Floats) -> Features:
        strings, bytes_ = sums[:, -1], sums[:, len(per_byte)]
        divisors = [bytes_] * len(per_byte) + [strings] * len(per_string)
        divisors += [survey.pages_with] * len(per_page) + totals
        return dict(zip(measures, sums.T[:-1] / np.maximum(divisors, 1), strict=True))

    sums = np.array([*map(survey.by_slot, measures.values()), survey.by_slot(None)]).T
    return ratios(sums), ratios(survey.slots.below(sums))


def _forum_features(survey: Survey, headline: Integers) -> Features:
    """Replies are body in a forum, where they look like the first post, and not in a blog."""
    steps = survey.slots.steps
    first_posts, _ = survey.span((survey.prose > 0) & (np.arange(len(headline)) > headline))
    parents = survey.slots.parents.tolist()
    shapes = [(step.css, steps[parent].names) for step, parent in zip(steps, parents, strict=True)]
    first_slots = set(survey.slot[first_posts].tolist())
    first_shapes = {shapes[slot] for slot in first_slots if shapes[slot][1] or steps[slot].names}
    labels = [f"{sample.url} {sample.outline.tree.title}".lower() for sample in survey.samples]
    share = sum(bool(_FORUM.search(label)) for label in labels) / len(labels)
    return {
        "like_first_post": np.array([shape in first_shapes for shape in shapes]),
        "forum": np.full(len(steps), share),
    }
