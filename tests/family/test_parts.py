"""FAMEX_JOIN_PAGES."""

import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest_twisted import ensureDeferred

from famex_scrapy import Extractor, extract
from tests import sites
from tests.crawl.running import Process, crawl
from tests.servers import wait_for

HOST = "https://town.example"
SPELLINGS = {
    "_2.html": ("/a/story.html", "/a/story_{}.html"),
    "/2/": ("/a/story/", "/a/story/{}/"),
    "?page=2": ("/a/view?id=7", "/a/view?id=7&page={}"),
}
WHOLE = "\n".join(sites.body(100 + part) for part in (1, 2, 3))


def split(spelling="_2.html", titles=("Harbour plan", "Harbour plan (2)", "Harbour plan - Page 3")):
    first, later = SPELLINGS[spelling]
    paths = [first, later.format(2), later.format(3)]
    pages = {}
    for number, path in enumerate(paths, 1):
        links = "".join(
            f"<li>{n}</li>" if n == number else f'<li><a href="{p}">{n}</a></li>'
            for n, p in enumerate(paths, 1)
        )
        text = "".join(f"<p>{paragraph}</p>" for paragraph in sites.paragraphs(100 + number))
        content = f'{text}<p><img src="/{number}.jpg"></p><ul><li>Pages:</li>{links}</ul>'
        pages[path] = sites.article(100, content, title=titles[number - 1])
    return pages


def on_host(pages):
    return [(HOST + path, html) for path, html in pages.items()]


@settings(max_examples=20)
@given(st.sampled_from(sorted(SPELLINGS)), st.randoms())
def test_parts_in_any_order_become_one_item(spelling, chance):
    parts = on_host(split(spelling))
    pages = parts + sites.articles(range(12))
    chance.shuffle(pages)
    items = extract(pages, join_pages=True, formats=["markdown"])
    assert sorted(url for item in items for url in item["parts"]) == sorted(url for url, _ in pages)
    (item,) = [item for item in items if len(item["parts"]) > 1]
    assert (item["url"], item["parts"]) == (parts[0][0], [url for url, _ in parts])
    assert (item["title"], item["text"]) == ("Harbour plan", WHOLE)
    assert [picture["url"][-5] for picture in item["pictures"]] == ["1", "2", "3"]
    assert item["markdown"].count("![") == 3


def test_without_the_option_the_pager_is_not_in_the_text():
    items = extract(sites.articles(range(12)) + on_host(split()))
    assert "\n".join(item["text"] for item in items[12:]) == WHOLE


def test_a_pager_that_a_script_writes_joins_too():
    def part(n):
        script = f'<script>createPageHTML(3, {n}, "t2026_77", "html");</script>'
        return sites.article(101 + n, after=script, title="Harbour plan")

    pages = [(f"{HOST}/a/t2026_77{f'_{n}' * (n > 0)}.html", part(n)) for n in (2, 0, 1)]
    assert [item["text"] for item in extract(pages, join_pages=True)] == [WHOLE]


def test_chapters_and_a_listings_pages_stay_apart():
    chapters = on_host(split(titles=("Chapter 1", "Chapter 2", "Chapter 3")))
    pager = '<a href="/news/list.html">1</a><a href="/news/list_2.html">2</a></body>'
    listings = [
        (
            f"{HOST}/news/list{end}.html",
            sites.listing(range(start, start + 20)).replace("</body>", pager),
        )
        for end, start in (("", 20), ("_2", 40))
    ]
    items = extract(sites.articles(range(12)) + chapters + listings, join_pages=True)
    assert [len(item["parts"]) for item in items] == [1] * 17


def test_a_later_page_of_unlinked_cards_is_a_listing():
    cards = "".join(
        f'<div class="card"><h3>{sites.headline(n)}</h3><div>Firm {n} Inc.</div>'
        f"<div>Town {n}, ${n}0K</div></div>"
        for n in range(20, 50)
    )
    pager = "".join(f'<a href="/jobs/page/{n}/">{n}</a> ' for n in (69, 70, 72, 73))
    page = f"{HOST}/jobs/page/71/", sites.framed("Jobs", f"{cards}<div>{pager}</div>")
    assert extract([*sites.articles(range(12)), page])[-1]["kind"] == "listing"


def test_a_joined_article_is_checked_for_duplicates_as_a_whole():
    text = "".join(f"<p>{paragraph}</p>" for paragraph in WHOLE.split("\n"))
    copy = "https://b.example/1", sites.article(100, text, title="Harbour plan")
    item = extract([*on_host(split()), copy], join_pages=True, family_size=1)[-1]
    assert (item["duplicate_of"], item["similarity"]) == (f"{HOST}/a/story.html", 1)


def test_a_part_that_never_comes_delays_the_item_only_until_the_wait_is_over():
    with Extractor(join_pages=True, max_wait=0) as extractor:
        assert [item["text"] for item in extractor.feed(*on_host(split())[0])] == [sites.body(101)]


@pytest.mark.parametrize("others", [0, 12], ids=["held to the end", "learned"])
@ensureDeferred
async def test_a_crawl_requests_the_parts_that_the_spider_does_not_follow(serve, others):
    site = serve(sites.served(others) | split())
    del site.pages["/"], site.pages["/a/story_3.html"]
    items, _ = await crawl(site.urls()[:-1], FAMEX_JOIN_PAGES=True)
    assert sorted(len(item["parts"]) for item in items) == [1] * others + [2]
    assert sorted(site.asked) == sorted([*site.pages, "/a/story_3.html"])


def test_sigkill_loses_no_waiting_part(tmp_path, serve):
    site = serve(split())
    last = site.pages.pop("/a/story_3.html")
    settings = {"FAMEX_JOIN_PAGES": True, "FAMEX_FAMILY_SIZE": 1, "JOBDIR": str(tmp_path / "job")}
    first = Process(tmp_path, site.urls()[:1], settings, stay_open=True)
    wait_for(lambda: "/a/story_3.html" in site.asked)
    with closing(sqlite3.connect(tmp_path / "job/famex/spool.sqlite")) as spool:
        wait_for(lambda: spool.execute("SELECT count(*) FROM pages").fetchone() == (2,))
    first.process.kill()
    assert first.wait().items == []
    site.pages["/a/story_3.html"] = last
    settings["DUPEFILTER_CLASS"] = "scrapy.dupefilters.BaseDupeFilter"
    items = Process(tmp_path, [], settings).wait().items
    assert WHOLE in [item["text"] for item in items]
