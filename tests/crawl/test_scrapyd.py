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


def test_two_jobs_share_a_store_and_a_cancelled_one_loses_nothing(tmp_path, serve, scrapyd):
    project = tmp_path / "project"
    shutil.copytree(ROOT / "sample_project", project / "sample_project")
    config = (ROOT / "scrapy.cfg").read_text().replace("http://localhost:6800/", scrapyd)
    (project / "scrapy.cfg").write_text(config)
    subprocess.run([SCRIPTS / "scrapyd-deploy"], cwd=project, check=True, capture_output=True)

    finite, endless = serve(sites.served(60), delay=0.05), serve(sites.served(900), delay=0.05)
    for name, site, family_size in (("finite", finite, 10), ("endless", endless, 1000)):
        settings = {
            "FAMEX_STORE": tmp_path / "store.sqlite",
            "FAMEX_FAMILY_SIZE": family_size,
            "FEEDS": json.dumps({str(tmp_path / name): {"format": "jsonlines"}}),
            "AUTOTHROTTLE_ENABLED": False,
            "TELNETCONSOLE_ENABLED": False,
            "REMOTE_CONTROL_ENABLED": False,
        }
        job = [
            ("project", "sample_project"),
            ("spider", "sample"),
            ("jobid", name),
            ("url", site.url + "/"),
        ]
        answer = ask(
            scrapyd + "schedule.json", *job, *(("setting", f"{k}={v}") for k, v in settings.items())
        )
        assert answer["status"] == "ok"
    wait_for(lambda: len(endless.asked) > 20)
    assert (
        ask(scrapyd + "cancel.json", ("project", "sample_project"), ("job", "endless"))["prevstate"]
        == "running"
    )
    wait_for(lambda: ask(scrapyd + "daemonstatus.json")["finished"] == 2)

    for name, site in (("finite", finite), ("endless", endless)):
        served = site.urls(path for path in site.asked if path in site.pages)
        assert sorted(item["url"] for item in records(tmp_path / name)) == sorted(served)
    assert len(endless.asked) < 900
