"""`scrapy fetch`, `parse` and `check` show what they should, and leave no trace."""

import os
import subprocess
import sys

import pytest

from tests import sites
from tests.crawl.running import ROOT, records

SETTINGS = """
from tests.crawl.project import SETTINGS
globals().update(SETTINGS)
SPIDER_MODULES = ["spider"]
ITEM_PIPELINES = {"famex_scrapy.BodyPipeline": 1, "tests.crawl.project.Recorder": 2}
RECORD, FAMEX_REPORT, FAMEX_STORE = "pipeline.jsonl", "report.html", "store.sqlite"
"""
SPIDER = """
import scrapy

class Spider(scrapy.Spider):
    name = "spider"

    def parse(self, response):
        '''
        @url {url}
        @returns items 1 1
        @scrapes {fields}
        '''
        yield {{"link": response.url}}

    async def later(self, response):
        '''
        @url {url}
        @scrapes {fields}
        '''
        yield {{"link": response.url}}
"""
FIELDS = '-sFAMEX_FIELDS={"title": "name"}'


@pytest.fixture
def url(serve):
    return serve({"/1": sites.article(1)}).urls()[0]


@pytest.fixture
def scrapy(tmp_path, url):
    def run(*arguments, fields="link"):
        (tmp_path / "settings.py").write_text(SETTINGS)
        (tmp_path / "spider.py").write_text(SPIDER.format(url=url, fields=fields))
        (tmp_path / "report.html").write_text("yesterday")
        environment = os.environ | {"SCRAPY_SETTINGS_MODULE": "settings", "PYTHONPATH": str(ROOT)}
        command = [sys.executable, "-m", "scrapy", *arguments]
        result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)
        assert (result.returncode, b"ERROR" in result.stderr) == (0, False), result.stderr.decode()
        assert (tmp_path / "report.html").read_text() == "yesterday"
        assert not (tmp_path / "store.sqlite").exists()
        assert records(tmp_path / "pipeline.jsonl") == []
        return (result.stdout + result.stderr).decode()

    return run


def test_fetch_only_prints_the_page(scrapy, url):
    assert sites.article(1) in scrapy("fetch", url)


def test_parse_prints_the_item(scrapy, url):
    assert f"'title': '{sites.headline(1)}'" in scrapy("parse", url, "--spider=spider")


@pytest.mark.parametrize("callback", ["parse", "later"])
def test_parse_prints_the_spiders_own_item_filled(scrapy, url, callback):
    output = scrapy("parse", url, "--spider=spider", "-c", callback, FIELDS)
    assert (f"'name': '{sites.headline(1)}'" in output, "'family'" in output) == (True, False)


def test_contracts_see_the_spiders_own_items_only(scrapy):
    assert "Ran 3 contracts" in scrapy("check")
    assert "Ran 3 contracts" in scrapy("check", FIELDS, fields="link name")
