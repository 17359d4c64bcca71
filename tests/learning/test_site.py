"""What a site keeps count of, within a run and from one run to the next."""

from contextlib import closing

import pytest

from famex_scrapy import Extractor, extract
from famex_scrapy.learning.listings import listing_probability
from famex_scrapy.learning.sites import Sites
from famex_scrapy.methods import auto
from famex_scrapy.store.opening import open_store
from tests import sites


def stored_site(path):
    with closing(open_store(str(path), pytest.fail)) as store:
        return Sites(store).site("town.example")


def with_text_outside(n):
    return sites.article(n, after=f"<p>{sites.body(n + 500)}</p>")


def test_doubts_cost_a_template_its_trust_until_it_is_learned_again():
    with Extractor() as extractor:
        for page in sites.articles(range(10)):
            extractor.feed(*page)
        for page in sites.articles(range(20, 25), page=with_text_outside):
            assert extractor.feed(*page) == []
        assert len(extractor.feed(*sites.articles([30])[0])) == 1  # which makes up for one doubt
        for page in sites.articles(range(25, 27), page=with_text_outside):
            assert extractor.feed(*page) == []
        assert extractor.feed(*sites.articles([31])[0]) == []
        assert len(extractor.flush()) == 8
        assert len(extractor.feed(*sites.articles([32])[0])) == 1


def test_doubts_outlast_a_run_that_did_not_learn_from_them(tmp_path):
    extract(sites.articles(range(10)), store=tmp_path / "store")
    for day in range(3):
        with Extractor(store=tmp_path / "store") as extractor:
            extractor.feed(*sites.articles([20 + day], page=with_text_outside)[0])
    assert [track.doubts for track in stored_site(tmp_path / "store").tracks] == [3]


def test_small_daily_crawls_sample_as_often_as_one_long_crawl(tmp_path):
    extract(sites.articles(range(100)), store=tmp_path / "long")
    extract(sites.articles(range(10)), store=tmp_path / "daily")
    for start in range(10, 100, 5):
        extract(sites.articles(range(start, start + 5)), store=tmp_path / "daily")
    long, daily = stored_site(tmp_path / "long"), stored_site(tmp_path / "daily")
    assert daily.examined == long.examined > 10
    assert daily.tracks[0].passed == long.tracks[0].passed > 5


def test_four_like_pages_are_judged_before_their_verdict_stands_for_the_rest(monkeypatch):
    def page(n):
        links = "".join(f'<li><a href="/{k}">{sites.headline(k + 20 * n)}</a>' for k in range(20))
        return sites.article(n, f"<ul>{links}</ul>", title="News")

    judged = []

    def counting(table, dictionary):
        judged.append(table.url)
        return listing_probability(table, dictionary)

    listings = sites.articles(range(50, 58), page=page)
    with Extractor() as extractor:
        for article in sites.articles(range(10)):
            extractor.feed(*article)
        monkeypatch.setattr(auto, "listing_probability", counting)
        kinds = [item["kind"] for listing in listings for item in extractor.feed(*listing)]
    assert kinds == ["listing"] * 8
    assert judged == [url for url, _ in listings[:4]]
