"""Pages whose text a script would draw."""

import json

import pytest

from famex_scrapy import extract
from tests import sites

FOOTER = f"<footer><p>{sites.body(9)}</p></footer><script src=app.js></script>"


def item_of(page):
    return extract([("https://a.example/1", page)])[0]


def linked(**values):
    return (
        f'<script type="application/ld+json">{json.dumps({"@type": "Article"} | values)}</script>'
    )


@pytest.mark.parametrize(
    "shell",
    [
        '<div id="root"></div>',
        "<noscript>Please enable JavaScript.</noscript>",
        '<h1>Shop</h1><div id="app">Loading…</div>',
    ],
)
def test_a_shells_footer_is_no_article(shell):
    item = item_of(shell + FOOTER)
    assert (item["kind"], item["text"], "needs JavaScript" in item["error"]) == ("empty", "", True)


@pytest.mark.parametrize(
    "text", ["The pool is closed on Monday, while its filters are being changed.", "Closed today."]
)
def test_a_short_page_that_also_asks_for_scripts_keeps_its_text(text):
    page = f"<noscript>Enable JavaScript.</noscript><h1>Pool</h1><p>{text}</p><script></script>"
    assert item_of(page)["text"] == text


@pytest.mark.parametrize("page", ["", f'<div id="app"></div>{FOOTER}'])
def test_a_body_that_only_linked_data_has_is_used(page):
    item = item_of(linked(articleBody=sites.body(1), datePublished="2026-01-02") + page)
    assert (item["text"], item["method"], item["published"]) == (
        sites.body(1),
        "linked_data",
        "2026-01-02",
    )


def test_a_body_that_the_page_shows_is_read_from_the_page():
    item = item_of(linked(articleBody=sites.body(1).replace("\n", " ")) + sites.article(1))
    assert (item["text"], item["method"]) == (sites.body(1), "page")
