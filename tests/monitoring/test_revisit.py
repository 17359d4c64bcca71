"""FAMEX_REVISIT, day after day, in real crawls under a clock that the test sets."""

import json
from collections import Counter

import pytest
import scrapy
from pytest_twisted import ensureDeferred
from scrapy.exceptions import DropItem
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule, SitemapSpider

from famex_scrapy import OptionError, extract
from famex_scrapy.revisiting import schedule
from tests import sites
from tests.cli.running import famex, items_of
from tests.crawl.running import Process, crawl
from tests.servers import Reply

PER_PAGE = 10


class Everywhere(scrapy.Spider):
    name = "everywhere"

    async def start(self):
        yield scrapy.Request(self.start_urls[0])

    def parse(self, response):
        yield from response.follow_all(css="a")


def article(n, more=""):
    """It links to nothing but the front page."""
    content = "".join(f"<p>{text}</p>" for text in sites.paragraphs(n)) + more
    return sites.article(n, content).replace(f"/a/{n + 1}.html", "/")


def paged(numbers):
    """Listings of ten, the newest first, whose pagers link to all of them."""
    runs = [numbers[at : at + PER_PAGE] for at in range(0, len(numbers), PER_PAGE)]
    paths = ["/", *(f"/list_{k}.html" for k in range(2, len(runs) + 1))]
    pager = "".join(f'<a href="{path}">{k}</a> ' for k, path in enumerate(paths, 1))
    return {
        path: sites.listing(run).replace('<a href="/">Next page</a>', pager)
        for path, run in zip(paths, runs, strict=True)
    }


class Days:
    def __init__(self, site, store, monkeypatch, tmp_path):
        self.site, self.day, self.report = site, 0, tmp_path / "health.json"
        self.settings = {"FAMEX_STORE": store, "FAMEX_REVISIT": 30, "FAMEX_REPORT": self.report}
        self.settings["FAMEX_DROP"] = "unchanged,listing,empty"
        monkeypatch.setattr(schedule, "now", lambda: (21_000.3 + self.day) * schedule.DAY)

    async def run(self, spider=Everywhere, **settings):
        """Crawl, let a day pass, and return each item's change by its path."""
        self.site.asked.clear()
        self.site.visits.clear()
        self.items, self.stats = await crawl(
            [self.site.url + "/"], spider, **self.settings | settings
        )
        assert "log_count/ERROR" not in self.stats or settings
        self.day += 1
        return {item["url"].removeprefix(self.site.url): item["change"] for item in self.items}

    @property
    def health(self):
        return json.loads(self.report.read_bytes())["hosts"][0]

    def publish(self, numbers):
        self.site.pages |= {f"/a/{n}.html": article(n) for n in numbers} | paged(numbers)


@pytest.fixture
def days(serve, tmp_path, monkeypatch, request):
    is_redis = getattr(request, "param", None) == "redis"
    store = request.getfixturevalue("redis_server").url if is_redis else tmp_path / "store"
    days = Days(serve({}), store, monkeypatch, tmp_path)
    days.publish(range(40))
    return days


@pytest.mark.parametrize("days", ["sqlite", "redis"], indirect=True)
@ensureDeferred
async def test_each_old_page_is_asked_for_once_in_the_period_and_few_on_any_day(days):
    days.settings["FAMEX_REVISIT"] = 8
    assert Counter((await days.run()).values()) == {"new": 40}
    asked = Counter()
    for _ in range(8):
        assert await days.run() == {}
        assert len(days.site.asked) <= 15
        assert days.stats["famex/revisit/skipped"] == 44 - len(days.site.asked)
        assert not days.health["needs_a_look"]
        asked.update(days.site.asked)
    assert asked == dict.fromkeys(days.site.pages, 1) | {"/": 8}


@ensureDeferred
async def test_later_pages_are_followed_while_they_show_something_unseen(days):
    days.settings["FAMEX_REVISIT"] = 100_000
    await days.run()
    days.publish([*range(100, 115), *range(35)][:40])
    assert await days.run() == {f"/a/{n}.html": "new" for n in range(100, 115)}
    assert [path for path in days.site.asked if "list" in path] == ["/list_2.html", "/list_3.html"]


@ensureDeferred
async def test_a_new_article_is_watched_for_a_week_and_then_ever_less(days):
    days.settings["FAMEX_REVISIT"] = 100_000
    await days.run()
    days.publish([100, *range(39)])
    asked_on = []
    for _ in range(17):
        await days.run()
        asked_on += [days.day - 2] * days.site.asked.count("/a/100.html")
    assert asked_on == [0, 1, 2, 3, 4, 5, 6, 7, 14]


@ensureDeferred
async def test_an_unlinked_page_is_asked_for_conditionally_and_is_gone_once(days):
    days.settings["FAMEX_REVISIT"] = 0
    days.site.pages["/a/1.html"] = Reply(article(1), headers={"ETag": '"v1"'})
    await days.run()
    days.site.pages |= {"/": sites.listing(range(20, 30))}
    days.site.pages["/a/2.html"] = article(2, "<p>It is cancelled.</p>")
    del days.site.pages["/a/3.html"]
    assert await days.run() == {"/a/2.html": "changed", "/a/3.html": "gone"}
    conditions = [headers["If-None-Match"] for _, headers in days.site.visits]
    assert list(filter(None, conditions)) == ['"v1"']
    assert days.stats["famex/revisit/not_modified"] == 1
    (gone,) = [item for item in days.items if item["change"] == "gone"]
    assert (gone["kind"], gone["title"]) == ("empty", sites.headline(3))
    assert await days.run() == {}
    days.site.pages["/a/3.html"] = article(3)
    assert await days.run() == {"/a/3.html": "new"}


@pytest.mark.parametrize(
    "reply", [Reply(status=404), Reply(status=503), Reply(status=403)], ids=str
)
@ensureDeferred
async def test_an_outage_is_flagged_while_it_lasts_and_brings_no_item(days, reply):
    days.settings["FAMEX_REVISIT"] = 0
    await days.run()
    pages, days.site.pages = days.site.pages, dict.fromkeys(days.site.pages, reply)
    for _ in range(3):
        assert await days.run() == {}
        assert days.health["needs_a_look"]
        assert f"44 requests answered {reply.status}" in days.health["reasons"]
    days.site.pages = pages
    assert await days.run() == {}
    assert not days.health["needs_a_look"]


@ensureDeferred
async def test_a_changed_entry_makes_its_article_due(days):
    days.settings["FAMEX_REVISIT"] = 100_000
    await days.run()
    for path in ("/", "/a/4.html"):
        days.site.pages[path] = days.site.pages[path].replace(
            sites.headline(4), "Cancelled: the fair"
        )
    assert await days.run() == {"/a/4.html": "changed"}
    assert days.items[0]["difference"] == {"fields": ["title"], "added": [], "removed": 0}
    await days.run()
    assert days.site.asked == ["/"]


@ensureDeferred
async def test_a_changed_lastmod_makes_its_article_due_for_a_sitemap_spider(days):
    class Mapped(SitemapSpider):
        name, sitemap_urls = "mapped", [days.site.url + "/sitemap.xml"]

        def parse(self, response):
            pass

    def sitemap(edited):
        rows = "".join(
            f"<url><loc>{days.site.url}/a/{n}.html</loc><lastmod>2026-03-0{1 + (n == edited)}</lastmod></url>"
            for n in range(12)
        )
        return Reply(f"<urlset>{rows}</urlset>", headers={"Content-Type": "application/xml"})

    days.settings["FAMEX_REVISIT"] = 100_000
    days.site.pages["/sitemap.xml"] = sitemap(None)
    assert len(await days.run(Mapped)) == 12
    days.site.pages |= {"/sitemap.xml": sitemap(5), "/a/5.html": article(5, "<p>It is over.</p>")}
    assert await days.run(Mapped) == {"/a/5.html": "changed"}
    assert days.site.asked == ["/sitemap.xml", "/a/5.html"]


@ensureDeferred
async def test_an_article_that_alone_leads_to_others_is_asked_for_like_a_listing(days):
    def column(numbers):
        return article(
            0, "".join(f'<p>See <a href="/a/{n}.html">this</a> too.</p>' for n in numbers)
        )

    days.settings["FAMEX_REVISIT"] = 100_000
    days.site.pages |= {"/a/0.html": column([50]), "/a/50.html": article(50)}
    await days.run()
    days.site.pages |= {"/a/0.html": column([50, 51]), "/a/51.html": article(51)}
    assert await days.run() == {"/a/0.html": "changed", "/a/51.html": "new"}


@ensureDeferred
async def test_dead_links_back_off(days):
    del days.site.pages["/a/2.html"]
    asked_on = []
    for day in range(9):
        await days.run()
        asked_on += [day] * days.site.asked.count("/a/2.html")
    assert asked_on == [0, 1, 3, 7]


class Failing:
    def process_item(self, item):
        if item["url"].endswith("/2.html"):
            raise DropItem("the database is busy")
        return item


@ensureDeferred
async def test_a_page_whose_item_was_not_written_stays_due(days):
    days.site.pages["/a/2.html"] = Reply(article(2), headers={"ETag": '"v1"'})
    await days.run(FEEDS={"/dev/full": {"format": "jsonl"}})
    assert len(await days.run(ITEM_PIPELINES={Failing: 1})) == 39
    assert await days.run() == {"/a/2.html": "new"}
    assert not any(headers["If-None-Match"] for _, headers in days.site.visits)


@ensureDeferred
async def test_an_unlinked_page_reaches_its_own_callback_and_no_other_spider(days):
    class Ruled(CrawlSpider):
        name = "ruled"
        rules = (Rule(LinkExtractor("/a/"), "story", cb_kwargs={"desk": "town"}),)

        def story(self, response, desk):
            yield {"url": response.url, "desk": desk, "change": None}

    days.settings |= {"FAMEX_REVISIT": 0, "FAMEX_DROP": [], "FAMEX_FIELDS": {"change": "change"}}
    await days.run(Ruled)
    days.site.pages["/"] = sites.listing([])
    assert await days.run(Ruled) == {f"/a/{n}.html": "unchanged" for n in range(10)}
    assert {item["desk"] for item in days.items} == {"town"}
    await days.run()
    assert days.site.asked == ["/"]


@ensureDeferred
async def test_unlinked_pages_obey_robots_txt(days):
    days.settings |= {"FAMEX_REVISIT": 0, "ROBOTSTXT_OBEY": True}
    await days.run()
    rules = Reply("User-agent: *\nDisallow: /a/", headers={"Content-Type": "text/plain"})
    days.site.pages |= {"/": sites.listing([]), "/robots.txt": rules}
    await days.run()
    assert [path for path in days.site.asked if path.startswith("/a/")] == []


def test_a_stopped_job_is_resumed_and_then_asks_for_little(serve, tmp_path):
    site = serve(sites.served(30))
    settings = {"FAMEX_STORE": str(tmp_path / "store"), "FAMEX_REVISIT": 100_000}
    job = settings | {"JOBDIR": str(tmp_path / "job")}
    first = Process(tmp_path / "1", [site.url + "/"], job, close_after=8).wait()
    second = Process(tmp_path / "2", [site.url + "/"], job).wait()
    assert sorted(item["url"] for item in first.items + second.items) == sorted(site.urls())
    site.asked.clear()
    Process(tmp_path / "3", [site.url + "/"], settings).wait()
    assert site.asked == ["/"]


def test_the_command_says_what_it_skipped_and_exits_with_3_while_a_site_is_blocked(serve, tmp_path):
    site = serve({f"/a/{n}.html": article(n) for n in range(12)} | paged(range(12)))
    fast = "-s", "AUTOTHROTTLE_ENABLED=0", "-s", "DOWNLOAD_DELAY=0"
    command = (
        "crawl",
        site.url,
        "--store",
        tmp_path / "store",
        "--revisit",
        100_000,
        "--strict",
        *fast,
    )
    assert len(items_of(famex(*command).stdout)) == 14
    quiet = famex(*command)
    assert (quiet.returncode, b"skipped: 13 not due" in quiet.stderr) == (0, True)
    site.pages["/"] = Reply(status=403)
    for _ in range(2):
        blocked = famex(*command)
        assert (blocked.returncode, b"answered 403" in blocked.stderr) == (3, True)


def test_revisit_needs_a_store_and_a_crawl(tmp_path):
    with pytest.raises(OptionError, match="revisit needs store"):
        extract([], revisit=30)
    with pytest.raises(OptionError, match="only in a crawl"):
        extract([], revisit=30, store=tmp_path / "store")
