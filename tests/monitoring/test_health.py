"""Which sites need a look, and the commands that mend them."""

import json

import pytest

from famex_scrapy import Extractor, extract
from tests import sites
from tests.cli.running import famex
from tests.crawl.running import Process
from tests.servers import Reply, free_port

DAMAGES = {
    "are empty": lambda n: "",
    "are garbled": lambda n: (
        sites.article(n, f"<p>{sites.chinese_paragraphs(n)[0]}</p>").encode().decode("latin-1")
    ),
    "have no title": lambda n: f"<div>{''.join(f'<p>{p}</p>' for p in sites.paragraphs(n))}</div>",
    "are listings": lambda n: sites.listing(range(20 * n, 20 * n + 20)),
}


def healthy(hosts=3, count=12):
    return [p for h in range(hosts) for p in sites.articles(range(count), f"good{h}.example")]


def health(tmp_path, pages, **options):
    extract(pages, report=tmp_path / "health.JSON", **options)
    return json.loads((tmp_path / "health.JSON").read_bytes())["hosts"]


@pytest.mark.parametrize("reason", DAMAGES)
def test_a_damaged_site_comes_first_with_its_reason(tmp_path, reason):
    damaged = sites.articles(range(100, 112), "bad.example", DAMAGES[reason])
    worst, *others = health(tmp_path, healthy() + damaged)
    assert (worst["host"], worst["needs_a_look"]) == ("bad.example", True)
    assert reason in " ".join(worst["reasons"])
    assert [host["needs_a_look"] for host in others] == [False] * 3


def test_one_hosts_many_faults_hide_no_other_hosts_few(tmp_path):
    pages = sites.articles(range(100), "worst.example", lambda n: "") + healthy()
    pages += sites.articles(range(50, 56), "good1.example", lambda n: "")
    first, second, *_ = health(tmp_path, pages)
    assert (first["host"], second["host"]) == ("worst.example", "good1.example")
    assert second["shares"]["empty"] == 0.333
    assert second["worst_pages"][0]["url"] == "https://good1.example/a/50.html"


def test_what_is_worse_than_in_the_last_run_counts(tmp_path):
    store = tmp_path / "store"
    health(tmp_path, healthy(), store=store)
    today = [
        (url, html.replace("2026-03", "") if "good1" in url else html)
        for url, html in healthy()
        if "good2" not in url or url.endswith("/1.html")
    ]
    undated, shrunk, same = health(tmp_path, today, store=store)
    assert undated["reasons"][0] == "pages that have no date rose from 0% to 100%"
    assert shrunk["reasons"] == ["articles fell from 12 to 1"]
    assert (same["reasons"], same["changes"]["unchanged"], same["last_run"]["pages"]) == (
        [],
        12,
        12,
    )


def test_the_log_ends_with_one_warning_that_names_a_site_that_is_down(tmp_path, serve):
    up, down = serve(sites.served(12)), serve(sites.served(12))
    urls, settings = [up.url + "/", down.url + "/"], {"FAMEX_STORE": str(tmp_path / "store")}
    assert "need a look" not in Process(tmp_path / "1", urls, settings).wait().log
    down.pages.clear()
    log = Process(tmp_path / "2", urls, settings).wait().log
    assert (log.count("need a look"), up.url[7:] in log.splitlines()[-1]) == (1, False)
    assert f"need a look: {down.url[7:]} (it gave no page, after 13" in log.splitlines()[-1]


@pytest.mark.parametrize("kind", ["sqlite", "redis"])
def test_a_forgotten_host_is_learned_anew_and_its_pages_stay_seen(request, tmp_path, kind):
    store = tmp_path / "store" if kind == "sqlite" else request.getfixturevalue("redis_server").url
    extract(healthy(2), store=store)
    wrong = famex("forget", store, "good1.example", "god0.example")
    assert (wrong.returncode, b"Did you mean good0.example?" in wrong.stderr) == (1, True)
    assert famex("forget", store, "https://WWW.good0.example/a/").returncode == 0
    rows = [line.split()[:4] for line in famex("sites", store).stdout.decode().splitlines()[1:]]
    assert rows == [["good0.example", "0", "0", "0"], ["good1.example", "12", "1", "1"]]
    with Extractor(store=store) as extractor:
        assert [len(extractor.feed(*page)) for page in healthy(2, 1)] == [0, 1]
        assert [item["change"] for item in extractor.flush()] == ["unchanged"]


def test_a_missing_store_is_not_created(tmp_path):
    result = famex("sites", tmp_path / "typo")
    assert (result.returncode, b"no store at" in result.stderr) == (1, True)
    assert list(tmp_path.iterdir()) == []


def test_a_column_behind_a_log_in_is_flagged_until_it_is_back_though_it_is_dropped(tmp_path):
    options = {"store": tmp_path / "store", "drop": ["unchanged", "listing", "empty"]}
    pages = healthy(1, 40)
    walled = sites.articles(range(5), "good0.example", content="<p>Please log in to read on.</p>")
    flags = [
        health(tmp_path, day, **options)[0] for day in [pages, *[walled + pages[5:]] * 9, pages]
    ]
    assert [host["needs_a_look"] for host in flags] == [False, *[True] * 9, False]
    assert (flags[9]["obstacles"], flags[9]["reasons"][0]) == (
        {"login": 5},
        "5 known articles can't be read",
    )


def test_a_lasting_harmless_change_alarms_for_a_week(tmp_path):
    undated = [(url, html.replace("2026-03", "")) for url, html in healthy(1)]
    days = [healthy(1), *[undated] * 9]
    flags = [health(tmp_path, day, store=tmp_path / "store")[0]["needs_a_look"] for day in days]
    assert flags == [False, *[True] * 7, False, False]


def test_failed_downloads_and_statuses_are_named_without_a_store(tmp_path, serve):
    site = serve(sites.served(12) | {f"/a/{n}.html": Reply(status=403) for n in range(4)})
    closed = f"http://127.0.0.1:{free_port()}/"
    settings = {"FAMEX_REPORT": str(tmp_path / "health.json"), "RETRY_ENABLED": True}
    Process(tmp_path / "1", [site.url + "/", closed], settings).wait()
    hosts = json.loads((tmp_path / "health.json").read_bytes())["hosts"]
    assert [host["errors"] for host in hosts] == [{"failed": 1}, {"403": 4}]
    assert hosts[1]["reasons"] == ["4 requests answered 403"]
