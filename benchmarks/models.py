"""Fit the forests and the logistic model, and write them as the package reads them."""

import json
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.examples import Rows, join

_CONFIDENCE = {
    "num_iterations": 100,
    "num_leaves": 6,
    "learning_rate": 0.06,
    "feature_fraction": 0.4,
}
FORESTS = {
    "body": {"num_iterations": 300, "num_leaves": 40, "max_depth": 7, "learning_rate": 0.07},
    "headline": {"num_iterations": 60, "num_leaves": 12, "max_depth": 4, "learning_rate": 0.2},
    "confidence_template": _CONFIDENCE,
    "confidence_plain": _CONFIDENCE,
}
SHARED_SETTINGS = {
    "objective": "cross_entropy",
    "feature_fraction": 0.15,
    "min_data_in_leaf": 40,
    "min_sum_hessian_in_leaf": 2,
    "lambda_l2": 10,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}
# What must hold on any site, whatever the corpus's accidents suggest: these features may only
# speak for a verdict, or only against it.
FOR = {
    "body": "own_unique unique parent_unique prose_share own_prose_share own_own_share "
    "page_forum like_opening like_core",
    "confidence_template": "support",
    "headline": "titled first_titled_rank in_title first_titled first_before_date",
    "listing": "link_share links longest_list list_to_text pager teased_share dates_beside_links "
    "read_on index_file index_word",
}
AGAINST = {
    "body": "own_common common parent_common own_pointing parent_pointing branch_pointing "
    "small_print branch_linked_heading parent_linked_heading own_small_print branch_small_print",
    "headline": "common own_common dated own_dated first_common first_closed",
    "listing": "own_size prose_size longest_prose stops closed longest_stretch stretch_share "
    "title_match title_match_size says_article bylines longest_serial",
    "confidence_template": "unexplained doubted doubts disagreement own_disagreement alone "
    "doubtful_share doubtful_usual_share link_share listing_probability not_sentences set_aside "
    "dropped drops extras shorter_than_usual no_headline short_edges attachments "
    "containers repeats",
}
# The logistic model's penalty on large weights.
RIDGE = 20


def fit(examples: list[Rows], folder: Path) -> None:
    """Write a model into *folder* for each kind of rows among *examples*."""
    folder.mkdir(exist_ok=True)
    for model in sorted({rows.model for rows in examples}):
        rows = join([rows for rows in examples if rows.model == model])
        if model in FORESTS:
            text = "[\n" + ",\n".join(map(json.dumps, fit_forest(rows))) + "\n]"
        else:
            text = json.dumps(fit_logistic(rows), indent=1)
        (folder / f"{model}.json").write_text(text + "\n", encoding="utf-8")


def directions(rows: Rows) -> list[int]:
    rising, falling = FOR.get(rows.model, "").split(), AGAINST.get(rows.model, "").split()
    return [(name in rising) - (name in falling) for name in rows.names]


def fit_forest(rows: Rows) -> list[Any]:
    settings = SHARED_SETTINGS | FORESTS[rows.model] | {"monotone_constraints": directions(rows)}
    model = lightgbm.train(settings, lightgbm.Dataset(rows.table, rows.labels, weight=rows.weights))
    trees = model.dump_model()["tree_info"]
    return [_readable(tree["tree_structure"], rows.names) for tree in trees]


def fit_logistic(rows: Rows) -> dict[str, float]:
    table = np.log1p(rows.table.astype(float))
    mean, spread = table.mean(axis=0), table.std(axis=0) + 1e-9
    table = np.column_stack([np.ones(len(table)), (table - mean) / spread])

    def loss(weights: Any) -> tuple[float, Any]:
        scores, penalty = table @ weights, RIDGE * np.append(0, weights[1:])
        misfit = rows.weights @ (np.logaddexp(0, scores) - rows.labels * scores)
        slope = (rows.weights * (expit(scores) - rows.labels)) @ table
        return misfit + penalty @ weights / 2, slope + penalty

    signs = [0, *directions(rows)]
    bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in signs]
    bias, *scaled = minimize(loss, np.zeros(len(signs)), jac=True, bounds=bounds).x
    weights = scaled / spread
    named = {"bias": bias - weights @ mean} | dict(zip(rows.names, weights, strict=True))
    return {name: round(float(weight), 3) for name, weight in named.items()}


def _readable(node: dict[str, Any], names: list[str]) -> Any:
    if "leaf_value" in node:
        return round(node["leaf_value"], 3)
    limit = node["threshold"]
    return [
        names[node["split_feature"]],
        float(f"{limit:.4g}") if abs(limit) > 1e-9 else 1e-9 if limit >= 0 else -1e-9,
        _readable(node["left_child"], names),
        _readable(node["right_child"], names),
    ]
