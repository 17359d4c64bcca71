import pytest

from famex_scrapy import extract
from famex_scrapy.options import FORMATS
from tests import sites


def item_with(markup, url="http://a.example/x/y", head="", **options):
    page = head + sites.article(1, f"<p>{sites.body(1)} {markup}</p>")
    return extract([(url, page)], formats=FORMATS, **options)[0]


@pytest.mark.parametrize(
    ("target", "url"),
    [
        (r"..\files\b.pdf", "http://a.example/files/b.pdf"),
        (r"\\b.example\b.pdf", "http://b.example/b.pdf"),
        ("HTTP://B.example:80/c/../b.pdf", "http://b.example/b.pdf"),
        (" b.pdf ", "http://a.example/x/b.pdf"),
        ("b.pdf;jsessionid=1", "http://a.example/x/b.pdf;jsessionid=1"),
        ("//例子.example/表 1.pdf", "http://xn--fsqu00a.example/%E8%A1%A8%201.pdf"),
    ],
)
def test_a_link_resolves_as_in_a_browser(target, url):
    item = item_with(f'<a href="{target}">Plan</a>')
    assert (item["file_urls"], f"({url})" in item["markdown"]) == ([url], True)


@pytest.mark.parametrize(
    ("head", "target"),
    [
        ("", "file:///srv/b"),
        ("", " FILE:/srv/b"),
        ("", "fi&#10;le:b"),
        ('<base href="file:///srv/">', "b"),
    ],
)
def test_a_remote_page_names_no_local_file(head, target):
    item = item_with(f'<a href="{target}.csv">List</a> <img src="{target}.jpg">', head=head)
    assert "file:" not in str(dict(item)).lower()


def test_a_saved_page_names_its_neighbours():
    item = item_with('<a href="b.csv">List</a>', "file:///srv/a.html")
    assert item["file_urls"] == ["file:///srv/b.csv"]


@pytest.mark.parametrize("given", ["例子.example", "xn--fsqu00a.example"])
@pytest.mark.parametrize("host", ["www.例子.example", "xn--fsqu00a.example:8080"])
def test_selectors_match_an_international_host_in_both_spellings(given, host):
    assert (
        item_with("", f"http://{host}/", selectors={given: {"body": "p"}})["method"] == "selector"
    )


def test_an_endless_base_is_not_repeated_in_every_link():
    head = f'<base href="http://a.example/{"x" * 100_000}/">'
    assert item_with('<a href="b.pdf">Plan</a>', head=head)["file_urls"] == [
        "http://a.example/x/b.pdf"
    ]
