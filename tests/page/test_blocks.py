import pytest

from famex_scrapy.page.blocks import read_blocks
from famex_scrapy.page.cleaning import cleaned
from famex_scrapy.page.page import Page, ParsedPage
from famex_scrapy.page.tree import Tree


def clean_tree(html, url="https://a.example/"):
    return cleaned(Tree(url, html))


def parsed_page(html, url="https://a.example/"):
    return ParsedPage(Page(url, html))


def blocks(html):
    return read_blocks(clean_tree(html).body).texts


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (
            "<p>One <b>bold</b> and <a href=x>linked</a> sentence.",
            ["One bold and linked sentence."],
        ),
        ("<p>总投资<b>860</b>万元，<span>其余</span><o:p></o:p>部分", ["总投资860万元，其余部分"]),
        ("<p>第一行\r\n    第二行 <b>粗\n体</b>\n字", ["第一行第二行 粗体字"]),
        ("<p>one\nline, 한국어\n문장", ["one line, 한국어 문장"]),
        ("<p>a<!-- note -->b<img src=x.png>c<script>1</script>d", ["abcd"]),
        ("<p>\u3000\u3000缩进&nbsp; 的\x08段落\u200b", ["缩进 的段落"]),
        ("a<br>b<div>c</div>d<hr>e", ["a", "b", "c", "d", "e"]),
        ("<span>a<br>b</span>c", ["a", "bc"]),
        ("<table><tr><th>a<td>b<tr><td><ul><li>c<li>d</ul></table>", ["a", "b", "c", "d"]),
        ("<pre>\n\n  if x:\n      <b>go</b>()\n\n</pre>", ["  if x:\n      go()"]),
        ("<pre><div>a</div><div>  b</div>c<br>  d</pre>", ["a\n  b\nc\n  d"]),
        ("<p>漢<ruby>字<rt>じ</rt></ruby>", ["漢字"]),
    ],
)
def test_blocks_split_where_a_browser_breaks_the_line(html, expected):
    assert blocks(html) == expected


@pytest.mark.parametrize(
    "unseen",
    [
        "<script>x</script>",
        "<style>x</style>",
        "<noscript><p>x</p></noscript>",
        "<template><p>x</p></template>",
        "<select><option>x</select>",
        "<svg><text>x</text></svg>",
        "<iframe>x</iframe>",
        "<p hidden>x</p>",
        '<p style="color: red; DISPLAY : NONE">x</p>',
        '<p style="visibility:hidden">x</p>',
        '<span class="sr-only">x</span>',
    ],
)
def test_scripts_and_hidden_text_stay_out(unseen):
    assert blocks(f'<p style="display: block">shown</p>{unseen}') == ["shown"]


def test_an_article_that_a_script_reveals_stays():
    text = "Revealed once the page has loaded. " * 10
    assert blocks(f'<p>Menu</p><div style="visibility: hidden">{text}</div>')[1] == text.strip()
