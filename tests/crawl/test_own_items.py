"""FAMEX_FIELDS."""

import dataclasses

import attrs
import pydantic
import pytest
import scrapy
from itemadapter import ItemAdapter
from pytest_twisted import ensureDeferred

from tests import sites
from tests.crawl.project import Follower
from tests.crawl.running import crawl

FIELDS = {"text": "body", "title": "name"}


class ScrapyItem(scrapy.Item):
    link = scrapy.Field()
    body = scrapy.Field()
    name = scrapy.Field()


@dataclasses.dataclass
class DataItem:
    link: str
    body: str = ""
    name: str = ""


@attrs.define
class AttrsItem:
    link: str
    body: str = ""
    name: str = ""


class PydanticItem(pydantic.BaseModel):
    link: str
    body: str = ""
    name: str = ""


def spider_with(callback):
    return type("Spider", (Follower,), {"parse": lambda self, response: callback(response)})


def assert_filled(items, numbers):
    found = sorted(
        (int(a["link"].split("/")[-1][:-5]), a["body"], a["name"]) for a in map(ItemAdapter, items)
    )
    assert found == [(n, sites.body(n), sites.headline(n)) for n in numbers]


@pytest.fixture
def urls(serve):
    return serve(sites.served(12)).urls()[:-1]


@pytest.mark.parametrize("kind", [dict, ScrapyItem, DataItem, AttrsItem, PydanticItem])
@ensureDeferred
async def test_every_item_type_is_filled_and_no_body_item_is_emitted(urls, kind):
    items, _ = await crawl(
        urls, spider_with(lambda response: [kind(link=response.url)]), FAMEX_FIELDS=FIELDS
    )
    assert {type(item) for item in items} == {kind}
    assert_filled(items, range(12))


@pytest.mark.parametrize("picklable", [True, False])
@ensureDeferred
async def test_each_item_of_a_page_is_filled_even_from_a_reused_dict(urls, picklable):
    reused = {}

    def callback(response):
        for part in range(2):
            reused.update(
                link=response.url, part=part, extra=None if picklable else response.css("h1")[0]
            )
            yield reused

    items, _ = await crawl(urls, spider_with(callback), FAMEX_FIELDS=FIELDS)
    for part in range(2):
        assert_filled([item for item in items if item["part"] == part], range(12))


@ensureDeferred
async def test_a_page_without_items_still_teaches_its_family(urls):
    def callback(response):
        if response.url.endswith("/2.html"):
            raise RuntimeError("a bug")
        return {"link": response.url} if response.url.endswith("/5.html") else None

    items, stats = await crawl(urls, spider_with(callback), FAMEX_FIELDS=FIELDS | {"method": "how"})
    assert_filled(items, [5])
    assert (items[0]["how"], stats["famex/pages"]) == ("template", 12)


@ensureDeferred
async def test_items_yielded_before_a_callback_raises_are_filled(urls):
    def callback(response):
        yield {"link": response.url}
        raise RuntimeError("a bug")

    items, _ = await crawl(urls, spider_with(callback), FAMEX_FIELDS=FIELDS)
    assert_filled(items, range(12))


@pytest.mark.parametrize("kind", [ScrapyItem, DataItem, AttrsItem, PydanticItem])
@ensureDeferred
async def test_a_field_that_the_item_lacks_is_an_error_that_names_it(urls, kind, caplog):
    items, stats = await crawl(
        urls, spider_with(lambda r: [kind(link=r.url)]), FAMEX_FIELDS={"text": "story"}
    )
    assert f"FAMEX_FIELDS names 'story', but {kind.__name__} has no such field" in caplog.text
    assert (stats["finish_reason"], len(items)) == ("famex_fields", stats["famex/pages"])


class StrictItem(PydanticItem, validate_assignment=True):
    pass


@ensureDeferred
async def test_a_field_that_refuses_none_keeps_its_value(urls):
    spider = spider_with(lambda response: [StrictItem(link=response.url, name="unknown")])
    items, _ = await crawl(urls, spider, FAMEX_FIELDS={"text": "body", "source": "name"})
    assert sorted((i.body, i.name) for i in items) == sorted(
        (sites.body(n), "unknown") for n in range(12)
    )


@ensureDeferred
async def test_a_field_that_refuses_a_value_stops_the_crawl_and_loses_no_item(urls, caplog):
    spider = spider_with(lambda response: [StrictItem(link=response.url)])
    items, stats = await crawl(urls, spider, FAMEX_FIELDS={"confidence": "name"})
    assert "StrictItem refuses the confidence" in caplog.text
    assert (stats["finish_reason"], len(items)) == ("famex_fields", stats["famex/pages"])
