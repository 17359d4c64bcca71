"""For each slot, the probability that the text directly in it is body."""

import numpy as np

from famex_scrapy.family.forest import Floats, forest
from famex_scrapy.family.survey import Survey

# A slot is body from this probability on.
BODY = 0.45
# Above this probability the forest's word stands, whatever the rules below say.
_CERTAIN = 0.9


def body_odds(survey: Survey) -> Floats:
    """The forest judges each slot alone. The rules add what slots tell about each other."""
    odds = np.zeros(len(survey.pages_with))
    rows = np.flatnonzero(survey.features["own_size"])
    odds[rows] = forest("body").probabilities(survey.features, rows)
    owners = _nearest_named(survey)
    odds = _without_asides(_with_paragraphs(odds, survey, owners), survey)
    return _with_replies(odds, survey, owners) if survey.features["forum"][0] > 0.5 else odds


def _nearest_named(survey: Survey) -> list[int]:
    owners = [0]
    for slot, parent in enumerate(survey.slots.parents[1:].tolist(), 1):
        owners.append(slot if survey.slots.steps[slot].names else owners[parent])
    return owners


def _with_paragraphs(odds: Floats, survey: Survey, owners: list[int]) -> Floats:
    """Sentences in nameless wrappers under one named element are likely paragraphs of one text."""
    prose = survey.by_slot(survey.prose)
    shared = np.bincount(owners, odds * prose) / (np.bincount(owners, prose) + 1)
    return np.where((prose > 0) & (odds > BODY / 2), np.maximum(odds, shared[owners]), odds)


def _without_asides(odds: Floats, survey: Survey) -> Floats:
    """Doubt a teaser under its linked heading, and small print beside the article."""
    features = survey.features
    teaser = (features["parent_linked_heading"] > 0.3) & (features["parent_prose_share"] < 0.3)
    small_print = features["own_small_print"] > 0.9
    return np.where(
        (teaser | small_print) & (odds < _CERTAIN), odds * np.where(teaser, 0.5, 0.1), odds
    )


def _with_replies(odds: Floats, survey: Survey, owners: list[int]) -> Floats:
    """In a forum, what is named like the surest post is a post, though it looks like a comment."""
    names = np.array(["".join(survey.slots.steps[owner].names) for owner in owners])
    surest = int((odds**4 * survey.by_slot(survey.rare)).argmax())
    is_text = (survey.features["own_common"] < 0.5) & (odds > BODY / 10)
    return np.where((names == names[surest]) & is_text & bool(names[surest]), odds[surest], odds)
