import gzip
import signal
import subprocess

import pytest

from tests import sites
from tests.cli.running import FAMEX, famex, items_of
from tests.servers import Reply, free_port, wait_for

FAST = ["-s", "DOWNLOAD_DELAY=0", "-s", "AUTOTHROTTLE_ENABLED=0"]


def test_a_crawl_stays_on_its_site_and_obeys_robots_txt(serve, tmp_path):
    site, elsewhere = (
        serve(sites.served(12)),
        serve({"/x": sites.article(98), "/y": sites.article(99)}),
    )
    site.pages["/"] += f'<a href="{elsewhere.url}/x">Out</a> <a href="/away">Away</a>'
    site.pages["/away"] = Reply("", 302, {"Location": f"{elsewhere.url}/y"})
    site.pages["/robots.txt"] = Reply(
        "User-agent: *\nDisallow: /a/3", headers={"Content-Type": "text/plain"}
    )
    result = famex("crawl", site.url + "/", *FAST, cwd=tmp_path)
    items = items_of(result.stdout)
    assert sorted(i["text"] for i in items if i["kind"] == "article") == sorted(
        sites.body(n) for n in range(12) if n != 3
    )
    assert (result.returncode, len(items), elsewhere.asked) == (0, 12, [])
    assert list(tmp_path.iterdir()) == []


def test_the_limit_is_exact_and_the_default_pace_is_polite(serve):
    site = serve(sites.served(50))
    assert len(items_of(famex("crawl", site.url + "/", "--limit", 7, *FAST).stdout)) == 7
    log = famex("crawl", site.url + "/", "--limit", 1, "-s", "LOG_LEVEL=INFO").stderr.decode()
    assert "'AUTOTHROTTLE_ENABLED': True" in log


def test_ctrl_c_keeps_everything_and_jobdir_resumes(serve, tmp_path):
    site, output = serve(sites.served(60), delay=0.05), tmp_path / "bodies.jsonl"
    arguments = [
        "crawl",
        site.url + "/",
        "-o",
        output,
        "--family-size",
        "99",
        "-s",
        f"JOBDIR={tmp_path}/job",
        *FAST,
    ]
    process = subprocess.Popen([*FAMEX, *arguments])
    wait_for(lambda: len(site.asked) > 8)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    served = sorted(site.urls(path for path in site.asked if path in site.pages))
    assert sorted(item["url"] for item in items_of(output.read_bytes())) == served
    assert famex(*arguments).returncode == 0
    assert sorted(item["url"] for item in items_of(output.read_bytes())) == sorted(site.urls())


def test_a_start_url_that_fails_is_named(serve):
    site, closed = serve({}), f"http://127.0.0.1:{free_port()}/"
    result = famex("crawl", site.url + "/gone", closed, *FAST, "-s", "RETRY_ENABLED=0")
    assert result.returncode == 1
    assert f"{site.url}/gone: HTTP status 404" in result.stderr.decode()
    assert f"famex: {closed}" in result.stderr.decode()
    assert b"Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["-s", "FAMEX_MAX_WAIT=x"], "FAMEX_MAX_WAIT is 'x'"),
        (["-s", "X"], "NAME=VALUE"),
        (["--store", "out.jsonl"], "no famex store"),
    ],
)
def test_a_wrong_setting_is_a_clear_error_that_spares_the_output(serve, tmp_path, flags, message):
    (tmp_path / "out.jsonl").write_text("yesterday")
    result = famex("crawl", serve({}).url, "-o", "out.jsonl", *flags, cwd=tmp_path)
    assert (result.returncode != 0, message in result.stderr.decode()) == (True, True)
    assert b"Traceback" not in result.stderr
    assert (tmp_path / "out.jsonl").read_text() == "yesterday"


def test_a_run_after_a_limited_one_gives_every_other_page(serve, tmp_path):
    site, output = serve(sites.served(60)), tmp_path / "bodies.jsonl"
    arguments = ["crawl", site.url + "/", "-o", output, "-s", f"JOBDIR={tmp_path}/job", *FAST]
    famex(*arguments, "--limit", 15, "-s", "CONCURRENT_REQUESTS_PER_DOMAIN=8")
    assert len(items_of(output.read_bytes())) == 15
    famex(*arguments)
    assert sorted(item["url"] for item in items_of(output.read_bytes())) == sorted(site.urls())


@pytest.mark.parametrize(("rules", "least"), [("", 0.25), ("User-agent: *\nCrawl-delay: 0.6", 0.6)])
def test_no_request_comes_sooner_than_the_delays_before_it_allow(serve, rules, least):
    site = serve(sites.served(5) | {"/robots.txt": rules})
    famex("crawl", site.url + "/", "-s", "AUTOTHROTTLE_START_DELAY=0")
    start, *later = [moment for moment, _ in site.visits]
    assert [moment - start > least * (n + 0.8) for n, moment in enumerate(later)] == [True] * 7


@pytest.mark.parametrize(("status", "pages"), [(503, 0), (404, 3)])
def test_robots_txt_forbids_all_while_its_server_fails_and_nothing_if_missing(serve, status, pages):
    site = serve(sites.served(2) | {"/robots.txt": Reply("User-agent: *\nDisallow: /a", status)})
    result = famex("crawl", site.url + "/", *FAST)
    assert (len(items_of(result.stdout)), result.returncode) == (pages, int(not pages))
    assert (b"robots.txt: HTTP status 503" in result.stderr) == (not pages)


def test_a_start_urls_password_is_sent_to_its_host_and_never_shown(serve):
    site = serve(sites.served(2))
    start = site.url.replace("://", "://me:secret@")
    result = famex("crawl", f"{start}/", f"{start}/gone", *FAST, "-s", "LOG_LEVEL=DEBUG")
    assert len(items_of(result.stdout)) == 3
    assert {headers["Authorization"] for _, headers in site.visits} == {"Basic bWU6c2VjcmV0"}
    assert b"secret" not in result.stdout + result.stderr


def paths(result):
    return sorted(item["url"].split("/", 3)[3] for item in items_of(result.stdout))


def test_allow_and_deny_limit_the_links_followed(serve):
    site = serve(sites.served(4))
    result = famex("crawl", site.url, "--allow", "a/[01]", "--allow", "2.h", "--deny", r"1\.html")
    assert paths(result) == ["", "a/0.html", "a/2.html"]
    assert famex("crawl", site.url, "--allow", "(").returncode == 2


@pytest.mark.parametrize("start", ["/index.php", "/robots.txt"])
def test_a_sitemap_is_a_start(serve, start):
    def sitemap(root, entry, urls):
        entries = "".join(f"<{entry}><loc> {url} </loc></{entry}>" for url in urls)
        return f'\ufeff\n<?xml version="1.0"?><{root} xmlns="urn:x">{entries}</{root}>'

    site, other = serve({f"/a/{n}.html": sites.article(n) for n in (1, 2, 5, 7)}), serve({})
    listed = [*site.urls(["/a/1.html", "/a/5.html", "/a/7.html"]), other.url + "/a.html"]
    site.pages["/1.gz"] = Reply(gzip.compress(sitemap("urlset", "url", listed).encode()))
    site.pages["/index.php"] = sitemap("sitemapindex", "sitemap", site.urls(["/1.gz"]))
    site.pages["/robots.txt"] = f"Sitemap: {site.url}/index.php"
    result = famex("crawl", site.url + start, "--deny", "7.html", "-s", "DEPTH_LIMIT=1")
    assert (paths(result), result.returncode, other.asked) == (["a/1.html", "a/5.html"], 0, [])


@pytest.mark.parametrize(
    "sitemap",
    [
        "\ufeff{0}\r\n\r\n{1}",
        '<?xml version="1.0"?><rss><channel><link>/</link><item><link>{0}</link></item><item><link>{1}</link></item></channel></rss>',
        '<feed xmlns="http://www.w3.org/2005/Atom"><link href="/"/><entry><link rel="edit" href="/x"/><link href="{0}"/></entry><entry><link rel="alternate" href="{1}"/></entry></feed>',
    ],
    ids=["text", "RSS", "Atom"],
)
def test_robots_txt_may_name_a_sitemap_of_any_kind_on_any_host(serve, sitemap):
    site = serve({f"/a/{n}.html": sites.article(n) for n in (1, 5)})
    store = serve({"/map": sitemap.format(*site.urls())})
    site.pages["/robots.txt"] = f"\ufeffSitemap: {store.url}/map"
    result = famex("crawl", site.url + "/robots.txt", "-s", "DEPTH_LIMIT=1", *FAST)
    assert (paths(result), result.returncode) == (["a/1.html", "a/5.html"], 0)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (
            Reply("{}", headers={"Content-Type": "application/json"}),
            b"neither an HTML page nor a sitemap",
        ),
        (Reply("https://elsewhere.invalid/1"), b"lists only URLs on other hosts"),
    ],
)
def test_a_start_that_leads_to_no_page_says_why(serve, reply, cause):
    result = famex("crawl", serve({"/": reply}).url, *FAST)
    assert (result.returncode, cause in result.stderr) == (1, True)
