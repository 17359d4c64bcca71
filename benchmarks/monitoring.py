"""Score `change` on a second crawl, and the report's ranking of damaged sites.

python -m benchmarks.monitoring CORPUS [--seed N]
"""

import argparse
import json
import random
import re
import tempfile
from collections import Counter
from collections.abc import Callable
from functools import partial
from html import escape
from pathlib import Path

from benchmarks.corpus import HELD_OUT, Record, Site, read_sites
from benchmarks.labels import behind_log_in
from benchmarks.validation import on_each_site
from famex_scrapy import extract
from famex_scrapy.page.urls import host_of

_ADDED = " Some words were added."
_PROBE = 12


def edited(page: Record) -> str | None:
    """Add words to the labelled body, at a place that the page's source has just once."""
    html = page["html"]
    for line in sorted(page["text"].split("\n"), key=len, reverse=True):
        end = escape(line[-_PROBE:], quote=False)
        at = html.find(end) + len(end)
        if (
            len(end) >= _PROBE
            and html.count(end) == 1
            and html.rfind(">", 0, at) > html.rfind("<", 0, at)
        ):
            if html.rfind("<script", 0, at) <= html.rfind("</script", 0, at):
                return html[:at] + _ADDED + html[at:]
    return None


def second_crawl(site: Site) -> list[tuple[bool, str, str]]:
    """Return for each page whether it was edited, its `change` and its URL."""
    pages = {page["url"]: page["html"] for page in site.pages}
    tenths = [page for page in site.pages if page["text"]][::10]
    edits = {page["url"]: html for page in tenths if (html := edited(page))}
    with tempfile.TemporaryDirectory() as folder:
        extract(pages.items(), store=Path(folder, "store"))
        items = extract(reversed((pages | edits).items()), store=Path(folder, "store"))
    return [(item["url"] in edits, item["change"], item["url"]) for item in items]


def _some(
    share: float, damage: Callable[[Record], str], page: Record, chance: random.Random
) -> str:
    return damage(page) if page["text"] and chance.random() < share else page["html"]


_SHELL = "<div id=app></div><script src=app.js></script>"
DAMAGES = {
    "half behind a log-in": partial(_some, 0.5, lambda page: behind_log_in(page)["html"]),
    "a third need scripts": partial(_some, 0.3, lambda _: _SHELL),
    "wrong encoding": lambda page, _: (
        page["html"].replace(". ", "… ").encode(errors="replace").decode("cp1252", "replace")
    ),
    "no headlines": lambda page, _: re.sub(
        r"(?is)<(title|h1)\b.*?</\1>|<meta[^>]*>|<script.*?</script>", "", page["html"]
    ).replace(page["title"] or "\0", ""),
    "40% blocked": partial(
        _some,
        0.4,
        lambda _: "<title>Wait</title><p>Too many requests from your address. Try again later.</p>",
    ),
}


def ranks(sites: list[Site], seed: int) -> None:
    chance = random.Random(seed)
    damaged = dict(
        zip([site.file for site in chance.sample(sites, len(DAMAGES))], DAMAGES, strict=True)
    )

    def pages(damaged: dict[str, str]) -> list[tuple[str, str]]:
        return [
            (
                page["url"],
                DAMAGES[damaged[s.file]](page, chance) if s.file in damaged else page["html"],
            )
            for s in sites
            for page in s.pages
        ]

    hosts = {
        s.file: Counter(host_of(p["url"]) for p in s.pages).most_common(1)[0][0] for s in sites
    }
    with tempfile.TemporaryDirectory() as folder:
        report, store = Path(folder, "health.json"), Path(folder, "store")
        for name, run, options in (
            ("undamaged", {}, {"store": store}),
            ("damaged, first run", damaged, {}),
            ("damaged, second run", damaged, {"store": store}),
        ):
            extract(pages(run), report=report, **options)
            rows = json.loads(report.read_bytes())["hosts"]
            order = [row["host"] for row in rows]
            places = {run[file]: order.index(hosts[file]) + 1 for file in run}
            print(
                f"{name}: {sum(row['needs_a_look'] for row in rows)} of {len(rows)} need a look",
                places,
            )
            for row in rows[:8]:
                print(f"  {row['trouble']:.2f} {row['host']:34} {'; '.join(row['reasons'][:2])}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--seed", type=int, default=0, help="chooses the sites to damage")
    arguments = parser.parse_args()
    sites = read_sites(arguments.corpus, ("sites", "varied", "wide"))
    for folder in ("sites", "wide", HELD_OUT):
        results = on_each_site(second_crawl, [site for site in sites if site.folder == folder])
        for name, is_edited, right in (("edited", True, "changed"), ("other", False, "unchanged")):
            pages = [(change, url) for was, change, url in results if was == is_edited]
            wrong = [url for change, url in pages if change != right]
            shown = [] if folder == HELD_OUT else wrong[:20]
            print(f"{folder}, {name} pages: {len(wrong)} of {len(pages)} wrong", *shown, sep="\n  ")
    ranks([site for site in sites if site.folder in {"sites", "varied"}], arguments.seed)


if __name__ == "__main__":
    main()
