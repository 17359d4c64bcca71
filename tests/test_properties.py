"""Whatever the HTML, each page gives one item, and extraction doesn't raise."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from famex_scrapy import extract
from famex_scrapy.options import FORMATS, METHODS
from sample_project.sites import blog, county
from tests import sites

TAGS = "a b base body br div font form frameset h1 h2 html img li math o:p p pre select span svg table td time title tr ul xmp"
ATTRIBUTES = [
    "",
    " class=text",
    ' class="a:b 1 \\"',
    " id=x",
    " hidden",
    " href=a.pdf",
    ' href="http://["',
    " src=//",
    " src=//例子和更多的字.测试.example.cn/a",
    " href=http://ａ例ß子xn--.İ/a.doc",
    " rowspan=99999",
]
TEXTS = [
    "Text. ",
    "中文。\n",
    " ",
    "\0",
    "\x08",
    "\u200b",
    "\ud800",
    "&#0;",
    "<!--",
    "作者：",
    "2026-13-45",
    "1 May 2026",
    "😀",
    "\x1c",
]
PIECES = [f"<{tag}{attribute}>" for tag in TAGS.split() for attribute in ATTRIBUTES]
PIECES += [f"</{tag}>" for tag in TAGS.split()] * 3 + TEXTS * 20
REAL_PAGES = [*blog.pages().values(), *county.pages().values()]


def mangled(html, chance):
    for _ in range(chance.randrange(6)):
        start = chance.randrange(len(html) + 1)
        end = start + chance.choice([0, 1, 20, 300, 9999])
        html = (
            html[:start]
            + chance.choice([*chance.choices(PIECES), "", html[start:end] * 2])
            + html[end:]
        )
    return html


def check(htmls, method, **options):
    pages = [(f"https://a.example/{n}", html) for n, html in enumerate(htmls)]
    items = extract(pages, method=method, formats=FORMATS, family_size=3, **options)
    assert [item["url"] for item in items] == [url for url, _ in pages]
    for item in items:
        assert not (item["error"] or "").startswith("extraction failed"), item["error"]
        assert "\0" not in item["text"]
    return items


@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), max_size=6),
    st.sampled_from(METHODS),
)
def test_generated_html_gives_one_item_a_page(htmls, method):
    check(htmls, method)


@settings(max_examples=40)
@given(st.integers(), st.sampled_from(METHODS))
def test_mangled_html_gives_one_item_a_page(seed, method):
    chance = random.Random(seed)
    check([mangled(html, chance) for html in chance.sample(REAL_PAGES, 10)], method)


@settings(max_examples=15)
@given(st.permutations(range(16)))
def test_the_crawl_order_does_not_change_a_body(order):
    assert [item["text"] for item in extract(sites.articles(order))] == list(map(sites.body, order))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "html",
    [
        "<div>" * 30_000 + "The end.",
        "<p>Some words." * 20_000 + "<p>The end.",
        "<p>" + "字" * 300_000 + "The end.",
    ],
    ids=["nesting", "siblings", "no punctuation"],
)
def test_an_extreme_page_keeps_its_text(html, method):
    assert check([html], method)[0]["text"].endswith("The end.")
