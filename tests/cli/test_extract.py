import csv
import io
import json
import os
import subprocess
import sys
from dataclasses import fields

import pytest

from famex_scrapy import extract
from famex_scrapy.cli.writers import markdown_writer
from famex_scrapy.options import Options
from sample_project.sites import county
from tests import sites
from tests.cli.running import famex, items_of


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def test_help_does_not_load_scrapy_and_lists_a_flag_for_every_option():
    code = (
        "import sys, famex_scrapy.cli; sys.exit('scrapy' in sys.modules or 'numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
    for command in ("crawl", "extract"):
        text = famex(command, "--help").stdout.decode()
        missing = [o.name for o in fields(Options) if f"--{o.name.replace('_', '-')} " not in text]
        assert missing == ["fields"]  # it fills a spider's own items


def test_a_mirror_gives_the_items_of_extract_under_its_hosts_urls(tmp_path):
    pages = sorted(
        sites.articles(range(12), "a.example") + sites.articles(range(12, 15), "b.example")
    )
    pages = [(url.replace("https", "http"), html) for url, html in pages]
    files = {url.removeprefix("http://"): html for url, html in pages}
    result = famex(
        "extract",
        save(tmp_path, files | {"a.example/logo.png": b"\x89PNG", "a.example/README": "Hi"}),
    )
    assert items_of(result.stdout) == list(map(dict, extract(pages)))
    assert (result.returncode, result.stderr) == (
        0,
        b"15 pages, 15 article; 0 duplicate; skipped: 2 not HTML\n",
    )


def test_files_as_people_save_them_give_the_same_bodies_in_any_locale(tmp_path):
    names = ["甲.HTM", "b.shtml", "子目录/c.Html", "d.xhtml", "view?id=7", "e.php?id=7"]
    encodings = ["gbk", "utf-16", "utf-8-sig", "gb18030", "gbk", "gbk"]
    pages = [
        county.article_page(n).replace("\n", "\r\n").encode(e) for n, e in enumerate(encodings)
    ]
    folder = save(tmp_path / "政务 网站", dict(zip(names, pages, strict=True)))
    result = famex("extract", folder, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert {item["title"] for item in items_of(result.stdout)} == {
        a.title for a in county.ARTICLES[:6]
    }
    assert county.ARTICLES[1].paragraphs[0].encode() in result.stdout


def test_an_unreadable_file_is_named_and_the_rest_go_on(tmp_path):
    save(
        tmp_path, {"a.html": sites.article(1), "broken.warc": "not an archive\n", "empty/x.txt": ""}
    )
    (tmp_path / "dangling.html").symlink_to("nowhere")
    result = famex("extract", tmp_path / "missing.html", tmp_path, tmp_path / "empty")
    assert [item["text"] for item in items_of(result.stdout)] == [sites.body(1)]
    assert result.returncode == 1
    for name in (b"missing.html", b"broken.warc", b"dangling.html", b"empty holds no HTML"):
        assert name in result.stderr


def test_csv_opens_rightly_in_a_spreadsheet(tmp_path):
    long_text = "这是很长的一段话。" * 8000
    pages = {
        "a.html": '<title>=1+1</title><p>@SUM(A1), "quoted" and then some more words.<p>Second line here.',
        "b.html": f"<p>{long_text}",
    }
    famex("extract", save(tmp_path / "in", pages), "-o", tmp_path / "out.CSV")
    data = (tmp_path / "out.CSV").read_bytes()
    header, first, second = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    assert data.startswith(b"\xef\xbb\xbf")
    assert first[header.index("title")] == "'=1+1"
    assert (
        first[header.index("text")]
        == '\'@SUM(A1), "quoted" and then some more words.\nSecond line here.'
    )
    assert max(map(len, second)) < 32_767
    assert (
        "".join([second[header.index("text")], *second[header.index("text_continued") :]])
        == long_text
    )


def test_markdown_files_have_front_matter_that_a_title_cannot_end(tmp_path):
    save(tmp_path / "in", {"a.html": sites.article(1, title='A: "b" --- *c*')})
    famex("extract", tmp_path / "in", "-o", tmp_path / "out")
    (path,) = (tmp_path / "out").rglob("*.md")
    _, front, text = path.read_text().split("---\n")
    assert (
        json.loads(dict(line.split(": ", 1) for line in front.splitlines())["title"])
        == 'A: "b" --- *c*'
    )
    assert text == '\n# A: "b" --- \\*c\\*\n\n' + "\n\n".join(sites.paragraphs(1)) + "\n"


def test_markdown_file_names_stay_in_their_folder_and_apart(tmp_path):
    urls = [
        "http://../../x",
        "http://a/%2e%2e/%2e%2e/x",
        "http://a/..\\..\\x",
        "file:///etc/x",
        "http://[/",
    ]
    urls += ["http://a/" + "长" * 500, "http://a/x?1", "http://a/x?2", "http://a/%00"]
    write = markdown_writer(tmp_path / "deep" / "out")
    for item in extract([(url, "<p>Text.") for url in urls], formats=["markdown"]):
        write(item)
    assert [path.parent.parent.name for path in tmp_path.rglob("*.md")] == ["out"] * len(urls)


def test_flags_set_options(tmp_path):
    flags = [
        "--separator",
        "\\n\\n",
        "--formats",
        "text,html",
        "--method",
        "punctuation",
        "--no-duplicates",
        "-q",
    ]
    result = famex("extract", save(tmp_path, {"a.html": "<p>One.<p>Two."}), *flags)
    (item,) = items_of(result.stdout)
    assert (item["text"], item["html"], result.stderr) == (
        "One.\n\nTwo.",
        "<p>One.</p><p>Two.</p>",
        b"",
    )


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--family-size", "0"], "--family-size is '0', but must be a whole number"),
        (["--store", "a.html"], "is no famex store"),
        (["--selectors", '{"a": {"body": "["}}'], "not valid CSS"),
        (["--report", "a.html/report.html"], "report can't be written"),
        (["-o", "a.html", "--to", "csv"], "would overwrite the input"),
        (["-o", "out.xlsx"], "--to"),
    ],
)
def test_a_wrong_flag_is_a_clear_error_that_spares_the_output(tmp_path, flags, message):
    save(tmp_path, {"a.html": sites.article(1), "out.jsonl": "yesterday"})
    result = famex("extract", "a.html", "-o", "out.jsonl", *flags, cwd=tmp_path)
    assert result.returncode != 0
    assert message in " ".join(result.stderr.decode().split())
    assert b"Traceback" not in result.stderr
    assert (tmp_path / "out.jsonl").read_text() == "yesterday"


@pytest.mark.parametrize(("beside", "start"), [({}, "file://"), ({"hts-log.txt": ""}, "http://")])
def test_a_sites_dotted_folders_are_no_hosts_unless_httrack_saved_them(tmp_path, beside, start):
    files = {"index.html": sites.article(0), "java.base/a.html": sites.article(1)}
    items = items_of(famex("extract", save(tmp_path, files | beside)).stdout)
    (url,) = [item["url"] for item in items if item["url"].endswith("/java.base/a.html")]
    assert url.startswith(start)


def test_every_csv_row_is_as_wide_as_the_header(tmp_path):
    text = "".join(f"Sentence {n} is here. " for n in range(30_000)).strip()
    famex("extract", save(tmp_path / "in", {"a.html": f"<p>{text}"}), "-o", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    columns = [at for at, name in enumerate(header) if name.startswith("text")]
    assert {len(row) for row in rows} == {len(header)}
    assert "".join(row[at] for row in rows for at in columns) == text


def test_a_csv_cell_is_measured_as_excel_measures_it(tmp_path):
    text = "The harbour " + "🌊" * 40_000 + "."
    famex("extract", save(tmp_path, {"a.html": f"<p>{text}"}), "-o", tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert max(len(cell.encode("utf-16-le")) // 2 for cell in row.values()) <= 32_767
    assert "".join(cell for name, cell in row.items() if name.startswith("text")) == text
