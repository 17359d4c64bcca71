"""Pages and small sites that each show one kind of fault."""

import json
from pathlib import Path

import pytest

from famex_scrapy import extract
from tests.cases.crawls import CASES

LONE_PAGES = sorted((Path(__file__).parent / "cases").glob("*.json"))
EQUAL = set("title kind language date duplicate author obstacle change credited".split())


def assert_holds(item, want):
    text, markdown = item["text"], item["markdown"]
    assert [part for part in want.get("must_contain", []) if text.count(part) != 1] == []
    assert [part for part in want.get("must_not_contain", []) if part in text] == []
    assert [part for part in want.get("markdown_contains", []) if part not in markdown] == []
    assert [part for part in want.get("markdown_lacks", []) if part in markdown] == []
    got = dict(
        item,
        date=str(item["published"])[:10],
        duplicate=bool(item["duplicate_of"]),
        credited=item["source"],
    )
    for key in want.keys() & EQUAL:
        assert got[key] == ("; ".join(want[key]) if isinstance(want[key], list) else want[key])
    pictures = {link["url"] for link in item["pictures"]}
    assert pictures >= set(want.get("pictures", []))
    urls = pictures | {link["url"] for link in item["attachments"]}
    assert urls - pictures >= set(want.get("attachments", []))
    assert item["properties"].items() >= want.get("properties", {}).items()
    assert item["properties"].keys().isdisjoint(want.get("lacks_properties", []))
    assert urls.isdisjoint(want.get("lacks_urls", []))


@pytest.mark.parametrize("path", LONE_PAGES, ids=lambda path: path.stem)
def test_a_lone_page_gives_what_its_case_says(path):
    case = json.loads(path.read_bytes())
    page = f"http://case.example/{path.stem}.html", path.with_suffix(".html").read_bytes()
    (item,) = extract([page], formats=["markdown"])
    assert_holds(item, {"kind": "article"} | case)
    assert item["title"] not in item["text"].split("\n")


@pytest.mark.parametrize("name", CASES)
def test_crawls_on_one_store_give_what_their_case_says(name, tmp_path):
    for pages in CASES[name]:
        pairs = [(page["url"], page["html"]) for page in pages]
        items = extract(pairs, formats=["markdown"], store=tmp_path / "store.sqlite")
        for item, page in zip(items, pages, strict=True):
            assert_holds(item, page)
