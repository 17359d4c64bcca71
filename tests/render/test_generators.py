"""Each file in generated/ is one text, as the tools that its name lists have written it."""

import re
from pathlib import Path

import pytest
import turbohtml
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from famex_scrapy import extract
from tests import sites

FILES = sorted((Path(__file__).parent / "generated").glob("*.html"))
READER = MarkdownIt("gfm-like", {"linkify": False}).use(footnote_plugin).use(dollarmath_plugin)
CODE = """def total(days):
    if not days:

        return 0  # dry
    return sum(d.mm for d in days if d.mm < 900)"""
INLINE, DISPLAYED = r"V = \pi r^2 h_1", r"\bar{x} = \frac{1}{n} \sum_{i=1}^{n} x_i"


def item_of(path):
    page = sites.framed("Rain gauges", f"<article>{path.read_text(encoding='utf-8')}</article>")
    return extract([("https://a.example/", page)], formats=["markdown", "html"])[0]


def bare(tex):
    return re.sub(r"\s|\{(?=\w\})|(?<=\{\w)\}", "", tex)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_code_keeps_its_lines_and_its_language(path):
    item = item_of(path)
    assert f"rain.\n{CODE}\nThe volume" in item["text"]
    assert f"rain.\n\n```python\n{CODE}\n```\n\nThe volume" in item["markdown"]
    assert (
        turbohtml.parse(item["html"]).select_one("pre > code.language-python").text.strip() == CODE
    )


# Docutils' writer for HTML 4 leaves no TeX or MathML.
@pytest.mark.parametrize("path", [p for p in FILES if p.stem != "docutils-4"], ids=lambda p: p.stem)
def test_formulas_come_out_once_as_tex(path):
    item = item_of(path)
    read = turbohtml.parse(READER.render(item["markdown"]))
    assert [bare(e.text) for e in read.select(".math.inline,.math.block")] == [
        bare(INLINE),
        bare(DISPLAYED),
    ]
    for text in (item["text"], turbohtml.parse(item["html"]).text):
        assert bare(f"volume is ${INLINE}$ for a") in bare(text)
        assert bare(text).count(bare(f"$${DISPLAYED}$$")) == 1


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_footnotes_become_markdown_footnotes(path):
    item = item_of(path)
    assert "4200[^1] millimetres" in item["markdown"]
    assert item["markdown"].endswith(
        "\n\n[^1]: The winter of the flood is *left out*.\n\n[^2]: See the log book for each date."
    )
    assert "4200[1] millimetres" in item["text"]
    assert item["text"].endswith(
        "\n[1] The winter of the flood is left out.\n[2] See the log book for each date."
    )
    assert len(turbohtml.parse(READER.render(item["markdown"])).select(".footnote-item")) == 2


@pytest.mark.parametrize(
    "path", [p for p in FILES if "Empty it" in p.read_text("utf-8")], ids=lambda p: p.stem
)
def test_an_admonition_becomes_a_quote_with_its_title(path):
    assert "> **Note**\n>\n> Empty it at nine." in item_of(path)["markdown"]
