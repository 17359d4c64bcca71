"""A template names the sources that its site uses, and a page that has more is searched."""

from famex_scrapy import extract
from tests import sites

STATED = '<meta name="author" content="Wren Halloway"></head>'


def unsigned(n, line=""):
    return sites.article(n, after=line).replace(" by Ann Example", "")


def last_item(page, known=unsigned):
    return extract([*sites.articles(range(20), page=known), *sites.articles([50], page=page)])[-1]


def test_a_byline_that_the_site_has_never_had_is_found():
    def signed(n):
        return unsigned(n).replace("</h1>", "</h1><p>By Wren Halloway</p>")

    item = last_item(signed)
    assert (item["author"], item["text"]) == ("Wren Halloway", sites.body(50))


def test_a_page_without_the_sites_usual_source_is_searched():
    item = last_item(lambda n: unsigned(n).replace("</head>", STATED), known=sites.article)
    assert item["author"] == "Wren Halloway"


def test_a_source_that_some_pages_use_stays_in_the_plan():
    def page(n):
        return unsigned(n).replace("</head>", STATED) if n % 5 == 0 else unsigned(n)

    authors = [item["author"] for item in extract(sites.articles(range(60), page=page))]
    assert authors == [None if n % 5 else "Wren Halloway" for n in range(60)]


def test_a_bodys_footnotes_are_kept_where_they_stand_outside_its_container():
    def page(n):
        text = f'<p>{sites.body(n)}<sup><a href="#fn1">1</a></sup></p>'
        note = '<ol class="footnotes"><li id="fn1">As the minutes have it.</li></ol>'
        return sites.article(n, text, after=note)

    assert "As the minutes have it." in last_item(page, known=sites.article)["text"]
