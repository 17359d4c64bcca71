import os
import subprocess

import pytest
import turbohtml
from scrapy.http import HtmlResponse

from famex_scrapy import extract
from famex_scrapy.options import METHODS
from sample_project.sites import blog, county
from tests import sites
from tests.servers import program

HOSTILE = "&lt;script>document.title='run'&lt;/script>&lt;img src=x onerror=alert(1)>"


def report(tmp_path, pages, **options):
    extract(pages, report=tmp_path / "report.html", **options)
    return turbohtml.parse((tmp_path / "report.html").read_bytes())


def rows(sample):
    return [
        (row.attr("class"), row.select("td")[0].text, row.select("td")[1].text)
        for row in sample.select("tr")
    ]


def test_a_family_shows_its_navbar_boilerplate_and_each_blocks_reason(tmp_path):
    pages = [(f"https://blog.example{path}", html) for path, html in blog.pages().items()]
    (family,) = report(tmp_path, pages).select(".family")
    assert family.select_one(".navbar").text.split() == ["Home", "Archive", "Spring"]
    assert "This blog is invented" in family.select_one(".boilerplate").text
    decisions = rows(family.select_one(".blocks"))
    assert ("removed", blog.POSTS[0].title, "the headline") in decisions
    assert (
        "removed",
        "Enjoyed this note? Pass it on.",
        "in the dropped slot div.share",
    ) in decisions
    ((_, kept, reason),) = [row for row in decisions if row[0] == "kept"]
    assert (kept.startswith(blog.POSTS[0].paragraphs[0]), reason) == (
        True,
        "inside the body's container",
    )


@pytest.mark.parametrize("method", METHODS)
def test_the_kept_blocks_are_the_items_body(tmp_path, method):
    pages = sites.articles(range(12))
    sample = report(tmp_path, pages, method=method).select_one(".blocks")
    kept = [block.text.removesuffix("…") for block in sample.select(".kept div:not(.note)")]
    blocks = extract(pages, method=method, formats=["blocks"])[0]["blocks"]
    assert len(kept) >= 3
    assert kept[:4] == [block[:160] for block in blocks[:4]]


@pytest.mark.parametrize("site", [blog, county])
def test_the_body_selector_works_in_response_css(tmp_path, site):
    responses = [
        HtmlResponse(f"https://a.example{path}", body=html, encoding="utf-8")
        for path, html in site.pages().items()
    ]
    selector = report(tmp_path, responses).select_one(".body-selector").text
    first_block = extract(responses)[1]["text"].split("\n")[0]
    assert first_block in responses[1].css(selector).xpath("string()").get()


def test_duplicates_and_suspect_pages_are_listed(tmp_path):
    pages = [
        *sites.articles(range(10)),
        *sites.articles([1], "b.example"),
        ("https://town.example/e", ""),
    ]
    page = report(tmp_path, pages)
    assert [a.text for a in page.select("#duplicates a")] == [
        "https://town.example/a/1.html",
        "https://b.example/a/1.html",
    ]
    row = page.select_one("#hosts tbody tr")
    assert row.select("td")[-1].text.strip() == "1 of 11 pages are empty or refused"
    worst = page.select_one(row.select_one("a").attr("href")).select_one(".worst")
    assert worst.text.startswith("https://town.example/e empty: the page has no text")


@pytest.mark.parametrize("site", [blog, county])
def test_a_templates_settings_entry_gives_its_bodies(tmp_path, site):
    pages = [(f"https://a.example{path}", html) for path, html in site.pages().items()]
    exec(report(tmp_path, pages).select_one("pre").text, settings := {})
    pasted = extract(pages, selectors=settings["FAMEX_SELECTORS"])
    learned = [
        (a, b) for a, b in zip(extract(pages), pasted, strict=True) if b["method"] == "selector"
    ]
    assert len(learned) >= 8
    for ours, theirs in learned:
        assert (ours["title"], ours["published"]) == (theirs["title"], theirs["published"])
        assert theirs["text"].startswith(ours["text"])
        assert theirs["text"].count("\n") <= ours["text"].count("\n") + 3  # the lines at its edge


def test_the_report_keeps_to_its_size_and_still_has_each_hosts_row(tmp_path, monkeypatch):
    monkeypatch.setattr("famex_scrapy.report.report._LARGEST_PAGE", 300_000)
    pages = [page for n in range(400) for page in sites.articles([n % 200], f"h{n}.example")]
    page = report(tmp_path, pages)
    assert (tmp_path / "report.html").stat().st_size < 320_000
    assert len(page.select("#hosts tbody tr")) == len(page.select("section.host")) == 400


def test_a_browser_shows_page_content_as_text(tmp_path):
    pages = sites.articles(
        range(3),
        content=f"<p>{HOSTILE} and so on.</p>",
        title=HOSTILE,
        navbar=["&lt;b>x", "a", "b"],
    )
    report(
        tmp_path,
        [*pages, ("javascript:alert(1)", ""), ('https://a.example/"><script>x</script>', "")],
    )
    command = [
        program("chromium", "chromium-browser"),
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
    ]
    command += ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    command += ["--no-sandbox"] * (os.geteuid() == 0) + [
        f"--user-data-dir={tmp_path}/profile",
        "--dump-dom",
    ]
    dom = subprocess.run(
        [*command, (tmp_path / "report.html").as_uri()], capture_output=True, check=True, timeout=90
    )
    shown = turbohtml.parse(dom.stdout)
    assert shown.select_one("title").text == "famex report"
    assert shown.select('script,img,[src],[href^="javascript"],link') == []
    assert "<script>document.title='run'</script>" in shown.select_one(".blocks").text
