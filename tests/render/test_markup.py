import html

import pytest
import turbohtml
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from famex_scrapy import extract
from tests import sites

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def rendered(content):
    selectors = {"town.example": {"body": "div.text"}}
    pages = sites.articles([1], content=content)
    return extract(pages, formats=["markdown", "html"], selectors=selectors)[0]


def test_markdown_keeps_the_bodys_structure():
    item = rendered(
        '<h2>Plan</h2><p>See <a href="../b.html">the <b>map</b></a>.</p><ol><li>dig<li>fill</ol>'
        "<pre>if x:\n    <span>go</span>()</pre><p><img src=p.jpg alt=Site></p>"
        "<table><tr><th>Seed<th>Count<tr><td>Bean<td>18</table>"
    )
    assert item["markdown"] == (
        "## Plan\n\nSee [the **map**](https://town.example/b.html).\n\n1. dig\n2. fill\n\n"
        "```\nif x:\n    go()\n```\n\n![Site](https://town.example/a/p.jpg)\n\n"
        "| Seed | Count |\n| --- | --- |\n| Bean | 18 |"
    )


def test_layout_tables_are_unwrapped_and_data_tables_in_them_stay():
    item = rendered(
        "<table><tr><td>Left<td><p>Right</p><table><tr><td>a<td>b<tr><td>1<td>2</table></table>"
    )
    assert item["markdown"] == "Left\n\nRight\n\n| a | b |\n| --- | --- |\n| 1 | 2 |"
    assert item["html"].count("<table>") == 1


def test_merged_cells_keep_their_columns():
    item = rendered("<table><tr><th>A<th>B<tr><td rowspan=2>x<td>1<tr><td>2</table>")
    last_row = turbohtml.parse(MARKDOWN.render(item["markdown"])).select("tr")[-1]
    assert last_row.select("td")[1].text == "2"


def test_a_source_line_break_adds_no_space_to_chinese():
    item = rendered("<p>第一行\n  第二行\n<font>第三行</font></p>")
    assert (item["markdown"], item["html"]) == ("第一行第二行第三行", "<p>第一行第二行第三行</p>")


def test_the_html_is_sanitised():
    item = rendered(
        '<p onclick="x()" style="color:red" class=a>One <a href="javascript:x()">two</a>'
        '<img src="x.png" onerror="x()"><script>x()</script></p><form><input value=1>three</form>'
    )
    assert item["html"] == '<p>One two<img src="https://town.example/a/x.png"></p><p>three</p>'


@given(
    st.lists(
        st.sampled_from([*"ab1 *_`#>-+=|[]()!\\<&;~.:/", "<b>", "&lt;", "1. ", "```"]), min_size=1
    )
)
def test_a_pages_text_never_becomes_markup(parts):
    text = "x" * (not "".join(parts).strip()) + " ".join("".join(parts).split())
    escaped = html.escape(text)
    item = rendered(
        f"<p>{escaped}</p><h2>{escaped}</h2><table><tr><th>{escaped}<th>b<tr><td>c<td>d</table>"
    )
    for markup in (item["html"], MARKDOWN.render(item["markdown"])):
        body = turbohtml.parse(markup).find("body")
        assert {e.tag for e in body.iter_elements()} <= {
            "p",
            "h2",
            "table",
            "thead",
            "tbody",
            "tr",
            "th",
            "td",
        }
        assert [element.text for element in body.select("p,h2,th")] == [text, text, text, "b"]


@pytest.mark.parametrize("method", ["auto", "dictionary", "punctuation"])
def test_every_format_holds_the_same_body(method):
    def page(n):
        text = "".join(f"<p>{text}</p>" for text in sites.paragraphs(n))
        return sites.article(n, f"{text}<p>Thanks for reading, and see you next week.</p>")

    formats = ["blocks", "markdown", "html"]
    for item in extract(sites.articles(range(12), page=page), method=method, formats=formats):
        assert item["text"] == "\n".join(item["blocks"])
        for markup in (item["html"], MARKDOWN.render(item["markdown"])):
            assert "".join(turbohtml.parse(markup).text.split()) == "".join(item["text"].split())
