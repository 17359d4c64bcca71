"""A page's text stays text in every field and format, and breaks no feed."""

import io
import json
from html import escape
from xml.etree import ElementTree

import turbohtml
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from scrapy.exporters import JsonLinesItemExporter, XmlItemExporter

from famex_scrapy import extract
from famex_scrapy.cli.writers import markdown_writer
from famex_scrapy.options import FORMATS
from tests import sites

# The page has no <u>, no rule and no link to evil.example, so each must have come from its text.
PIECES = [
    *("<u>", "[x](//evil.example)", "![x](//evil.example)", "<http://evil.example>", "***", "---"),
    *("\r", "\n", "\r\n", "\x0b", "\x0c", "\x85", "\u2028", "\t", " ", "    "),
    *("\x01", "\x1b", "\x7f", "\ud800", "\ufffe", "\uffff"),
    *("`", "```", "~~~", "\\", "]", ")", "|", '"', "&lt;", "$", "$$", "word"),
]
PLACES = [
    *("<p>{}</p>", "<h2>{}</h2>", "<pre>{}</pre>", "<p><code>{}</code></p>", "<p><b>{}</b>a</p>"),
    *("<blockquote><pre>{}</pre></blockquote>", "<ul><li>a<pre>{}</pre><li>{}</ul>"),
    *("<dl><dt>{}<dd>{}</dl>", "<p>a<sup>{}</sup>b<sub>{}</sub></p>", "<p>a<br>{}</p>"),
    "<table><caption>{}</caption><tr><th>a<th>{}<tr><td>{}<td><code>{}</code></table>",
    '<p><img src="a.jpg?{}" alt="{}" title="{}"> <a href="a.pdf?{}" title="{}">{}</a></p>',
    '<p><a href="mailto:{}">a</a></p>',
    '<pre class="language-{}">a</pre>',
    '<p>`a` <span data-tex="{}">a</span>{} `b`</p>',
    "<table><tr><th>a<th>b<tr><td>$$ x^2 {} $$<td>{}</table>",
    '<p>a<sup><a href="#n">1</a></sup>{}</p><p id="n">a {}</p>',
]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)


def item_with(text, place):
    written = escape(text).replace("\r", "&#13;")
    data = json.dumps({"@type": "Article", "author": text, "headline": text}).replace(
        "<", "\\u003c"
    )
    head = "".join(
        f'<meta name="{name}" content="{written}">' for name in ("og:title", "contentsource")
    )
    head += f'<title>{written}</title><script type="application/ld+json">{data}</script>'
    body = f"<p>{sites.body(1)}</p>{place.replace('{}', written)}<p>{sites.body(2)}</p>"
    return extract([(f"https://a.example/{text}", head + body)], formats=FORMATS)[0]


@settings(max_examples=600)
@given(texts, st.sampled_from(PLACES))
def test_text_becomes_no_markup(text, place):
    item = item_with(text, place)
    rendered = MarkdownIt("gfm-like", {"linkify": False}).render(item["markdown"])
    for html in (item["html"], rendered):
        live = turbohtml.parse(html).select('u,hr,[href^="//"],[src^="//"],[href^="http://evil"]')
        assert live == [], item["markdown"]


@settings(max_examples=150)
@given(texts, st.sampled_from(PLACES))
def test_text_breaks_no_feed_and_no_front_matter(tmp_path_factory, text, place):
    item = item_with(text, place)
    for kind, read in (
        (XmlItemExporter, ElementTree.fromstring),
        (JsonLinesItemExporter, json.loads),
    ):
        exporter = kind(file := io.BytesIO(), encoding="utf-8")
        exporter.start_exporting()
        exporter.export_item(item)
        exporter.finish_exporting()
        assert len(read(file.getvalue()))
    markdown_writer(folder := tmp_path_factory.mktemp("markdown"))(item)
    (path,) = folder.rglob("*.md")
    front = yaml.safe_load(path.read_bytes().split(b"\n---\n")[0])
    assert front == {name: item[name] for name in front}
    assert front.get("title") == item["title"]
