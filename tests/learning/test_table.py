from hypothesis import given
from hypothesis import strategies as st

from famex_scrapy.learning.table import block_table
from famex_scrapy.page.blocks import read_blocks
from famex_scrapy.page.text import tidy
from tests.page.test_blocks import parsed_page
from tests.test_properties import PIECES

URL = "https://a.example/1.html"


def test_each_block_has_its_holder_and_its_links():
    table = block_table(
        parsed_page(
            '<div class="a"><p>Read <a href="/2.html">this</a></p></div>'
            '<div><font class="t">Headline</font><br><a href="/f.pdf">Plan</a><br>'
            '<a href="https://b.example/">Away</a><br><a href="#top">Up</a></div>',
            URL,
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
    tree = (page := parsed_page(html, URL)).clean_tree
    before = tree.body.html
    blocks = read_blocks(tree.body)
    if not tree.is_blank:
        assert block_table(page).texts == blocks.texts
    assert tree.body.html == before
    places = [blocks.span(range(at, at + 1)) for at in range(len(blocks.texts))]
    spans = [tree.body.text[place.start : place.stop] for place in places]
    assert [tidy(span).replace(" ", "") for span in spans] == [
        tidy(text).replace(" ", "") for text in blocks.texts
    ]
