"""`change`, and FAMEX_DROP with `unchanged`."""

import sqlite3
from contextlib import closing, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest_twisted import ensureDeferred
from scrapy.exceptions import DropItem

from famex_scrapy import Extractor, OptionError, extract
from tests import sites
from tests.cli.running import famex, items_of
from tests.crawl.running import Process, crawl
from tests.servers import wait_for

PAGES = sites.articles(range(12))


@pytest.fixture(params=["sqlite", "redis"])
def store(request, tmp_path):
    is_file = request.param == "sqlite"
    return tmp_path / "store" if is_file else request.getfixturevalue("redis_server").url


def changes(pages, store, **options):
    return [item["change"] for item in extract(pages, store=store, **options)]


def notice(n, *, views=1, fee=20, file="form", cells=("Yes", "No"), extra="", title=None):
    text = "".join(f"<p>{paragraph}</p>" for paragraph in sites.paragraphs(n))
    table = f"<table><tr><th>Open<th>Free<tr><td>{cells[0]}<td>{cells[1]}</table>"
    content = f"{text}{table}{extra}<p>Read by many. Views: {views}</p>"
    content += f'<p><a href="/{file}{n}.pdf?token={views}">The form</a></p>'
    page = sites.article(n, content, title=title)
    facts = f'<div class="facts"><p>Fee: {fee + n} EUR</p><p>Hits: {views}</p></div>'
    teaser = f'<div class="side"><a href="/x">{sites.headline(500 + views + n)}</a></div>'
    page = page.replace('<div class="text">', f'{facts}<div class="text">')
    return page.replace('<div class="foot">', f'{teaser}<div class="foot">')


def test_a_page_is_new_then_unchanged_then_changed_once(store):
    edited = [(url, html.replace("</p>", " And more.</p>", 1)) for url, html in PAGES[:1]]
    assert changes(PAGES, store) == ["new"] * 12
    assert changes(PAGES[::-1], store) == ["unchanged"] * 12
    assert changes(edited + PAGES[1:], store) == ["changed"] + ["unchanged"] * 11
    items = extract(edited + sites.articles([12]), store=store, drop=["unchanged"])
    assert [(item["url"][-7:], item["change"]) for item in items] == [("12.html", "new")]


def test_without_a_store_nothing_is_known():
    assert changes(PAGES[:1], None) == [None]
    with pytest.raises(OptionError, match="needs store"):
        extract([], drop=["unchanged"])


@pytest.mark.parametrize(
    ("edit", "change"),
    [
        ({"views": 7034}, "unchanged"),
        ({"fee": 21}, "changed"),
        ({"fee": 200}, "changed"),
        ({"file": "other"}, "changed"),
        ({"cells": ("No", "Yes")}, "changed"),
        ({"cells": ("No", "No")}, "changed"),
        ({"extra": "<p>Cancelled</p>"}, "changed"),
        ({"title": sites.headline(3) + " again"}, "changed"),
    ],
    ids=str,
)
def test_what_counts_as_a_change(tmp_path, edit, change):
    (first, *_) = extract(sites.articles(range(12), page=notice), store=tmp_path / "store")
    assert first["properties"]["Fee"] == "20 EUR"
    assert changes(sites.articles([3], page=notice, **edit), tmp_path / "store") == [change]


def test_a_redesign_is_no_change(tmp_path):
    changes(PAGES, tmp_path / "store")
    pages = sites.articles(range(12), page=sites.redesigned)
    assert changes(pages, tmp_path / "store") == ["unchanged"] * 12


@settings(max_examples=12)
@given(*[st.sampled_from([{}, {"method": "dictionary"}, {"family_size": 1}])] * 2, st.randoms())
def test_our_own_choice_of_the_body_is_no_change(tmp_path_factory, first, second, chance):
    store, pages = tmp_path_factory.mktemp("run") / "store", sites.articles(range(12), page=notice)
    changes(pages, store, **first)
    chance.shuffle(pages)
    assert changes(pages, store, **second) == ["unchanged"] * 12


def test_a_line_that_is_cut_differently_is_no_change(tmp_path):
    pages = [(url, html.replace("</p>", " <i>Source</i></p>", 1)) for url, html in PAGES]
    cut = {"town.example": {"body": "//div[@class='text']/p/text()"}}
    changes(pages, tmp_path / "store", selectors=cut)
    assert changes(pages, tmp_path / "store") == ["unchanged"] * 12


def test_a_text_that_was_never_delivered_is_a_change(tmp_path):
    changes(PAGES, tmp_path / "store", selectors={"town.example": {"body": "h1"}})
    assert changes(PAGES, tmp_path / "store") == ["changed"] * 12


def test_unchanged_pages_add_nothing_to_the_store(tmp_path):
    def rows():
        with closing(sqlite3.connect(tmp_path / "store")) as database:
            return [list(database.execute(f"SELECT * FROM {t}")) for t in ("versions", "originals")]

    changes(PAGES, tmp_path / "store")
    before = rows()
    changes(PAGES, tmp_path / "store")
    assert rows() == before


def test_a_page_is_seen_only_when_the_caller_has_come_back(store):
    def broken_off():
        yield from PAGES
        raise EOFError

    with pytest.raises(EOFError):
        extract(broken_off(), store=store)
    with suppress(EOFError), Extractor(store=store) as extractor:
        for page in PAGES[:3]:
            assert extractor.feed(*page)
        raise EOFError
    assert changes(PAGES[:4], store) == ["unchanged"] * 2 + ["new"] * 2


class Unreliable:
    def process_item(self, item):
        if item["url"].endswith("/1.html"):
            raise RuntimeError("the database is down")
        if item["url"].endswith("/2.html"):
            raise DropItem("the database is busy")
        return item


@ensureDeferred
async def test_a_failing_pipeline_hides_no_page_tomorrow(serve, store):
    urls, settings = serve(sites.served(12)).urls(), {"FAMEX_DROP": ["unchanged"]}
    await crawl(urls, FAMEX_STORE=store, ITEM_PIPELINES={Unreliable: 1}, **settings)
    items, stats = await crawl(urls, FAMEX_STORE=store, **settings)
    assert sorted((item["url"][-6:], item["change"]) for item in items) == [
        ("1.html", "new"),
        ("2.html", "new"),
    ]
    assert stats["famex/dropped/unchanged"] == stats["famex/change/unchanged"] == 11


@ensureDeferred
async def test_a_feed_that_cannot_be_stored_hides_no_page(serve, tmp_path):
    urls, store = serve(sites.served(3)).urls(), tmp_path / "store"
    for feed, change in (
        ("/dev/full", "new"),
        (tmp_path / "a", "new"),
        (tmp_path / "b", "unchanged"),
    ):
        items, _ = await crawl(urls, FAMEX_STORE=store, FEEDS={str(feed): {"format": "jsonl"}})
        assert [item["change"] for item in items] == [change] * 4


def test_sigkill_hides_no_page_that_was_in_a_feeds_buffer(serve, tmp_path):
    urls, settings = serve(sites.served(12)).urls(), {"FAMEX_STORE": str(tmp_path / "store")}
    first = Process(tmp_path / "1", urls, settings | {"FAMEX_MAX_WAIT": 0}, stay_open=True)
    wait_for(lambda: len(first.items) == 13)
    first.process.kill()
    first.wait()
    assert [i["change"] for i in Process(tmp_path / "2", urls, settings).wait().items] == [
        "new"
    ] * 13


@pytest.mark.parametrize("command", ["crawl", "extract"])
def test_an_output_that_fails_hides_no_page(serve, tmp_path, command):
    (tmp_path / "1.html").write_text(sites.article(1))
    source = serve({"/": sites.article(1)}).url if command == "crawl" else tmp_path / "1.html"
    arguments = command, source, "--store", tmp_path / "store", "--family-size", 1, "--to", "jsonl"
    assert famex(*arguments, "-o", "/dev/full").returncode == 1
    assert [items_of(famex(*arguments).stdout)[0]["change"] for _ in "12"] == ["new", "unchanged"]


NOT_FOUND = sites.framed("Page not found", "<h1>Page not found</h1><p>Try our search.</p>")


def test_a_page_that_says_it_is_not_found_is_gone_once_and_new_when_it_is_back(store):
    changes(PAGES, store)
    today = [(PAGES[0][0], NOT_FOUND), *PAGES[1:]]
    (gone,) = extract(today, store=store, drop=["empty", "unchanged"])
    assert (gone["change"], gone["kind"], gone["title"]) == ("gone", "empty", sites.headline(0))
    assert extract(today, store=store, drop=["unchanged"]) == []
    assert changes(PAGES[:1], store) == ["new"]


def test_a_host_that_suddenly_has_nothing_is_down(store):
    changes(PAGES, store)
    assert changes([(url, NOT_FOUND) for url, _ in PAGES], store) == [None] * 12
    assert changes(PAGES, store) == ["unchanged"] * 12


@pytest.mark.parametrize(
    ("edit", "fields", "added", "removed"),
    [
        ({"extra": "<p>It is cancelled.</p>"}, ["text"], ["It is cancelled."], 0),
        ({"cells": ("Yes", "Soon")}, ["text"], ["Soon"], 1),
        ({"fee": 21}, ["properties"], [], 0),
        ({"file": "other"}, ["attachments"], [], 0),
        ({"extra": '<img src="/map.png">'}, ["pictures"], [], 0),
    ],
    ids=str,
)
def test_the_difference_names_the_fields_and_the_new_blocks(tmp_path, edit, fields, added, removed):
    extract(sites.articles(range(12), page=notice), store=tmp_path / "store")
    (item,) = extract(sites.articles([3], page=notice, **edit), store=tmp_path / "store")
    assert item["difference"] == {"fields": fields, "added": added, "removed": removed}


def test_an_identical_page_that_is_read_better_has_an_empty_difference(tmp_path):
    changes(PAGES, tmp_path / "store", selectors={"town.example": {"body": "h1"}})
    (item,) = extract(PAGES[:1], store=tmp_path / "store")
    assert item["difference"] == {"fields": [], "added": [], "removed": 0}
