"""Statistics per path: let each page's verdict on a slot be corrected by pages like it."""

from collections.abc import Sequence

import numpy as np

from famex_scrapy.learning.arrays import Floats
from famex_scrapy.learning.sample import Sample

# Even a page with no body of its own has this much say.
_LEAST_EVIDENCE = 0.02


class PathStats:
    def __init__(self, samples: Sequence[Sample]) -> None:
        numbers = {path: n for n, path in enumerate({p for s in samples for p in s.paths})}
        self._columns = [np.array(list(map(numbers.get, sample.paths))) for sample in samples]
        self._samples = samples
        present = self._table([np.ones(len(sample.size)) for sample in samples], len(numbers))
        # What lies within a body differs from page to page, and says nothing of the layout.
        layout = present * (self._table([_outside_body(s) for s in samples], len(numbers)))
        shared = layout @ present.T
        # In another layout the same path may mean something else, so pages speak for each other
        # by the share of paths that they have in common.
        self._likeness: Floats = shared * shared.T / np.outer(shared.diagonal(), shared.diagonal())
        self._paths = len(numbers)

    def body_probabilities(self) -> list[Floats]:
        """Return, for each sample, its slots' probabilities as all samples see them.

        A slot weighs more where it has more text, so a page with evidence keeps its opinion.
        """
        samples = self._samples
        weights = [
            np.sqrt(sample.size) * (sample.evidence**2 + _LEAST_EVIDENCE) for sample in samples
        ]
        votes = [w * sample.body_probability for w, sample in zip(weights, samples, strict=True)]
        pooled = self._likeness @ self._table(votes, self._paths)
        pooled /= self._likeness @ self._table(weights, self._paths) + 1e-9
        return [row[columns] for row, columns in zip(pooled, self._columns, strict=True)]

    def _table(self, values: list[Floats], paths: int) -> Floats:
        """Lay the samples' values out as sample × path."""
        table = np.zeros((len(values), paths))
        for row, columns, of_sample in zip(table, self._columns, values, strict=True):
            row[columns] = of_sample
        return table


def _outside_body(sample: Sample) -> Floats:
    slots = sample.slots
    body = slots.below(sample.size * sample.body_probability)
    is_outside = body < slots.below(sample.size) / 2
    is_outside[0] = True
    return is_outside.astype(float)
