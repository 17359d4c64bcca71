"""Boosted decision trees, read from `weights/` and run with numpy. benchmarks/fit.py fits them."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

# numpy's stubs lose the element type in most arithmetic, so these names are for the reader.
Floats = Any
Integers = NDArray[np.intp]

# Rows are scored in batches of this many, which bounds memory on huge pages.
_BATCH = 512


class Forest:
    """Each tree is a number, or `[feature, limit, tree if at most the limit, tree if above]`."""

    def __init__(self, trees: list[Any]) -> None:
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

    def probabilities(self, features: Mapping[str, Any], rows: Integers | None = None) -> Floats:
        """Score the *rows* of a table given as named columns."""
        table = np.array([features[name] for name in self._features], np.float32).T
        if rows is not None:
            table = table[rows]
        scores = np.empty(len(table))
        for start in range(0, len(table), _BATCH):
            scores[start : start + _BATCH] = self._score(table[start : start + _BATCH])
        return 1 / (1 + np.exp(-scores))

    def _score(self, table: Floats) -> Any:
        cells = table.ravel()
        offsets = np.arange(0, table.size, table.shape[1])[:, None]
        nodes: Any = self._roots
        for _ in range(self._depth):
            above = cells.take(offsets + self._columns.take(nodes)) > self._limits.take(nodes)
            nodes = self._children.take(nodes) + above
        return self._values.take(nodes).sum(axis=1)


@cache
def forest(name: str) -> Forest:
    return Forest(read_weights(name))


@cache
def read_weights(name: str) -> Any:
    weights = files("famex_scrapy.family") / "weights" / f"{name}.json"
    return json.loads(weights.read_text(encoding="utf-8"))
