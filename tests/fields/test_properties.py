import pytest

from famex_scrapy import extract
from famex_scrapy.fields.properties import in_lines
from tests import sites

TABLE = "<table><tr><td>索 引 号</td><td>A-{n}7</td><td>发文字号</td><td>青政发〔2026〕{n}号</td></tr><tr><td>发布机构</td><td>县政府</td><td>有效性</td><td></td></tr><tr><td>浏览次数</td><td>{n}</td></tr></table>"
SPANS = "<ul><li><b>索引号：</b><span>A-{n}7</span></li><li><b>发文字号：</b>青政发〔2026〕{n}号</li><li>发布机构：县政府</li><li>字号：大 中 小</li></ul>"
TERMS = "<dl><dt>Servings</dt><dd>{n} bowls</dd><dt>Prep time</dt><dd>1{n} minutes</dd><dt>Views</dt><dd>9{n}</dd></dl>"
OFFICIAL = {"索引号": "A-117", "发文字号": "青政发〔2026〕11号", "发布机构": "县政府"}


@pytest.mark.parametrize(
    ("box", "wanted"),
    [
        (TABLE, OFFICIAL),
        (SPANS, OFFICIAL),
        (TERMS, {"Servings": "11 bowls", "Prep time": "111 minutes"}),
    ],
    ids=["table", "spans", "terms"],
)
def test_constant_labels_beside_varying_values_are_properties(box, wanted):
    def page(n):
        return sites.article(n).replace("<h1>", f'<div class="facts">{box.format(n=n)}</div><h1>')

    assert extract(sites.articles(range(12), page=page))[-1]["properties"] == wanted


def test_a_footers_labels_and_a_bodys_colons_are_none():
    def page(n):
        content = f"<p>Note: {sites.paragraphs(n)[0]}</p><p>{sites.paragraphs(n)[1]}</p>"
        return sites.article(n, content, after="<p>Phone: 555 0100</p>")

    assert [item["properties"] for item in extract(sites.articles(range(12), page=page))] == [
        {}
    ] * 12


def test_the_last_word_of_a_long_label_is_none():
    assert in_lines(["Weight of the packed parcel: 3", "2026-03-01 editor: Ann"]) == {
        "editor": "Ann"
    }
