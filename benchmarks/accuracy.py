"""Score bodies, kinds, titles, dates and `confidence` on a corpus.

    python -m benchmarks.accuracy CORPUS [--shipped] [--others]

By default the scores are cross-validated by site, and the shipped weights are left alone.
"""

import argparse
import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from statistics import fmean

from scipy.stats import mannwhitneyu

from benchmarks.corpus import HELD_OUT, Site, f1_and_recall, read_sites, tokens
from benchmarks.peers import PEERS, installed_peers, text_by
from benchmarks.runs import (
    KEEPS_BODY,
    LOG_IN,
    RIGHT_F1,
    Result,
    mean_f1,
    run_site,
    worst_order,
)
from benchmarks.validation import ALL_FOLDERS, SCORED_FOLDERS, cross_validate, on_each_site

_SURE = 0.9
_WORST_SHOWN = 5


def percent(facts: Iterable[bool]) -> str:
    facts = list(facts)
    return f"{100 * fmean(facts):.1f}%" if facts else "-"


def by_folder(results: list[Result]) -> str:
    in_order = [result for result in results if result.order == "file"]
    return "  ".join(
        f"{folder} {mean_f1(r for r in in_order if r.folder == folder):.3f}"
        for folder in SCORED_FOLDERS
    )


def show(results: list[Result]) -> None:
    print(f"{'F1 in the order of the files':44} {by_folder(results)}")
    for folders in (("sites", "varied"), ("wide",), (HELD_OUT,)):
        print(" and ".join(folders))
        _print(_of_whole_sites([result for result in results if result.folder in folders]))
    for name, is_held_out in (("all but the held-out sites", False), (HELD_OUT, True)):
        print(f"confidence on {name}")
        _print(_of_confidence([r for r in results if (r.folder == HELD_OUT) == is_held_out]))


def _print(figures: dict[str, str]) -> None:
    for name, figure in figures.items():
        print(f"  {name:42} {figure}", flush=True)


def _of_whole_sites(results: list[Result]) -> dict[str, str]:
    whole = [result for result in results if result.order != LOG_IN]
    bodies = [result for result in whole if result.f1 is not None]
    listings = [r.item["kind"] == "listing" for r in whole if r.labels["kind"] == "listing"]
    articles = [r.item["kind"] != "listing" for r in whole if r.labels["kind"] != "listing"]
    worst = worst_order(results)
    names = {} if results[0].folder == HELD_OUT else {file: file + " " for file in worst}
    return {
        "F1 in the worst order": f"{fmean(worst.values()):.3f}",
        "The worst sites in it": ", ".join(
            f"{names.get(file, '')}{worst[file]:.3f}"
            for file in sorted(worst, key=worst.get)[:_WORST_SHOWN]
        ),
        f"F1 {LOG_IN}": f"{mean_f1(r for r in results if r.order == LOG_IN):.3f}",
        "Pages that keep their body": percent(result.recall >= KEEPS_BODY for result in bodies),
        "Articles not called listings": percent(articles),
        "Listings recognised": percent(listings),
        "Titles right": percent(
            tokens(r.item["title"]) == tokens(r.labels["title"])
            for r in bodies
            if r.labels["title"]
        ),
        "Dates right": percent(
            (r.item["published"] or "")[:10] == r.labels["published"][:10]
            for r in bodies
            if r.labels.get("published")
        ),
    }


def _of_confidence(results: list[Result]) -> dict[str, str]:
    pooled = [r for r in results if r.order == "file" and r.f1 is not None]
    right = [result.item["confidence"] for result in pooled if result.f1 >= RIGHT_F1]
    wrong = [result.item["confidence"] for result in pooled if result.f1 < RIGHT_F1]
    return {
        "ROC AUC": f"{mannwhitneyu(right, wrong).statistic / len(right) / len(wrong):.3f}",
        f"Wrong pages among those at {_SURE} or more": percent(
            r.f1 < RIGHT_F1 for r in pooled if r.item["confidence"] >= _SURE
        ),
        f"Pages at {_SURE} or more among the wrong": percent(c >= _SURE for c in wrong),
    }


def run_peer(name: str, site: Site) -> list[Result]:
    scores = [
        f1_and_recall(text_by(PEERS[name], page["url"], page["html"]), page)
        for page in site.pages
        if page["text"]
    ]
    return [Result(site.folder, site.file, 0, "file", {}, {}, *pair, "", {}) for pair in scores]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--shipped", action="store_true", help="use the shipped weights")
    parser.add_argument("--others", action="store_true", help="also the other methods and peers")
    arguments = parser.parse_args()
    sites = read_sites(arguments.corpus, ALL_FOLDERS)
    scored = [site for site in sites if site.folder in SCORED_FOLDERS]
    if arguments.shipped:
        show(on_each_site(run_site, scored))
    else:
        with tempfile.TemporaryDirectory() as folder:
            show(cross_validate(sites, Path(folder))[1])
    if arguments.others:
        runs = {name: partial(run_site, method=name) for name in ("dictionary", "punctuation")}
        runs |= {name: partial(run_peer, name) for name in installed_peers()}
        for name, run in runs.items():
            print(f"{name:44} {by_folder(on_each_site(run, scored))}", flush=True)


if __name__ == "__main__":
    main()
