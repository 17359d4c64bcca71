"""Learn templates from a family's pages: one for each layout among them."""

from collections.abc import Sequence

import numpy as np

from famex_scrapy.family.appraisal import NO_SLOT, Appraisal, outermost_best
from famex_scrapy.family.bylines import Bylines
from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.family.drops import drop_selectors
from famex_scrapy.family.election import Choice, Election
from famex_scrapy.family.headlines import headline_slot, site_names
from famex_scrapy.family.layout import Layout
from famex_scrapy.family.measures import Flags
from famex_scrapy.family.odds import body_odds
from famex_scrapy.family.sample import Sample
from famex_scrapy.family.selectors import best_selector
from famex_scrapy.family.survey import Survey
from famex_scrapy.family.template import Template

# A further container adds at least this share to the bodies.
_LEAST_EXTRA = 0.01
_MOST_EXTRAS = 8


def learn(samples: Sequence[Sample], dictionary: Dictionary) -> list[Template]:
    """Return each sample's template. Samples of one layout share theirs."""
    survey = Survey(samples, dictionary)
    appraisal = Appraisal(survey, body_odds(survey))
    election = Election(appraisal)
    templates: dict[int, Template] = {}
    while waiting := [page for page in range(len(samples)) if page not in templates]:
        if election.abstains[waiting].all():
            # Their bodies are unlike the other pages', and show only when they stand alone.
            templates |= zip(waiting, learn([samples[p] for p in waiting], dictionary), strict=True)
            break
        choice = election.hold(waiting)
        templates |= dict.fromkeys(choice.followers, _template(appraisal, choice))
    return [templates[page] for page in range(len(samples))]


def _template(appraisal: Appraisal, choice: Choice) -> Template:
    survey, pages = appraisal.survey, list(choice.followers)
    containers = {slot for found in choice.followers.values() for slot in found} - {NO_SLOT}
    inside = np.zeros(len(appraisal.is_body), bool)
    for slot in containers:
        inside[slot : survey.slots.ends[slot]] = True
    extras = _extra_containers(appraisal, inside, pages)
    drops = drop_selectors(appraisal, containers | set(extras), pages)

    layout = Layout(survey, pages, inside & appraisal.is_body)
    headline = headline_slot(layout)
    bylines = Bylines(layout, headline)
    return Template(
        body=choice.selector,
        repeats=any(len(found) > 1 for found in choice.followers.values()),
        extras=[_extra_selector(appraisal, slot, pages) for slot in extras],
        drop=[selector for selector, if_short in drops.items() if not if_short],
        drop_if_short=[selector for selector, if_short in drops.items() if if_short],
        headline=layout.selector(headline),
        date=layout.selector(bylines.date_slot()),
        author=layout.selector(bylines.author_slot()),
        bylines=list(filter(None, map(layout.selector, bylines.credit_slots()))),
        site_names=site_names(layout),
        form_letter=survey.is_form_letter,
        link_share=round(float(survey.features["linked"][[*containers]].max(initial=0)), 2),
        support=len(pages),
    )


def _extra_containers(appraisal: Appraisal, inside: Flags, pages: list[int]) -> list[int]:
    """Choose further containers for the body that lies outside, and mark them *inside*."""
    survey = appraisal.survey
    gains = appraisal.gains[:, pages].mean(axis=1)
    gains[survey.present[:, pages].sum(axis=1) < min(2, len(pages))] = 0
    extras: list[int] = []
    while len(extras) < _MOST_EXTRAS:
        gains[survey.slots.below(inside * 1.0) > 0] = 0
        if gains[slot := outermost_best(gains)] < _LEAST_EXTRA:
            break
        extras.append(slot)
        inside[slot : survey.slots.ends[slot]] = True
    return extras


def _extra_selector(appraisal: Appraisal, slot: int, pages: list[int]) -> str:
    def pages_right(selector: str) -> int:
        return sum(
            set(appraisal.select(page, selector)) - {NO_SLOT}
            == ({slot} if appraisal.survey.present[slot, page] else set())
            for page in pages
        )

    return best_selector(appraisal.survey.slots.path(slot), pages_right, len(pages))
