"""Each recipe of the manual works with its real library."""

import subprocess

import duckdb
import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.indexing import InMemoryRecordManager
from langchain_core.vectorstores import InMemoryVectorStore
from pytest_twisted import ensureDeferred

from famex_scrapy import extract
from tests import sites
from tests.crawl.running import crawl
from tests.servers import program
from tests.test_docs import SCRIPTS, commands, examples

RECIPES = "docs/recipes.md"


def defined_by(library):
    (example,) = [code for code in examples(RECIPES, "python") if library in code]
    exec(example, names := {})
    return names


def test_a_langchain_index_follows_edits_and_removals_and_outlasts_a_wall(tmp_path):
    update, records = defined_by("langchain")["update"], InMemoryRecordManager("pages")
    vectors = InMemoryVectorStore(DeterministicFakeEmbedding(size=4))
    pages = {f"https://town.example/a/{n}.html": sites.article(n) for n in range(12)}

    def indexed_after_a_run():
        for item in extract(pages.items(), formats=["chunks"], store=tmp_path / "store"):
            update(item, records, vectors)
        entries = list(vectors.store.values())
        return sorted((entry["metadata"]["page"], entry["text"]) for entry in entries)

    expected = {url: "\n\n".join(sites.paragraphs(n)) for n, url in enumerate(pages)}
    assert indexed_after_a_run() == sorted(expected.items())
    edited, removed, walled, *_ = pages
    pages[edited] = sites.article(0, f"<p>{sites.body(40)}</p>")
    pages[removed] = "<title>404 Not Found</title><h1>Not Found</h1>"
    pages[walled] = "<title>Access denied</title><p>Your request was blocked.</p>"
    expected[edited] = sites.body(40).replace("\n", " ")
    del expected[removed]
    assert indexed_after_a_run() == sorted(expected.items())


def test_duckdb_queries_the_chunks_of_a_crawl(tmp_path, serve, monkeypatch):
    section = '<h2 id="hours">Hours</h2><p>The library now opens until ten on all weekdays.</p>'
    site = serve({"/": sites.article(1, section)})
    (arguments,) = commands(RECIPES, "famex")
    arguments = [argument.replace("https://example.org", site.url) for argument in arguments]
    monkeypatch.chdir(tmp_path)
    subprocess.run([SCRIPTS / "famex", *arguments], check=True)
    (query,) = examples(RECIPES, "sql")
    markdown = "## Hours\n\nThe library now opens until ten on all weekdays."
    assert duckdb.sql(query).fetchall() == [
        (sites.headline(1), f"{site.url}/#hours", "Hours", markdown)
    ]


@pytest.mark.parametrize("join_pages", [False, True])
@ensureDeferred
async def test_a_browser_downloads_only_the_pages_that_need_one(serve, join_pages):
    script = f"document.body.innerHTML = `<h1>Late</h1><p>{sites.body(7)}</p>`"
    shell = f'<title>App</title><div id="app"></div><script>{script}</script>'
    site = serve({"/a/1.html": sites.article(1), "/app": shell})
    settings = {name: value for name, value in defined_by("playwright").items() if name.isupper()}
    options = {"executable_path": program("chromium", "chromium-browser")}
    items, stats = await crawl(
        site.urls(), **settings, PLAYWRIGHT_LAUNCH_OPTIONS=options, FAMEX_JOIN_PAGES=join_pages
    )
    assert {item["url"]: item["text"] for item in items} == {
        f"{site.url}/a/1.html": sites.body(1),
        f"{site.url}/app": sites.body(7).replace("\n", " "),
    }
    assert stats["playwright/page_count"] == 1
