"""Deploy the sample project to a real Scrapyd, as docs/deployment.md says."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest

from tests import sites
from tests.crawl.running import ROOT, records
from tests.servers import free_port, is_listening, wait_for

SCRIPTS = Path(sys.executable).parent


@pytest.fixture
def scrapyd(tmp_path):
    port, home = free_port(), tmp_path / "daemon"
    home.mkdir()
    (home / "scrapyd.conf").write_text(
        f"[scrapyd]\nhttp_port = {port}\npoll_interval = 0.1\nmax_proc = 2\n"
    )
    daemon = subprocess.Popen([SCRIPTS / "scrapyd"], cwd=home, stdout=subprocess.DEVNULL)
    wait_for(lambda: is_listening(port))
    yield f"http://127.0.0.1:{port}/"
    daemon.terminate()
    daemon.wait()


def ask(url, *fields):
    with urlopen(url, urlencode(fields).encode() or None) as answer:
        return json.load(answer)


def deploy(tmp_path, scrapyd):
    project = tmp_path / "project"
    shutil.copytree(ROOT / "sample_project", project / "sample_project")
    config = (ROOT / "scrapy.cfg").read_text().replace("http://localhost:6800/", scrapyd)
    (project / "scrapy.cfg").write_text(config)
    subprocess.run([SCRIPTS / "scrapyd-deploy"], cwd=project, check=True, capture_output=True)


def schedule(tmp_path, scrapyd, name, site, **settings):
    """The job writes its items to a file of its name."""
    settings |= {
        "FAMEX_STORE": tmp_path / "store.sqlite",
        "FEEDS": json.dumps({str(tmp_path / name): {"format": "jsonlines"}}),
        "AUTOTHROTTLE_ENABLED": False,
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
    }
    job = {"project": "sample_project", "spider": "sample", "jobid": name, "url": site.url + "/"}
    given = (("setting", f"{key}={value}") for key, value in settings.items())
    assert ask(scrapyd + "schedule.json", *job.items(), *given)["status"] == "ok"


def wait_until_finished(scrapyd, jobs):
    wait_for(lambda: ask(scrapyd + "daemonstatus.json")["finished"] == jobs)


def test_a_second_job_asks_for_the_new_article_and_leaves_the_known_ones(tmp_path, serve, scrapyd):
    deploy(tmp_path, scrapyd)
    site, daily = serve(sites.served(12)), {"FAMEX_REVISIT": 30, "FAMEX_DROP": "unchanged,listing"}
    schedule(tmp_path, scrapyd, "first", site, **daily)
    wait_until_finished(scrapyd, 1)
    site.pages |= sites.served(13)
    schedule(tmp_path, scrapyd, "second", site, **daily)
    wait_until_finished(scrapyd, 2)
    assert len(records(tmp_path / "first")) == 12
    assert [item["url"] for item in records(tmp_path / "second")] == site.urls(["/a/12.html"])
    assert site.asked.count("/a/1.html") == 1


def test_two_jobs_share_a_store_and_a_cancelled_one_loses_nothing(tmp_path, serve, scrapyd):
    deploy(tmp_path, scrapyd)
    finite, endless = serve(sites.served(60), delay=0.05), serve(sites.served(900), delay=0.05)
    schedule(tmp_path, scrapyd, "finite", finite)
    schedule(tmp_path, scrapyd, "endless", endless, FAMEX_FAMILY_SIZE=1000)
    wait_for(lambda: len(endless.asked) > 20)
    assert (
        ask(scrapyd + "cancel.json", ("project", "sample_project"), ("job", "endless"))["prevstate"]
        == "running"
    )
    wait_until_finished(scrapyd, 2)

    for name, site in (("finite", finite), ("endless", endless)):
        served = site.urls(path for path in site.asked if path in site.pages)
        assert sorted(item["url"] for item in records(tmp_path / name)) == sorted(served)
    assert len(endless.asked) < 900
