import pytest

from famex_scrapy import extract
from famex_scrapy.options import METHODS
from tests import sites


@pytest.mark.parametrize("method", METHODS)
def test_every_item_has_a_confidence(method):
    odd = [("https://town.example/", sites.listing(range(20))), ("https://town.example/e", "")]
    items = extract([*sites.articles(range(12)), *odd], method=method)
    assert all(0 < item["confidence"] < 1 for item in items[:-1])
    assert items[-1]["confidence"] == 0


def test_a_learned_site_is_surer_than_a_lone_page_with_rival_texts():
    rivals = "".join(
        f'<div class="{name}"><p>{sites.body(name)}</p><a href="/">More on this</a></div>'
        for name in ("left", "offer", "item")
    )
    *learned, lone = extract([*sites.articles(range(12)), ("https://b.example/", rivals)])
    assert lone["confidence"] < 0.9 < min(item["confidence"] for item in learned)
