"""Several crawls, in this process and in others, share one SQLite file."""

import sqlite3
import subprocess
import sys
from contextlib import closing

from pytest_twisted import ensureDeferred
from scrapy.utils.asyncio import call_later

from famex_scrapy import Extractor, extract
from famex_scrapy.cli.readers import Reader
from tests import sites
from tests.crawl.project import Follower
from tests.crawl.running import ROOT, crawl

OTHER_CRAWL = """
import sys, famex_scrapy, tests.sites
famex_scrapy.extract(tests.sites.articles(range(100, 160), "other.example"), store=sys.argv[1])
"""


def test_opening_a_store_twice_or_reading_its_folder_does_not_drop_its_locks(tmp_path):
    path = tmp_path / "store.sqlite"
    with Extractor(store=path) as first:
        for page in sites.articles(range(30)):
            first.feed(*page)
        with Extractor(store=path):
            list(Reader(99, [path], print, {}).pages([tmp_path]))
            subprocess.run([sys.executable, "-c", OTHER_CRAWL, path], cwd=ROOT, check=True)
        for page in sites.articles(range(30, 60)):
            first.feed(*page)
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    copies = extract(sites.articles([1, 59, 159], "b.example"), store=path)
    assert all(item["duplicate_of"] for item in copies)


@ensureDeferred
async def test_the_event_loop_runs_while_another_program_holds_the_lock(serve, tmp_path):
    extract([], store=(path := tmp_path / "store.sqlite"))

    class Spider(Follower):
        def parse(self, response):
            if not self.seen:
                call_later(0.5, holder.rollback)  # a frozen loop would never get to it
            return super().parse(response)

    with closing(sqlite3.connect(path)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        items, stats = await crawl(serve(sites.served(12)).urls(["/"]), Spider, FAMEX_STORE=path)
    assert (len(items), stats["finish_reason"]) == (13, "finished")
