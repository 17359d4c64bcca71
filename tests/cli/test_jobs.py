"""`famex extract --jobs`."""

import multiprocessing
import os
import signal
import subprocess

import pytest

from famex_scrapy import extract
from famex_scrapy.cli.jobs import ParallelExtractor
from famex_scrapy.page.page import Page
from tests import sites
from tests.cli.running import FAMEX, famex, items_of
from tests.crawl.running import records
from tests.family.test_parts import on_host, split
from tests.servers import wait_for

# Each host shares two articles with the next. The last hosts stay below N.
PAGES = [
    page
    for host, count in enumerate([40, 32, 25, 4, 1])
    for page in sites.articles(range(23 * host, 23 * host + count), f"h{host}.example")
]


def mirror(folder, pages):
    for url, html in pages:
        path = folder / url.partition("//")[2]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(html)
    return folder


def by_url(items):
    return sorted(items, key=lambda item: item["url"])


def test_items_are_the_same_as_with_one_process(tmp_path):
    folder = mirror(tmp_path / "saved", PAGES + on_host(split()))
    flags = ["--join-pages", "--formats", "markdown", "--report", tmp_path / "report.html"]
    one, three = (items_of(famex("extract", folder, "-j", n, *flags).stdout) for n in (1, 3))
    assert by_url(three) == by_url(one)
    assert sum(bool(item["duplicate_of"]) for item in three) == 17 + 9 + 2
    report = (tmp_path / "report.html").read_text()
    assert ("div.text" in report, "inside the body&#39;s container" in report) == (True, True)


def test_a_store_knows_tomorrow_what_all_processes_saw(tmp_path):
    arguments = "extract", mirror(tmp_path / "saved", PAGES), "-j", 2, "--store", tmp_path / "store"
    changes = [{item["change"] for item in items_of(famex(*arguments).stdout)} for _ in "12"]
    assert changes == [{"new"}, {"unchanged"}]
    assert len(famex("sites", tmp_path / "store").stdout.splitlines()) == 6


@pytest.mark.parametrize("moment", [40, len(PAGES) - 1])
def test_a_workers_death_loses_nothing(moment):
    items = []
    with ParallelExtractor(2, duplicates=False) as extractor:
        for number, page in enumerate(PAGES):
            items += extractor.feed(*page)
            if number == moment:
                for child in wait_for(multiprocessing.active_children):
                    child.kill()
        items += extractor.flush()
    assert [(item["url"], item["text"]) for item in by_url(items)] == [
        (item["url"], item["text"]) for item in by_url(extract(PAGES))
    ]


class Killer(str):
    def __reduce__(self):
        return os._exit, (1,)


def test_a_page_that_kills_its_process_costs_no_other():
    pages = [*PAGES[:5], ("https://h0.example/killer", Killer("<p>a")), *PAGES[5:20]]
    with ParallelExtractor(2) as extractor:
        for number, page in enumerate(pages):  # `feed` would make it a plain string
            assert list(extractor._releases_by(Page(*page, spider_items=number))) == []
        items = extractor.flush()
    assert [item["url"] for item in items if item["kind"] != "article"] == [pages[5][0]]
    assert len(items) == 21


def test_ctrl_c_writes_every_page_that_was_read(tmp_path):
    pages = [page for h in range(30) for page in sites.articles(range(60), f"h{h:02}.example")]
    command = [*FAMEX, "extract", mirror(tmp_path / "saved", pages), "-j", "2"]
    output = tmp_path / "out.jsonl"
    process = subprocess.Popen([*command, "-o", output], stderr=subprocess.PIPE, process_group=0)
    wait_for(lambda: output.exists() and output.stat().st_size)
    os.killpg(process.pid, signal.SIGINT)
    errors = process.communicate(timeout=60)[1]
    urls = sorted(item["url"] for item in records(output))
    assert (process.returncode, b"Traceback" in errors, b"died" in errors) == (130, False, False)
    assert urls == sorted(url.replace("https", "http") for url, _ in pages)[: len(urls)]


def test_jobs_work_in_a_temporary_folder_with_a_long_path(tmp_path):
    (folder := tmp_path / ("long" * 30)).mkdir()
    (tmp_path / "1.html").write_text(sites.article(1))
    result = famex(
        "extract", tmp_path / "1.html", "-j", 2, env=os.environ | {"TMPDIR": str(folder)}
    )
    assert [item["text"] for item in items_of(result.stdout)] == [sites.body(1)]
