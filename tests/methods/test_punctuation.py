"""Method B, steps 1 to 3, on a worked example."""

from fractions import Fraction

import pytest

from famex_scrapy import Extractor
from famex_scrapy.methods.punctuation import is_body, path_similarity, sample_path, text_paths
from famex_scrapy.page.text import count_full_stops
from famex_scrapy.page.tree import Tree

PAGE = """<title>河堤完工_青岚县</title><ul><li><a href=/>首页</a></ul><h1>河堤完工</h1>
<div><div><p>工程已经验收。防洪标准提高。<p>详见<a href=/x><b>验收报告</b></a>。</div></div>
<table><tr><td>版权所有。</table>"""
SAMPLE = ("html", "body", "div", "div", "p", "#text")


def test_step_1_every_text_node_has_its_path_from_the_root():
    paths = {node.data: path for node, path in text_paths(Tree("https://a.example/", PAGE).body)}
    assert paths["首页"] == ("html", "body", "ul", "li", "a", "#text")
    assert paths["详见"] == SAMPLE
    assert paths["验收报告"] == (*SAMPLE[:-1], "a", "b", "#text")


@pytest.mark.parametrize(
    ("text", "stops"),
    [
        ("一。二！三？", 3),
        ("It is 3.14 at example.org. Yes.", 2),
        ("एक। दो।", 2),
        ("หนึ่ง สอง สาม", 2),
    ],
)
def test_full_stops_are_counted_in_any_script(text, stops):
    assert count_full_stops(text) == stops


def test_step_2_the_node_with_most_full_stops_gives_the_sample():
    assert sample_path([("一。", ("a",)), ("一。二。三。", ("b",)), ("一。二。", ("c",))]) == ("b",)


def test_step_2_the_other_rich_nodes_overrule_it_if_they_agree():
    assert sample_path([("。。。。。", ("footer",)), ("。。", ("p",)), ("。。。", ("p",))]) == (
        "p",
    )


def test_step_3_the_threshold_just_admits_text_that_is_linked_and_styled():
    linked_and_styled = (*SAMPLE[:-1], "a", "b", "#text")
    assert path_similarity(linked_and_styled, SAMPLE) == Fraction(6 - 1, 6 + 1)
    assert is_body(linked_and_styled, SAMPLE)
    assert not is_body((*SAMPLE[:-1], "a", "b", "i", "#text"), SAMPLE)


def test_a_page_gives_its_body_and_headline_without_waiting_for_others():
    with Extractor(method="punctuation") as extractor:
        (item,) = extractor.feed("https://a.example/", PAGE)
    assert item["text"] == "工程已经验收。防洪标准提高。\n详见验收报告。"
    assert (item["title"], item["method"]) == ("河堤完工", "punctuation")
