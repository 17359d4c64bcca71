"""Authors, headlines and languages of pages in Latin letters."""

import csv
import io
import json
from xml.etree import ElementTree

import pytest
from scrapy.exporters import CsvItemExporter, XmlItemExporter

from famex_scrapy import extract
from famex_scrapy.fields.credits import names_in
from tests import sites


def item_of(top="", after="", head="", **options):
    page = f"{head}<article>{top or '<h1>Rain at last</h1>'}<p>{sites.body(1)}</p><p>{sites.body(2)}</p></article>{after}"
    return extract([("https://a.example/1", page)], **options)[0]


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("By Ann Reed, Bo Lund and Cy Orr", ["Ann Reed", "Bo Lund", "Cy Orr"]),
        ("Von Ann Reed am 16.11.2022", ["Ann Reed"]),
        ("Ann Reed, Senior Editor | March 3, 2026", ["Ann Reed"]),
        ("Ann Reed Staff Writer", ["Ann Reed"]),
        ("Ann Reed Feb 3, 2026", ["Ann Reed"]),
        ("Ann Reed (@ann)", ["Ann Reed"]),
        ("Reed, Ann", ["Ann Reed"]),
        ("林小青、周远", ["林小青", "周远"]),
        ("View all posts", []),
    ],
)
def test_a_byline_gives_names_only(byline, names):
    assert names_in(byline) == names


@pytest.mark.parametrize(
    "place",
    [
        "<aside>{}</aside>",
        '<div id="comments">{}</div>',
        '<div itemscope itemtype="https://schema.org/Comment">{}</div>',
    ],
)
def test_no_author_or_date_comes_from_a_sidebar_or_a_comment(place):
    marked = '<span class="author" itemprop="author">A Visitor</span> <time datetime="2026-01-01">1 January 2026</time>'
    item = item_of(after=place.format(marked))
    assert (item["author"], item["published"]) == (None, None)


@pytest.mark.parametrize(
    "example",
    ["<pre>File created: 2008-08-08</pre>", "<div>&lt;built&gt;27 Apr 2006&lt;/built&gt;</div>"],
)
def test_no_date_comes_from_an_example_of_code(example):
    item = item_of(f"<h1>Rain at last</h1><p>{sites.paragraphs(5)[0]}</p><h2>Example</h2>{example}")
    assert item["published"] is None


def test_microdata_gives_the_author_and_the_date():
    item = item_of(
        '<h1>Rain at last</h1><span itemprop="author"><meta itemprop="name" content="Ann Reed"></span>'
        '<meta itemprop="dateModified" content="2026-05-06"><time itemprop="datePublished" datetime="2026-03-04">Wednesday</time>'
    )
    assert (item["author"], item["published"]) == ("Ann Reed", "2026-03-04")


@pytest.mark.parametrize(
    "top",
    [
        '<h1><span class="kicker">Weather</span> Rain at last</h1>',
        "<h1>Rain at last <time>3 March 2026</time></h1>",
        "<h1>Rain at last<ul><li><a href=#a>Monday</a><li><a href=#b>Tuesday</a></ul></h1>",
        '<h1><a href="/">The Valley Post</a></h1><h2>Rain at last</h2>',
        "<h1>Rain at la&shy;st</h1>",
    ],
    ids=range(5),
)
def test_the_title_is_the_visible_headline_alone(top):
    assert (
        item_of(top, head="<title>Rain at last - The Valley Post</title>")["title"]
        == "Rain at last"
    )


def test_a_technical_page_leans_on_its_family():
    pages = sites.articles(range(11)) + sites.articles(
        [20], content="<p>Constructeur de table: parse, format, transform date</p>"
    )
    assert {item["language"] for item in extract(pages)} == {"en"}


@pytest.mark.parametrize(
    ("declared", "code"), [("de-AT", "de"), ("deu", "de"), ("iw", "he"), ("zxx", None)]
)
def test_a_declared_language_is_given_in_two_letters(declared, code):
    (item,) = extract([("https://a.example/", f'<html lang="{declared}"><p>1234 5678')])
    assert item["language"] == code


@pytest.mark.parametrize(
    ("kind", "read"),
    [
        (XmlItemExporter, lambda data: ElementTree.fromstring(data).findtext("linked_data")),
        (
            CsvItemExporter,
            lambda data: next(csv.DictReader(io.StringIO(data.decode())))["linked_data"],
        ),
    ],
)
def test_linked_data_is_the_pages_objects_and_json_in_flat_feeds(kind, read):
    things = [{"@type": "Recipe", "a <b>": [1, None]}, {"@type": "Person"}]
    item = item_of(
        head=f'<script type="application/ld+json">{json.dumps(things)}</script>',
        formats=["linked_data"],
    )
    kind(file := io.BytesIO()).export_item(item)
    assert item["linked_data"] == json.loads(read(file.getvalue())) == things
