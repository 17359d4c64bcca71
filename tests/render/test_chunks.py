"""Chunks hold the whole body once, under their headings, and each is valid Markdown."""

import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from famex_scrapy import extract
from sample_project.sites import forum
from tests import sites

URL = "https://town.example/guide.html"
READER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def item_of(content, size=2000, formats=("chunks", "markdown")):
    page = sites.article(1, content, title="Guide")
    selectors = {"town.example": {"body": ".text"}}
    return extract([(URL, page)], formats=formats, chunk_size=size, selectors=selectors)[0]


def prose(seed, count=3):
    return "".join(f"<p>{text}</p>" for text in sites.paragraphs(seed, count))


def outline(item):
    return [(chunk["headings"], chunk["url"].removeprefix(URL)) for chunk in item["chunks"]]


def test_sections_have_their_paths_and_anchors():
    sphinx = (
        '<a class="toc-backref" href="#id1">Basics</a><a class="headerlink" href="#basics">¶</a>'
    )
    item = item_of(
        f'{prose(1)}<section id="basics"><h2>{sphinx}</h2>{prose(2)}'
        f'<a name="in depth"></a><h3><em>In</em> depth</h3>{prose(3)}</section><h2>Last</h2>{prose(4)}'
    )
    assert outline(item) == [
        (["Guide"], ""),
        (["Guide", "Basics"], "#basics"),
        (["Guide", "Basics", "In depth"], "#in%20depth"),
        (["Guide", "Last"], ""),
    ]
    assert "\n## Basics\n" in item["markdown"]
    assert "\n\n".join(chunk["markdown"] for chunk in item["chunks"]) == item["markdown"]


def test_small_neighbours_are_joined_and_a_heading_stays_with_its_text():
    small = "".join(f"<h2>Step {n}</h2><p>Do it.</p>" for n in range(3))
    assert len(item_of(small)["chunks"]) == 1
    first, *_ = item_of(f"<h2>Part</h2><h3>Start</h3>{prose(1, 30)}")["chunks"]
    assert first["markdown"].startswith(f"## Part\n\n### Start\n\n{sites.paragraphs(1)[0]}")


def test_a_signature_heads_its_description_and_nothing_after_it():
    method = f'<dl><dt class="sig" id="Pump.stop">stop()</dt><dd>{prose(3)}</dd></dl>'
    content = f'<h2 id="api">API</h2>{prose(1)}<dl><dt class="sig" id="Pump">class Pump</dt><dd>{prose(2)}{method}</dd></dl>{prose(4)}'
    assert outline(item_of(content)) == [
        (["Guide", "API"], "#api"),
        (["Guide", "API", "class Pump"], "#Pump"),
        (["Guide", "API", "class Pump", "stop()"], "#Pump.stop"),
        (["Guide", "API"], "#api"),
    ]


def test_the_numbered_lines_of_a_chinese_document_are_headings():
    text = "".join(sites.chinese_paragraphs(1))
    lines = [
        "<b>一、总体要求</b>",
        text,
        "（一）指导思想",
        text,
        "二、重点任务",
        text,
        f"三、{text}",
    ]
    paths = [path for path, _ in outline(item_of("".join(f"<p>{line}</p>" for line in lines)))]
    assert paths == [
        ["Guide", "一、总体要求"],
        ["Guide", "一、总体要求", "（一）指导思想"],
        ["Guide", "二、重点任务"],
    ]
    law = item_of(f"<p>第一章 总则</p><p>第一条 {text}</p><p>第二条 {text}</p>")
    assert [path[1:] for path, _ in outline(law)] == [
        ["第一章 总则", "第一条"],
        ["第一章 总则", "第二条"],
    ]


def test_a_long_code_block_and_a_long_table_are_opened_again():
    code = "".join(f"step_{n}()\n" for n in range(60))
    chunks = item_of(f'<pre class="language-python">{code}</pre>', 200)["chunks"]
    fences = [token for chunk in chunks for token in READER.parse(chunk["markdown"])]
    assert ({t.info for t in fences}, "".join(t.content for t in fences)) == ({"python"}, code)
    rows = "".join(f"<tr><td>row {n}<td>{n}" for n in range(60))
    chunks = item_of(f"<table><tr><th>Name<th>Size{rows}</table>", 200)["chunks"]
    assert all(chunk["markdown"].startswith("| Name | Size |\n| --- |") for chunk in chunks)
    assert sum(chunk["markdown"].count("| row ") for chunk in chunks) == 60


def test_a_thread_is_cut_between_posts_and_says_who_wrote_them():
    pages = [(f"https://forum.example{path}", html) for path, html in forum.pages().items()]
    thread = extract(pages, formats=["posts", "chunks", "markdown"], chunk_size=400)[1]
    assert "**marrow, 2026-05-11 19:02**\n\nRaise the net" in thread["markdown"]
    assert all(chunk["markdown"].startswith("**") for chunk in thread["chunks"])
    assert thread["posts"][1]["markdown"] == thread["posts"][1]["text"]
    assert thread["posts"][1]["url"].startswith(thread["url"])


WORDS = st.lists(st.integers(0, 99999).map("w{}x".format), min_size=1, max_size=40).map(" ".join)
INLINE = st.tuples(
    st.sampled_from(["{}. ", "<b>{}</b> ", "<code>{}</code> ", "{}。", "{}<br>", "1. {} "]), WORDS
)
LINE = st.lists(INLINE.map(lambda pair: pair[0].format(pair[1])), min_size=1, max_size=4).map(
    "".join
)
FORMS = [
    "<ul><li>{0}</li></ul>",
    "<ol><li>{0}<li>x</ol>",
    "<blockquote>{0}</blockquote>",
    "<dl><dt id=t>term<dd>{0}</dl>",
]
BLOCKS = st.recursive(
    LINE.map("<p>{}</p>".format)
    | WORDS.map(lambda words: f"<pre>{words.replace('0x ', '0x\n')}</pre>")
    | st.integers().map("<h2>Heading {}</h2>".format)
    | st.lists(WORDS, min_size=1, max_size=4).map(
        lambda cells: (
            "<table><tr><th>A<th>B" + "".join(f"<tr><td>{c}<td>-" for c in cells) + "</table>"
        )
    ),
    lambda inner: st.tuples(st.sampled_from(FORMS), st.lists(inner, min_size=1, max_size=3)).map(
        lambda pair: pair[0].format("".join(pair[1]))
    ),
    max_leaves=6,
)


@settings(max_examples=80)
@given(st.lists(BLOCKS, min_size=1, max_size=5).map("".join), st.sampled_from([60, 200, 700]))
def test_chunks_fit_hold_each_word_once_and_cut_no_code_that_fits(content, size):
    item = item_of(content, size)
    texts = [chunk["markdown"] for chunk in item["chunks"]]
    assert max(map(len, texts)) <= size
    assert item["markdown"] == item_of(content, formats=["markdown"])["markdown"]
    assert Counter(re.findall(r"\d", "".join(texts))) == Counter(
        re.findall(r"\d", item["markdown"])
    )
    fences = [
        [t.content for t in READER.parse(text) if t.type == "fence"]
        for text in (item["markdown"], *texts)
    ]
    whole, pieces = fences[0], [code for own in fences[1:] for code in own]
    assert "".join(pieces).replace("\n", "") == "".join(whole).replace("\n", "")
    assert [code for code in whole if len(code) + 7 <= size and code not in pieces] == []


@pytest.mark.parametrize("text", ["ก" * 999, "a" * 999, "好" * 999, "[" * 999, "* " * 500])
def test_a_text_without_any_break_is_cut_all_the_same(text):
    item = item_of(f"<p>{text}</p>", 100)
    texts = [chunk["markdown"] for chunk in item["chunks"]]
    assert max(map(len, texts)) <= 100
    assert "".join(texts).count(text[0]) == text.count(text[0])


def test_code_with_blank_lines_stays_whole_in_a_quote_that_is_cut():
    code = "class A:\n    pass\n\n\nclass B:\n    pass"
    item = item_of(f"<blockquote>{prose(1)}<pre>{code}</pre>{prose(2)}</blockquote>", size=400)
    tokens = [token for chunk in item["chunks"] for token in READER.parse(chunk["markdown"])]
    assert [token.content for token in tokens if token.type == "fence"] == [code + "\n"]
