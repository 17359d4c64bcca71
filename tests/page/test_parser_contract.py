"""What we rely on in turbohtml. Run these first when raising its version."""

import turbohtml

from tests.page.test_blocks import blocks


def test_unclosed_font_tags_lose_no_text():
    assert len(blocks("".join(f"<p><font>paragraph {n}" for n in range(3000)))) == 3000


def test_text_after_an_early_end_of_html_is_kept():
    assert blocks("<html><body><p>before</p></body></html><p>after</p>") == ["before", "after"]


def test_deeply_nested_tables_keep_their_text():
    assert blocks("<table><tr><td>" * 300 + "deep") == ["deep"]


def test_the_tree_has_a_bounded_depth():
    deepest = turbohtml.parse("<div>" * 30_000 + "x").select("div")[-1]
    assert len(list(deepest.ancestors)) < 600


def test_no_nul_reaches_a_text():
    document = turbohtml.parse("<p>a\0b&#0;c<pre>\0</pre><xmp>\0</xmp><math>\0</math>")
    assert "\0" not in document.text


def test_two_handles_on_one_element_are_equal():
    document = turbohtml.parse("<p>a</p><p>a</p>")
    assert len({*document.select("p"), *document.select("p")}) == 2
