"""CPU time per page of extract(), beside the peers in the same run, and the gain from --jobs.

python -m benchmarks.speed CORPUS/sites [--site FOLDER]
"""

import argparse
import gc
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from io import BytesIO
from pathlib import Path

from warcio import StatusAndHeaders, WARCWriter

from benchmarks.corpus import read_folder
from benchmarks.peers import installed_peers, text_by
from famex_scrapy import Extractor, extract

Site = list[tuple[str, str]]
# The best of this many runs counts: the others met more noise, or loaded something.
_RUNS = 3
_FIRST_PAGES = 60
_EXTRACT = [sys.executable, "-m", "famex_scrapy", "extract", "-q"]


def seconds(run: Callable[[Site], object], site: Site, runs: int = _RUNS) -> float:
    times = []
    for _ in range(runs):
        start = time.process_time()
        run(site)
        times.append(time.process_time() - start)
    return min(times)


def once_learned(site: Site) -> tuple[float, float, Site]:
    """Time the pages after the first: all, and the articles that matched. Also return those."""
    runs = []
    for _ in range(_RUNS):
        with Extractor(duplicates=False) as extractor:
            for page in site[:_FIRST_PAGES]:
                extractor.feed(*page)
            extractor.flush()
            matched, start = {}, time.process_time()
            for page in site[_FIRST_PAGES:]:
                before = time.process_time()
                items = [(i["url"], i["kind"], i["method"]) for i in extractor.feed(*page)]
                if items == [(page[0], "article", "template")]:
                    matched[page] = time.process_time() - before
            extractor.flush()
            runs.append((time.process_time() - start, sum(matched.values()), list(matched)))
    return min(runs)


def write_warc(path: Path, pages: Iterable[tuple[str, str]]) -> None:
    head = StatusAndHeaders("200 OK", [("Content-Type", "text/html; charset=utf-8")], "HTTP/1.1")
    with path.open("wb") as file:
        writer = WARCWriter(file)
        for url, html in pages:
            body = BytesIO(html.encode(errors="replace"))
            writer.write_record(writer.create_warc_record(url, "response", body, http_headers=head))


def jobs_gain(sites: list[Site]) -> float:
    """Return how many times as fast `--jobs 2` is on a WARC of all sites, by the wall clock."""
    pages = (
        (url.replace("://", f"://s{number}.", 1), html)
        for number, site in enumerate(sites)
        for url, html in site
    )
    with tempfile.NamedTemporaryFile(suffix=".warc.gz") as file:
        write_warc(Path(file.name), pages)
        times = []
        for jobs in "12":
            start = time.monotonic()
            subprocess.run(
                [*_EXTRACT, file.name, "-j", jobs], stdout=subprocess.DEVNULL, check=True
            )
            times.append(time.monotonic() - start)
    return times[0] / times[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--copies", type=int, default=3, help="of the folder, for --jobs")
    parser.add_argument("--site", type=Path, help="a folder with one large site's saved pages")
    arguments = parser.parse_args()
    sites = [
        [(p["url"], p["html"]) for p in pages] for pages in read_folder(arguments.folder).values()
    ]
    gc.freeze()  # the corpus is no garbage of any extractor
    timers: dict[str, Callable[[Site], float]] = {
        "auto": lambda site: seconds(lambda pages: extract(pages, duplicates=False), site),
        "auto with duplicates": lambda site: seconds(extract, site),
    }
    for name, options in {
        "auto with markdown and html": {"formats": ["markdown", "html"]},
        "dictionary": {"method": "dictionary"},
        "punctuation": {"method": "punctuation"},
    }.items():
        timers[name] = lambda site, options=options: seconds(
            lambda p: extract(p, duplicates=False, **options), site
        )
    for name, peer in installed_peers().items():
        if name in {"resiliparse", "turbohtml", "trafilatura"}:
            runs = 1 if name == "trafilatura" else _RUNS
            timers[name] = lambda site, peer=peer, runs=runs: seconds(
                lambda pages: [text_by(peer, *p) for p in pages], site, runs
            )

    # Site by site, so that a slow spell of the machine hits every extractor alike.
    times = [{name: timer(site) for name, timer in timers.items()} for site in sites]
    base = "resiliparse" if "resiliparse" in timers else "turbohtml"
    print(f"{'':30} ms a page   × {base}")
    for name in timers:
        total = sum(row[name] for row in times)
        each, ratio = 1000 * total / sum(map(len, sites)), total / sum(row[base] for row in times)
        print(f"{name:30} {each:9.3f} {ratio:15.2f}")

    def peer_seconds(site: Site) -> float:
        return timers[base](site)

    later = [
        (ours, peer_seconds(site[_FIRST_PAGES:]), ours_matched, peer_seconds(matched))
        for site in sites
        for ours, ours_matched, matched in [once_learned(site)]
    ]
    ours, theirs, ours_matched, theirs_matched = map(sum, zip(*later, strict=True))
    print(f"auto, after each site's first {_FIRST_PAGES} pages: {ours / theirs:.2f} × {base}")
    print(f"auto, those that match a template: {ours_matched / theirs_matched:.2f} × {base}")
    if arguments.site:
        paths = sorted(arguments.site.rglob("*.html"))
        site = [(f"https://large.example{p}", p.read_text("utf-8", "replace")) for p in paths]
        ratio = timers["auto"](site) / peer_seconds(site)
        print(f"auto, on one site of {len(site)} pages: {ratio:.2f} × {base}")

    print(f"--jobs 2 is {jobs_gain(sites * arguments.copies):.2f} times as fast")


if __name__ == "__main__":
    main()
