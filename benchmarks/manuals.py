"""Crawl a manual on loopback, and count the code blocks and table cells that its bodies keep.

    python -m benchmarks.manuals FOLDER/index.html CONTAINER [--leave-out SELECTOR] [-o ITEMS]

CONTAINER is the CSS selector of the pages' main container. The crawl runs depth first, then
breadth first.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import fmean
from urllib.parse import unquote, urlsplit

from benchmarks.corpus import Record, f1_and_recall
from famex_scrapy.page.blocks import excerpt, read_blocks
from famex_scrapy.page.cleaning import cleaned
from famex_scrapy.page.page import read_page
from famex_scrapy.page.tree import Tree
from famex_scrapy.template.template import select_outermost

_SPIDER = """
import scrapy
from scrapy.linkextractors import LinkExtractor

class Manual(scrapy.Spider):
    name, start_urls = "manual", ["{start}"]
    links = LinkExtractor(allow=r"^{root}.*\\.html?(#|$)")

    def parse(self, response):
        return response.follow_all(self.links.extract_links(response))
"""
_SETTINGS = {
    "SPIDER_MIDDLEWARES": '{"famex_scrapy.FamilyMiddleware": 10}',
    "FAMEX_FORMATS": "blocks",
    "LOG_LEVEL": "WARNING",
    "TELNETCONSOLE_ENABLED": "0",
    "REMOTE_CONTROL_ENABLED": "0",
}
_ORDERS = {
    "depth first": {},
    "breadth first": {
        "DEPTH_PRIORITY": "1",
        "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    },
}


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def served(folder: Path) -> Iterator[str]:
    """Serve *folder* on loopback, and give its URL."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def crawl(start: Path, settings: dict[str, str]) -> list[Record]:
    with served(start.parent) as root, tempfile.TemporaryDirectory() as tmp:
        Path(tmp, "spider.py").write_text(_SPIDER.format(root=root, start=root + start.name))
        flags = [f"-s{name}={value}" for name, value in (_SETTINGS | settings).items()]
        command = [sys.executable, "-m", "scrapy", "runspider", "spider.py", "-O", "items.jl"]
        subprocess.run([*command, *flags], cwd=tmp, check=True)
        return list(map(json.loads, Path(tmp, "items.jl").read_bytes().splitlines()))


def score(item: Record, content: bytes, container: str, leave_out: str | None) -> Record | None:
    """Return how many code blocks and cells the container has, and the ones that are lost."""
    tree = cleaned(Tree(item["url"], read_page(item["url"], content, len(content)).html))
    if not (containers := select_outermost(tree.body, container)):
        return None
    main = excerpt(containers).remove(leave_out) if leave_out else excerpt(containers)
    kept = Counter([*item["blocks"], item["title"]])
    parts = [part for part in main.select("pre,td,th") if not part.select_one("td,pre")]
    wanted, lost = [blocks for part in parts if (blocks := read_blocks(part).texts)], []
    for blocks in wanted:
        kept.subtract(blocks)
        if any(kept[block] < 0 for block in blocks):
            lost.append(" ".join(blocks))
    right = {"text": "\n".join(read_blocks(main).texts), "title": item["title"]}
    return {"parts": len(wanted), "lost": lost, "f1": f1_and_recall(item["text"], right)[0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("start", type=Path)
    parser.add_argument("container")
    parser.add_argument("--leave-out", help="what the container holds that is no body")
    parser.add_argument("-o", "--output", type=Path, help="write the items with their scores")
    arguments = parser.parse_args()
    everything = []
    for order, settings in _ORDERS.items():
        items = crawl(arguments.start, settings)
        for item in items:
            file = arguments.start.parent / unquote(urlsplit(item["url"]).path[1:])
            scores = score(item, file.read_bytes(), arguments.container, arguments.leave_out)
            item |= {"order": order, "file": str(file), **(scores or {})}
        scored = [item for item in items if "f1" in item]
        parts, lost = sum(i["parts"] for i in scored), sum(len(i["lost"]) for i in scored)
        articles = [item["f1"] for item in scored if item["kind"] != "listing"]
        print(
            f"{order:14} {dict(Counter(item['kind'] for item in items))}:"
            f" {lost} of {parts} code blocks and cells lost"
            f" ({1 - lost / max(1, parts):.2%} kept); F1 of the articles {fmean(articles):.3f}"
        )
        everything += items
    if arguments.output:
        arguments.output.write_text("".join(json.dumps(item) + "\n" for item in everything))


if __name__ == "__main__":
    main()
