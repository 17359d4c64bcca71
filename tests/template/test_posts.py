from unittest.mock import ANY

import pytest

from famex_scrapy import extract
from sample_project.sites import forum
from tests import sites


def threads(**options):
    return extract(
        [(f"https://forum.example{path}", html) for path, html in forum.pages().items()], **options
    )[:-1]


def test_each_post_has_its_author_date_and_text_even_in_a_thread_of_one():
    for item, posts in zip(threads(formats=["posts"]), forum.THREADS.values(), strict=True):
        assert item["posts"] == [
            {"author": p.author, "published": p.date.replace(" ", "T") + ":00", "text": p.text}
            | {"markdown": p.text, "url": ANY}
            for p in posts
        ]


def test_a_threads_text_and_credits_are_its_posts_whether_they_are_asked_for_or_not():
    for item, posts in zip(threads(formats=["markdown"]), forum.THREADS.values(), strict=True):
        assert (item["kind"], item["text"]) == ("article", "\n".join(post.text for post in posts))
        assert item["markdown"].replace("\\_", "_") == "\n\n".join(
            f"**{p.author}, {p.date}**\n\n{p.text}" for p in posts
        )
        assert (item["author"], item["published"][:10]) == (posts[0].author, posts[0].date[:10])


def test_a_stored_form_reads_tomorrows_lone_post(tmp_path):
    threads(store=tmp_path / "store")
    title, (post,) = list(forum.THREADS.items())[-1]
    page = "https://forum.example/topic/999.html", forum.thread_page(title)
    (item,) = extract([page], store=tmp_path / "store", formats=["posts"])
    assert [(p["author"], p["text"]) for p in item["posts"]] == [(post.author, post.text)]


def comment(number, replies=""):
    return (
        f'<li class="c"><cite>Reader {"ABCDE"[number % 5]}</cite> <a href="#">May {number % 28 + 1}, 2026 at 9:15 am</a>'
        f'<p>{sites.paragraphs(-number - 1)[0]}</p><a href="#">Reply</a><ol>{replies}</ol></li>'
    )


@pytest.mark.parametrize("count", [0, 1, 3])
def test_comments_and_their_replies_are_records_and_never_text(count):
    def page(n, count=3):
        nested = [comment(3 * n), comment(3 * n + 1, comment(3 * n + 2))][: min(count, 2)]
        return sites.article(n, after=f'<ol id="comments">{"".join(nested)}</ol>')

    pages = [*sites.articles(range(11), page=page), *sites.articles([20], page=page, count=count)]
    item = extract(pages, formats=["posts", "comments"])[-1]
    assert (item["text"], item["posts"], item["author"]) == (sites.body(20), [], "Ann Example")
    assert [(c["author"], c["published"][:10], c["text"]) for c in item["comments"]] == [
        (f"Reader {'ABCDE'[n % 5]}", f"2026-05-{n % 28 + 1:02}", sites.paragraphs(-n - 1)[0])
        for n in range(60, 60 + count)
    ]


def test_a_changelog_is_no_thread():
    def page(n):
        releases = "".join(
            f"<h2>2026-0{k + 1}-15</h2><p>{text}</p>" for k, text in enumerate(sites.paragraphs(n))
        )
        return sites.article(n, releases)

    for item in extract(sites.articles(range(12), page=page), formats=["posts", "comments"]):
        assert (item["posts"], item["comments"], "2026-02-15" in item["text"]) == ([], [], True)


def test_a_text_of_short_lines_above_posts_is_kept():
    def lines(n):
        return [" ".join(paragraph.split()[:4]) for paragraph in sites.paragraphs(n)]

    def page(n):
        replies = "".join(
            f'<div class="reply"><a class="user" href="/u/{k}">Reader {"ABCDE"[k]}</a>'
            f"<time>2026-05-0{k + 1} 09:15</time>"
            f'<div class="post">{sites.paragraphs(50 * n + k + 50)[0]}</div></div>'
            for k in range(4)
        )
        opening = f'<div class="first"><div class="post">{"<br>".join(lines(n))}</div></div>'
        return f"<title>Topic {n}</title><h1>Topic {n}</h1>{opening}{replies}"

    for n, item in enumerate(extract(sites.articles(range(12), page=page), formats=["posts"])):
        assert item["text"].split("\n")[:3] == lines(n)


def test_an_opening_post_starts_after_the_threads_title():
    def page(n):
        replies = "".join(
            f'<div class="reply"><a class="user" href="/u/{k}">Reader {"ABCDE"[k]}</a>'
            f"<time>2026-05-0{k + 1} 09:15</time>"
            f'<div class="post">{sites.paragraphs(50 * n + k + 50)[0]}</div></div>'
            for k in range(4)
        )
        title = sites.headline(n)
        opening = f"Garden<br>{title}<br>{'<br>'.join(sites.paragraphs(n))}"
        return f"<title>{title} - Forum</title><div id=main>{opening}{replies}</div>"

    for n, item in enumerate(extract(sites.articles(range(12), page=page), formats=["posts"])):
        assert item["posts"][0]["text"] == sites.body(n)


def sections(n):
    return "".join(
        f'<div class="part"><h2><span>{n}.{k + 1}.</span> <b>Part {"ABCD"[k]}</b></h2>'
        f'<div class="prose">{text}</div></div>'
        for k, text in enumerate(sites.paragraphs(n, 4))
    )


def options(n):
    return "".join(
        f'<div class="option"><a href="#{k}"><b>{"abcdef"[k]}{n}</b></a><div class="prose">{text}</div>'
        + (f"<small>Default: {k}:30</small>" if k < 2 else "")
        + "</div>"
        for k, text in enumerate(sites.paragraphs(n, 6))
    )


def interview(n):
    return "".join(
        f'<div class="turn"><b>{["Ann", "Bob"][k % 2]}</b> <i>2026-05-01 10:0{k}:00</i>'
        f'<div class="prose">{text}</div></div>'
        for k, text in enumerate(sites.paragraphs(n, 6))
    )


@pytest.mark.parametrize("parts", [sections, options, interview])
def test_an_articles_own_parts_are_no_comments_and_stay_in_its_text(parts):
    def page(n):
        return sites.article(n, f"<p>{sites.paragraphs(n + 99)[0]}</p>{parts(n)}")

    pages = sites.articles(range(1, 13), page=page)
    asked = extract(pages, formats=["posts", "comments"])
    assert [item["text"] for item in asked] == [item["text"] for item in extract(pages)]
    assert not any(item["comments"] or item["posts"] for item in asked)


def teasers(n):
    return "".join(
        f'<li class="more"><a href="/a/{k}.html">{sites.headline(k)}</a><b>Desk {"ABCDE"[k % 5]}</b>'
        f'<time>2026-04-0{k % 9 + 1} 09:15</time><p class="lead">{sites.paragraphs(k)[0]}</p></li>'
        for k in range(100 + 5 * n, 105 + 5 * n)
    )


@pytest.mark.parametrize("count", [0, 2])
def test_teasers_are_no_comments_and_hide_none(count):
    def page(n):
        comments = "".join(comment(3 * n + k) for k in range(count))
        return (
            sites.article(n, after=f'<ol id="comments">{comments}</ol>')
            + f"<aside><ul>{teasers(n)}</ul></aside>"
        )

    for n, item in enumerate(extract(sites.articles(range(12), page=page), formats=["comments"])):
        assert [c["text"] for c in item["comments"]] == [
            sites.paragraphs(-3 * n - k - 1)[0] for k in range(count)
        ]


def test_a_threads_text_is_not_its_posts_where_that_would_lose_prose():
    def page(n):
        replies = "".join(
            f'<div class="reply"><a class="user" href="/u/{k}">Reader {"ABCDE"[k]}</a>'
            f"<time>2026-05-0{k + 1} 09:15</time>"
            f'<div class="post">{sites.paragraphs(50 * n + k + 50)[0]}</div></div>'
            for k in range(3)
        )
        summary = "".join(f"<p>{text}</p>" for text in sites.paragraphs(n, 9 * (n == 11)))
        return f"<title>Topic {n} - Forum</title><h1>Topic {n}</h1><main>{replies}{summary}</main>"

    text = extract(sites.articles(range(12), page=page))[-1]["text"]
    assert all(paragraph in text for paragraph in sites.paragraphs(11, 9))
