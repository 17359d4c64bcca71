"""Run the models in `weights/`, boosted trees and logistic ones. benchmarks/fit.py fits them."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from itertools import repeat
from math import exp, log1p, sumprod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from famex_scrapy.learning import Floats, Integers

# A table, as named columns.
Features = dict[str, Floats]

# Rows are scored in batches of this many, which bounds memory on huge pages.
_BATCH = 512
# Cross-validation reads its own weights from elsewhere.
folder = files("famex_scrapy.learning") / "weights"


class Forest:
    """Each tree is a number, or `[feature, limit, tree if at most the limit, tree if above]`."""

    def __init__(self, trees: list[Any]) -> None:
        self._trees = trees
        self._features: dict[str, int] = {}
        self._roots = np.arange(len(trees))
        self._depth = 0
        # Breadth first, so that a node's second child follows its first. A leaf leads to itself.
        nodes = [(tree, 0) for tree in trees]
        rows = []
        for index, (node, depth) in enumerate(nodes):
            if isinstance(node, list):
                feature, limit, low, high = node
                column = self._features.setdefault(feature, len(self._features))
                rows.append((column, limit, len(nodes), 0.0))
                nodes += [(low, depth + 1), (high, depth + 1)]
            else:
                rows.append((0, np.inf, index, node))
                self._depth = max(self._depth, depth)
        columns, limits, children, values = zip(*rows, strict=True)
        self._columns, self._children = np.array(columns), np.array(children)
        self._limits, self._values = np.array(limits, np.float32), np.array(values, np.float32)

    def probabilities(self, features: Features, rows: Integers) -> Floats:
        """Score the *rows* of a table."""
        table = np.array(list(map(features.__getitem__, self._features)), np.float32).T[rows]
        batches = (table[start : start + _BATCH] for start in range(0, len(table), _BATCH))
        return np.concatenate([np.empty(0), *map(self._score, batches)])

    def probability(self, features: Mapping[str, float]) -> float:
        """Score one row, for which arrays would be slower. What it lacks is 0."""
        score, value_of = 0.0, features.get
        for node in self._trees:
            while type(node) is list:
                node = node[3] if value_of(node[0], 0) > node[1] else node[2]
            score += node
        return 1 / (1 + exp(-score))

    def _score(self, table: NDArray[np.float32]) -> Floats:
        cells = table.ravel()
        offsets = np.arange(0, table.size, table.shape[1])[:, None]
        nodes = self._roots[None, :]
        for _ in range(self._depth):
            above = cells.take(offsets + self._columns.take(nodes)) > self._limits.take(nodes)
            nodes = self._children.take(nodes) + above
        return np.asarray(1 / (1 + np.exp(-self._values.take(nodes).sum(axis=1))))


@cache
def forest(name: str) -> Forest:
    return Forest(read_weights(name))


def logistic(name: str, features: dict[str, float]) -> float:
    """A logistic model on the logarithms of *features*, none of which is negative."""
    weights = read_weights(name)
    score = sumprod(map(weights.get, features, repeat(0)), map(log1p, features.values()))
    return 1 / (1 + exp(-weights["bias"] - score))


@cache
def read_weights(name: str) -> Any:
    return json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))
