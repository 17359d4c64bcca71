"""What a page states of itself, and its body's links and embeds."""

import pytest

from famex_scrapy import extract
from famex_scrapy.options import STATED
from tests import sites

SHARED = '<meta name="description" content="The town\'s paper"><meta name="keywords" content="town,news"><meta property="og:image" content="/crest.png">'


def with_head(n, head):
    return sites.article(n).replace("</head>", f"{head}</head>")


def test_a_page_gives_what_its_head_states():
    head = (
        '<meta property="og:description" content="A fair &amp;amp; a race"><link rel="canonical" href="/fair">'
        '<meta property="article:modified_time" content="2026-04-02T10:00:00Z"><meta property="og:image" content="/fair.jpg">'
        '<meta property="article:tag" content="Fair"><meta property="article:tag" content="Race">'
    )
    (item,) = extract([("https://town.example/a/1.html", with_head(1, head))], formats=STATED)
    assert [item[name] for name in STATED] == [
        "A fair & a race",
        "https://town.example/fair",
        "2026-04-02T10:00:00+00:00",
        ["Fair", "Race"],
        "https://town.example/fair.jpg",
    ]


@pytest.mark.parametrize("method", ["auto", "dictionary"])
def test_what_the_whole_site_shares_is_no_pages_own_even_in_a_later_run(method, tmp_path):
    options = {"formats": STATED, "method": method, "store": tmp_path / "store"}
    items = extract(sites.articles(range(15), page=with_head, head=SHARED), **options)
    items += extract(sites.articles([20], page=with_head, head=SHARED), **options)
    assert {(i["description"], i["lead_picture"], len(i["tags"])) for i in items} == {
        (None, None, 0)
    }


def test_links_and_embeds_are_the_bodys_alone():
    content = (
        f'<p>{sites.paragraphs(1)[0]} See <a href="/plan">the plan</a> and <a href="#top">above</a>.</p>'
        '<video title="The launch"><source src="/launch.mp4"></video><iframe src="https://ads.example/ad/1"></iframe>'
        f"<p>{sites.paragraphs(1)[1]}</p>"
    )
    (item,) = extract(sites.articles([1], content=content), formats=["links", "embeds", "markdown"])
    assert item["links"] == [{"url": "https://town.example/plan", "label": "the plan"}]
    assert item["embeds"] == [{"url": "https://town.example/launch.mp4", "label": "The launch"}]
    assert "[The launch](https://town.example/launch.mp4)" in item["markdown"]
    assert "launch" not in item["text"]
