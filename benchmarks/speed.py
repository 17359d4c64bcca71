"""CPU time per page of extract() and the command, beside the peers in the same run.

python -m benchmarks.speed CORPUS/sites
"""

import argparse
import gc
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.corpus import read_folder
from benchmarks.peers import installed_peers, text_by
from famex_scrapy import Extractor, extract

Site = list[tuple[str, str]]
# The best of this many runs counts: the others met more noise, or loaded something.
_RUNS = 3


def seconds(run: Callable[[Site], object], site: Site, runs: int = _RUNS) -> float:
    times = []
    for _ in range(runs):
        start = time.process_time()
        run(site)
        times.append(time.process_time() - start)
    return min(times)


def seconds_once_learned(site: Site) -> float:
    with Extractor(duplicates=False) as extractor:

        def run(pages: Site) -> None:
            for page in pages:
                extractor.feed(*page)
            extractor.flush()

        run(site)
        return seconds(run, site)


def command_seconds(sites: list[Site]) -> tuple[float, float]:
    """Return the CPU time of `famex extract` on the saved pages, and of extract() on them."""
    pages = [
        (f"http://s{s}.example/{n:05}.html", html)
        for s, site in enumerate(sites)
        for n, (_, html) in enumerate(site)
    ]
    # With a byte-order mark, since the pages' own charsets are stale.
    saved = [(url, html.encode("utf-8-sig", "replace")) for url, html in pages]
    with tempfile.TemporaryDirectory() as folder:
        for url, data in saved:
            path = Path(folder, url.removeprefix("http://"))
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(data)
        subprocess.run(
            [sys.executable, "-m", "famex_scrapy", "extract", "-q", folder],
            stdout=subprocess.DEVNULL,
            check=True,
        )
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime, seconds(extract, saved, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--copies", type=int, default=3, help="of the folder, for the command")
    arguments = parser.parse_args()
    sites = [
        [(p["url"], p["html"]) for p in pages] for pages in read_folder(arguments.folder).values()
    ]
    gc.freeze()  # the corpus is no garbage of any extractor
    timers: dict[str, Callable[[Site], float]] = {
        "auto": lambda site: seconds(lambda pages: extract(pages, duplicates=False), site),
        "auto, already learned": seconds_once_learned,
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

    command, library = command_seconds(sites * arguments.copies)
    print(f"famex extract keeps {library / command:.0%} of extract()'s speed, start-up included")


if __name__ == "__main__":
    main()
