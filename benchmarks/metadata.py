"""Score titles, dates, authors and languages, with the shipped weights.

python -m benchmarks.metadata CORPUS [--wrong FILE]

The single pages of `credits` are scored in two halves, so that a new rule can be tried on one.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

from benchmarks.accuracy import percent
from benchmarks.corpus import Record, Site, read_sites, tokens
from benchmarks.validation import on_each_site
from famex_scrapy import extract

_FILLERS = frozenset("by and von und de y et par por".split())


def _names(text: str | list[str] | None) -> set[str]:
    text = " ".join(text) if isinstance(text, list) else text or ""
    return set(tokens(text.lower())) - _FILLERS


_IS_RIGHT = {
    "title": lambda got, page: tokens(got) == tokens(page["title"]),
    "published": lambda got, page: (got or "")[:10] == page["published"][:10],
    "author": lambda got, page: _names(got) == _names(page["author"]),
    "language": lambda got, page: got == page["language"][:2],
}


def judge(site: Site) -> list[tuple[str, Record]]:
    items = extract([(page["url"], page["html"]) for page in site.pages], duplicates=False)
    verdicts = []
    for page, item in zip(site.pages, items, strict=True):
        is_whole = site.folder != "credits"
        page["language"] = page.get("lang") if is_whole else None
        if is_whole and not page["text"]:
            continue
        part = "whole sites" if is_whole else f"single pages, half {site.fold % 2 + 1}"
        for field, is_right in _IS_RIGHT.items():
            if page.get(field):
                verdict = {"field": field, "url": page["url"], "got": item[field]}
                verdict |= {"label": page[field], "right": is_right(item[field], page)}
                verdicts.append((part, verdict))
    return verdicts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--folders", default="credits,sites,varied")
    parser.add_argument("--wrong", type=Path, help="write the mistakes to this file")
    arguments = parser.parse_args()
    verdicts = on_each_site(judge, read_sites(arguments.corpus, arguments.folders.split(",")))
    by_measure = defaultdict(list)
    for part, verdict in verdicts:
        by_measure[verdict["field"], part].append(verdict["right"])
    for (field, part), facts in sorted(by_measure.items()):
        print(f"{field:10} {part:22} {percent(facts):>6} of {len(facts)}")
    if arguments.wrong:
        wrong = [verdict | {"part": part} for part, verdict in verdicts if not verdict["right"]]
        arguments.wrong.write_text("".join(json.dumps(verdict) + "\n" for verdict in wrong))


if __name__ == "__main__":
    main()
