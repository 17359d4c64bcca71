"""Joining split articles changes nothing that the spider sees, and hides no missing part."""

import sqlite3
from contextlib import closing

import pytest
import scrapy
from pytest_twisted import ensureDeferred
from scrapy.utils.asyncio import sleep

from tests import sites
from tests.cli.running import famex
from tests.cli.test_crawl import FAST
from tests.crawl.running import Process, crawl, records
from tests.family.test_parts import WHOLE, split
from tests.servers import wait_for

FIRST, LAST = "/a/story.html", "/a/story_3.html"


class Wanderer(scrapy.Spider):
    """Follows every link to an article."""

    name = "wanderer"

    async def start(self):
        for url in self.start_urls:
            yield scrapy.Request(url)

    async def parse(self, response):
        yield {"url": response.url}
        for request in response.follow_all(css="a[href*=story],a.only"):
            yield request


class Latecomer(Wanderer):
    """Finds the last part only on another page, long after famex has joined the article."""

    async def parse(self, response):
        yield {"url": response.url}
        if response.url.endswith(FIRST):
            yield response.follow("/a/7.html")
        elif response.url.endswith("7.html"):
            await sleep(1.2)
            yield response.follow(LAST)
        else:
            for request in response.follow_all(css="a.only"):
                yield request


@pytest.mark.parametrize("fields", [{}, {"text": "text"}], ids=["bodies", "own items"])
@pytest.mark.parametrize("spider", [Wanderer, Latecomer])
@ensureDeferred
async def test_the_spider_gets_every_page_that_it_asks_for(serve, spider, fields):
    site = serve(split() | {"/a/7.html": sites.article(7), "/a/8.html": sites.article(8)})
    site.pages[LAST] = site.pages[LAST].replace("</body>", '<a class="only" href="/a/8.html"></a>')
    settings = {"FAMEX_JOIN_PAGES": True, "FAMEX_FAMILY_SIZE": 1, "FAMEX_FIELDS": fields}
    items, _ = await crawl(site.urls([FIRST]), spider, **settings)
    others = [7, 8] if spider is Latecomer else [8]
    texts = sorted(item["text"] for item in items if "text" in item)
    assert texts == sorted([WHOLE, *map(sites.body, others)])
    if spider is Wanderer:
        assert sorted(site.asked) == sorted([*split(), "/a/8.html"])


class Member(scrapy.Spider):
    name = "member"

    async def start(self):
        meta = {"cookiejar": "ann", "browser": lambda: None}
        yield scrapy.Request(
            self.start_urls[0], headers={"X-Key": "7"}, cookies={"id": "9"}, meta=meta
        )

    def parse(self, response, **injected):
        pass


class Injector:
    """Like scrapy-poet, it gives each request's callback further arguments."""

    def process_response(self, request, response):
        request.cb_kwargs["page"] = object()
        return response


@ensureDeferred
async def test_a_parts_request_is_like_the_first_ones(serve, caplog):
    site = serve(split())
    settings = {"FAMEX_JOIN_PAGES": True, "DOWNLOADER_MIDDLEWARES": {Injector: 1}}
    (item,), _ = await crawl(site.urls([FIRST]), Member, **settings)
    assert (item["text"], item["error"]) == (WHOLE, None)
    assert [(sent["X-Key"], sent["Cookie"]) for _, sent in site.visits] == [("7", "id=9")] * 3
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


@ensureDeferred
async def test_a_missing_part_is_named_in_the_error(serve):
    site = serve(split())
    del site.pages[LAST]
    (item,), _ = await crawl(site.urls([FIRST]), FAMEX_JOIN_PAGES=True)
    assert (item["kind"], len(item["parts"])) == ("article", 2)
    assert item["error"] == f"the article lacks 1 of its parts, the first being {site.url}{LAST}"


def test_a_limit_and_a_resume_give_one_whole_article(serve, tmp_path):
    site, output = serve(split()), tmp_path / "items.jsonl"
    flags = "--join-pages", "--allow", "story", "-o", output, f"-sJOBDIR={tmp_path / 'job'}", *FAST
    assert famex("crawl", site.url + FIRST, "--limit", 2, *flags).returncode == 0
    assert famex("crawl", site.url + FIRST, *flags).returncode == 0
    assert [(item["text"], item["error"]) for item in records(output)] == [(WHOLE, None)]


def test_after_sigkill_a_held_page_that_is_downloaded_again_comes_once(tmp_path, serve):
    site = serve(sites.served(12))
    settings = {"FAMEX_FAMILY_SIZE": 1000, "JOBDIR": str(tmp_path / "job")}
    first = Process(tmp_path, site.urls(["/"]), settings, stay_open=True)
    wait_for(lambda: len(first.seen) == 13)
    with closing(sqlite3.connect(tmp_path / "job/famex/spool.sqlite")) as spool:
        wait_for(lambda: spool.execute("SELECT count(*) FROM pages").fetchone() == (13,))
    first.process.kill()
    first.wait()
    second = Process(tmp_path, site.urls(["/"]), settings).wait()
    assert len(second.seen) == 26
    assert sorted(item["url"] for item in second.items) == sorted(site.urls())
