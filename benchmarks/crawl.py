"""Loopback crawls with famex, bare, and with trafilatura in the callback: speed and memory.

python -m benchmarks.crawl CORPUS/sites [--broad PAGES | --large]
"""

import argparse
import asyncio
import json
import multiprocessing
import resource
import subprocess
import sys
import time
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import scrapy
from aiohttp import web
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.utils.asyncio import create_looping_call

from benchmarks.corpus import read_folder

# The pages of nine hosts in ten, which stay below N, and those of the tenth.
_BROAD_SIZES = {20_000: (2, 22), 100_000: (8, 128)}
_BROAD_HOSTS = 5000


def large_page(number: int) -> str:
    """Return an article of 2 MB."""
    rows = (
        f"<p>Part {n} of report {number} has <b>{n * number}</b> new findings.</p>"
        for n in range(35_000)
    )
    return f"<title>Report {number}</title><h1>Report {number}</h1><div>{''.join(rows)}</div>"


def serve(folder: Path | None, ready: Any) -> None:
    """Serve /site/page. A page number past the site's end starts again, with other text."""
    sites = [list(map(large_page, range(1, 11)))]
    if folder:
        sites = [[page["html"] for page in pages] for pages in read_folder(folder).values()]

    async def answer(request: web.Request) -> web.Response:
        site, number, salt = map(int, request.path.split("/")[1:])
        # Each further copy of a site starts elsewhere, so any crawl meets the largest pages.
        copy, pages = site // len(sites), sites[site % len(sites)]
        html = pages[(number + copy) % len(pages)]
        html = html.replace("。", f"{salt}。").replace(". ", f"{salt}. ") if salt else html
        return web.Response(
            body=html.encode(errors="replace"), content_type="text/html", charset="utf-8"
        )

    async def start() -> None:
        runner = web.ServerRunner(web.Server(answer, access_log=None))
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        ready.send((runner.addresses[0][1], list(map(len, sites))))
        await asyncio.Event().wait()

    asyncio.run(start())


class Spider(scrapy.Spider):
    name = "benchmark"

    def __init__(self, port: int, sizes: list[int], salted: bool, kind: str) -> None:
        super().__init__()
        self._port, self._sizes, self._salted, self._kind = port, sizes, salted, kind

    async def start(self) -> AsyncIterator[scrapy.Request]:
        hosts = range(len(self._sizes))
        for number in range(max(self._sizes)):  # hosts take turns, as in a broad crawl
            for host in (host for host in hosts if number < self._sizes[host]):
                while self.crawler.engine.needs_backout():
                    await self.crawler.signals.wait_for(scrapy.signals.scheduler_empty)
                path = f"/{host}/{number}/{self._salted * (host * 1000 + number + 1)}"
                yield scrapy.Request(
                    f"http://127.0.0.1:{self._port}{path}", dont_filter=True, meta={"host": host}
                )

    def parse(self, response: Any) -> Any:
        if self._kind == "trafilatura":
            import trafilatura

            yield {
                "url": response.url,
                "text": trafilatura.extract(response.text, include_comments=False),
            }


class Hosts:
    """Gives each response its own host's URL, so that one loopback server stands for them all."""

    def process_response(self, request: Any, response: Any) -> Any:
        return response.replace(
            url=f"http://h{request.meta['host']}.example/{response.url.split('/', 3)[3]}"
        )


def run_crawl(port: int, sizes: list[int], salted: bool, kind: str) -> dict[str, float]:
    settings = {
        "LOG_LEVEL": "ERROR",
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "DOWNLOAD_DELAY": 0,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
        "DOWNLOADER_MIDDLEWARES": {Hosts: 1},
        "SPIDER_MIDDLEWARES": {"famex_scrapy.FamilyMiddleware": 10} if kind == "famex" else {},
    }
    process = AsyncCrawlerProcess(settings)
    crawler, beat, stall = process.create_crawler(Spider), 0.0, 0.0

    def tick() -> None:
        nonlocal beat, stall
        beat, stall = time.monotonic(), max(stall, time.monotonic() - (beat or time.monotonic()))

    def opened() -> None:
        create_looping_call(tick).start(0.02)

    crawler.signals.connect(opened, scrapy.signals.spider_opened)
    process.crawl(crawler, port, sizes, salted, kind)
    process.start()
    stats = crawler.stats.get_stats()
    return {
        "pages a second": round(sum(sizes) / stats["elapsed_time_seconds"]),
        "items": stats.get("item_scraped_count", 0),
        "peak MB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
        "longest stall in seconds": round(stall, 2),
    }


def measure(port: int, sizes: list[int], salted: bool, kind: str) -> dict[str, float]:
    job = json.dumps([port, sizes, salted, kind])
    output = subprocess.run(
        [sys.executable, "-m", "benchmarks.crawl", "-"],
        input=job,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    print(f"{sum(sizes)} pages, {len(sizes)} hosts, {kind}: {output.stdout}", end="", flush=True)
    return json.loads(output.stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--broad", type=int, choices=_BROAD_SIZES, help="so many pages over 5,000 hosts"
    )
    parser.add_argument("--large", action="store_true", help="ten pages of 2 MB in one release")
    arguments = parser.parse_args()
    if str(arguments.folder) == "-":
        print(json.dumps(run_crawl(*json.load(sys.stdin))))
        return
    ours, theirs = multiprocessing.Pipe()
    folder = None if arguments.large else arguments.folder
    multiprocessing.Process(target=serve, args=(folder, theirs), daemon=True).start()
    port, sizes = ours.recv()
    if arguments.large:
        measure(port, sizes, False, "famex")
        return
    if arguments.broad:
        small, large = _BROAD_SIZES[arguments.broad]
        hosts = [small if host % 10 else large for host in range(_BROAD_HOSTS)]
        for kind in ("bare", "famex"):
            measure(port, hosts, True, kind)
        return
    bare, famex, trafilatura = (
        measure(port, sizes, False, kind)["pages a second"]
        for kind in ("bare", "famex", "trafilatura")
    )
    print(f"famex keeps {famex / bare:.0%} of the bare crawl's speed")
    print(f"and is {famex / trafilatura:.1f} times as fast as with trafilatura")


if __name__ == "__main__":
    main()
