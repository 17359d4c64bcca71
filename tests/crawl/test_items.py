"""What comes out of a crawl, in projects of every shape."""

import csv
import json
import marshal
import pickle
import threading
import warnings
from xml.etree import ElementTree

import pytest
import scrapy
from pytest_twisted import ensureDeferred
from scrapy.pipelines import ItemPipelineManager

from famex_scrapy import BodyItem, OptionError, extract
from famex_scrapy.methods.auto import AutoMethod
from tests import sites
from tests.crawl.project import Follower, OwnProcessor
from tests.crawl.running import crawl
from tests.servers import Reply


def urls_of(items):
    return sorted(item["url"] for item in items if isinstance(item, BodyItem))


class WithOwnItems(Follower):
    async def start(self):
        yield {"price": 0}
        async for request in super().start():
            yield request

    def parse(self, response):
        yield {"price": 1}


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"ITEM_PIPELINES": {"famex_scrapy.BodyPipeline": 10}},
        {"SPIDER_MIDDLEWARES": {}, "ADDONS": {"famex_scrapy.Addon": 500}},
        {"ADDONS": {"famex_scrapy.Addon": 500}},
        {"ITEM_PROCESSOR": OwnProcessor},
    ],
    ids=["one line", "pipeline", "add-on", "add-on and line", "own processor"],
)
@ensureDeferred
async def test_every_setup_gives_the_items_that_extract_gives(serve, settings):
    site, order = serve(sites.served(14) | {"/copy.html": sites.article(3)}), []

    class Spider(scrapy.Spider):
        name = "noting"

        def parse(self, response):
            order.append((response.url, response.body))

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        items, stats = await crawl(site.urls(), Spider, **settings)
    by_url = {item["url"]: item for item in items}
    assert [by_url[url] for url, _ in order] == extract(order)
    assert (len(items), stats["famex/kind/article"], stats["famex/duplicates"]) == (16, 15, 1)
    assert stats.get("own_processor") == (16 if "ITEM_PROCESSOR" in settings else None)
    assert [
        w for w in caught if "famex" in f"{w.message}{w.filename}" and "Deprecat" in str(w.category)
    ] == []


@pytest.mark.filterwarnings("ignore::scrapy.exceptions.ScrapyDeprecationWarning")
@ensureDeferred
async def test_an_item_processor_in_the_old_style_loses_nothing(serve):
    class OldProcessor(ItemPipelineManager):
        def process_item(self, item, spider):
            return super().process_item(item, spider)

        def close_spider(self, spider):
            return super().close_spider(spider)

    site = serve(sites.served(40))
    items, stats = await crawl(
        site.urls(["/"]), ITEM_PROCESSOR=OldProcessor, CLOSESPIDER_PAGECOUNT=3, FAMEX_FAMILY_SIZE=99
    )
    assert len([item for item in items if item["text"]]) == stats["response_received_count"]


@ensureDeferred
async def test_a_listed_pipeline_works_in_its_place_even_on_a_replaced_item(serve):
    class Earlier:
        def process_item(self, item):
            return {"had_text": "text" in item}

    pipelines = {Earlier: 100, "famex_scrapy.BodyPipeline": 200}
    (item,), _ = await crawl(serve(sites.served(2)).urls(["/a/1.html"]), ITEM_PIPELINES=pipelines)
    assert (item["had_text"], item["text"]) == (False, sites.body(1))


@ensureDeferred
async def test_other_responses_and_the_spiders_own_items_pass_untouched(serve):
    site = serve(
        {
            "/page": sites.article(1),
            "/data": Reply("{}", headers={"Content-Type": "application/json"}),
            "/file": Reply(b"%PDF-", headers={"Content-Type": "application/pdf"}),
            "/broken": Reply(sites.article(2), 500),
            "/allowed": Reply(sites.article(3), 404),
        }
    )
    items, _ = await crawl(site.urls(), WithOwnItems, HTTPERROR_ALLOWED_CODES=[404])
    assert urls_of(items) == site.urls(["/page"])
    assert sorted(item["price"] for item in items if type(item) is dict) == [0, 1, 1, 1, 1]


@ensureDeferred
async def test_meta_leaves_a_page_alone(serve):
    class Spider(Follower):
        async def start(self):
            for url in self.start_urls:
                yield scrapy.Request(url, meta={"famex": "1" in url[-6:]})

    site = serve(sites.served(3))
    items, _ = await crawl(site.urls(["/a/1.html", "/a/2.html"]), Spider)
    assert urls_of(items) == site.urls(["/a/1.html"])


def plain(self, response):
    raise RuntimeError("a bug")


def generator(self, response):
    yield {"price": 1}
    raise RuntimeError("a bug")


async def asynchronous(self, response):
    yield {"price": 1}
    raise RuntimeError("a bug")


@pytest.mark.parametrize("callback", [plain, generator, asynchronous])
@ensureDeferred
async def test_a_callback_that_raises_loses_no_page_and_its_error_is_still_reported(
    serve, callback
):
    site = serve(sites.served(12))
    items, stats = await crawl(site.urls(), type("Spider", (Follower,), {"parse": callback}))
    assert urls_of(items) == sorted(site.urls())
    assert stats["spider_exceptions/RuntimeError"] == 13


@ensureDeferred
async def test_bad_pages_give_items_that_say_why(serve):
    cut = Reply(sites.article(1)[:600], headers={"Content-Length": 5000})
    site = serve(
        {"/empty": "", "/binary": Reply(bytes(range(256))), "/cut": cut, "/good": sites.article(2)}
    )
    items, _ = await crawl(site.urls(), DOWNLOAD_FAIL_ON_DATALOSS=False)
    kinds = {item["url"].rpartition("/")[2]: (item["kind"], bool(item["error"])) for item in items}
    assert kinds == {
        "empty": ("empty", True),
        "binary": ("refused", True),
        "cut": ("refused", True),
        "good": ("article", False),
    }


@ensureDeferred
async def test_a_family_is_released_after_max_wait(serve):
    site = serve(
        sites.served(3) | {"/slow": Reply("{}", headers={"Content-Type": "text/plain"}, delay=1.5)}
    )

    class Spider(Follower):
        def parse(self, response):
            self.crawler.stats.set_value(
                "before_last_page", self.crawler.stats.get_value("item_scraped_count")
            )

    _, stats = await crawl(site.urls(), Spider, FAMEX_MAX_WAIT=0.2)
    assert stats["before_last_page"] == 4


@ensureDeferred
async def test_drop_drops_on_request(serve):
    items, stats = await crawl(serve(sites.served(12)).urls(["/"]), FAMEX_DROP="listing")
    assert {item["kind"] for item in items} == {"article"}
    assert (len(items), stats["item_dropped_count"], stats["famex/dropped/listing"]) == (12, 1, 1)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"FAMEX_FAMILY_SIZE": "many"}, "FAMEX_FAMILY_SIZE is 'many', but must be a whole number"),
        ({"FAMEX_METHODS": "auto"}, "Did you mean FAMEX_METHOD?"),
        (
            {"SPIDER_MIDDLEWARES": {}, "ITEM_PIPELINES": {"famex_scrapy.BodyPipeline": 1}},
            "Add SPIDER_MIDDLEWARES",
        ),
        (
            {"FEEDS": {"stdout:": {"format": "csv", "fields": ["price"]}}},
            "blank rows.*item_classes",
        ),
    ],
)
@ensureDeferred
async def test_a_wrong_setting_stops_the_crawl_at_its_start(serve, settings, message):
    site = serve(sites.served(1))
    with pytest.raises(OptionError, match=message):
        await crawl(site.urls(), **settings)
    assert site.asked == []


@ensureDeferred
async def test_a_csv_feed_that_mixes_items_is_an_error_and_its_fix_works(serve, tmp_path, caplog):
    urls, path = serve(sites.served(12)).urls(), tmp_path / "items.csv"
    await crawl(urls, WithOwnItems, FEEDS={path: {}})  # the suffix names the format
    assert any(r.levelname == "ERROR" and "item_classes" in r.getMessage() for r in caplog.records)

    caplog.clear()
    path = tmp_path / "bodies.csv"
    await crawl(
        urls,
        WithOwnItems,
        FEEDS={path: {"format": "csv", "item_classes": ["famex_scrapy.BodyItem"]}},
    )
    assert not any(record.levelname == "ERROR" for record in caplog.records)
    with path.open(encoding="utf-8", newline="") as file:
        assert sorted(row["url"] for row in csv.DictReader(file)) == sorted(urls)


@ensureDeferred
async def test_every_feed_format_exports_a_body_item(serve, tmp_path):
    content = f'<p>{sites.body(1)}\x08</p><p><img src="a.jpg"> <a href="b.pdf">Plan</a></p>'
    readers = {
        "json": lambda data: json.loads(data)[0],
        "jsonlines": json.loads,
        "csv": lambda data: next(csv.DictReader(data.decode().splitlines(keepends=True))),
        "xml": lambda data: {field.tag: field.text for field in ElementTree.fromstring(data)[0]},
        "pickle": pickle.loads,
        "marshal": marshal.loads,
    }
    feeds = {tmp_path / name: {"format": name} for name in readers}
    site = serve({"/a": sites.article(1, content)})
    (item,), _ = await crawl(
        site.urls(), FEEDS=feeds, FAMEX_FORMATS="blocks,markdown,html,file_urls"
    )
    assert item["pictures"]
    for name, read in readers.items():
        assert read((tmp_path / name).read_bytes())["text"] == item["text"]


@ensureDeferred
async def test_large_pages_are_learned_beside_the_event_loop(serve, monkeypatch):
    threads, learn = set(), AutoMethod.learn

    def noting(*arguments):
        threads.add(threading.current_thread())
        return learn(*arguments)

    monkeypatch.setattr(AutoMethod, "learn", noting)
    site = serve({f"/{n}": sites.article(n, after=f"<!--{'x' * 500_000}-->") for n in range(12)})
    items, _ = await crawl(site.urls()[:7], FAMEX_FAMILY_SIZE=7)
    assert sorted(item["text"] for item in items) == sorted(map(sites.body, range(7)))
    assert (len(threads), threading.current_thread() in threads) == (1, False)
