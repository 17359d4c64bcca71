"""Run famex on labelled sites, in several orders, and sum up the results."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple
from unittest.mock import patch

from benchmarks.corpus import HELD_OUT, ORDERS, Record, Site, f1_and_recall
from benchmarks.labels import behind_log_in
from famex_scrapy import extract, item
from famex_scrapy.learning import forest
from famex_scrapy.methods import confidence

WHOLE_SITES = ("sites", "varied", "wide", HELD_OUT)
LOG_IN = "after ten log-in pages"
RIGHT_F1 = 0.8
KEEPS_BODY = 0.95


def use_weights(folder: Path) -> None:
    if folder != forest.folder:
        forest.folder = folder
        forest.read_weights.cache_clear()
        forest.forest.cache_clear()


class Result(NamedTuple):
    folder: str
    file: str
    fold: int
    order: str
    labels: Record  # the page, without its HTML
    item: Record
    f1: float | None
    recall: float | None
    confidence_model: str
    confidence_features: dict[str, float]


def run_site(site: Site, weights: Path | None = None, method: str = "auto") -> list[Result]:
    """With `auto`, a whole site is run in each order. *weights* has a folder for each fold."""
    if weights:
        use_weights(weights / str(site.fold))
    orders = {"file": site.pages}
    if site.folder in WHOLE_SITES and method == "auto":
        orders = {name: order(site.pages) for name, order in ORDERS.items()}
        walled = [behind_log_in(page) for page in [p for p in site.pages if p["text"]][-10:]]
        orders[LOG_IN] = walled + site.pages
    return [result for order in orders for result in _run(site, order, orders[order], method)]


def _run(site: Site, order: str, pages: list[Record], method: str) -> Iterable[Result]:
    seen: dict[str, Any] = {}

    def noting(url: str, family: str, body: Any, options: Any) -> Any:
        seen[url] = confidence.confidence_model(body), confidence.confidence_features(body)
        return item.body_item(url, family, body, options)

    with patch("famex_scrapy.engine.body_item", noting):
        items = extract([(p["url"], p["html"]) for p in pages], method=method, duplicates=False)
    for page, found in zip(pages, items, strict=True):
        scores = f1_and_recall(found["text"], page) if page["text"] else (None, None)
        place = site.folder, site.file, site.fold, order
        yield Result(*place, page | {"html": ""}, dict(found), *scores, *seen[page["url"]])


def by_file(results: Iterable[Result]) -> dict[str, float]:
    """Return each file's mean F1."""
    scores = defaultdict(list)
    for result in results:
        if result.f1 is not None:
            scores[result.file].append(result.f1)
    return {file: fmean(values) for file, values in scores.items()}


def mean_f1(results: Iterable[Result]) -> float:
    return fmean(by_file(results).values())


def worst_order(results: list[Result]) -> dict[str, float]:
    """Return each whole site's lowest F1 of the four orders."""
    whole = [result for result in results if result.folder in WHOLE_SITES]
    orders = [by_file(result for result in whole if result.order == name) for name in ORDERS]
    return {file: min(order[file] for order in orders) for file in orders[0]}
