"""Stored data outlives releases, and what isn't ours is left alone."""

import json
import lzma
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest
import redis

from famex_scrapy import Extractor, OptionError, StoreError, extract
from famex_scrapy.engine import Engine
from famex_scrapy.options import Options
from famex_scrapy.page.page import Page
from famex_scrapy.store import database
from sample_project.sites import blog, county, forum
from tests import sites
from tests.cases.crawls import CASES
from tests.cli.running import famex
from tests.servers import free_port
from tests.test_cases import assert_holds


def restore(name, folder, version=1):
    packed = Path(__file__).parent / f"format_{version}" / f"{name}.xz"
    (folder / name).write_bytes(lzma.decompress(packed.read_bytes()))
    return folder / name


def restore_store(kind, version, request, folder):
    if kind != "redis":
        return restore(f"{kind}.sqlite", folder, version)
    url = request.getfixturevalue("redis_server").url
    with redis.Redis.from_url(url) as client:
        for command in json.loads(restore("redis.json", folder, version).read_bytes()):
            client.execute_command(*(part.encode("latin-1") for part in command))
    return url


@pytest.fixture(params=["store", "redis", "upgraded"])
def store(request, tmp_path):
    """Two sample sites, as release e1a42a2 stored them. Never remake these files.

    "upgraded" is that store after release 1970e3d has read one page of the blog with it.
    """
    return restore_store(request.param, 1 + (request.param == "upgraded"), request, tmp_path)


@pytest.fixture(params=["store", "redis"])
def store_2(request, tmp_path):
    """`PAGES_OF_FORMAT_2`, as release 1970e3d stored them. Never remake these files."""
    return restore_store(request.param, 2, request, tmp_path)


def with_lines_at_its_edges(n, opening=""):
    text = "".join(f"<p>{paragraph}</p>" for paragraph in sites.paragraphs(n))
    return sites.framed(
        sites.headline(n),
        f'<div class="text"><h1>{sites.headline(n)}</h1>'
        f"<p>Posted on 2026-03-{n + 1:02} by Ann Example</p>{opening}{text}"
        f'<p>Next: <a href="/a/{n + 1}.html">{sites.headline(n + 1)}</a></p></div>',
    )


PAGES_OF_FORMAT_2 = [
    (f"https://{name}.example{path}", html)
    for name, site in {"blog": blog, "county": county, "forum": forum}.items()
    for path, html in site.pages().items()
] + sites.articles(range(12), page=with_lines_at_its_edges)


def test_the_pages_of_a_store_of_format_2_stay_unchanged(store_2):
    fresh = extract(PAGES_OF_FORMAT_2, formats=["posts"])
    for _ in range(2):
        items = extract(PAGES_OF_FORMAT_2, formats=["posts"], store=store_2)
        assert {item["change"] for item in items} == {"unchanged"}
        for field in ("title", "published", "author", "posts", "duplicate_of"):
            assert [item[field] for item in items] == [item[field] for item in fresh]
        # A stored template goes on leaving out the line that names an attachment.
        assert [item["text"] for item in items] == [i["text"].split("\n附件：")[0] for i in fresh]


def test_the_templates_of_format_2_work_at_once_and_go_on_to_learn_their_edges(store_2):
    with Extractor(store=store_2) as extractor:
        for n in range(12, 18):
            (item,) = extractor.feed(*sites.articles([n], page=with_lines_at_its_edges)[0])
            assert (item["method"], item["text"]) == ("template", sites.body(n))
        page = with_lines_at_its_edges(18, "<p>Updated 2026-05-01</p>")
        (item,) = extractor.feed("https://town.example/a/18.html", page)
    assert item["text"] == f"Updated 2026-05-01\n{sites.body(18)}"


@pytest.mark.parametrize("version", [1, 2])
def test_a_job_folder_of_an_older_format_resumes_with_its_templates(tmp_path, version):
    restore("store.sqlite", tmp_path, version)
    with closing(Engine(Options(), tmp_path)) as engine:
        (pending,) = engine.admit(Page("https://blog.example/new/", blog.post_page(3)))
        item = engine.finish(pending)
    assert (item["method"], item["text"]) == ("template", "\n".join(blog.POSTS[3].paragraphs))


def test_a_store_of_format_1_opens_whole(store):
    with Extractor(store=store) as extractor:
        (notice,) = extractor.feed("https://county.example/new.html", county.article_page(3))
        (post,) = extractor.feed("https://blog.example/new/", blog.post_page(3))
    assert (notice["method"], notice["duplicate_of"]) == (
        "template",
        "https://county.example/info/1004.html",
    )
    assert (post["method"], post["duplicate_of"]) == (
        "template",
        "https://blog.example/posts/slugs/",
    )
    assert (post["text"], post["published"]) == ("\n".join(blog.POSTS[3].paragraphs), "2026-04-30")
    with Extractor(store=store, method="dictionary") as extractor:
        (item,) = extractor.feed(
            "https://blog.example/new/", blog.post_page(3).replace("slug", "snail")
        )
    assert "exists to be crawled" not in item["text"]


def test_a_template_of_format_1_is_checked_like_any_other(store):
    story = "".join(f"<p>{text}</p>" for text in sites.paragraphs(1, 6))
    page = blog.post_page(3).replace("</article>", f'<div class="story">{story}</div></article>')
    (item,) = extract([("https://blog.example/new/", page)], store=store)
    assert sites.body(1) in item["text"]


@pytest.mark.parametrize("name", ["first_not_found", "table_cells", "shared_section"])
def test_a_wrong_template_of_format_1_costs_no_more_text(tmp_path, name):
    """Release e1a42a2 crawled the first ten pages of each case, on a host of the case's name."""
    pages = CASES[name][0][-12:]
    pairs = [(page["url"].replace("valley", name), page["html"]) for page in pages]
    items = extract(pairs, formats=["markdown"], store=restore("mistaken.sqlite", tmp_path))
    for item, page in zip(items, pages, strict=True):
        assert_holds(item, page)


def test_a_spool_of_format_1_gives_up_its_pages(tmp_path):
    """A killed crawl left the blog's first two posts in it. Never remake it."""
    restore("spool.sqlite", tmp_path)
    with closing(Engine(Options(family_size=2), tmp_path)) as engine:
        items = [
            engine.finish(pending) for row in engine.recover() for pending in engine.readmit(row)
        ]
    assert [item["title"] for item in items] == [post.title for post in blog.POSTS[:2]]


def newer(path):
    extract([], store=path)
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")


def foreign(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE customers (name)")


def damaged(path):
    extract(sites.articles(range(30)), store=path)
    data = path.read_bytes()
    path.write_bytes(data[:8192] + b"\xff" * 8192 + data[16384:])


def cut_short(path):
    extract(sites.articles(range(30)), store=path)
    path.write_bytes(path.read_bytes()[:10_000])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (newer, "format 99.*Upgrade"),
        (foreign, "another program's database"),
        (damaged, "is damaged"),
        (cut_short, "is damaged"),
        (lambda path: path.write_text("name,price\n" * 99), "is no famex store"),
        (lambda path: path.write_text("x"), "is no famex store"),
    ],
)
def test_a_file_that_we_cannot_use_gets_a_clear_error_and_is_untouched(tmp_path, spoil, message):
    spoil(path := tmp_path / "store")
    before = path.read_bytes()
    with pytest.raises(StoreError, match=message):
        extract(sites.articles([1]), store=path)
    assert path.read_bytes() == before


def test_a_folder_is_no_store(tmp_path):
    with pytest.raises(StoreError, match="Can't open"):
        extract([], store=tmp_path)


def test_a_newer_redis_store_is_untouched(redis_server):
    with redis.Redis.from_url(redis_server.url) as client:
        client.set("famex:format", 99)
        with pytest.raises(StoreError, match="Upgrade"):
            extract(sites.articles([1]), store=redis_server.url)
        assert client.keys() == [b"famex:format"]


@pytest.mark.parametrize(
    "url",
    [
        "redis://:se/cret@127.0.0.1:{}",
        "redis://me:secret@127.0.0.1:{}/0",
        "redis://127.0.0.1:{}?password=secret",
    ],
)
def test_no_error_shows_a_redis_password(url):
    with pytest.raises(StoreError, match=r"127\.0\.0\.1") as caught:
        extract([], store=url.format(free_port()))
    assert "cret" not in str(caught.value)


@pytest.mark.parametrize(
    "url", ["redis:/:secret@host", "redis::secret@host", "redis//:secret@host", ":secret@host:1"]
)
def test_a_mistyped_redis_url_is_no_file_name(url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(OptionError, match="redis:// URL") as caught:
        extract([], store=url)
    assert ("secret" in str(caught.value), list(tmp_path.iterdir())) == (False, [])


def test_a_redis_url_as_other_programs_take_it(redis_server):
    url = f" {redis_server.url.replace('redis', 'Redis')}?decode_responses=true\n"
    extract(sites.articles([1]), store=url)
    assert extract(sites.articles([1], "b.example"), store=url)[0]["duplicate_of"]


@pytest.mark.parametrize("key", ["bodies", "originals", "last-body", "lessons", "format"])
def test_an_evicted_redis_key_costs_only_what_it_held(redis_server, key, caplog):
    extract(sites.articles(range(3)), store=redis_server.url)
    with redis.Redis.from_url(redis_server.url) as client:
        assert client.delete(f"famex:{key}")
    pages = sites.articles(range(5)) + sites.articles([1], "b.example")
    marks = [item["duplicate_of"] for item in extract(pages, store=redis_server.url)]
    assert (marks, caplog.text) == ([None] * 5 + [pages[1][0]], "")


def test_an_original_of_format_1_is_retired_when_its_page_changes(store):
    changed = "https://blog.example/posts/slugs/", blog.post_page(4)
    _, item = extract([changed, ("https://blog.example/new/", blog.post_page(3))], store=store)
    assert item["duplicate_of"] is None


def test_a_large_store_is_not_read_at_the_start_and_not_written_once_found_damaged(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(database, "_LARGEST_CHECKED", 0)
    damaged(path := tmp_path / "store")
    extract([], store=path)
    before = path.read_bytes()
    with pytest.raises(StoreError, match="malformed"):
        extract(sites.articles([1]), store=path)
    assert path.read_bytes() == before


def test_a_page_that_format_1_knows_is_not_new(store):
    slugs, other = "https://blog.example/posts/slugs/", "https://county.example/info/1004.html"
    pages = [(slugs, blog.post_page(3)), (other, county.article_page(5))]
    pages += sites.articles([1], "blog.example")
    with suppress(OSError), Extractor(store=store) as extractor:
        extractor.feed(*pages[1])
        raise OSError
    assert [i["change"] for i in extract(pages, store=store)] == ["unchanged", "changed", "new"]


def test_a_host_of_format_1_can_be_forgotten(store):
    assert b"blog.example" in famex("sites", store).stdout
    famex("forget", store, "blog.example")
    with Extractor(store=store) as extractor:
        assert extractor.feed("https://blog.example/new/", blog.post_page(3)) == []
        extractor.flush()
