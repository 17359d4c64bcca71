"""A page about one product is an article with a price."""

import json

import pytest

from famex_scrapy import extract
from tests import sites


def product(price, head=""):
    text = f"<p>{sites.paragraphs(1)[0]}</p><button>Add to cart</button>"
    main = f'<div class="item"><h1>Oak stool</h1><div class="buy">{price}{text}</div></div>'
    return sites.framed("Oak stool", main).replace("</head>", f"{head}</head>")


def facts(html):
    (item,) = extract([("https://shop.example/stool", html)])
    return item["properties"]


@pytest.mark.parametrize(
    ("shown", "price", "currency"),
    [
        ("1.299,50 €", "1299.50", "EUR"),
        ("£1,299", "1299", "GBP"),
        ("1\xa0299 руб.", "1299", None),
        ("<del>$30.00</del> <ins>$24.90</ins>", "24.90", None),
        ("R$ 75<sup>10</sup>", "75.10", "BRL"),
        ("CHF 1’050.–", "1050", "CHF"),
    ],
)
def test_a_shown_price_is_digits_and_a_decimal_point(shown, price, currency):
    found = facts(product(f'<p class="price">{shown}</p>'))
    assert (found["price"], found.get("currency")) == (price, currency)


def test_a_stated_offer_comes_first():
    offer = {"price": 24.9, "priceCurrency": "usd", "availability": "https://schema.org/InStock"}
    data = json.dumps({"@type": "Product", "name": "Oak stool", "offers": [offer]})
    page = product(
        '<p class="price">$30</p>', f'<script type="application/ld+json">{data}</script>'
    )
    assert facts(page) == {"price": "24.9", "currency": "USD", "availability": "InStock"}


def test_a_shelf_of_products_is_a_listing_whose_entries_are_no_buttons():
    cards = "".join(
        f'<li><a href="/p/{n}"><img src="/{n}.jpg"></a><h2>{sites.headline(n)}</h2>'
        f'<span class="price">${n}.00</span><a href="/p/{n}">Add to cart</a></li>'
        for n in range(10, 22)
    )
    page = sites.framed("Stools", f"<h1>Stools</h1><ul>{cards}</ul>")
    (item,) = extract([("https://shop.example/category/stools", page)], formats=["entries"])
    assert (item["kind"], item["properties"]) == ("listing", {})
    assert [entry["title"] for entry in item["entries"]] == list(map(sites.headline, range(10, 22)))
