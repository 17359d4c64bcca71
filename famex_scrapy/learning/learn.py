"""Learn a site's templates from its samples: one for each layout among them.

A page became a sample in `judging.py`, from the features of its slots. The stages here are
`pooled_probabilities`, `containers.py`, `drops.py` and `roles.py`.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress, starmap
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from famex_scrapy.learning import Flags, Floats
from famex_scrapy.learning.containers import Containers, ContainerScores, choose_container
from famex_scrapy.learning.drops import choose_asides, choose_drops, choose_extras
from famex_scrapy.learning.label_slots import choose_labels
from famex_scrapy.learning.roles import role_selectors, site_names
from famex_scrapy.learning.sample import Sample
from famex_scrapy.learning.selectors import Pattern, css
from famex_scrapy.template.template import Template

# Real bodies repeat a signature or a salutation; boilerplate is on nearly every page.
_BOILERPLATE_SHARE = 0.7
_FEWEST_PAGES = 3
# Where such lines are more than this share of a body, they are the fixed text of a form letter.
_FORM_SHARE = 0.15
_MOST_NAMES = 200
# A date line or a link to the next page is the site's if this share of its pages has one like it.
_USUAL_SHAPE = 0.3
# Even a page with no body of its own has this much say.
_LEAST_EVIDENCE = 0.02


class Layout(NamedTuple):
    template: Template
    agreement: dict[Sample, float]  # its pages, each with the F1 that its own verdicts expect


def learn(samples: Sequence[Sample]) -> list[Layout]:
    """Return the layouts in the order in which to try their templates on a page."""
    probabilities = pooled_probabilities(samples)
    waiting = list(map(ContainerScores, samples, probabilities, strict=True))
    choices = []
    while waiting:
        _, pattern, followers = choose_container(waiting)
        choices.append((pattern, followers))
        waiting = [page for page in waiting if page not in followers]
    return list(starmap(_layout, choices))


def _layout(body: Pattern, followers: Containers) -> Layout:
    extras = choose_extras(followers)
    containers = {
        page: slots + [slot for found in extras.values() for slot in found[page]]
        for page, slots in followers.items()
    }
    drop, kept = choose_drops(containers)
    samples = [page.sample for page in containers]
    agreement = {page.sample: _expected_f1(page.sample, kept[page]) for page in containers}
    sizes = [float(page.sample.size @ kept[page]) for page in containers]
    names = Counter(
        name
        for page, slots in containers.items()
        for step in compress(page.sample.slots.steps, page.sample.slots.within(slots).tolist())
        for name in step.names
    )
    labels, property_boxes = choose_labels(samples)
    template = Template(
        body=css(body),
        repeats=any(page.sample.slots.elements[s].sum() > 1 for page, s in followers.items()),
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
        link_share=round(median(starmap(_link_share, containers.items())), 2),
        usual_size=int(median(sizes)),
        agreement=round(fmean(agreement.values()), 3),
        doubtful_size=int(fmean(_doubtful_size(page.sample, kept[page]) for page in kept)),
        support=sum(sample.teaches for sample in samples),
        evidence=round(sum(sample.evidence for sample in samples), 1),
    )
    return Layout(template, agreement)


def _link_share(page: ContainerScores, slots: list[int]) -> float:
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


def pooled_probabilities(samples: Sequence[Sample]) -> list[Floats]:
    """Return, for each sample, its slots' probabilities as all samples see them."""
    numbers = {path: n for n, path in enumerate({p for s in samples for p in s.paths})}
    columns = [np.array(list(map(numbers.get, sample.paths))) for sample in samples]

    def by_path(values: Iterable[Floats | int]) -> Floats:
        table = np.zeros((len(samples), len(numbers)))
        for row, own, of_sample in zip(table, columns, values, strict=True):
            row[own] = of_sample
        return table

    # In another layout the same path may mean something else. So pages speak for each other by the
    # share of paths that they have in common, outside their bodies.
    shared = by_path(map(_outside_body, samples)) @ by_path([1] * len(samples)).T
    likeness = shared * shared.T / np.outer(shared.diagonal(), shared.diagonal())
    # A slot weighs more where it has more text, so a page with evidence keeps its opinion.
    weights = by_path(np.sqrt(s.size) * (s.evidence**2 + _LEAST_EVIDENCE) for s in samples)
    votes = weights * by_path(sample.body_probability for sample in samples)
    pooled = likeness @ votes / (likeness @ weights + 1e-9)
    return [row[own] for row, own in zip(pooled, columns, strict=True)]


def _outside_body(sample: Sample) -> Floats:
    slots = sample.slots
    body = slots.below(sample.size * sample.body_probability)
    is_outside = body < slots.below(sample.size) / 2
    is_outside[0] = True
    return is_outside.astype(float)
