import pytest

from famex_scrapy import extract
from tests import sites

ARTICLE = [*sites.chinese_paragraphs(1), "全年共投入资金860万元,惠及12个小区。"]
NOTICE = [
    "根据有关规定，经研究决定，现将{year}年度第{number}批拟补助对象予以公示，接受社会监督。",
    "拟补助对象为{name}，补助金额为{amount}元。",
    *sites.chinese_paragraphs("form"),
]
BLANKS = {"year": 2025, "number": 3, "name": "林小青", "amount": 4200}


def page(url, title, paragraphs, tag="article"):
    text = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return url, f"<title>{title}</title><h1>{title}</h1><{tag}>{text}</{tag}>"


def marks(*pages, **options):
    return [item["duplicate_of"] for item in extract(pages, **options)]


def full_width(text):
    return text.translate({code: code + 0xFEE0 for code in range(0x21, 0x7F)})


ORIGINAL = page("https://a.example/1", "县里改造老旧管网", ARTICLE)


@pytest.mark.parametrize(
    ("title", "paragraphs"),
    [
        ("县里改造老旧管网", ARTICLE),
        ("县里改造老旧管网", list(map(full_width, ARTICLE))),
        ("县里改造老旧管网", [" ".join(paragraph) for paragraph in ARTICLE]),
        ("县里改造老旧管网", ["".join(ARTICLE)]),
        ("12个小区告别停水", ARTICLE),
        (
            "民生速递",
            ["本报讯（记者 林小青）" + ARTICLE[0], *ARTICLE[1:], "来源：青岚日报 责任编辑：周远"],
        ),
        ("县里改造老旧管网", [*ARTICLE, "欢迎各界读者提供新闻线索，我们将及时回复。"]),
        ("县里改造老旧管网", ARTICLE[:-1]),
    ],
    ids=["same", "width", "spacing", "paragraphs", "headline", "credits", "added", "trimmed"],
)
def test_a_copy_on_another_template_is_marked_and_its_text_is_untouched(title, paragraphs):
    copy = page("https://m.b.example/x", title, paragraphs, "div")
    first, second = extract([ORIGINAL, copy])
    assert (first["duplicate_of"], first["similarity"], second["duplicate_of"]) == (
        None,
        None,
        ORIGINAL[0],
    )
    assert 0.4 <= second["similarity"] <= 1
    assert second["text"] == extract([ORIGINAL, copy], duplicates=False)[1]["text"]


@pytest.mark.parametrize("host", ["a.example", "b.example"])
@pytest.mark.parametrize(
    "change",
    [
        {"year": 2026},
        {"number": 4},
        {"name": "周远"},
        {"name": "青岚县云岭乡高山茶叶专业合作社"},
        {"amount": 4300},
    ],
    ids=str,
)
def test_notices_on_one_form_letter_are_different_documents(host, change):
    def notice(url, blanks):
        return page(url, "补助对象公示", [line.format(**blanks) for line in NOTICE])

    pages = [notice("https://a.example/1", BLANKS), notice(f"https://{host}/2", BLANKS | change)]
    assert marks(*pages, notice("https://c.example/3", BLANKS | change)) == [
        None,
        None,
        pages[1][0],
    ]


@pytest.mark.parametrize(
    "titles", [("2025年招聘启事", "2026年招聘启事"), ("工作简报第三期", "工作简报第四期")]
)
def test_one_text_under_headlines_with_other_numbers_is_not_marked(titles):
    assert marks(*(page(f"https://{n}.example/", t, ARTICLE) for n, t in enumerate(titles))) == [
        None,
        None,
    ]


def test_short_bodies_must_agree_in_text_and_headline():
    text = "因管道抢修，河西街道周三上午暂停供水。"
    assert marks(
        page("https://a.example/", "停水通知", [text]),
        page("https://b.example/", "停水通知", [text.replace("河西", "河东")]),
        page("https://c.example/", "道路施工情况说明", [text]),
        page("https://d.example/", "停水通知", [text]),
    ) == [None, None, None, "https://a.example/"]


def test_every_copy_points_to_the_first_page():
    copies = [
        page(f"https://{n}.example/", "县里改造老旧管网", ARTICLE + ["转载请注明。"] * n)
        for n in range(1, 4)
    ]
    assert marks(ORIGINAL, *copies) == [None] + [ORIGINAL[0]] * 3


def test_a_url_seen_again_is_no_duplicate_of_itself():
    updated = page(ORIGINAL[0], "县里改造老旧管网", [*ARTICLE, "本文已经更新。"])
    assert marks(ORIGINAL, ORIGINAL, updated) == [None, None, None]


def test_empty_bodies_and_listings_are_duplicates_of_nothing():
    pages = [
        (f"https://{host}.example/", html)
        for html in ("", sites.listing(range(20)))
        for host in "ab"
    ]
    assert marks(*pages) == [None] * 4


def test_the_similarity_option_is_the_least_that_is_marked():
    copy = page("https://b.example/", "县里改造老旧管网", ARTICLE[:3])
    assert [marks(ORIGINAL, copy, similarity=least)[1] for least in (0.4, 0.9)] == [
        ORIGINAL[0],
        None,
    ]


def test_the_store_keeps_no_whole_text(tmp_path):
    extract(sites.articles([1]), store=tmp_path / "store")
    assert sites.paragraphs(1)[0].encode() not in (tmp_path / "store").read_bytes()


def test_a_sites_overview_that_quotes_another_page_is_no_copy():
    paragraphs = sites.paragraphs(1, 8)
    original = page("https://a.example/1", "How the dam was raised", paragraphs)
    quoting = "This week in brief", paragraphs[:5]
    assert marks(original, page("https://a.example/2", *quoting)) == [None, None]
    assert marks(original, page("https://b.example/2", *quoting)) == [None, original[0]]


@pytest.mark.parametrize("added", [[], ["A closing remark that only one of them has."]])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The low is 5 degrees.", "The low is -5 degrees."),
        ("最低气温5℃。", "最低气温－5℃。"),
        ("The dose is 1.25 mg.", "The dose is 12.5 mg."),
        ("The dose is 1,5 mg.", "The dose is 15 mg."),
        ("Take 1/2 a day.", "Take 1-2 a day."),
        ("It costs $40 now.", "It costs €40 now."),
        ("It rose by 4%.", "It rose by 4‰."),
        ("It has 10² cells.", "It has 102 cells."),
        ("if (a &lt; b) stop();", "if (a &gt;= b) stop();"),
        ("if (a = b) stop();", "if (a != b) stop();"),
        ("size = a * b;", "size = a / b;"),
        ("Sync<p>✓<p>Backup<p>✗", "Sync<p>✗<p>Backup<p>✓"),
        ("■ 是 □ 否", "□ 是 ■ 否"),
        ("Sizes<p>1<p>25", "Sizes<p>12<p>5"),
    ],
)
def test_texts_that_differ_in_a_sign_are_different_documents(one, other, added):
    text = sites.paragraphs(1, 8)
    first = page("https://a.example/1", "Report", [*text[:4], one, *text[4:]])
    second = page("https://a.example/2", "Report", [*text[:4], other, *text[4:], *added])
    assert marks(first, second, ("https://b.example/", first[1])) == [None, None, first[0]]


def test_bullets_rules_and_thousands_separators_are_no_signs():
    text = sites.paragraphs(1, 4)
    one = page("https://a.example/1", "Report", [*text, "It has 12,000 seats."])
    other = [*(f"● {paragraph}" for paragraph in text), "= = = =", "It has 12000 seats."]
    assert marks(one, page("https://a.example/2", "Report", other)) == [None, one[0]]


@pytest.mark.parametrize(
    ("url", "title", "file", "is_copy"),
    [
        ("https://a.example/2", "Road closures", "/1.pdf", True),
        ("https://b.example/2", "Road closures", "/2.pdf", True),
        ("https://a.example/2", "Road closures", "/2.pdf", False),
        ("https://a.example/2", "School menu", "/1.pdf", False),
        ("https://b.example/2", "School menu", "/2.pdf", False),
    ],
)
def test_one_blurb_may_introduce_many_documents(url, title, file, is_copy):
    blurb = lambda file: [*sites.paragraphs(1, 4), f'<a href="{file}">Download</a>']
    first = page("https://a.example/1", "Road closures", blurb("/1.pdf"))
    assert marks(first, page(url, title, blurb(file)))[1] == (first[0] if is_copy else None)


def test_a_page_met_under_both_schemes_in_one_run_is_a_copy():
    assert marks(ORIGINAL, ("http://a.example/1", ORIGINAL[1])) == [None, ORIGINAL[0]]


@pytest.mark.parametrize(
    ("title", "is_copy"), [("县里改造老旧管网", True), ("管网改造公告", False)]
)
def test_another_edition_may_reword_a_clause_but_a_notice_may_not(title, is_copy):
    text = sites.chinese_paragraphs("edition", 8)
    reworded = [*text[:4], "工程定于下月初正式开工" + text[4][11:], *text[5:]]
    pages = page("https://a.example/", title, text), page("https://b.example/", title, reworded)
    assert marks(*pages) == [None, "https://a.example/" if is_copy else None]
