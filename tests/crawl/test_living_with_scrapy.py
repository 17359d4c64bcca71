import io

import pytest
from PIL import Image
from pytest_twisted import ensureDeferred
from scrapy.http import HtmlResponse
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule, SitemapSpider
from twisted.internet import defer

from tests import sites
from tests.crawl.project import Follower
from tests.crawl.running import crawl
from tests.servers import Reply

ONE_AT_A_TIME = {"CONCURRENT_REQUESTS": 1, "FAMEX_FAMILY_SIZE": 100}


def article_texts(items):
    return sorted(item["text"] for item in items if item["kind"] == "article")


def bodies(count):
    return sorted(map(sites.body, range(count)))


@ensureDeferred
async def test_the_item_limit_stops_a_crawl_near_it(serve):
    items, stats = await crawl(
        serve(sites.served(60)).urls(["/"]), CLOSESPIDER_ITEMCOUNT=5, **ONE_AT_A_TIME
    )
    assert stats["finish_reason"] == "closespider_itemcount"
    assert 5 <= len(items) <= 8


@pytest.mark.parametrize(
    "limit", [{"CLOSESPIDER_PAGECOUNT_NO_ITEM": 4}, {"CLOSESPIDER_TIMEOUT_NO_ITEM": 1}]
)
@ensureDeferred
async def test_the_no_item_limits_do_not_fire_over_held_pages(serve, limit):
    items, stats = await crawl(
        serve(sites.served(14), delay=0.09).urls(["/"]), **ONE_AT_A_TIME | limit
    )
    assert (stats["finish_reason"], len(items)) == ("finished", 15)


@ensureDeferred
async def test_the_no_item_limit_still_fires_where_no_item_will_come(serve):
    site = serve(sites.served(30))
    _, stats = await crawl(
        site.urls(["/"]), FAMEX_FIELDS={"text": "body"}, CLOSESPIDER_PAGECOUNT_NO_ITEM=4
    )
    assert stats["finish_reason"] == "closespider_pagecount_no_item"


@ensureDeferred
async def test_a_crawl_spider_needs_no_callback(serve):
    class Spider(CrawlSpider):
        name = "rules"
        rules = (Rule(LinkExtractor(allow="/a/")),)

    items, _ = await crawl(serve(sites.served(12)).urls(["/"]), Spider)
    assert article_texts(items) == bodies(12)


@ensureDeferred
async def test_a_sitemap_spider_gives_items_for_pages_only(serve):
    site = serve(sites.served(5))
    entries = "".join(f"<url><loc>{url}</loc></url>" for url in site.urls()[:-1])
    site.pages["/sitemap.xml"] = Reply(
        f"<urlset>{entries}</urlset>", headers={"Content-Type": "text/xml"}
    )

    class Spider(SitemapSpider):
        name = "sitemap"
        sitemap_urls = site.urls(["/sitemap.xml"])

        def parse(self, response):
            pass

    items, _ = await crawl([], Spider)
    assert (len(items), article_texts(items)) == (5, bodies(5))


@ensureDeferred
async def test_cached_responses_give_the_same_bodies(serve, tmp_path):
    site = serve(sites.served(12))
    for _ in range(2):
        items, _ = await crawl(
            site.urls(["/"]), HTTPCACHE_ENABLED=True, HTTPCACHE_DIR=str(tmp_path)
        )
        assert article_texts(items) == bodies(12)
    assert len(site.asked) == len(set(site.asked))


@ensureDeferred
async def test_two_crawlers_in_one_process_keep_their_pages_apart(serve):
    one, other = serve(sites.served(5)), serve(sites.served(12))
    results = await defer.gatherResults(
        [defer.ensureDeferred(crawl(site.urls(["/"]))) for site in (one, other)]
    )
    for site, (items, _) in zip((one, other), results, strict=True):
        assert sorted(item["url"] for item in items) == sorted(site.urls())


@pytest.fixture
def media_site(serve):
    picture = io.BytesIO()
    Image.new("RGB", (60, 60)).save(picture, "PNG")
    pages = {}
    for n in range(4):
        content = f'<p>{sites.body(n)}</p><p><img src="/{n}.png"> <a href="/{n}.pdf">Plan</a></p>'
        pages[f"/a/{n}.html"] = sites.article(n, content)
        pages[f"/{n}.png"] = Reply(picture.getvalue(), headers={"Content-Type": "image/png"})
        pages[f"/{n}.pdf"] = Reply(b"%PDF-", headers={"Content-Type": "application/pdf"})
    return serve(pages)


@pytest.fixture
def media_settings(tmp_path):
    return {
        "ITEM_PIPELINES": {
            "scrapy.pipelines.files.FilesPipeline": 1,
            "scrapy.pipelines.images.ImagesPipeline": 2,
        },
        "FILES_STORE": str(tmp_path),
        "IMAGES_STORE": str(tmp_path),
        "FAMEX_FORMATS": ["file_urls", "image_urls"],
    }


@ensureDeferred
async def test_media_pipelines_download_for_pages_held_until_the_end(media_site, media_settings):
    items, stats = await crawl(media_site.urls()[::3], **media_settings)
    assert [(len(item["files"]), len(item["images"]), len(item["pictures"])) for item in items] == [
        (1, 1, 1)
    ] * 4
    assert "famex/downloads_missed" not in stats


@ensureDeferred
async def test_media_pipelines_miss_nothing_at_an_early_stop(media_site, media_settings):
    items, _ = await crawl(
        media_site.urls()[::3], StaysOpen, CLOSESPIDER_TIMEOUT=0.7, **media_settings
    )
    assert [(len(item["files"]), len(item["images"])) for item in items] == [(1, 1)] * 4


@ensureDeferred
async def test_a_remote_page_cannot_have_a_local_file_copied(serve, media_settings, tmp_path):
    (secret := tmp_path / "secret.csv").write_text("pin")
    link = f'<p>{sites.body(1)} <a href="{secret.as_uri()}">List</a></p>'
    items, _ = await crawl(serve({"/1": sites.article(1, link)}).urls(), **media_settings)
    assert [(item["file_urls"], item["files"]) for item in items] == [([], [])]


@ensureDeferred
async def test_undeclared_gbk_is_read(serve):
    text = sites.chinese_paragraphs(1)
    page = "".join(f"<p>{paragraph}</p>" for paragraph in text).encode("gbk")
    (item,), _ = await crawl(serve({"/1": page}).urls())
    assert item["text"] == "\n".join(text)


class StaysOpen(Follower):
    stay_open = True


class AllHtml:
    """Like scrapy-zyte-api, it calls any text an HtmlResponse."""

    def process_response(self, request, response):
        return response.replace(cls=HtmlResponse)


@ensureDeferred
async def test_text_that_only_a_download_handler_calls_html_is_no_page(serve):
    bodies = {
        "text/css": "p { color: red }",
        "text/plain": "Use <p> for this.",
        "text/x-page": sites.article(1),
    }
    site = serve(
        {f"/{kind}": Reply(body, headers={"Content-Type": kind}) for kind, body in bodies.items()}
    )
    items, _ = await crawl(site.urls(), DOWNLOADER_MIDDLEWARES={AllHtml: 1})
    assert [item["text"] for item in items] == [sites.body(1)]


def as_row(item):
    yield {"address": item["url"]}


@ensureDeferred
async def test_a_csv_feed_may_reshape_the_bodies(serve, tmp_path):
    feed = {"format": "csv", "fields": ["address"], "item_processor": as_row}
    urls = serve({"/1": sites.article(1)}).urls()
    await crawl(urls, FEEDS={str(tmp_path / "a.csv"): feed})
    assert (tmp_path / "a.csv").read_text().split() == ["address", *urls]
