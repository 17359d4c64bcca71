"""Parquet, from the command and from Scrapy's own."""

import signal
import subprocess
import sys

import pytest
from pyarrow import parquet

from famex_scrapy.options import FORMATS
from famex_scrapy.parquet import SCHEMA
from tests import sites
from tests.cli.running import FAMEX, famex, items_of
from tests.cli.test_jobs import mirror
from tests.servers import wait_for

FAST = "-s", "AUTOTHROTTLE_ENABLED=0", "-s", "DOWNLOAD_DELAY=0"
SPIDER = """
import scrapy

class Town(scrapy.Spider):
    name, start_urls = "town", ["{}/"]
    custom_settings = {{"SPIDER_MIDDLEWARES": {{"famex_scrapy.FamilyMiddleware": 10}}}}

    def parse(self, response):
        if response.url.endswith("/"):
            yield {{"url": response.url, "tags": 3}}
            yield from response.follow_all(css=".rows a")
"""


def test_the_file_has_every_value_under_one_schema(tmp_path):
    data = (
        '<script type="application/ld+json">{"@type": "Article", "name": [1, {"a": "b"}]}</script>'
    )
    pages = [
        *sites.articles(range(3)),
        *sites.articles([3], after=data),
        ("https://town.example/0.html", ""),
    ]
    arguments = "extract", mirror(tmp_path / "saved", pages), "--formats", ",".join(FORMATS)
    assert famex(*arguments, "-o", tmp_path / "bodies.parquet").returncode == 0
    table = parquet.read_table(tmp_path / "bodies.parquet")
    assert table.schema == SCHEMA
    for row, item in zip(
        table.to_pylist(maps_as_pydicts="strict"), items_of(famex(*arguments).stdout), strict=True
    ):
        assert ('"a": "b"' in row["linked_data"]) == bool(item.pop("linked_data"))
        assert {name: row[name] for name in item} == item


def test_scrapy_writes_it_with_no_further_setting_and_adds_to_no_file(tmp_path, serve):
    (tmp_path / "spider.py").write_text(SPIDER.format(serve(sites.served(3)).url))
    command = [sys.executable, "-m", "scrapy", "runspider", "spider.py", "-o", "bodies.parquet"]
    statuses = [subprocess.run(command, cwd=tmp_path, capture_output=True).returncode for _ in "12"]
    rows = parquet.read_table(tmp_path / "bodies.parquet").to_pylist()
    assert (statuses, len(rows)) == ([0, 2], 5)
    assert [row["other"] for row in rows if not row["kind"]] == ['{"tags": 3}']


@pytest.mark.parametrize("command", ["crawl", "extract"])
def test_pages_are_seen_only_when_their_file_is_whole(serve, tmp_path, command):
    source = (
        (serve(sites.served(2)).url, *FAST)
        if command == "crawl"
        else (mirror(tmp_path / "saved", sites.articles(range(3))),)
    )
    arguments = (
        command,
        *source,
        "--store",
        tmp_path / "store",
        "--drop",
        "unchanged",
        "--family-size",
        1,
        "--to",
        "parquet",
    )
    assert famex(*arguments, "-o", "/dev/full").returncode == 1
    for name, status, rows in (("a", 0, 3), ("a", 1, 3), ("b", 0, 0)):
        assert famex(*arguments, "-o", tmp_path / name).returncode == status
        assert parquet.read_table(tmp_path / name).num_rows == rows


def test_ctrl_c_leaves_a_whole_file_of_several_row_groups(tmp_path):
    saved, output = (
        mirror(tmp_path / "saved", sites.articles(range(4000))),
        tmp_path / "out.parquet",
    )
    process = subprocess.Popen([*FAMEX, "extract", saved, "-q", "-o", output])
    wait_for(lambda: output.exists() and output.stat().st_size > 10_000)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    assert 1000 <= parquet.read_table(output).num_rows < 4000
