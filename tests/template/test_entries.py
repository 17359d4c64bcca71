import pytest

from famex_scrapy import extract
from sample_project.sites import blog
from tests import sites


def listing_of(html):
    pages = [*sites.articles(range(12)), ("https://town.example/news/", html)]
    return extract(pages, formats=["entries"])[-1]


def test_a_listing_gives_its_main_list_and_no_menu_or_sidebar():
    pages = [(f"https://blog.example{path}", html) for path, html in blog.pages().items()]
    home = extract(pages, formats=["entries"])[-3]
    assert home["entries"] == [
        {
            "url": f"https://blog.example/posts/{post.slug}/",
            "title": post.title,
            "published": None,
            "summary": f"{post.paragraphs[0][:70]}…",
        }
        for post in blog.POSTS[6:]
    ]
    assert home["text"].split("\n") == [
        part for e in home["entries"] for part in (e["title"], e["summary"])
    ]


@pytest.mark.parametrize(
    "row",
    [
        '<li><a href="/a/{n}.html">{title}</a><span>2026-03-{day}</span></li>',
        '<li style="display:none"><span>2026-03-{day}</span><a href="/a/{n}.html" title="{title}">{short}...</a></li>',
        '<li><a href="/a/{n}.html"><div>{day}</div><div>2026-03</div><h3>{title}</h3></a></li>',
        '<li><h2>{title}</h2><time datetime="2026-03-{day}">Monday</time><a href="/a/{n}.html" aria-label="Open"></a></li>',
    ],
    ids=["plain", "switched by a script", "card", "empty link"],
)
def test_each_form_of_entry_has_its_url_title_and_date(row):
    wanted = [(n, sites.headline(n), n - 30) for n in range(40, 58)]
    rows = "".join(
        row.format(n=n, title=title, short=title[:25], day=day) for n, title, day in wanted
    )
    pager = '<li><a href="/news/2">Next page</a></li>'
    item = listing_of(sites.framed("News", f'<ul class="rows">{rows}{pager}</ul>'))
    assert [(e["url"], e["title"], e["published"]) for e in item["entries"]] == [
        (f"https://town.example/a/{n}.html", title, f"2026-03-{day}") for n, title, day in wanted
    ]


def test_a_known_list_beside_a_short_article_does_not_make_it_a_listing():
    listings = [
        (f"https://town.example/list/{n}", sites.listing(range(20 * n, 20 * n + 20)))
        for n in range(2, 6)
    ]
    rows = sites.listing(range(200, 206)).partition('<div class="page">')[2].partition("</ul>")[0]
    note = sites.framed("Closed", f"<h2>Closed</h2><p>{sites.paragraphs(300)[0]}</p>{rows}</ul>")
    items = extract(
        [*sites.articles(range(12)), *listings, ("https://town.example/9001.html", note)]
    )
    for item, n in zip(items[12:16], range(2, 6), strict=True):
        assert (item["kind"], item["text"].count("\n")) == ("listing", 19)
        assert item["text"].startswith(sites.headline(20 * n))
    assert sites.paragraphs(300)[0] in items[-1]["text"]


def titles_listed(content):
    pages = [
        *sites.articles(range(12)),
        ("https://town.example/list/", sites.framed("All", content)),
    ]
    return [entry["title"] for entry in extract(pages, formats=["entries"])[-1]["entries"]]


def link(number, label=None):
    return f'<a href="/a/{number}.html">{label or sites.headline(number)}</a>'


def test_every_level_of_a_table_of_contents_is_listed():
    chapters = (
        f"<li>{link(n)}<ul>{''.join(f'<li>{link(n + k)}' for k in (1, 2, 3))}</ul>"
        for n in range(100, 116, 4)
    )
    assert titles_listed(f"<ul>{''.join(chapters)}</ul>") == [*map(sites.headline, range(100, 116))]


def test_a_menu_of_the_lists_own_kind_is_left_out():
    menu = "".join(f"<li>{link(n, f'Office {letter}')}" for n, letter in enumerate("ABCDEFGH"))
    rows = "".join(f"<li>{link(n)} 2026-03-02" for n in range(100, 106))
    content = f"<div><ul>{menu}</ul></div><div><ul>{rows}</ul></div>"
    assert titles_listed(content) == [*map(sites.headline, range(100, 106))]


def test_a_tag_cloud_does_not_outweigh_a_short_list():
    tags = " ".join(f'<a href="/tag/{k}">{sites.headline(900 + k)[:18]}</a>' for k in range(40))

    def with_cloud(html):
        return html.replace(
            '<div class="foot">', f'<div class="cloud">{tags}</div><div class="foot">'
        )

    pages = [(url, with_cloud(html)) for url, html in sites.articles(range(12))]
    pages.append(("https://town.example/news/", with_cloud(sites.listing(range(4)))))
    entries = extract(pages, formats=["entries"])[-1]["entries"]
    assert [entry["title"] for entry in entries] == list(map(sites.headline, range(4)))


def test_a_small_sites_list_is_found_though_every_sidebar_has_its_titles():
    links = "".join(f'<a href="/a/{n}.html">{sites.headline(n)}</a><br>' for n in range(12))
    pages = [*sites.articles(range(12)), ("https://town.example/news/", sites.listing(range(12)))]
    pages = [(url, html.replace("</body>", f"<aside>{links}</aside>")) for url, html in pages]
    entries = extract(pages, formats=["entries"])[-1]["entries"]
    assert [entry["title"] for entry in entries] == list(map(sites.headline, range(12)))
