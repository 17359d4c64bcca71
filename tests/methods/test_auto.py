import gc
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from famex_scrapy import Extractor, extract
from famex_scrapy.learning.table import block_table
from famex_scrapy.methods import auto
from famex_scrapy.page.tree import Tree
from famex_scrapy.template.reading import read
from famex_scrapy.template.template import Template, match
from sample_project.sites import blog
from tests import sites


def texts(pages, **options):
    return [item["text"] for item in extract(pages, **options)]


def bodies(numbers):
    return [sites.body(n) for n in numbers]


def with_content(content):
    """A page maker whose container holds `content(number, paragraphs as HTML)`."""
    return lambda n: sites.article(
        n, content(n, "".join(f"<p>{p}</p>" for p in sites.paragraphs(n)))
    )


def test_a_family_gives_each_page_its_body_and_metadata():
    for n, item in enumerate(extract(sites.articles(range(14)))):
        assert (item["text"], item["title"]) == (sites.body(n), sites.headline(n))
        assert (item["published"], item["author"]) == (f"2026-03-{n + 1:02}", "Ann Example")
        assert (item["kind"], item["method"], item["language"]) == ("article", "template", "en")


def test_slots_inside_the_container_are_dropped():
    def content(n, text):
        related = "".join(
            f'<li><a href="/{k}">{sites.headline(n * 9 + k + 99)}</a>' for k in range(3)
        )
        share = '<div class="share">Share this on <a href="/s">any network</a></div>'
        return text.replace("</p>", f"</p>{share}", 1) + f'<ul class="related">{related}</ul>'

    assert texts(sites.articles(range(13), page=with_content(content))) == bodies(range(13))


def test_boilerplate_among_the_paragraphs_is_trimmed_from_the_edges():
    page = with_content(
        lambda n, text: f"<p>Welcome back, reader.</p>{text}<p>Please tell a friend.</p>"
    )
    assert texts(sites.articles(range(13), page=page)) == bodies(range(13))


def test_a_signature_on_some_pages_and_a_heading_on_all_are_body():
    def content(n, text):
        return text.replace("</p>", '</p><h3 id="notes">Notes</h3>', 1) + "<p>The Council</p>" * (
            n % 3 == 0
        )

    for n, text in enumerate(texts(sites.articles(range(13), page=with_content(content)))):
        assert "\nNotes\n" in text
        assert text.endswith("The Council") == (n % 3 == 0)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('<p><a href="/f/plan.pdf">plan.pdf</a></p>', "plan.pdf"),
        ("Closed today", "Closed today"),
        ("<table><tr><td>Bean<td>18</table>", "Bean\n18"),
        ('<img src="/poster.jpg">', ""),
    ],
)
def test_the_family_is_trusted_over_a_page_with_an_odd_body(content, expected):
    for position in (3, 12):
        pages = sites.articles(range(12))
        pages.insert(position, sites.articles([50], content=content)[0])
        item = extract(pages)[position]
        assert (item["kind"], item["text"]) == ("article", expected)


def test_a_learned_page_with_nothing_in_its_container_is_empty():
    item = extract(sites.articles(range(10)) + sites.articles([50], content=""))[-1]
    assert (item["kind"], item["title"]) == ("empty", sites.headline(50))


def test_comments_are_left_out():
    def page(n):
        comments = "".join(
            f'<li class="comment"><b>Reader {k}</b><p>{sites.paragraphs(n * 9 + k + 99, 1)[0]}</p>'
            for k in range(4)
        )
        return sites.article(
            n, after=f'<div id="comments"><h3>Comments</h3><ol>{comments}</ol></div>'
        )

    assert texts(sites.articles(range(12), page=page)) == bodies(range(12))


def test_a_forums_replies_are_body():
    def thread(n):
        posts = "".join(
            f'<div class="comment"><div class="author">user{k}, 2026-03-0{k + 1}</div>'
            f'<div class="message">{text}</div><a href="/reply">Reply</a></div>'
            for k, text in enumerate(sites.paragraphs(n, 1 + n % 4))
        )
        return sites.framed(sites.headline(n), f"<h1>{sites.headline(n)}</h1>{posts}")

    expected = ["\n".join(sites.paragraphs(n, 1 + n % 4)) for n in range(14)]
    assert texts(sites.articles(range(14), "forum.example", thread)) == expected


def test_notices_on_one_form_letter_keep_their_fixed_text():
    form = sites.paragraphs("form", 6)

    def lines(n):
        return [
            form[0],
            f"The plot is number {n * 37}.",
            *form[1:4],
            f"Bids close on day {n}.",
            *form[4:],
        ]

    page = with_content(lambda n, _: "".join(f"<p>{line}</p>" for line in lines(n)))
    assert texts(sites.articles(range(14), page=page)) == ["\n".join(lines(n)) for n in range(14)]


@pytest.mark.parametrize("method", ["auto", "dictionary"])
def test_copies_of_one_article_count_once(method):
    copies = [
        (f"https://town.example/copy/{n}", sites.article(0, after=f"Views: {n}")) for n in range(7)
    ]
    for text in texts(copies + sites.articles(range(1, 4)), method=method)[:7]:
        assert sites.body(0) in text


def test_a_family_of_an_article_and_its_reprint_loses_neither():
    reprint = sites.articles(
        [1], title="Reprinted with a note", after="<p>Thanks to the author.</p>"
    )
    for text in texts(sites.articles([1]) + reprint):
        assert sites.body(1) in text


def test_two_layouts_in_one_release_each_get_a_template():
    pages = sites.articles(range(6)) + sites.articles(range(6, 12), page=sites.redesigned)
    random.Random(1).shuffle(pages)
    assert sorted(texts(pages)) == sorted(bodies(range(12)))


def test_a_redesign_in_mid_crawl_is_held_and_learned_in_turn():
    pages = sites.articles(range(11)) + sites.articles(range(11, 22), page=sites.redesigned)
    with Extractor() as extractor:
        released = [extractor.feed(*page) for page in pages]
    assert list(map(len, released)) == ([0] * 9 + [10, 1]) * 2
    assert [item["text"] for items in released for item in items] == bodies(range(22))


def test_a_page_that_fits_no_template_is_extracted_alone():
    item = extract(sites.articles(range(10)) + sites.articles([77], page=sites.redesigned))[-1]
    assert (item["method"], item["text"]) == ("page", sites.body(77))


def test_listings_that_come_first_teach_no_article():
    listings = [
        (f"https://town.example/news/{n}/", sites.listing(range(n * 8, n * 8 + 8)))
        for n in range(12)
    ]
    items = extract(listings + sites.articles(range(12)))
    assert [item["kind"] for item in items] == ["listing"] * 12 + ["article"] * 12
    assert [(i["method"], i["text"]) for i in items[12:]] == [
        ("template", b) for b in bodies(range(12))
    ]
    assert all(sites.headline(n) in items[1]["text"] for n in range(8, 16))
    assert sites.DISCLAIMER not in items[1]["text"]


def test_a_listing_in_the_articles_container_is_a_listing():
    links = "".join(f'<li><a href="/a/{n}.html">{sites.headline(n)}</a>' for n in range(20, 40))
    page = ("https://town.example/news/", sites.article(50, f"<ul>{links}</ul>", title="News"))
    assert extract([*sites.articles(range(10)), page])[-1]["kind"] == "listing"


def test_short_posts_under_pretty_urls_are_articles():
    pages = [
        (f"https://town.example/post-{'x' * n}/", sites.article(n, f"<p>{sites.paragraphs(n)[0]}"))
        for n in range(12)
    ]
    assert {item["kind"] for item in extract(pages)} == {"article"}


def test_class_names_cannot_break_a_selector():
    def page(n):
        return sites.article(n).replace('class="text"', 'class="a:b x],p 1st \\ 正文" id="a b"')

    assert texts(sites.articles(range(12), page=page)) == bodies(range(12))


def test_a_url_alone_makes_no_listing():
    def page(n):
        return sites.framed(f"Note {n}", f"<h1>Note {n}</h1><p>This is the whole of note {n}.</p>")

    items = extract([(f"https://town.example/page/{n}/", page(n)) for n in range(12)])
    assert [(i["kind"], i["text"]) for i in items] == [
        ("article", f"This is the whole of note {n}.") for n in range(12)
    ]


def test_a_headline_with_a_styled_word_is_read_whole():
    def page(n):
        first, rest = sites.headline(n).split(" ", 1)
        return sites.article(n).replace(
            f"<h1>{first} {rest}", f'<h1>{first} <span class="c">{rest}</span>'
        )

    assert [i["title"] for i in extract(sites.articles(range(12), page=page))] == list(
        map(sites.headline, range(12))
    )


def test_a_large_release_is_learned_from_part_of_its_pages():
    pages = sites.articles(range(70)) + sites.articles(range(70, 75), page=sites.redesigned)
    with Extractor(family_size=75) as extractor:
        items = [item for page in pages for item in extractor.feed(*page)]
        assert [item["text"] for item in items] == bodies(range(75))
        assert len(extractor.feed(*sites.articles([99])[0])) == 1


@pytest.mark.parametrize("articles", [1, 3, 6])
def test_pages_without_text_teach_no_scrap_of_the_frame(articles):
    def poster(n):
        story = f'<div class="story"><h1>{sites.headline(n)}</h1><img src="/{n}.jpg"></div>'
        return sites.framed(sites.headline(n), story)

    posters = range(articles, 24)
    items = extract(sites.articles(range(articles)) + sites.articles(posters, page=poster))
    assert [item["text"] for item in items] == bodies(range(articles)) + [""] * len(posters)
    assert [item["pictures"][0]["url"] for item in items[articles:]] == [
        f"https://town.example/{n}.jpg" for n in posters
    ]


def walled(n):
    story = f'<h1>{sites.headline(n)}</h1><div class="wall">Please log in to read on.</div>'
    hot = "".join(f'<li>{k} <a href="/{k}">{sites.headline(n * 9 + k)}</a>' for k in range(2))
    return sites.framed(
        sites.headline(n), f'<div class="story">{story}</div><ul class="hot">{hot}</ul>'
    )


@settings(max_examples=12)
@given(st.permutations(range(36)))
def test_pages_behind_a_log_in_cost_no_article_its_text_in_any_order(order):
    pages = [sites.articles([n], page=walled if n < 14 else sites.article)[0] for n in order]
    found = dict(zip(order, texts(pages), strict=True))
    assert [found[n] for n in range(14, 36)] == bodies(range(14, 36))


def test_a_page_that_fails_the_check_is_held_and_then_read_whole():
    rest = "".join(f"<p>{text}</p>" for text in sites.paragraphs(60, 9))
    with Extractor() as extractor:
        for page in sites.articles(range(12)):
            extractor.feed(*page)
        assert extractor.feed(*sites.articles([50], after=rest)[0]) == []
        assert len(extractor.feed(*sites.articles([13])[0])) == 1
        (item,) = extractor.flush()
    assert item["text"] == "\n".join([sites.body(50), *sites.paragraphs(60, 9)])


def test_a_hosts_families_share_their_templates():
    other = ("Basket", "Offers", "Delivery", "Returns", "Help")
    with Extractor() as extractor:
        first = [i for page in sites.articles(range(10)) for i in extractor.feed(*page)]
        (item,) = extractor.feed(*sites.articles([50], navbar=other)[0])
    assert (item["family"] != first[0]["family"], item["text"]) == (True, sites.body(50))


def test_learning_goes_on_but_few_pages_of_a_learned_site_are_walked(monkeypatch):
    walked = []
    monkeypatch.setattr(auto, "block_table", lambda t: walked.append(t.url) or block_table(t))
    assert texts(sites.articles(range(300))) == bodies(range(300))
    assert 10 < len(walked) < 25


def test_a_summary_that_the_body_repeats_stands_once():
    page = with_content(lambda n, text: f"<div>{sites.paragraphs(n)[0][:90]}…</div>{text}")
    assert texts(sites.articles(range(12), page=page)) == bodies(range(12))


def test_a_release_of_large_pages_keeps_one_tree_at_a_time(monkeypatch):
    alive = []

    def counting_parse(*arguments):
        alive.append(sum(isinstance(thing, Tree) for thing in gc.get_objects()))
        return Tree(*arguments)

    monkeypatch.setattr("famex_scrapy.page.page.Tree", counting_parse)
    gc.collect()
    assert texts(sites.articles(range(6)), family_size=6) == bodies(range(6))
    assert max(alive) - alive[0] <= 2


def test_a_notice_that_no_position_finds_is_trimmed_from_the_edge():
    notice = "Copyright by the Town Crier. All rights reserved, and no reprints without consent."

    def page(n):
        parts = [f"<div><p>{text}</p></div>" for text in sites.paragraphs(n, 2 + n % 5)]
        return sites.article(n, f"{''.join(parts)}<div>{notice}</div>")

    for n, item in enumerate(extract(sites.articles(range(20), page=page))):
        assert item["text"] == "\n".join(sites.paragraphs(n, 2 + n % 5))


def test_a_run_of_labelled_lines_stays_whole_though_its_last_ones_differ_only_in_numbers():
    def rows(n):
        lines = [f"Model: {sites.headline(n)}", "Origin: Brazil", f"Height: {n}", f"Weight: {n}0"]
        return "".join(f"<p>{line}</p>" for line in lines)

    pages = sites.articles(range(14), page=with_content(lambda n, text: text + rows(n)))
    assert [text.split("\n")[-1] for text in texts(pages)] == [f"Weight: {n}0" for n in range(14)]


def test_teasers_are_set_aside_though_their_box_has_a_class_of_the_bodys():
    def page(n):
        cards = "".join(f"<h2>{sites.headline(100 + 4 * n + k)}</h2>" for k in range(4))
        text = "".join(f"<p>{p}</p>" for p in sites.paragraphs(n, 8))
        return (
            f'<title>{sites.headline(n)}</title><h1>{sites.headline(n)}</h1><div class="wide grey">{text}</div>'
            f'<div class="wide"><div class="related-products">{cards}</div></div>'
        )

    with Extractor() as extractor:
        passed = [len(extractor.feed(*one)) for one in sites.articles(range(20), page=page)]
    assert passed[10:] == [1] * 10


@pytest.mark.parametrize("seed", range(15))
def test_a_short_post_with_one_teaser_is_an_article_in_any_order(seed):
    pages = [(f"https://blog.example{path}", html) for path, html in blog.pages().items()]
    random.Random(seed).shuffle(pages)
    assert {item["kind"] for item in extract(pages) if "/posts/" in item["url"]} == {"article"}


def test_a_script_shows_its_document_however_many_pictures_of_pages_it_lists():
    pictures = ",".join(f'"/pages/{n:080}.jpg"' for n in range(60))
    script = f'<script>var pages=[{pictures}];show("/files/rules.pdf",pages);</script>'
    (item,) = extract(
        [("https://town.example/1", sites.article(1, f"<p>{sites.body(1)}</p>{script}"))]
    )
    assert item["attachments"] == [{"url": "https://town.example/files/rules.pdf", "label": ""}]


def test_a_template_that_drops_the_headline_keeps_further_headings_of_its_tag():
    html = sites.article(1, f"<h1>Taps</h1><p>{sites.body(1)}</p><h1>Pumps</h1><p>Oil them.</p>")
    found = match(Tree("https://town.example/1", html), Template("div.text", drop={"h1": 200}))
    assert read(found, ()).body.content.blocks[1:] == ["Pumps", "Oil them."]


def test_a_manuals_short_code_is_no_wall():
    code = 'class NotFound(Error404):\n    message = "page not found"'
    pages = [
        *sites.articles(range(12)),
        ("https://town.example/x", sites.article(30, f"<pre>{code}</pre>")),
    ]
    item = extract(pages)[-1]
    assert (item["obstacle"], item["text"]) == (None, code)


@pytest.mark.parametrize("articles_between", [0, 3])
def test_a_day_behind_a_firewall_teaches_nothing(tmp_path, articles_between):
    def bodies_of_templates():
        (host,) = json.loads((tmp_path / "report.json").read_bytes())["hosts"]
        return [template["rules"]["body"] for template in host["templates"]]

    files = {"store": tmp_path / "store", "report": tmp_path / "report.json"}
    extract(sites.articles(range(12)), **files)
    learned = bodies_of_templates()
    wall = "<title>Attention required</title><p>Your request was blocked by our firewall.</p>"
    pages = sites.articles(range(20, 45), page=lambda _: wall)
    extract([*pages, *sites.articles(range(50, 50 + articles_between))], **files)
    assert bodies_of_templates() == learned
    assert texts(sites.articles(range(60, 63), page=sites.redesigned), **files) == bodies(
        range(60, 63)
    )
