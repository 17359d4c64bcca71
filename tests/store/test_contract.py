"""What both stores do."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from famex_scrapy import Extractor, extract
from famex_scrapy.store.base import MOST_BODIES_PER_KEY, Entry
from famex_scrapy.store.opening import open_store
from tests import sites


@pytest.fixture(params=["sqlite", "redis"])
def place(request, tmp_path):
    if request.param == "redis":
        return request.getfixturevalue("redis_server").url
    return str(tmp_path / "new folder" / "store.sqlite")


def opened(place):
    return closing(open_store(place, pytest.fail))


def add(store, record, keys, length_class=5, page=None):
    entry = Entry(record, keys, length_class)
    store.search_and_enter(page or hash(record), [], range(1), lambda *_: entry)


def search(store, keys, classes=range(256)):
    found = []
    store.search_and_enter(0, keys, classes, lambda _, records: found.extend(records))
    return found


def test_what_is_saved_is_loaded_by_the_next_crawl(place):
    with opened(place) as store:
        store.save("host:例子", "old")
        store.save("host:例子", "新")
    with opened(place) as store:
        assert (store.load("host:例子"), store.load("other")) == ("新", None)


def test_a_search_finds_by_key_and_length_class_oldest_first(place):
    with opened(place) as store:
        add(store, b"\0first\xff", [1, 2**55 - 1], 9)
        add(store, b"second", [1, 2], 5)
        assert search(store, [2, 1]) == [b"\0first\xff", b"second"]
        assert search(store, [2**55 - 1]) == search(store, [1], range(6, 10)) == [b"\0first\xff"]
        assert search(store, [3]) == search(store, [1], range(6, 9)) == []


def test_a_key_that_many_bodies_share_finds_a_bounded_number(place):
    with opened(place) as store:
        for n in range(30):
            add(store, b"%d" % n, [1, 100 + n])
        assert (len(search(store, [1])), search(store, [129])) == (MOST_BODIES_PER_KEY, [b"29"])


def test_of_copies_that_arrive_at_once_exactly_one_is_added(place):
    def worker(name):
        with opened(place) as store:
            for key in range(100):
                entry = Entry(name, [key], 5)
                decide = lambda _, found, entry=entry: None if found else entry
                store.search_and_enter(hash((name, key)), [key], range(9), decide)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(worker, [b"a", b"b", b"c", b"d"]))
    with opened(place) as store:
        assert [len(search(store, [key])) for key in range(100)] == [1] * 100


@pytest.mark.parametrize("method", ["auto", "dictionary"])
def test_tomorrows_three_pages_pass_at_once(place, method):
    front = ("https://town.example/", sites.listing(range(15)))
    extract([front, *sites.articles(range(12))], store=place, method=method)
    with Extractor(store=place, method=method) as extractor:
        assert len(extractor.feed(*front)) == 1
        for n in range(20, 23):
            (item,) = extractor.feed(*sites.articles([n])[0])
            assert sites.body(n) in item["text"]
            assert sites.DISCLAIMER not in item["text"]


def test_yesterdays_originals_are_remembered(place):
    extract(sites.articles(range(3)), store=place)
    again, copy = extract(sites.articles([1]) + sites.articles([2], "b.example"), store=place)
    assert (again["duplicate_of"], copy["duplicate_of"]) == (None, "https://town.example/a/2.html")


def test_a_stored_template_that_no_longer_fits_is_learned_again(place):
    extract(sites.articles(range(12)), store=place)
    items = extract(sites.articles(range(20, 30), page=sites.redesigned), store=place)
    assert [item["text"] for item in items] == [sites.body(n) for n in range(20, 30)]
    with Extractor(store=place) as extractor:
        assert extractor.feed(*sites.articles([40], page=sites.redesigned)[0])[0][
            "text"
        ] == sites.body(40)


def test_a_running_crawl_takes_over_what_another_has_learned(place):
    with Extractor(store=place) as one, Extractor(store=place) as other:
        assert other.feed(*sites.articles([50])[0]) == []
        assert sum(len(one.feed(*page)) for page in sites.articles(range(10))) == 10
        assert other.feed(*sites.articles([51])[0])[0]["text"] == sites.body(51)
        assert other.flush()[0]["text"] == sites.body(50)


def test_a_damaged_lesson_is_learned_again(place, caplog):
    with opened(place) as store:
        store.save("families:town.example", '[{"navbar": ')
    assert extract(sites.articles(range(3)), store=place)[0]["text"] == sites.body(0)
    assert "families:town.example is damaged" in caplog.text


def test_a_changed_byte_in_a_template_is_noticed(place, caplog):
    extract(sites.articles(range(12)), store=place)
    with opened(place) as store:
        store.save("site:town.example", store.load("site:town.example").replace("div.", "div["))
    assert extract(sites.articles([20]), store=place)[0]["text"] == sites.body(20)
    assert "site:town.example is damaged" in caplog.text


def test_a_page_has_one_body_in_the_index(place):
    with opened(place) as store:
        for version in range(20):
            add(store, b"%d" % version, [1, 100 + version], page=7)
        assert (search(store, [1]), search(store, list(range(100, 119)))) == ([b"19"], [])
        store.search_and_enter(7, [], range(1), lambda own, _: None if own == b"19" else own)
        assert search(store, [1]) == []


@pytest.mark.parametrize(
    "now", [sites.article(2), sites.listing(range(20)), "<h1>404 Not Found</h1>"], ids=len
)
def test_no_mark_points_to_a_page_that_has_changed(place, now):
    extract([("https://town.example/latest", sites.article(1))], store=place)
    extract([("https://town.example/latest", now)], store=place)
    assert extract(sites.articles([1]), store=place)[0]["duplicate_of"] is None


@pytest.mark.parametrize("moved", ["http://town.example", "https://WWW.town.example:443"])
def test_a_site_that_moves_is_no_copy_of_itself_and_marks_follow_it(place, moved):
    extract(sites.articles(range(3)), store=place)
    pages = [(f"{moved}/a/{n}.html", sites.article(n)) for n in range(3)]
    assert [item["duplicate_of"] for item in extract(pages, store=place)] == [None] * 3
    assert extract(sites.articles([1], "b.example"), store=place)[0]["duplicate_of"] == pages[1][0]
