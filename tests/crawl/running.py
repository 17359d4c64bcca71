"""Run crawls, in this process or in their own."""

import json
import subprocess
import sys
from pathlib import Path

from scrapy import signals
from scrapy.crawler import CrawlerRunner

from tests.crawl.project import SETTINGS, Follower

ROOT = Path(__file__).parents[2]


async def crawl(urls, spider=Follower, **settings):
    """Return the scraped items and the stats."""
    runner = CrawlerRunner(SETTINGS | settings)
    crawler, items = runner.create_crawler(spider), []

    def scraped(item):
        items.append(item)

    crawler.signals.connect(scraped, signals.item_scraped)
    await runner.crawl(crawler, start_urls=urls)
    return items, crawler.stats.get_stats()


def lines(path):
    return path.read_text(encoding="utf-8").split("\n")[:-1] if path.exists() else []


def records(path):
    return list(map(json.loads, lines(path)))


class Process:
    """A crawl that keeps in `folder` its feed, its log, and what spider and pipeline saw."""

    def __init__(self, folder, urls, settings=None, *, preexec_fn=None, **arguments):
        folder.mkdir(exist_ok=True)
        self.folder = folder
        settings = {
            "FEEDS": {str(folder / "feed.jsonl"): {"format": "jsonlines", "mode": "append"}},
            "ITEM_PIPELINES": {"tests.crawl.project.Recorder": 300},
            "RECORD": str(folder / "pipeline.jsonl"),
        } | (settings or {})
        arguments |= {"start_urls": urls, "seen_file": str(folder / "seen")}
        command = [
            sys.executable,
            "-m",
            "tests.crawl.project",
            *map(json.dumps, (settings, arguments)),
        ]
        with (folder / "log").open("w") as log:
            self.process = subprocess.Popen(command, cwd=ROOT, stderr=log, preexec_fn=preexec_fn)

    def wait(self):
        try:
            self.process.wait(90)
        finally:
            self.process.kill()
        return self

    @property
    def log(self):
        return (self.folder / "log").read_text()

    @property
    def seen(self):
        return sorted(lines(self.folder / "seen"))

    @property
    def items(self):
        return records(self.folder / "pipeline.jsonl")

    def assert_each_page_once(self):
        assert self.seen
        assert sorted(item["url"] for item in self.items) == self.seen
        assert sorted(item["url"] for item in records(self.folder / "feed.jsonl")) == self.seen
        assert all(item["text"] for item in self.items)
        assert [
            line for line in self.log.split("\n") if "Warning" in line and "famex" in line
        ] == []
