import pytest

from famex_scrapy.page.cleaning import cleaned
from famex_scrapy.page.tree import Tree
from famex_scrapy.template.check import Doubt
from famex_scrapy.template.reading import read
from famex_scrapy.template.template import SiteFacts, Template, match
from tests import sites

BOILERPLATE = {sites.DISCLAIMER, "Today is 0-0-0", "Published 0-0-0 by Ann Example", "Next:"}
TEMPLATE = Template(
    "div.text",
    headline="h1",
    drop={"div.share": 200},
    asides={"div#comments": 900},
    names=frozenset({".text", ".share"}),
    site=SiteFacts(frozenset(BOILERPLATE)),
)
OWN = f"<p>{sites.body(1)}</p>"
LINKS = "".join(f'<a href="/{n}">{sites.headline(n + 20)}</a>' for n in range(9))


def other(count):
    return "".join(f"<p>{text}</p>" for text in sites.paragraphs(50, count))


@pytest.mark.parametrize(
    ("html", "doubt"),
    [
        (sites.article(1), None),
        (sites.article(1, after=LINKS), None),
        (sites.article(1, after=f'<div id="comments">{other(3)}</div>'), None),
        (sites.article(1, f'{OWN}<div class="new">{other(1)}</div>'), None),
        (sites.article(1, "<img src=poster.jpg>"), None),
        (sites.article(1, after=other(1)), Doubt.UNEXPLAINED),
        (sites.article(1, OWN * 200, after=other(2)), Doubt.UNEXPLAINED),
        (sites.article(1, after=f'<div id="comments">{other(9)}</div>'), Doubt.UNEXPLAINED),
        (sites.article(1, f'{OWN}<div class="share">{other(3)}</div>'), Doubt.UNEXPLAINED),
        (sites.article(1, after="<p>make it</p>"), None),
        (sites.article(1, after="<pre>make it</pre>"), Doubt.UNEXPLAINED),
        (sites.article(1, ""), Doubt.EMPTY),
        (sites.article(1, f'{OWN}<div class="new">{LINKS}</div>'), Doubt.NEW_SLOT),
        (sites.article(1).replace("h1>", "h2>"), Doubt.NO_HEADLINE),
    ],
    ids=range(14),
)
def test_each_rare_unlinked_string_must_be_explained(html, doubt):
    bare, clean = Tree("https://town.example/", html), cleaned(Tree("https://town.example/", html))
    before = clean.body.html
    assert [read(match(tree, TEMPLATE), ()).check.doubt for tree in (bare, clean)] == [doubt] * 2
    assert clean.body.html == before


def test_a_page_with_two_containers_has_another_layout():
    tree = Tree("https://town.example/", sites.article(1, after='<div class="text">More</div>'))
    assert match(tree, TEMPLATE) is None
