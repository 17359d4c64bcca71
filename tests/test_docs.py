"""The manual's examples run, and it names everything that users can meet."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from famex_scrapy import BodyItem
from famex_scrapy.options import Options, setting_name
from tests import sites
from tests.crawl.running import ROOT, records
from tests.servers import Reply

READMES = [ROOT / "README.md", ROOT / "README.zh.md"]
PAGES = [*READMES, *sorted(ROOT.glob("docs/*.md"))]
SCRIPTS = Path(sys.executable).parent


def text(path):
    return (ROOT / path).read_text(encoding="utf-8")


def examples(path, language):
    return re.findall(rf"```{language}\n(.*?)```", text(path), re.S)


def commands(path, program):
    lines = [part.strip() for block in examples(path, "sh") for part in re.split(r"&&|\n", block)]
    return [shlex.split(line)[1:] for line in lines if line.split(" ")[0].endswith(program)]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_python_examples_run_and_links_lead_somewhere(path):
    for example in examples(path, "python"):
        exec(example, names := {})
        Options.from_settings(names)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text(path)):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", text(linked), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize("readme", READMES, ids=lambda path: path.name)
def test_the_sample_crawl_gives_the_item_shown(readme, tmp_path):
    shutil.copytree(ROOT / "sample_project", tmp_path / "sample_project")
    shutil.copy(ROOT / "scrapy.cfg", tmp_path)
    (arguments,) = commands(readme, "scrapy")
    log = subprocess.run(
        [SCRIPTS / "scrapy", *arguments], cwd=tmp_path, check=True, capture_output=True, text=True
    ).stderr
    assert not re.search("WARNING|ERROR", log)
    items = records(tmp_path / "bodies.jsonl")
    assert sorted(item["kind"] for item in items) == ["article"] * 30 + ["listing"] * 7
    assert sum(bool(item["duplicate_of"]) for item in items) == 1
    (shown,) = map(json.loads, examples(readme, "json"))
    (item,) = [item for item in items if item["title"] == shown["title"]]
    portless = re.sub(r"127\.0\.0\.1:\d+", "127.0.0.1:8000", json.dumps(item))
    # The crawl's order, and with it the last digits of a confidence, differ from run to run.
    assert json.loads(portless) == shown | {
        "confidence": pytest.approx(shown["confidence"], abs=0.05)
    }


@pytest.mark.parametrize("readme", READMES, ids=lambda path: path.name)
def test_the_command_examples_run(readme, tmp_path, serve):
    site = serve(sites.served(1))
    (tmp_path / "saved").mkdir()
    (tmp_path / "saved/1.html").write_text(sites.article(1))
    assert len(commands(readme, "famex")) == 2
    for arguments in commands(readme, "famex"):
        arguments = [argument.replace("https://example.org", site.url) for argument in arguments]
        subprocess.run([SCRIPTS / "famex", *arguments], cwd=tmp_path, check=True)
    assert len(records(tmp_path / "bodies.jsonl")) == 2
    assert sites.paragraphs(1)[0] in (tmp_path / "bodies.csv").read_text(encoding="utf-8")


def test_the_monitoring_guide_gives_only_what_is_new_and_changed(tmp_path, serve):
    site = serve(sites.served(3))
    environment = os.environ | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}

    def run(example):
        script = example.replace("https://example.org", site.url).replace(
            "example.org", "127.0.0.1"
        )
        script = script.replace("famex crawl", "famex crawl -s AUTOTHROTTLE_ENABLED=0")
        return subprocess.check_output(["sh", "-ec", script], cwd=tmp_path, env=environment)

    daily, alerts, mending = examples("docs/monitoring.md", "sh")
    run(daily)
    site.pages |= sites.served(4) | {"/a/1.html": sites.article(1).replace("</p>", " More.</p>", 1)}
    assert b"will be learned anew" in run(mending)
    run(daily)
    assert site.asked.count("/a/1.html") == 1
    del site.pages["/a/2.html"]
    run(daily.replace("--revisit 30", "--revisit 0"))
    items = [item for day in sorted(tmp_path.glob("articles/*.jsonl")) for item in records(day)][3:]
    assert sorted((i["url"][-6:], i["change"]) for i in items) == [
        ("1.html", "changed"),
        ("2.html", "gone"),
        ("3.html", "new"),
    ]
    assert run(alerts) == b"[]\n"
    site.pages["/"] = Reply(status=403)
    with pytest.raises(subprocess.CalledProcessError, match="status 3"):
        run(daily)


def test_every_setting_is_documented_with_its_default():
    rows = dict(re.findall(r"^\| `(FAMEX_\w+)` \| (\S+) \|", text("docs/settings.md"), re.M))
    assert list(rows) == [setting_name(option.name) for option in fields(Options)]
    shown = {
        name: None if value == "none" else eval(value.strip("`")) for name, value in rows.items()
    }
    assert Options.from_settings(shown) == Options()


def test_every_field_stat_and_finish_reason_is_documented():
    source = "".join(text(path) for path in ROOT.glob("famex_scrapy/**/*.py"))
    stats = set(re.findall(r'(?:stats\[|counts\[|[sf]\.count\()f?"([a-z_]+)', source))
    reasons = set(re.findall(r'_stop[(,] ?"(famex_\w+)"', source))
    assert {"pages", "kind", "dropped", "store_misses", "downloads_missed"} <= stats
    manual = text("docs/items.md")
    assert set(re.findall(r"^\| `famex/([a-z_]+)", manual, re.M)) == stats
    assert set(re.findall(r"^\| `(famex_\w+)`", manual, re.M)) == reasons
    assert [name for name in BodyItem.fields if f"`{name}`" not in manual] == []
