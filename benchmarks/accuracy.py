"""Score bodies, titles, dates and kinds on corpus folders, beside the peers.

    python -m benchmarks.accuracy CORPUS/sites CORPUS/news CORPUS/single [--peers] [--orders]

A folder named `single` has each page extracted alone.
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.corpus import Record, body_f1, is_held_out, read_folder, tokens
from benchmarks.peers import installed_peers, text_by
from famex_scrapy import extract
from famex_scrapy.options import METHODS

Run = Callable[[list[Record]], list[Record]]
_BAD_F1 = 0.8
_USEFUL_FAMILY = 10


class Result(NamedTuple):
    file: str
    held_out: bool
    page: Record
    item: Record
    f1: float | None


def results(files: dict[str, list[Record]], run: Run, *, alone: bool) -> Iterator[Result]:
    for position, (name, pages) in enumerate(files.items()):
        items = [run([page])[0] for page in pages] if alone else run(pages)
        for number, (page, item) in enumerate(zip(pages, items, strict=True)):
            f1 = body_f1(item["text"], page) if page["text"] else None
            yield Result(name, is_held_out(number if alone else position), page, item, f1)


def famex(method: str, reorder: Callable[[list[Record]], list[Record]] = list) -> Run:
    def run(pages: list[Record]) -> list[Record]:
        ordered = reorder(pages)
        items = extract([(p["url"], p["html"]) for p in ordered], method=method, duplicates=False)
        by_page = {id(page): item for page, item in zip(ordered, items, strict=True)}
        return [dict(by_page[id(page)]) for page in pages]

    return run


def mean_f1(found: list[Result]) -> float:
    by_file: dict[str, list[float]] = {}
    for result in found:
        if result.f1 is not None:
            by_file.setdefault(result.file, []).append(result.f1)
    return fmean(map(fmean, by_file.values())) if by_file else float("nan")


def percent(facts: Iterable[bool]) -> str:
    facts = list(facts)
    return f"{100 * fmean(facts):.1f}%" if facts else "-"


def details(found: list[Result]) -> dict[str, str]:
    sizes = Counter((result.file, result.item["family"]) for result in found)
    pairs = [(result.page, result.item) for result in found]
    return {
        "titles": percent(
            tokens(item["title"]) == tokens(page["title"])
            for page, item in pairs
            if page["title"] and page["text"]
        ),
        "dates": percent(
            (item["published"] or "")[:10] == page["published"][:10]
            for page, item in pairs
            if page.get("published")
        ),
        "listings": percent(i["kind"] == "listing" for p, i in pairs if p["kind"] == "listing"),
        "articles": percent(i["kind"] != "listing" for p, i in pairs if p["kind"] != "listing"),
        "in families of 10": percent(
            sizes[r.file, r.item["family"]] >= _USEFUL_FAMILY for r in found
        ),
    }


def show(name: str, found: list[Result], *, in_detail: bool = False) -> None:
    for part, chosen in (("all", found), ("held out", [r for r in found if r.held_out])):
        bad = percent(result.f1 < _BAD_F1 for result in chosen if result.f1 is not None)
        more = "".join(f"  {k} {v}" for k, v in details(chosen).items()) if in_detail else ""
        print(
            f"  {name:22} {part:9} F1 {mean_f1(chosen):.3f}  under 0.8 {bad:>5}{more}", flush=True
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--peers", action="store_true", help="also run the other extractors")
    parser.add_argument("--orders", action="store_true", help="also try other crawl orders")
    arguments = parser.parse_args()
    runs = {method: famex(method) for method in METHODS}
    if arguments.orders:
        runs["auto, shuffled"] = famex("auto", lambda p: random.Random(0).sample(p, len(p)))
        runs["auto, listings first"] = famex(
            "auto", lambda p: sorted(p, key=lambda x: x["kind"] != "listing")
        )
    for name, peer in (installed_peers() if arguments.peers else {}).items():
        runs[name] = lambda pages, peer=peer: [
            {"text": text_by(peer, p["url"], p["html"])} for p in pages
        ]
    for folder in arguments.folders:
        print(folder.name)
        files = read_folder(folder)
        for name, run in runs.items():
            found = list(results(files, run, alone=folder.name == "single"))
            show(name, found, in_detail=name.startswith("auto"))


if __name__ == "__main__":
    main()
