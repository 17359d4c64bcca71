import tempfile

import pytest
from scrapy.http import HtmlResponse

from famex_scrapy import BodyItem, Extractor, OptionError, extract
from famex_scrapy.options import FORMATS, ITEM_FIELDS, Options
from famex_scrapy.template import slots
from tests import sites


def test_items_come_in_input_order_from_pairs_and_responses():
    pairs = [
        page for n in range(12) for host in "ab" for page in sites.articles([n], f"{host}.example")
    ]
    items = extract(pairs)
    assert [item["url"] for item in items] == [url for url, _ in pairs]
    assert extract(HtmlResponse(url, body=html.encode()) for url, html in pairs) == items


def test_an_item_has_every_field_and_only_the_formats_asked_for():
    assert set(extract(sites.articles([1]))[0]) == set(ITEM_FIELDS) - {"parts"}
    item = extract(sites.articles([1]), formats=FORMATS, join_pages=True)[0]
    assert set(item) == set(BodyItem.fields) - {"files", "images"}


def test_drop_leaves_out_what_it_names():
    pages = [*sites.articles(range(3)), *sites.articles([1], "b.example")]
    pages += [("https://town.example/", sites.listing(range(20))), ("https://town.example/e", "")]
    for reason, position in (("duplicate", 3), ("listing", 4), ("empty", 5)):
        kept = [item["url"] for item in extract(pages, drop=[reason])]
        assert kept == [url for at, (url, _) in enumerate(pages) if at != position]


@pytest.mark.parametrize("position", [4, 11])
def test_a_page_that_makes_extraction_raise_is_refused_alone(monkeypatch, position):
    def read_credits(clues):
        if clues.tree.url.endswith(f"/{position}.html"):
            raise ZeroDivisionError("odd page")
        return {}

    monkeypatch.setattr(slots, "read_credits", read_credits)
    items = extract(sites.articles(range(13)))
    bad = items.pop(position)
    assert (bad["kind"], bad["error"]) == (
        "refused",
        "extraction failed: ZeroDivisionError: odd page. Please report this page",
    )
    assert [item["text"] for item in items] == [sites.body(n) for n in range(13) if n != position]


def test_without_a_store_no_file_is_left(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert len(extract(sites.articles(range(12)))) == 12
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "pages", [["<p>no URL</p>"], [("https://a.example/", None)], [(None, "<p>")]]
)
def test_a_wrong_kind_of_page_is_a_type_error(pages):
    with pytest.raises(TypeError, match=r"URL|url"):
        extract(pages)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"family_size": 0}, "family_size is 0, but must be a whole number from 1"),
        ({"family_size": 2.5}, "family_size is 2.5"),
        ({"max_wait": "soon"}, "max_wait is 'soon', but must be a number of seconds"),
        ({"method": "best"}, "must be one of auto, dictionary, punctuation"),
        ({"formats": ["pdf"]}, "any of text, blocks"),
        ({"duplicates": "maybe"}, "True or False"),
        ({"similarity": float("nan")}, "similarity is nan"),
        ({"selectors": {"a.example": {"bdy": "p"}}}, "bdy.*body"),
        ({"store": "postgres://me:secret@db/x"}, r"store is 'postgres://\*\*\*@db/x'"),
        ({"drop": ["duplicate"], "duplicates": False}, "duplicates is off"),
        ({"family_sise": 3}, "family_sise is not an option. Did you mean family_size?"),
        ({"fields": {"text": "body"}}, "only in a crawl"),
    ],
)
def test_a_wrong_option_names_itself_its_value_and_what_is_allowed(options, message):
    with pytest.raises(OptionError, match=message):
        Extractor(**options)


def test_settings_may_be_strings_as_on_a_command_line():
    settings = {
        "FAMEX_FAMILY_SIZE": "4",
        "FAMEX_FORMATS": "text, HTML",
        "FAMEX_DUPLICATES": "False",
    }
    options = Options.from_settings(settings | {"FAMEX_FIELDS": '{"markdown": "body"}', "OTHER": 1})
    assert (options.family_size, options.duplicates, options.wanted) == (
        4,
        False,
        ("markdown", "html"),
    )
