import random

import pytest
from scrapy.http import HtmlResponse

from famex_scrapy import extract
from tests import sites

URL = "https://a.example/1.html"
TEXTS = {
    "zh": "县图书馆二楼自习室的开放时间延长至晚上十点，读者凭借书证即可入内。",
    "tw": "縣圖書館二樓自習室的開放時間延長至晚上十點，讀者憑借書證即可入內。",
    "ja": "図書館の自習室は、今週から夜の十時まで開いています。どうぞご利用ください。",
}


@pytest.mark.parametrize(
    ("text", "encoding", "declared"),
    [
        ("zh", "gbk", "gb2312"),
        ("zh", "gbk", None),
        ("tw", "big5", "big5"),
        ("tw", "big5", None),
        ("ja", "shift_jis", "Shift_JIS"),
        ("ja", "shift_jis", None),
        ("zh", "utf-16", "gb2312"),
        ("zh", "utf-8-sig", "gb2312"),
        ("zh", "utf-8", None),
    ],
)
def test_bytes_in_any_encoding_give_the_same_text(text, encoding, declared):
    meta = f'<META CHARSET="{declared}">' if declared else ""
    html = f"<HTML><HEAD>{meta}</HEAD>\r\n<BODY><P>{TEXTS[text]}</P></BODY></HTML>"
    assert extract([(URL, html.encode(encoding))])[0]["text"] == TEXTS[text]


def test_a_str_is_not_decoded_again_by_its_stale_charset():
    assert extract([(URL, f"<meta charset=gbk><p>{TEXTS['zh']}")])[0]["text"] == TEXTS["zh"]


@pytest.mark.parametrize(
    ("content", "kind", "cause"),
    [
        (b"", "empty", "no text"),
        (" \n", "empty", "no text"),
        ("<html><head><title>Cut off in its he", "empty", "no text"),
        ("<frameset><frame src=a.html></frameset>", "empty", "no text"),
        ("<div id=app></div><script>render()</script>", "empty", "needs JavaScript"),
        (random.Random(0).randbytes(4000), "refused", "binary"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(40), "refused", "binary"),
        (b"%PDF-1.7\n1 0 obj", "refused", "binary"),
        (
            HtmlResponse(URL, body=sites.article(1)[:700].encode(), flags=["dataloss"]),
            "refused",
            "truncated",
        ),
        ("<p>" + "字" * 3000, "refused", "size limit of 8000"),
    ],
    ids=range(10),
)
def test_a_page_without_a_body_says_why_and_its_family_goes_on(content, kind, cause):
    pages = sites.articles(range(12), "a.example")
    items = extract([*pages[:5], (URL, content), *pages[5:]], max_page_size=8000)
    bad = items.pop(5)
    assert (bad["kind"], bad["text"]) == (kind, "")
    assert cause in bad["error"]
    assert [item["text"] for item in items] == [sites.body(n) for n in range(12)]


def test_a_whole_page_with_a_wrong_content_length_is_read():
    response = HtmlResponse(URL, body=sites.article(1).encode(), flags=["dataloss"])
    assert extract([response])[0]["text"] == sites.body(1)
