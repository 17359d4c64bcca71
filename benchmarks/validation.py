"""Cross-validation by site: each site is run with weights that were fitted without it."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks import models
from benchmarks.corpus import FOLDS, HELD_OUT, ORDERS, Site
from benchmarks.examples import FOLDER_WEIGHTS, Rows, site_rows
from benchmarks.runs import RIGHT_F1, WHOLE_SITES, Result, run_site, use_weights
from famex_scrapy.learning.forest import forest

# The folders on which `confidence` is fitted and judged.
SCORED_FOLDERS = (*WHOLE_SITES, "news", "single")
ALL_FOLDERS = tuple(FOLDER_WEIGHTS)
CONFIDENCE_MODELS = ("confidence_template", "confidence_plain")
# The rules were written with these sites in view, so new ones go wrong more often. And a wrong page
# that passes for sure costs a user more than a right one that is looked at.
_WRONG_WEIGHT = 4


def on_each_site[T](work: Callable[[Site], list[T]], sites: Iterable[Site]) -> list[T]:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each worker has a core to itself
    # Not by fork: LightGBM's threads don't survive it.
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as workers:
        in_order = sorted(sites, key=lambda site: site.fold)
        return [found for part in workers.map(work, in_order) for found in part]


def cross_validate(sites: list[Site], folder: Path) -> tuple[list[Rows], list[Result]]:
    """Return the rows of all models, and the results of `auto`. *folder* gets the weights."""
    examples = on_each_site(site_rows, [site for site in sites if site.folder in FOLDER_WEIGHTS])
    for fold in range(FOLDS):
        models.fit([rows for rows in examples if rows.fold != fold], folder / str(fold))
        for model in CONFIDENCE_MODELS:  # they are fitted on the results, below
            (folder / str(fold) / f"{model}.json").write_text("[0]")
    scored = [site for site in sites if site.folder in SCORED_FOLDERS]
    results = on_each_site(partial(run_site, weights=folder), scored)
    plain = [
        result
        for method in ("dictionary", "punctuation")
        for result in on_each_site(partial(run_site, weights=folder, method=method), scored)
    ]
    of_confidence = confidence_rows([r for r in results + plain if r.folder != HELD_OUT])
    for fold in range(FOLDS):
        models.fit([rows for rows in of_confidence if rows.fold != fold], folder / str(fold))
        use_weights(folder / str(fold))
        for result in results:
            if result.fold == fold and result.item["method"]:
                estimate = forest(result.confidence_model).probability(result.confidence_features)
                result.item["confidence"] = estimate
    return examples + of_confidence, results


def confidence_rows(results: list[Result]) -> list[Rows]:
    """A whole site is run in several orders, which together count as one run."""
    rows = []
    for model in CONFIDENCE_MODELS:
        scored = [
            r
            for r in results
            if r.f1 is not None and r.item["method"] and r.confidence_model == model
        ]
        names = sorted({name for result in scored for name in result.confidence_features})
        for fold in range(FOLDS):
            chosen = [result for result in scored if result.fold == fold]
            table = np.array([[r.confidence_features.get(n, 0) for n in names] for r in chosen])
            labels = np.array([result.f1 >= RIGHT_F1 for result in chosen], float)
            weights = np.array([1 / len(ORDERS) if r.folder in WHOLE_SITES else 1 for r in chosen])
            weights = weights * np.where(labels, 1, _WRONG_WEIGHT)
            rows.append(Rows(model, fold, names, table, labels, weights))
    return rows
