"""Merge pages' outlines into one tree. A slot is a path: the same place on every page."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from famex_scrapy.family.forest import Floats, Integers
from famex_scrapy.page.outline import Outline
from famex_scrapy.page.steps import Step, renamed


@dataclass(frozen=True, slots=True)
class Slots:
    """Slots in depth-first order, so that those below slot `s` are `s + 1` to `ends[s] - 1`."""

    steps: list[Step]
    parents: Integers  # the root is its own parent
    ends: Integers
    depths: Integers
    of_elements: list[Integers]  # for each page, the slot of each element of its outline
    elements: Floats  # slot × page: how many elements fill the slot

    def below(self, values: Floats) -> Floats:
        """Sum each slot's row of *values* with the rows of all slots under it."""
        running = np.zeros((len(values) + 1, *values.shape[1:]))
        np.cumsum(values, axis=0, out=running[1:])
        return running[self.ends] - running[:-1]

    def path(self, slot: int, top: int = 0) -> list[Step]:
        """Return the steps from below *top* down to *slot*."""
        steps = []
        while slot != top:
            steps.append(self.steps[slot])
            slot = self.parents[slot]
        return steps[::-1]


def merge(outlines: Sequence[Outline]) -> Slots:
    simpler = _without_unique_names(outlines)
    steps, parents, depths = [outlines[0].steps[0]], [0], [0]
    children: list[dict[str, int]] = [{}]
    of_elements = []
    for page in outlines:
        slots = [0]
        for row, step in zip(page.parents[1:], page.steps[1:], strict=True):
            step = simpler.get(step.css, step)
            parent = slots[row]
            slot = children[parent].get(step.css)
            if slot is None:
                slot = children[parent][step.css] = len(steps)
                steps.append(step)
                parents.append(parent)
                depths.append(depths[parent] + 1)
                children.append({})
            slots.append(slot)
        of_elements.append(slots)

    order, stack = [], [0]
    while stack:
        order.append(slot := stack.pop())
        stack += reversed(children[slot].values())
    sizes = [1] * len(steps)
    for slot in range(len(steps) - 1, 0, -1):
        sizes[parents[slot]] += sizes[slot]
    old = np.array(order)
    new = old.argsort()
    renumbered = [new[slots] for slots in of_elements]
    return Slots(
        steps=[steps[slot] for slot in order],
        parents=new[np.array(parents)[old]],
        ends=np.arange(len(old)) + np.array(sizes)[old],
        depths=np.array(depths)[old],
        of_elements=renumbered,
        elements=np.array([np.bincount(s, minlength=len(old)) for s in renumbered], float).T,
    )


def _without_unique_names(outlines: Sequence[Outline]) -> dict[str, Step]:
    """Map `div#my-slug.post` to `div.post`: a name that one page alone has splits a slot."""
    if len(outlines) == 1:
        return {}
    named = [{step.css: step for step in page.steps if step.names} for page in outlines]
    pages_with = Counter(
        chain.from_iterable({name for s in steps.values() for name in s.names} for steps in named)
    )
    simpler = {}
    for steps in named:
        for css, step in steps.items():
            if len(step.names) > 1:
                shared = tuple(name for name in step.names if pages_with[name] > 1)
                if shared and shared != step.names:
                    simpler[css] = renamed(step, shared)
    return simpler
