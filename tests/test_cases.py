"""Pages that each show a fault that users reported against another extractor."""

import json
from pathlib import Path

import pytest

from famex_scrapy import extract

CASES = sorted((Path(__file__).parent / "cases").glob("*.json"))


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_a_lone_page_gives_its_body_title_and_date(path):
    case = json.loads(path.read_bytes())
    (item,) = extract([("https://case.example/page.html", path.with_suffix(".html").read_bytes())])
    assert [text for text in case["must_contain"] if item["text"].count(text) != 1] == []
    assert [
        text for text in [*case["must_not_contain"], case["title"]] if text in item["text"]
    ] == []
    assert (item["kind"], item["title"]) == ("article", case["title"])
    assert (item["published"] or "")[:10] == case.get("date", "")
