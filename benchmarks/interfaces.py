"""CPU time of each feature through extract(), `famex extract` and `famex crawl`, start-up included.

python -m benchmarks.interfaces FOLDER [--pages 10 10000]
"""

import argparse
import json
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.manuals import served

_FEATURES = {
    "defaults": {},
    "markdown and html": {"formats": "markdown,html"},
    "chunks and statements": {"formats": "chunks,links,embeds,description,modified,tags"},
    "records and joining": {"formats": "posts,comments,entries", "join_pages": True},
    "store and report": {"store": "store.sqlite", "report": "report.html"},
    "parquet": {"output": "bodies.parquet"},
}
_LIBRARY = """
import json, pathlib, sys
from famex_scrapy import extract
paths = sorted(pathlib.Path(sys.argv[1]).iterdir())
pages = ((f"http://site.example/{path.name}", path.read_bytes()) for path in paths)
options = json.loads(sys.argv[2])
options.pop("output", None)  # only the command writes files
extract(pages, **options)
"""
_UNTHROTTLED = ["-s", "DOWNLOAD_DELAY=0", "-s", "AUTOTHROTTLE_ENABLED=0"]


def seconds(*arguments: str) -> float:
    """Run Python in an empty folder, so that no run finds another's store."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [sys.executable, *arguments], cwd=folder, stdout=subprocess.DEVNULL, check=True
        )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def copy_site(paths: list[Path], site: Path) -> None:
    """Number the pages, and give them an index: their own links would leave the chosen ones."""
    site.mkdir()
    names = [f"page{number:06}x.html" for number in range(len(paths))]
    for path, name in zip(paths, names, strict=True):
        shutil.copy(path, site / name)
    (site / "index.html").write_text("".join(f"<a href={name}>{name}</a>" for name in names))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="one site's saved pages")
    parser.add_argument("--pages", type=int, nargs="+", default=[10, 10_000])
    arguments = parser.parse_args()
    paths = sorted(arguments.folder.rglob("*.html"))
    print(f"{'CPU seconds':30} extract()  extract    crawl")
    for count in arguments.pages:
        with tempfile.TemporaryDirectory() as folder:
            spread = paths[:: max(1, len(paths) // count)][:count]
            copy_site(spread, site := Path(folder, "site.example"))
            for name, options in _FEATURES.items():
                flags = [
                    f"--{key.replace('_', '-')}" + ("" if value is True else f"={value}")
                    for key, value in options.items()
                ]
                crawl = ["-m", "famex_scrapy", "crawl", "-q", r"--allow=/page\d+x\.html$"]
                with served(site) as root:
                    times = (
                        seconds("-c", _LIBRARY, str(site), json.dumps(options)),
                        seconds("-m", "famex_scrapy", "extract", "-q", folder, *flags),
                        seconds(*crawl, root, *_UNTHROTTLED, *flags),
                    )
                print(f"{count:6} {name:23}", *(f"{time:8.1f}" for time in times), flush=True)


if __name__ == "__main__":
    main()
