"""Refit the weights in famex_scrapy/family/weights/ on a labelled corpus.

python -m benchmarks.fit CORPUS [--hold-out]
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

import famex_scrapy.family
from benchmarks.corpus import Record, is_held_out, read_folder, shingles, tokens
from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.family.glance import Glance, take_glance
from famex_scrapy.family.headlines import headline_features
from famex_scrapy.family.layout import Layout
from famex_scrapy.family.listings import listing_features
from famex_scrapy.family.measures import Measures
from famex_scrapy.family.sample import Sample, take_sample
from famex_scrapy.family.survey import Survey
from famex_scrapy.page.tree import parse

WEIGHTS = Path(famex_scrapy.family.__file__).parent / "weights"
# Small forests: they run for every release, and larger ones scored no better on other sites.
SETTINGS = {
    "body": {"num_iterations": 120, "num_leaves": 16, "max_depth": 5, "learning_rate": 0.12},
    "headline": {"num_iterations": 50, "num_leaves": 10, "max_depth": 4, "learning_rate": 0.2},
}
SHARED_SETTINGS = {
    "objective": "cross_entropy",
    "feature_fraction": 0.2,
    "min_data_in_leaf": 40,
    "lambda_l2": 5,
    "max_bin": 63,
    "deterministic": True,
    "verbosity": -1,
}
# What must hold on any site, whatever the corpus's accidents suggest: these features may only
# speak for a verdict, or only against it.
FOR = {
    "body": "own_unique unique parent_unique prose_share own_prose_share forum like_first_post",
    "headline": "titled titled_rank in_title first_titled first_before_date",
    "listing": "link_size link_share links pointers longest_list list_to_text excerpts pager "
    "excerpt_share teased_share linked_headings dates_beside_links read_on index_file index_word",
}
AGAINST = {
    "body": "own_common common parent_common own_linked parent_linked branch_linked small_print "
    "branch_linked_heading parent_linked_heading own_small_print branch_small_print",
    "headline": "common own_common dated own_dated first_common first_closed",
    "listing": "own_size prose_size longest_prose stops closed longest_stretch stretch_share "
    "title_match title_match_size says_article bylines longest_serial",
}
# The logistic model's penalty on large weights.
RIDGE = 5
# Each site is seen as a crawl may meet it: in releases of these sizes.
RELEASE_SIZES = (10, 10, 10, 10, 10, 5, 5, 3, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1)
# Many sites give all pages one <title>, so this share of releases is seen without it.
UNTITLED_SHARE = 0.2
# What a site counts for. Whole sites are few, and they are what the product is for.
FOLDER_WEIGHTS = {"sites": 8.0, "news": 4.0, "single": 1.0}


@dataclass
class Rows:
    """Examples for one forest."""

    model: str
    names: list[str]
    table: Any
    labels: Any
    weights: Any


def corpus_sites(corpus: Path) -> Iterator[tuple[str, int, list[Record]]]:
    """Yield each site's folder, its position there, and its pages."""
    for folder in FOLDER_WEIGHTS:
        files = read_folder(corpus / folder).values()
        if folder == "single":
            for pages in files:
                yield from ((folder, position, [page]) for position, page in enumerate(pages))
        else:
            yield from ((folder, position, pages) for position, pages in enumerate(files))


def body_shares(sample: Sample, page: Record) -> Any:
    """Return the share of each string that the page's right text holds."""
    words = [tokens(string) for string in sample.outline.strings]
    flat = [word for string in words for word in string]
    right = tokens(page["text"])
    unspent = shingles(right)
    width = min(4, len(right))
    runs: list[list[int]] = []
    for start in range(len(flat) - width + 1):
        if tuple(flat[start : start + width]) in unspent:
            if runs and runs[-1][-1] == start - 1:
                runs[-1].append(start)
            else:
                runs.append([start])
    covered = np.zeros(len(flat) + 1)
    # Longest runs first, so that a teaser or a contents entry can't claim the body's words.
    for run in sorted(runs, key=len, reverse=True):
        for start in run:
            shingle = tuple(flat[start : start + width])
            if unspent[shingle] > 0:
                unspent[shingle] -= 1
                covered[start : start + width] = 1
    headline = tokens(page["title"])
    shares, start = [], 0
    for string in words:
        end = start + len(string)
        share = covered[start:end].mean() if string else min(covered[start - 1], covered[start])
        shares.append(0 if string and string == headline else share)
        start = end
    return np.array(shares)


def counted(pages: list[Measures]) -> Dictionary:
    dictionary = Dictionary()
    for page in pages:
        page.count_in(dictionary)
    return dictionary


def site_rows(pages: list[Record], weight: float) -> Iterator[Rows]:
    trees = {n: parse(page["url"], page["html"]) for n, page in enumerate(pages)}
    trees = {n: tree for n, tree in trees.items() if tree.cleaned_body().text.strip()}
    pages = [pages[n] for n in trees]
    glances = [
        take_glance(page["url"], tree) for page, tree in zip(pages, trees.values(), strict=True)
    ]
    yield from listing_rows(pages, glances, weight)
    yield from release_rows(
        pages, [take_sample(glance.url, glance.tree) for glance in glances], weight
    )


def release_rows(pages: list[Record], samples: list[Sample], weight: float) -> Iterator[Rows]:
    chance = random.Random(0)
    articles = [n for n, page in enumerate(pages) if page["text"]]
    shares = {n: body_shares(samples[n], pages[n]) for n in articles}
    sizes = RELEASE_SIZES if len(articles) > 1 else (1,) * len(articles)
    for size in sizes:
        release = chance.sample(articles, min(size, len(articles)))
        # The dictionary may have counted listings, or earlier releases, besides these pages.
        earlier = chance.sample(range(len(pages)), min(len(pages), chance.choice((0, 0, 3, 12))))
        dictionary = counted([samples[n].measures for n in dict.fromkeys(release + earlier)])
        chosen = [samples[n] for n in release]
        if len(sizes) > 1 and chance.random() < UNTITLED_SHARE:
            chosen = [
                replace(s, measures=replace(s.measures, titled=0 * s.measures.titled))
                for s in chosen
            ]
        survey = Survey(chosen, dictionary)
        share = np.concatenate([shares[n] for n in release])
        release_weight = (
            weight if len(sizes) == 1 else weight / len(sizes) * (1.5 if size > 1 else 0.5)
        )
        yield body_rows(survey, share, release_weight)
        yield from headline_rows(survey, share, [pages[n] for n in release], release_weight)


def listing_rows(pages: list[Record], glances: list[Glance], weight: float) -> Iterator[Rows]:
    chance = random.Random(0)
    listings = [n for n, page in enumerate(pages) if page["kind"] == "listing"]
    others = [n for n, page in enumerate(pages) if page["kind"] != "listing"]
    for company in (0, 3, 10, 20) if len(pages) > 1 else (0,) * len(pages):
        known = chance.sample(range(len(pages)), min(company, len(pages)))
        chosen = listings + chance.sample(others, min(len(others), 24))
        # A URL tells much on some sites and nothing on others, so some rows are seen without it.
        url = "https://example.org/section/some-page/" if company == 3 else None
        rows = [
            listing_features(
                replace(glances[n], url=url or glances[n].url),
                counted([glances[k].measures for k in dict.fromkeys([n, *known])]),
            )
            for n in chosen
        ]
        labels = np.array([n in listings for n in chosen], float)
        table = np.array([list(row.values()) for row in rows], np.float32)
        weights = np.full(len(rows), min(1.0, weight / len(rows) * 2))
        yield Rows("listing", list(rows[0]), table, labels, weights)


def body_rows(survey: Survey, share: Any, weight: float) -> Rows:
    """A slot weighs what a mistake on it would cost its pages' F1."""
    body_sizes = np.bincount(survey.page, survey.size * share)
    cost = survey.size / (body_sizes[survey.page] + 200)
    total = survey.by_slot(cost)
    rows = np.flatnonzero(total)
    labels = (survey.by_slot(cost * share)[rows] / total[rows]).clip(0, 1)
    weights = (total[rows] / len(survey.samples)).clip(0, 1) ** 0.7 * weight * 5
    return Rows("body", *_table(survey.features, rows), labels, weights)


def headline_rows(survey: Survey, share: Any, pages: list[Record], weight: float) -> Iterator[Rows]:
    if not all(page["title"] for page in pages):
        return
    is_body = survey.by_slot(survey.size * share) > survey.by_slot(survey.size) / 2
    features, rows = headline_features(Layout(survey, list(range(len(pages))), is_body))
    right = np.zeros(len(is_body))
    for page, sample, slots in zip(pages, survey.samples, survey.slots.of_elements, strict=True):
        headline = tokens(page["title"])
        for slot, first in zip(*np.unique(slots, return_index=True), strict=True):
            text = sample.outline.elements[first].text
            right[slot] += len(text) < 1000 and tokens(text) == headline
    if len(rows):
        labels = right[rows] / survey.pages_with[rows]
        yield Rows("headline", *_table(features, rows), labels, np.full(len(rows), weight))


def _table(features: dict[str, Any], rows: Any) -> tuple[list[str], Any]:
    return list(features), np.array(list(features.values()), np.float32).T[rows]


def fit(examples: list[Rows]) -> dict[str, Any]:
    by_model = defaultdict(list)
    for rows in examples:
        by_model[rows.model].append(rows)
    return {
        model: (fit_logistic if model == "listing" else fit_forest)(
            Rows(
                model,
                parts[0].names,
                np.vstack([part.table for part in parts]),
                np.concatenate([part.labels for part in parts]),
                np.concatenate([part.weights for part in parts]),
            )
        )
        for model, parts in by_model.items()
    }


def directions(rows: Rows) -> list[int]:
    rising, falling = FOR[rows.model].split(), AGAINST[rows.model].split()
    return [(name in rising) - (name in falling) for name in rows.names]


def fit_forest(rows: Rows) -> list[Any]:
    signs = directions(rows)
    settings = SHARED_SETTINGS | SETTINGS[rows.model] | {"monotone_constraints": signs}
    model = lightgbm.train(settings, lightgbm.Dataset(rows.table, rows.labels, weight=rows.weights))
    return [
        _readable(tree["tree_structure"], rows.names) for tree in model.dump_model()["tree_info"]
    ]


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


def write(weights: dict[str, Any]) -> None:
    for model, fitted in weights.items():
        if isinstance(fitted, dict):
            text = json.dumps(fitted, indent=1)
        else:
            text = "[\n" + ",\n".join(map(json.dumps, fitted)) + "\n]"
        (WEIGHTS / f"{model}.json").write_text(text + "\n", encoding="utf-8")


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="holds the folders sites, news and single")
    parser.add_argument("--hold-out", action="store_true", help="leave out every fourth site")
    arguments = parser.parse_args()
    examples = [
        rows
        for folder, position, pages in corpus_sites(arguments.corpus)
        if not (arguments.hold_out and is_held_out(position))
        for rows in site_rows(pages, FOLDER_WEIGHTS[folder])
    ]
    write(fit(examples))


if __name__ == "__main__":
    main()
