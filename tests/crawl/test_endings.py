"""However a crawl ends, each page that the spider saw reaches the pipelines and the feed once."""

import resource
import signal
import sqlite3
from contextlib import closing

import pytest

from tests import sites
from tests.crawl.running import Process
from tests.servers import Reply, wait_for

# Every page is still held when the crawl ends.
HOLD = {"FAMEX_FAMILY_SIZE": 1000}
EPOLL = {"TWISTED_REACTOR": "twisted.internet.epollreactor.EPollReactor"}
NO_REACTOR = {"TWISTED_REACTOR_ENABLED": False}


@pytest.fixture
def endless(serve):
    """The URLs of a site that a test won't crawl to its end."""
    return serve(sites.served(900), delay=0.05).urls(["/"])


def after_pages(crawl, count):
    wait_for(lambda: len(crawl.seen) >= count)
    return crawl.process


@pytest.mark.parametrize("loop", [{}, EPOLL, NO_REACTOR], ids=["asyncio", "epoll", "no reactor"])
def test_at_a_normal_finish(tmp_path, serve, loop):
    crawl = Process(tmp_path, serve(sites.served(45)).urls(["/"]), HOLD | loop).wait()
    crawl.assert_each_page_once()
    assert len(crawl.seen) == 46
    assert "Extracted 46 pages in 1 new families: 45 articles, 1 listings" in crawl.log
    assert "ERROR" not in crawl.log


@pytest.mark.parametrize(
    ("settings", "arguments", "reason"),
    [
        ({"CLOSESPIDER_PAGECOUNT": 7}, {}, "closespider_pagecount"),
        ({"CLOSESPIDER_PAGECOUNT": 7} | EPOLL, {}, "closespider_pagecount"),
        ({"CLOSESPIDER_PAGECOUNT": 7} | NO_REACTOR, {}, "closespider_pagecount"),
        ({"CLOSESPIDER_ITEMCOUNT": 7}, {}, "closespider_itemcount"),
        ({"CLOSESPIDER_TIMEOUT": 0.6}, {}, "closespider_timeout"),
        ({"CLOSESPIDER_ERRORCOUNT": 1}, {"fail_after": 5}, "closespider_errorcount"),
        ({}, {"close_after": 5}, "enough"),
        (
            {"MEMUSAGE_LIMIT_MB": 700, "MEMUSAGE_CHECK_INTERVAL_SECONDS": 0.1},
            {"bloat_after": 5},
            "memusage_exceeded",
        ),
    ],
    ids=[
        "pages",
        "pages, epoll",
        "pages, no reactor",
        "items",
        "time",
        "errors",
        "CloseSpider",
        "memory",
    ],
)
def test_at_a_limit(tmp_path, endless, settings, arguments, reason):
    crawl = Process(tmp_path, endless, HOLD | settings, **arguments).wait()
    assert f"'finish_reason': '{reason}'" in crawl.log
    crawl.assert_each_page_once()


@pytest.mark.parametrize(
    "signals", [[signal.SIGINT], [signal.SIGINT] * 2, [signal.SIGTERM]], ids=str
)
def test_at_a_signal(tmp_path, endless, signals):
    crawl = Process(tmp_path, endless, HOLD)
    for number in signals:
        after_pages(crawl, 6).send_signal(number)
        wait_for(lambda: "Received SIG" in crawl.log)
    crawl.wait().assert_each_page_once()
    assert len(crawl.seen) < 900


def test_pause_and_resume_gives_each_page_once(tmp_path, serve):
    urls = serve(sites.served(90), delay=0.03).urls(["/"])
    settings = {"JOBDIR": str(tmp_path / "job"), "FAMEX_FAMILY_SIZE": 30}
    first = Process(tmp_path, urls, settings)
    after_pages(first, 6).send_signal(signal.SIGINT)
    assert len(first.wait().seen) < 91
    second = Process(tmp_path, urls, settings).wait()
    second.assert_each_page_once()
    assert len(second.seen) == 91


def test_after_sigkill_the_next_run_delivers_every_held_page(tmp_path, serve):
    site = serve(sites.served(12))
    settings = HOLD | {"JOBDIR": str(tmp_path / "job")}
    first = Process(tmp_path, site.urls(["/"]), settings, stay_open=True)
    after_pages(first, 13)
    with closing(sqlite3.connect(tmp_path / "job/famex/spool.sqlite")) as spool:
        wait_for(lambda: spool.execute("SELECT count(*) FROM pages").fetchone() == (13,))
    first.process.kill()
    assert first.wait().items == []
    second = Process(tmp_path, [], settings).wait()
    second.assert_each_page_once()
    assert "'famex/recovered': 13" in second.log
    assert Process(tmp_path, [], settings).wait().items == second.items


def test_a_full_disk_stops_the_crawl_with_its_reason_and_loses_no_page(tmp_path, endless):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    settings = HOLD | {"JOBDIR": str(tmp_path / "job")}
    crawl = Process(tmp_path, endless, settings, preexec_fn=small_disk).wait()
    assert "Stopping the crawl: Can't" in crawl.log
    assert "'finish_reason': 'famex_store_failed'" in crawl.log
    crawl.assert_each_page_once()


FETCHING = {"ITEM_PIPELINES": {"tests.crawl.project.Fetcher": 1, "tests.crawl.project.Recorder": 2}}


@pytest.mark.parametrize("loop", [{}, EPOLL, NO_REACTOR], ids=["asyncio", "epoll", "no reactor"])
def test_a_pipeline_can_download_for_held_pages_at_an_early_stop(tmp_path, endless, loop):
    settings = HOLD | FETCHING | loop | {"CLOSESPIDER_PAGECOUNT": 5}
    crawl = Process(tmp_path, endless, settings).wait()
    crawl.assert_each_page_once()
    assert "ERROR" not in crawl.log


@pytest.mark.parametrize("holding", [HOLD, {"FAMEX_METHOD": "punctuation"}], ids=["held", "passed"])
def test_items_that_a_second_sigint_cuts_off_come_in_the_next_run(tmp_path, serve, holding):
    site = serve(sites.served(5))
    urls = site.urls()[:-1]
    site.pages |= {f"{path}?again": Reply(delay=60) for path in site.pages}
    settings = holding | FETCHING | {"JOBDIR": str(tmp_path / "job")}
    settings |= {"CONCURRENT_REQUESTS_PER_DOMAIN": 16}
    first = Process(tmp_path, urls, settings, stay_open=True)
    after_pages(first, 5).send_signal(signal.SIGINT)
    wait_for(lambda: "Received SIG" in first.log and sum("again" in p for p in site.asked) == 5)
    first.process.send_signal(signal.SIGINT)
    assert (first.wait().items, "'famex/undelivered': 5" in first.log) == ([], True)
    site.pages.clear()
    Process(tmp_path, [], settings).wait().assert_each_page_once()


@pytest.mark.parametrize("wait", [{}, {"FAMEX_MAX_WAIT": 0, "CLOSESPIDER_TIMEOUT": 1.5}])
def test_a_pipeline_can_download_for_pages_that_no_response_releases(tmp_path, serve, wait):
    urls = serve(sites.served(5)).urls()[:-1]
    crawl = Process(tmp_path, urls, HOLD | FETCHING | wait, stay_open=bool(wait))
    crawl.wait().assert_each_page_once()
