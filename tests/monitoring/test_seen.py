"""A page is seen only on proof that it was written, so two runs together hold every page."""

import csv
import json
import os
import random
import resource
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from pytest_twisted import ensureDeferred

from famex_scrapy import Extractor, extract
from famex_scrapy.finishing import Finishing
from tests import sites
from tests.cli.running import FAMEX, famex
from tests.cli.test_crawl import FAST
from tests.cli.test_extract import save
from tests.crawl.running import ROOT, crawl
from tests.servers import wait_for

DAILY = {"FAMEX_DROP": ["unchanged"]}
PAGES = 40


def written(path):
    """Return the numbers of the articles in the whole lines of a file."""
    lines = path.read_bytes().split(b"\n") if path.exists() else []
    items = [json.loads(line) for line in lines if line.endswith(b"}") and is_json(line)]
    names = [item["url"].rpartition("/")[2].removesuffix(".html") for item in items]
    return sorted(int(name) for name in names if name.isdecimal())


def is_json(line):
    with suppress(ValueError):
        return json.loads(line)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("old.jl", {"format": "jsonl", "mode": "create"}),
        ("old.jl/new.jl", {"format": "jsonl"}),
        ("new.jl", {"format": "jsno"}),
        ("%(day)s.jl", {"format": "jsonl"}),
    ],
    ids=["it exists", "it can't be opened", "unknown format", "missing placeholder"],
)
@ensureDeferred
async def test_a_feed_that_gives_up_hides_no_page(serve, tmp_path, name, options):
    (tmp_path / "old.jl").write_text("{}\n")
    urls, settings = serve(sites.served(3)).urls(), DAILY | {"FAMEX_STORE": tmp_path / "store"}
    feeds = {str(tmp_path / "good.jl"): {"format": "jsonl"}, str(tmp_path / name): options}
    _, stats = await crawl(urls, FEEDS=feeds, **settings)
    assert (stats["famex/undelivered"], stats["finish_reason_error"]) == (4, True)
    assert len((await crawl(urls, **settings))[0]) == 4


@ensureDeferred
async def test_only_the_item_that_a_feed_cannot_encode_comes_again(serve, tmp_path):
    site = serve(sites.served(3) | {"/a/1.html": sites.article(1).replace("</p>", " 5 €</p>", 1)})
    settings = DAILY | {"FAMEX_STORE": tmp_path / "store"}
    feeds = {str(tmp_path / "a.csv"): {"format": "csv", "encoding": "gbk"}}
    await crawl(site.urls(), FEEDS=feeds, **settings)
    items, _ = await crawl(site.urls(), **settings)
    assert [item["url"] for item in items] == site.urls(["/a/1.html"])


@pytest.mark.parametrize("kind", ["jsonl", "csv"])
@ensureDeferred
async def test_a_second_run_adds_to_the_days_feed(serve, tmp_path, kind):
    site, path = serve(sites.served(5)), tmp_path / "today"
    settings = DAILY | {"FAMEX_STORE": tmp_path / "store", "FEEDS": {str(path): {"format": kind}}}
    for count in (3, 3, 5):
        await crawl(site.urls()[:count], **settings)
    lines = path.read_text().splitlines(keepends=True)
    rows = csv.DictReader(lines) if kind == "csv" else map(json.loads, lines)
    assert sorted(row["text"] for row in rows) == sorted(map(sites.body, range(5)))


@ensureDeferred
async def test_a_feed_that_cannot_be_added_to_is_left_alone(serve, tmp_path):
    site, path = serve(sites.served(5)), tmp_path / "today.json"
    settings = DAILY | {"FAMEX_STORE": tmp_path / "store"}
    for count in (3, 5):
        _, stats = await crawl(
            site.urls()[:count], FEEDS={str(path): {"format": "json"}}, **settings
        )
    assert (stats["finish_reason"], stats["finish_reason_error"]) == ("famex_feed_exists", True)
    assert len(json.loads(path.read_text())) == 3
    assert len((await crawl(site.urls()[:5], **settings))[0]) == 2


@pytest.mark.parametrize("name", ["today.jsonl", "today.csv"])
def test_a_second_run_of_the_command_adds_to_the_days_file(tmp_path, name):
    flags = "--store", tmp_path / "store", "--drop", "unchanged", "-o", tmp_path / name
    for count in (3, 3, 5):
        site = save(tmp_path / "site", {f"{n}.html": sites.article(n) for n in range(count)})
        assert famex("extract", site, *flags).returncode == 0
    lines = (tmp_path / name).read_text("utf-8-sig").splitlines(keepends=True)
    rows = csv.DictReader(lines) if name.endswith("csv") else map(json.loads, lines)
    assert sorted(row["text"] for row in rows) == sorted(map(sites.body, range(5)))


def test_items_that_an_interrupted_call_made_are_not_seen(tmp_path, monkeypatch):
    def finish(self, pending, *arguments, finish=Finishing.finish):
        if pending.url.endswith("/6.html"):
            raise KeyboardInterrupt
        finish(self, pending, *arguments)

    pages = sites.articles(range(10))
    with monkeypatch.context() as patch, Extractor(store=tmp_path / "store") as extractor:
        patch.setattr(Finishing, "finish", finish)
        with suppress(KeyboardInterrupt):
            for page in pages:
                assert extractor.feed(*page) == []
    assert {item["change"] for item in extract(pages, store=tmp_path / "store")} == {"new"}


def test_items_of_a_drain_that_is_left_are_not_seen(tmp_path):
    pages = sites.articles(range(3))
    with Extractor(store=tmp_path / "store") as extractor:
        assert not any(extractor.feed(*page) for page in pages)
        next(extractor.drain())
    assert {item["change"] for item in extract(pages, store=tmp_path / "store")} == {"new"}


@pytest.fixture(params=["scrapy crawl", "famex crawl", "famex extract", "famex extract --jobs"])
def command(request, serve, tmp_path):
    """Return what gives the command line for an output and further settings."""
    pages, store = sites.served(PAGES), tmp_path / "store"
    url, flags = serve(pages, delay=0.01).url + "/", ["--store", store, "--drop", "unchanged"]
    save(tmp_path / "site", {path[3:]: html for path, html in pages.items() if path != "/"})

    def line(output, **settings):
        if request.param == "scrapy crawl":
            feeds = {str(output): {"format": "jsonl"}}
            settings |= DAILY | {"FAMEX_STORE": str(store), "FEEDS": feeds, "LOG_LEVEL": "ERROR"}
            return [
                sys.executable,
                "-m",
                "tests.crawl.project",
                json.dumps(settings),
                json.dumps({"start_urls": [url]}),
            ]
        own = ["crawl", url, *FAST, *(f"-s{name}={value}" for name, value in settings.items())]
        if "extract" in request.param:
            own = ["extract", tmp_path / "site", "-j", "2" if "jobs" in request.param else "1"]
        return [*FAMEX, *own, *flags, "--to", "jsonl", "-o", output]

    return line


def start(line, **options):
    return subprocess.Popen(list(map(str, line)), cwd=ROOT, stderr=subprocess.DEVNULL, **options)


@pytest.mark.parametrize("ending", ["SIGINT", "SIGINT SIGINT", "SIGTERM", "SIGKILL"])
def test_after_a_signal_the_next_run_brings_the_rest(command, tmp_path, ending, request):
    chance, path = random.Random(request.node.name), tmp_path / "today.jsonl"
    first, lines = start(command(path)), chance.randint(1, PAGES // 2)
    wait_for(lambda: path.exists() and path.read_bytes().count(b"\n") >= lines)
    for name in ending.split():
        with suppress(ProcessLookupError):
            os.kill(first.pid, getattr(signal, name))
        with suppress(subprocess.TimeoutExpired):
            first.wait(chance.uniform(0.001, 0.01))
    first.wait(60)
    assert start(command(path)).wait(60) == 0
    assert set(written(path)) == set(range(PAGES))


def test_after_a_disk_fills_up_the_next_run_brings_the_rest(command, tmp_path, request):
    """The day's file is already so long that only a few more items fit under the limit."""
    limit, path = 4_000_000, tmp_path / "today.jsonl"
    path.write_text(" " * (limit - random.Random(request.node.name).randint(1000, 15_000)) + "\n")
    small_disk = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    start(command(path), preexec_fn=small_disk).wait(60)
    assert 0 < len(written(path)) < PAGES
    start(command(path)).wait(60)
    assert set(written(path)) == set(range(PAGES))


@pytest.mark.parametrize("command", ["scrapy crawl", "famex crawl"], indirect=True)
def test_a_job_keeps_the_pages_that_its_output_refused(command, tmp_path):
    job, path = {"JOBDIR": str(tmp_path / "job")}, tmp_path / "today.jsonl"
    start(command("/dev/full", **job)).wait(60)
    assert start(command(path, **job)).wait(60) == 0
    assert written(path) == list(range(PAGES))


def test_a_second_ctrl_c_exits_with_130(tmp_path):
    os.mkfifo(pipe := tmp_path / "page.html")
    process = start([*FAMEX, "extract", pipe])
    with pipe.open("w"):  # it is now reading, and gets nothing
        while process.poll() is None:
            process.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                process.wait(2)
    assert process.returncode == 130


def test_a_stop_of_our_own_exits_with_1(serve, tmp_path):
    (tmp_path / "today.json").write_text("[]")
    settings = f"-sFAMEX_STORE={tmp_path / 'store'}", "-sFAMEX_DROP=unchanged"
    arguments = (
        "crawl",
        "sample",
        f"-aurl={serve(sites.served(1)).url}/",
        "-O",
        tmp_path / "today.json",
    )
    assert start([sys.executable, "-m", "scrapy", *arguments, *settings]).wait(60) == 1
