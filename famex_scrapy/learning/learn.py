"""Learn a site's templates from its samples: one for each layout among them.

A page became a sample in `judging.py`, from the features of its slots. The stages here are
`path_stats.py`, `containers.py`, `drops.py` and `roles.py`.
"""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median
from typing import NamedTuple

from famex_scrapy.learning.arrays import Flags
from famex_scrapy.learning.containers import (
    Choice,
    ContainerScores,
    choose_container,
    choose_extras,
)
from famex_scrapy.learning.drops import choose_asides, choose_drops
from famex_scrapy.learning.label_slots import choose_labels
from famex_scrapy.learning.path_stats import PathStats
from famex_scrapy.learning.roles import role_selectors, site_names
from famex_scrapy.learning.sample import Sample
from famex_scrapy.learning.selectors import css
from famex_scrapy.template.template import Template

# Real bodies repeat a signature or a salutation; boilerplate is on nearly every page.
_BOILERPLATE_SHARE = 0.7
_FEWEST_PAGES = 3
# Where such lines are more than this share of a body, they are the fixed text of a form letter.
_FORM_SHARE = 0.15
_MOST_NAMES = 200
# A date line or a link to the next page is the site's if this share of its pages has one like it.
_USUAL_SHAPE = 0.3


class Layout(NamedTuple):
    template: Template
    agreement: dict[Sample, float]  # its pages, each with the F1 that its own verdicts expect


def learn(samples: Sequence[Sample]) -> list[Layout]:
    """Return the layouts in the order in which to try their templates on a page."""
    probabilities = PathStats(samples).body_probabilities()
    waiting = list(map(ContainerScores, samples, probabilities))
    choices = []
    while waiting:
        choices.append(choice := choose_container(waiting))
        waiting = [page for page in waiting if page not in choice.followers]

    def strangers_matched(choice: Choice) -> int:
        own = {page.sample for page in choice.followers}
        return sum(bool(s.finder.find(choice.pattern)) for s in samples if s not in own)

    # A container that other layouts have too, such as a wrapper of the whole page, comes last.
    return [_layout(choice) for choice in sorted(choices, key=strangers_matched)]


def _layout(choice: Choice) -> Layout:
    extras = choose_extras(choice)
    containers = {
        page: slots + [slot for found in extras.values() for slot in found[page]]
        for page, slots in choice.followers.items()
    }
    drop, kept = choose_drops(containers)
    samples = [page.sample for page in containers]
    agreement = {page.sample: _expected_f1(page.sample, kept[page]) for page in containers}
    sizes = [float(page.sample.size @ kept[page]) for page in containers]
    names = Counter(
        name
        for page, slots in containers.items()
        for slot in slots
        for step in page.sample.slots.steps[slot : page.sample.slots.ends[slot]]
        for name in step.names
    )
    labels, property_boxes = choose_labels(samples)
    template = Template(
        body=css(choice.pattern),
        repeats=any(
            page.sample.slots.elements[s].sum() > 1 for page, s in choice.followers.items()
        ),
        extras=tuple(map(css, extras)),
        drop=drop,
        asides=choose_asides(containers),
        names=frozenset(name for name, _ in names.most_common(_MOST_NAMES)),
        edge_lines=_edge_lines(samples, median(sizes)),
        edge_shapes=_edge_shapes(kept),
        headline=next(iter(role_selectors("headline", samples)), None),
        date=next(iter(role_selectors("date", samples)), None),
        bylines=tuple(role_selectors("byline", samples)),
        labels=frozenset(labels),
        property_boxes=tuple(property_boxes),
        is_forum=2 * sum(sample.is_forum for sample in samples) > len(samples),
        site_names=frozenset(site_names(samples)),
        link_share=round(median(map(_link_share, containers.items())), 2),
        usual_size=int(median(sizes)),
        agreement=round(fmean(agreement.values()), 3),
        doubtful_size=int(fmean(_doubtful_size(page.sample, kept[page]) for page in kept)),
        support=sum(sample.teaches for sample in samples),
        evidence=round(sum(sample.evidence for sample in samples), 1),
    )
    return Layout(template, agreement)


def _link_share(page_and_containers: tuple[ContainerScores, list[int]]) -> float:
    page, slots = page_and_containers
    return float(page.sample.slots.below(page.sample.linked)[slots].sum() / page.size[slots].sum())


def _expected_f1(sample: Sample, kept: Flags) -> float:
    body = sample.size * sample.body_probability
    return float(2 * (body @ kept) / (sample.size @ kept + body.sum() + 1))


def _doubtful_size(sample: Sample, kept: Flags) -> float:
    """Return the bytes on which the template may well be wrong. Slight doubts count for little."""
    return float(sample.size @ (sample.body_probability - kept) ** 2)


def _edge_lines(samples: list[Sample], usual_size: float) -> frozenset[str]:
    """Return the lines that open or close nearly every body, unless they are a form letter."""
    counts = Counter(key for sample in samples for key in sample.repeated_edges)
    often = max(_FEWEST_PAGES, _BOILERPLATE_SHARE * len(samples))
    sizes = {k: n for s in samples for k, n in s.repeated_edges.items() if counts[k] >= often}
    is_form = sum(sizes.values()) > _FORM_SHARE * usual_size
    return frozenset(key for key, size in sizes.items() if not (is_form and size))


def _edge_shapes(kept: dict[ContainerScores, Flags]) -> frozenset[str] | None:
    """Return the shapes of the lines that many pages have at their body's ends, in kept slots."""
    pages = [
        {shape for shape, slot in page.sample.edge_shapes if slots[slot]}
        for page, slots in kept.items()
        if page.sample.edge_shapes is not None
    ]
    if len(pages) < min(_FEWEST_PAGES, len(kept)):
        return None
    counts = Counter(shape for shapes in pages for shape in shapes)
    often = min(len(pages), max(2, _USUAL_SHAPE * len(pages)))
    return frozenset(shape for shape in counts if counts[shape] >= often)
