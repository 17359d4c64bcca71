import pytest

from famex_scrapy import extract
from famex_scrapy.fields.dates import read_date
from tests import sites


def chinese_site(info="", head="", tail="", beside="", title="{headline}_青岚县人民政府"):
    """Return the last item of a site whose pages all have these parts."""
    pages = []
    for n in range(12):
        headline = sites.chinese_paragraphs(-n - 1)[0][:11]
        text = "".join(f"<p>{paragraph}</p>" for paragraph in sites.chinese_paragraphs(n))
        html = f"""<head><title>{title}</title>{head}</head>
<div class=top>今天是2027年1月2日 <a href=/>首页</a><a href=/a>政务公开</a><a href=/b>办事服务</a></div>
<div class=wrap><div class=bt>{headline}</div><div class=xx>{info}</div>
<div class=zw>{text}{tail}</div>{beside}</div>
<div class=foot>主办：青岚县人民政府 <a href=/guide.pdf>办事指南.pdf</a></div>"""
        html = html.replace("{headline}", headline).replace("{n}", str(n + 1))
        pages.append((f"https://gov.example/info/{1000 + n}.html", html))
    return extract(pages)[-1]


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("发布时间：2025-12-08 09:30", "", "2025-12-08T09:30:00"),
        ("2025年12月8日", "", "2025-12-08"),
        ("２０２５年１２月８日", "", "2025-12-08"),
        ("2025/1/8 9:05:07", "", "2025-01-08T09:05:07"),
        ("2025. 12. 8.", "", "2025-12-08"),
        ("2025년 12월 8일", "", "2025-12-08"),
        ("2025-12-08T09:30:00.123Z", "", "2025-12-08T09:30:00+00:00"),
        ("2025-12-08T09:30:00+0800", "", "2025-12-08T09:30:00+08:00"),
        ("Dec. 8th, 2025 at 9:30 pm", "", "2025-12-08T21:30:00"),
        ("8 DECEMBER 2025", "", "2025-12-08"),
        ("Mon Dec 8 10:11:12 CST 2025", "", "2025-12-08T10:11:12"),
        ("8. März 2025", "", "2025-03-08"),
        ("1er juillet 2025", "", "2025-07-01"),
        ("8 de enero de 2025", "", "2025-01-08"),
        ("8 декабря 2025", "", "2025-12-08"),
        ("08.12.2025", "", "2025-12-08"),
        ("25/12/2025", "", "2025-12-25"),
        ("12/25/2025", "", "2025-12-25"),
        ("01/02/2025", "en-US", "2025-01-02"),
        ("01/02/2025", "fr", "2025-02-01"),
        ("01/02/2025", "", None),
        ("01/02/2025", "en-PH", "2025-01-02"),
        ("01/02/2025", "en_US", "2025-01-02"),
        ("14/02/25", "kok", "2025-02-14"),
        ("Marso 14, 2026", "fil", "2026-03-14"),
        ("14 בינואר 2026", "he", "2026-01-14"),
        ("14 جنوری، 2026", "ur", "2026-01-14"),
        ("Publicēts 2026. gada 14. janvāris, 09:30", "lv", "2026-01-14T09:30:00"),
        ("2026 թ. հունվարի 14", "hy", "2026-01-14"),
        ("2026\u202fж. 14 қаңтар", "", "2026-01-14"),
        ("2026 оны нэгдүгээр сарын 14", "mn", "2026-01-14"),
        ("2026(e)ko urtarrilaren 14(a)", "eu", "2026-01-14"),
        ("14 มกราคม ค.ศ. 2026", "th", "2026-01-14"),
        ("14 Meán Fómhair 2026", "ga", "2026-09-14"),
        ("14\u200f/01\u200f/2026", "ar", "2026-01-14"),
        ("成文日期：2025-11-30 发布日期：2025-12-08", "", "2025-12-08"),
        ("5. marraskuuta 2024", "", "2024-11-05"),
        ("5. listopada 2024.", "hr", "2024-10-05"),
        ("5 listopada 2024", "pl", "2024-11-05"),
        ("2024. március 5.", "", "2024-03-05"),
        ("5 tháng 3, 2024", "", "2024-03-05"),
        ("Market 3, 2024", "", None),
        ("31.10.23", "", "2023-10-31"),
        ("5 Mar 99", "", "1999-03-05"),
        ("24-03-05", "zh", "2024-03-05"),
        ("20240305", "", "2024-03-05"),
        ("Tue, 05 Mar 2024 09:30:00 -0500", "", "2024-03-05T09:30:00-05:00"),
        ("2024-03-05 09:30 GMT+8", "", "2024-03-05T09:30:00+08:00"),
        ("2024-03-05T09:30:00+01", "", "2024-03-05T09:30:00+01:00"),
        ("March 5, 2024 9:30 PM EST", "", "2024-03-05T21:30:00-05:00"),
        ("2024-03-05 09:00-11:30", "", "2024-03-05T09:00:00"),
        ("令和6年3月5日", "", "2024-03-05"),
        ("平成元年3月5日", "", "1989-03-05"),
        ("中華民國113年3月5日", "", "2024-03-05"),
        ("發布日期：113-03-05", "", "2024-03-05"),
        ("二〇二四年三月十五日", "", "2024-03-15"),
        ("5 มี.ค. 2567", "", "2024-03-05"),
        ("Updated 6 May 2024 | 5 March 2024", "", "2024-03-05"),
        ("Version 3.11.22", "", None),
        ("2025-02-30", "", None),
        ("1970-01-01", "", None),
        ("Version 3.11.2", "", None),
    ],
)
def test_dates_are_read_as_people_write_them(text, language, expected):
    assert read_date(text, language) == expected


def test_todays_date_in_the_header_is_not_the_publication_date():
    assert chinese_site(info="浏览次数：{n}")["published"] is None
    assert chinese_site(info="2026年3月{n}日")["published"] == "2026-03-12"


def test_the_date_line_beats_a_rebuild_time_in_the_head():
    head = '<meta name="PubDate" content="2026-09-26 02:47">'
    assert (
        chinese_site("<span>来源：本站</span><span>发布时间：2026-03-{n}</span>", head)["published"]
        == "2026-03-12"
    )
    assert chinese_site(head=head)["published"] == "2026-09-26T02:47:00"


def test_linked_data_gives_the_date_and_the_author():
    data = '{"@graph": [{"datePublished": "2026-05-04", "author": [{"name": "Ann Example"}]}]}'
    item = chinese_site(head=f'<script type="application/ld+json">{data}</script>')
    assert (item["published"], item["author"]) == ("2026-05-04", "Ann Example")


@pytest.mark.parametrize(
    ("parts", "author", "source"),
    [
        ({"info": "作者：林小青 来源：青岚日报 点击率：{n}次"}, "林小青", "青岚日报"),
        ({"info": "作者： 来源： 点击率：{n}次"}, None, None),
        ({"info": "<span>作者：国际处</span><span>来源：</span>"}, "国际处", None),
        ({"info": "来源：青岚日报时间：2026-03-{n}"}, None, "青岚日报"),
        ({"info": "信息来源:县教育局 2026-03-{n} 16:06"}, None, "县教育局"),
        ({"info": "<table><tr><td>来源：<td><a href=/x>青岚日报</a></table>"}, None, "青岚日报"),
        ({"info": "【来源：青岚日报】【作者：佚名】"}, None, "青岚日报"),
        ({"info": "來源：青嵐日報｜記者：林小青"}, "林小青", "青嵐日報"),
        ({"tail": "<p>（来源：青岚日报）</p>"}, None, "青岚日报"),
        ({"tail": "<p>文/林小青 图/周远</p>"}, "林小青", None),
        ({"tail": "<p>撰稿、摄影：林小青</p>"}, "林小青", None),
        ({"info": "Submitted by gardener on Mon, 16/03/2026"}, "gardener", None),
        ({"info": "By Ann Example | Source: Town Crier"}, "Ann Example", "Town Crier"),
        ({"info": "Автор статьи: Anton Просмотров: {n}"}, "Anton", None),
        ({"info": "<span class=author>げんた</span> 2026年3月{n}日"}, "げんた", None),
        (
            {
                "head": '<meta name="author" content="林小青"><meta name="ContentSource" content="县教育局">'
            },
            "林小青",
            "县教育局",
        ),
        ({"head": '<meta name="author" content="品牌策划:某公司">'}, None, None),
        ({"head": '<meta name="author" content="gov.example.cn">'}, None, None),
    ],
    ids=range(18),
)
def test_each_form_of_credit_is_read(parts, author, source):
    item = chinese_site(**parts)
    assert (item["author"], item["source"]) == (author, source)


@pytest.mark.parametrize(
    "title", ["{headline}_青岚县人民政府", "青岚县人民政府 - {headline}", "青岚县人民政府"]
)
def test_the_title_is_the_headline_without_the_sites_name(title):
    assert (
        chinese_site("2026-03-{n}", title=title)["title"] == sites.chinese_paragraphs(-12)[0][:11]
    )


def test_without_a_headline_the_title_loses_the_part_that_repeats():
    def page(n):
        return sites.framed(f"Q&amp;A {n} | more", f"<div class=text><p>{sites.body(n)}</p></div>")

    def other(n):
        return sites.framed(f"Part {n} - take {n}", f"<div class=text><p>{sites.body(n)}</p></div>")

    assert extract(sites.articles(range(10), page=page))[3]["title"] == "Q&A 3"
    assert extract(sites.articles(range(10), page=other))[3]["title"] == "Part 3 - take 3"


@pytest.mark.parametrize(
    ("parts", "url", "label"),
    [
        ({"tail": '<p><a href="f/{n}.PDF">申请表</a></p>'}, "info/f/12.PDF", "申请表"),
        (
            {"beside": '<div class=fj>附件：<a href="/f/{n}.xls?v=2">名单</a></div>'},
            "f/12.xls?v=2",
            "名单",
        ),
        (
            {"beside": '<ul><li>附件【<a href="/download.jsp?id={n}">表.doc</a>】</ul>'},
            "download.jsp?id=12",
            "表.doc",
        ),
    ],
)
def test_attachments_in_and_beside_the_body_are_found_but_not_the_sites_own(parts, url, label):
    parts["beside"] = parts.get("beside", "") + '<div class=side><a href="/plan.doc">规划</a></div>'
    assert chinese_site(**parts)["attachments"] == [
        {"url": f"https://gov.example/{url}", "label": label}
    ]


def test_pictures_are_the_bodys_images_without_icons():
    item = chinese_site(
        head='<base href="https://cdn.example/x/">',
        tail='<img src="{n}.jpg" alt="现场"><img src="data:image/gif;base64,R0" data-src="/lazy.png">'
        '<img src="/icon_pdf.gif"><img src="/icons/up.gif"><img src="/dot.gif" width="1">',
        beside='<img src="/banner.jpg">',
    )
    assert item["pictures"] == [
        {"url": "https://cdn.example/x/12.jpg", "label": "现场"},
        {"url": "https://cdn.example/lazy.png", "label": ""},
    ]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("zh", "调用 read_blocks() 函数之后，程序会返回 list[str] 类型的结果。"),
        ("ja", "図書館の自習室は、今週から夜の十時まで開いています。"),
        ("ko", "도서관 열람실은 이번 주부터 밤 열 시까지 문을 엽니다."),
        ("ru", "С этой недели читальный зал библиотеки открыт до десяти часов вечера, вход свободный."),
        ("de", "Der Lesesaal der Bibliothek ist von dieser Woche an bis zehn Uhr abends geöffnet, und der Eintritt ist frei."),
        ("ar", "تفتح قاعة القراءة في المكتبة أبوابها حتى الساعة العاشرة مساء ابتداء من هذا الأسبوع."),
        ("th", "ห้องอ่านหนังสือของห้องสมุดจะเปิดถึงสี่ทุ่ม ตั้งแต่สัปดาห์นี้เป็นต้นไป"),
        ("hi", "इस सप्ताह से पुस्तकालय का वाचनालय रात दस बजे तक खुला रहेगा और प्रवेश के लिए कोई शुल्क नहीं है।"),
    ],
)  # fmt: skip
def test_the_text_tells_the_language_where_the_template_says_english(language, text):
    (item,) = extract(
        [("https://a.example/1", f'<html lang="en"><article><p>{text}</p></article>')]
    )
    assert (item["language"], item["text"]) == (language, text)
