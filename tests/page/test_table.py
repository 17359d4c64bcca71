from hypothesis import given
from hypothesis import strategies as st

from famex_scrapy.page.blocks import read_blocks
from famex_scrapy.page.table import block_table
from famex_scrapy.page.text import tidy
from famex_scrapy.page.tree import parse
from tests.test_properties import PIECES

URL = "https://a.example/1.html"


def test_each_block_has_its_holder_and_its_links():
    table = block_table(
        URL,
        parse(
            URL,
            '<div class="a"><p>Read <a href="/2.html">this</a></p></div>'
            '<div><font class="t">Headline</font><br><a href="/f.pdf">Plan</a><br>'
            '<a href="https://b.example/">Away</a><br><a href="#top">Up</a></div>',
        ),
    )
    assert table.texts == ["Read this", "Headline", "Plan", "Away", "Up"]
    holders = [table.outline.steps[row].css for row in table.outline.holders]
    assert holders == ["p", "font.t", *["div:nth-of-type(2)"] * 3]
    assert table.pointing.tolist() == [0.5, 0, 0, 0, 0]
    assert table.documents.tolist() == [0, 0, 1, 0, 0]
    assert table.linked.tolist() == [0.5, 0, 0, 1, 1]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_reading_changes_no_tree_and_each_block_knows_its_place(html):
    tree = parse(URL, html)
    before = tree.body.html
    blocks = read_blocks(tree.body)
    if not tree.is_blank:
        assert block_table(URL, tree).texts == blocks.texts
    assert tree.body.html == before
    spans = [tree.body.text[start:end] for start, end in blocks.spans]
    assert [tidy(span).replace(" ", "") for span in spans] == [
        tidy(text).replace(" ", "") for text in blocks.texts
    ]
