"""Walls are named, and give no text. Real articles that speak of them stay articles."""

import json

import pytest

from famex_scrapy import extract
from tests import sites

SITE = sites.articles(range(12))
TEASER = sites.paragraphs(99)[0]


def bare(title, text):
    return f"<title>{title}</title><h1>{title}</h1><p>{text}</p>"


def in_frame(title, text):
    return sites.framed(title, f'<div class="note"><h1>{title}</h1><p>{text}</p></div>')


def last_item(html, before=SITE, **options):
    return extract([*before, ("https://town.example/a/99.html", html)], **options)[-1]


@pytest.mark.parametrize("before", [[], SITE], ids=["alone", "learned"])
@pytest.mark.parametrize(
    ("html", "obstacle"),
    [
        (bare("403 Forbidden", "nginx"), "blocked"),
        (
            bare("提示", "您的访问被拦截，可能对网站造成安全威胁。如有疑问，请联系管理员。"),
            "blocked",
        ),
        (
            bare("Hetki", "Odota hetki, ole hyvä.") + "<script>window._cf_chl_opt={}</script>",
            "blocked",
        ),
        (in_frame("系统提示", "您访问的页面不存在或已被删除。"), "not_found"),
        (in_frame("Seite nicht gefunden", "Vielleicht hilft Ihnen die Suche weiter."), "not_found"),
        (in_frame("404", "Sivua ei löytynyt."), "not_found"),
        (in_frame("内部通知", "该内容需要登录后查看。"), "login"),
        (
            in_frame(
                "Kirjaudu", 'Anna tunnuksesi ja salasanasi, ole hyvä. <input type="password">'
            ),
            "login",
        ),
        ("<title>Town</title><div id=app></div><script src=app.js></script>", "javascript"),
    ],
    ids=range(9),
)
def test_a_wall_is_named_and_empty(html, obstacle, before):
    item = last_item(html, before)
    assert (item["obstacle"], item["kind"], item["text"]) == (obstacle, "empty", "")
    assert item["error"]


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Access denied", f"{TEASER} Some of us see access denied. {sites.paragraphs(98)[0]}"),
        ("系统维护通知", "3月1日系统升级，期间无法登录。请各单位提前做好安排。"),
        ("How to log in", "Open the portal, type your card's number, and press the green button."),
        ("Lost dog not found yet", "The search goes on tomorrow at nine, from the old bridge."),
    ],
)
def test_a_short_article_about_such_things_stays_one(title, text):
    item = last_item(sites.article(99, f"<p>{text}</p>", title=title))
    assert (item["obstacle"], item["text"]) == (None, text)


@pytest.mark.parametrize(
    ("request_", "obstacle"),
    [("Please log in to read the rest.", "login"), ("Subscribe to continue reading.", "paywall")],
)
def test_a_teaser_stays_without_the_request_under_it(request_, obstacle):
    item = last_item(sites.article(99, f"<p>{TEASER}</p><p>{request_}</p>"), formats=["markdown"])
    assert (item["obstacle"], item["text"], item["markdown"]) == (obstacle, TEASER, TEASER)


def test_paid_text_in_a_box_named_paywall_is_no_offer():
    item = last_item(sites.article(99, f'<div class="paywall"><p>{TEASER}</p></div>'))
    assert (item["obstacle"], item["text"]) == (None, TEASER)


@pytest.mark.parametrize(("page", "obstacle"), [(bare, "blocked"), (in_frame, "not_found")])
def test_one_tiny_text_under_many_urls_is_a_wall_in_any_language(page, obstacle):
    wall = page("Samahani", "Ukurasa huu haupatikani kwa sasa.")
    items = extract(SITE + sites.articles(range(90, 95), page=lambda _: wall))
    assert [item["obstacle"] for item in items] == [None] * 12 + [obstacle] * 5


def test_one_page_under_many_addresses_is_no_wall():
    page = in_frame("Opening hours", "We are open from nine to five.")
    items = extract(SITE + [(f"https://town.example/v{n}/hours?lang={n}", page) for n in range(5)])
    assert {item["text"] for item in items[12:]} == {"We are open from nine to five."}


def test_a_known_page_that_is_suddenly_tiny_and_bare_keeps_its_last_version(tmp_path):
    extract(SITE, store=tmp_path / "store")
    (wall,) = extract(
        [(SITE[3][0], bare("Subiri", "Jaribu tena baadaye."))], store=tmp_path / "store"
    )
    assert (wall["obstacle"], wall["change"]) == ("blocked", None)
    assert extract(SITE[3:4], store=tmp_path / "store")[0]["change"] == "unchanged"


BLOCKS = [{"children": [{"text": text}]} for text in sites.paragraphs(99)]
MARKUP = json.dumps("".join(f"<p>{text}</p>" for text in sites.paragraphs(99))).replace(
    "<", "\\u003C"
)


@pytest.mark.parametrize(
    "script",
    [
        f"<script>window.__NUXT__=(function(a){{return {{data:[{{id:a,html:{MARKUP}}}]}}}}(1))</script>",
        f'<script id="__NUXT_DATA__" type="application/json">[{{"html":1}},{MARKUP}]</script>',
        f'<script id="__NEXT_DATA__" type="application/json">{json.dumps({"body": BLOCKS})}</script>',
    ],
    ids=["Nuxt 2", "Nuxt 3", "blocks"],
)
def test_a_body_that_only_a_scripts_state_has_is_read(script):
    item = last_item(sites.framed("Story", f'<div id="__nuxt"></div>{script}'), [])
    assert (item["text"], item["obstacle"]) == (sites.body(99), None)


def test_the_state_of_a_listing_is_no_body():
    state = json.dumps({"posts": [{"html": sites.body(n)} for n in range(5)]})
    page = sites.framed(
        "News", f'<div id="__next"></div><script id="__NEXT_DATA__">{state}</script>'
    )
    assert last_item(page, [])["method"] != "linked_data"
