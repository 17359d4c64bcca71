"""`famex extract` reads what people save, and counts what it skips."""

import gzip
import io
import plistlib
import zipfile
import zlib
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText

import brotli
import pytest
from urllib3.response import zstd
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from sample_project.sites import county
from tests import sites
from tests.cli.running import famex, items_of
from tests.cli.test_extract import save


def texts(result):
    return sorted(item["text"] for item in items_of(result.stdout))


def bodies(count):
    return sorted(map(sites.body, range(count)))


def test_a_mirrors_pages_are_found_under_any_name(tmp_path):
    names = ["release-1.2", "page.cgi?id=1", "view.jspx", "index.html.1", "wiki/Node.js"]
    files = {name: f"<!-- saved -->\n{sites.article(n)}" for n, name in enumerate(names)}
    files["old.html.gz"] = gzip.compress(sites.article(5).encode())
    files["wide.1"] = sites.article(6).encode("utf-16")
    others = {
        "a.js": 'write("<html><body>")',
        "README.md": "<p align=center>",
        "a.gz": gzip.compress(b"x"),
    }
    result = famex("extract", save(tmp_path / "town.example", files | others))
    assert (texts(result), result.returncode) == (bodies(7), 0)
    assert b"skipped: 3 not HTML" in result.stderr


@pytest.mark.parametrize("folder", ["Story_files", "Story-Dateien", "Story.files"])
def test_the_frames_of_a_page_that_a_browser_saved_are_no_pages(tmp_path, folder):
    files = {
        "Story.htm": sites.article(0),
        f"{folder}/ad.html": "<p>Buy now.",
        "Other_files/a.html": sites.article(1),
    }
    result = famex("extract", save(tmp_path, files))
    assert texts(result) == bodies(2)
    assert b"skipped: 1 folder of a saved page's parts" in result.stderr


def test_single_file_archives_give_their_page_under_its_url(tmp_path):
    message = MIMEMultipart("related")
    message.attach(page := MIMEText(county.article_page(1), "html", "gb18030"))
    message.attach(MIMEText("<p>An advert.", "html"))
    page["Content-Location"] = "https://a.example/1"
    main = {
        "WebResourceURL": "https://a.example/2",
        "WebResourceData": county.article_page(2).encode(),
    }
    main["WebResourceTextEncodingName"] = "UTF-8"
    safari = plistlib.dumps({"WebMainResource": main}, fmt=plistlib.FMT_BINARY)
    result = famex("extract", save(tmp_path, {"a.MHT": message.as_bytes(), "b.webarchive": safari}))
    assert {item["url"]: item["title"] for item in items_of(result.stdout)} == {
        f"https://a.example/{n}": county.ARTICLES[n].title for n in (1, 2)
    }


def warc(records, *, gzip):
    writer = WARCWriter(file := io.BytesIO(), gzip=gzip)
    for url, status, content_type, body, *more in records:
        headers = StatusAndHeaders(
            status, [("Content-Type", content_type), *more], protocol="HTTP/1.1"
        )
        writer.write_record(
            writer.create_warc_record(
                url, "response", io.BytesIO(body), len(body), http_headers=headers
            )
        )
    return file.getvalue()


@pytest.mark.parametrize("name", ["crawl.warc", "crawl.WARC.gz"])
def test_a_warc_gives_its_successful_html_responses(tmp_path, name):
    records = [
        (
            "https://a.example/1",
            "200 OK",
            "text/html; charset=gbk",
            county.article_page(1).encode("gbk"),
        ),
        ("https://a.example/2", "404 Not Found", "text/html", b"<p>Gone"),
        ("https://a.example/3", "200 OK", "image/png", b"\x89PNG"),
    ]
    save(tmp_path, {name: warc(records, gzip=name.endswith("gz"))})
    (item,) = items_of(famex("extract", tmp_path / name).stdout)
    assert (item["url"], item["title"]) == ("https://a.example/1", county.ARTICLES[1].title)


def test_a_warc_that_is_cut_short_gives_what_it_has_and_says_so(tmp_path):
    records = [
        (url, "200 OK", "text/html", html.encode()) for url, html in sites.articles(range(3))
    ]
    result = famex("extract", save(tmp_path, {"a.warc": warc(records, gzip=False)[:-400]}))
    assert sorted(item["kind"] for item in items_of(result.stdout)) == [
        "article",
        "article",
        "refused",
    ]
    assert (result.returncode, b"a.warc is damaged: it is cut short" in result.stderr) == (1, True)


def test_every_content_encoding_is_read(tmp_path):
    chunked = lambda data: b"%x\r\n%s\r\n0\r\n\r\n" % (len(data), data)
    ways = [
        ("br", brotli.compress),
        ("zstd", zstd.compress),
        ("deflate", zlib.compress),
        ("GZIP", gzip.compress),
        ("gzip", bytes),  # as archivers store it that have unpacked it
    ]
    records = [
        (
            url,
            "200 OK",
            "text/html",
            chunked(pack(html.encode())),
            ("Content-Encoding", name),
            ("Transfer-Encoding", "chunked"),
        )
        for (url, html), (name, pack) in zip(sites.articles(range(5)), ways, strict=True)
    ]
    result = famex(
        "extract", save(tmp_path, {"a.warc.gz": gzip.compress(warc(records, gzip=False))})
    )
    assert (texts(result), result.returncode) == (bodies(5), 0)


def test_a_revisit_gets_its_originals_body_from_any_file_of_a_wacz(tmp_path):
    writer = WARCWriter(revisits := io.BytesIO())
    for n in (1, 0, 9):
        original = f"https://town.example/a/{n}.html"
        record = writer.create_revisit_record(f"{original}?again", "none", original, "2026-01-01")
        record.rec_headers.remove_header("WARC-Payload-Digest")
        record.rec_headers.add_header("WARC-Payload-Digest", "")
        writer.write_record(record)
    records = [(url, "200 OK", "text/html", html.encode()) for url, html in sites.articles([0, 1])]
    with zipfile.ZipFile(tmp_path / "crawl.wacz", "w") as archive:
        archive.writestr("archive/1.warc.gz", revisits.getvalue())
        archive.writestr("archive/2.warc.gz", warc(records, gzip=True))
    result = famex("extract", tmp_path)
    assert {item["url"][23:]: item["text"] for item in items_of(result.stdout)} == {
        f"{n}.html{query}": sites.body(n) for n in (0, 1) for query in ("", "?again")
    }
    assert b"skipped: 1 revisit without its original" in result.stderr


PAGE = sites.article(0).encode()
START = PAGE[: PAGE.index(b"</p>")]


@pytest.mark.parametrize(
    ("status", "body", "header", "kind"),
    [
        ("200 OK", START, ("Content-Length", str(len(PAGE))), "refused"),
        ("200 OK", PAGE, ("Content-Length", str(2 * len(PAGE))), "article"),
        ("200 OK", b"%x\r\n%s" % (len(PAGE), START), ("Transfer-Encoding", "chunked"), "refused"),
        (
            "206 Partial",
            PAGE[500:],
            ("Content-Range", f"bytes 500-{len(PAGE) - 1}/{len(PAGE)}"),
            "refused",
        ),
        ("206 Partial", PAGE, ("Content-Range", f"bytes 0-{len(PAGE) - 1}/{len(PAGE)}"), "article"),
        (
            "103 Early Hints",
            b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + PAGE,
            ("Link", "</a.css>"),
            "article",
        ),
    ],
    ids=["short", "wrong length", "no last chunk", "a range", "the whole range", "103"],
)
def test_only_a_whole_response_is_an_article(tmp_path, status, body, header, kind):
    archive = warc([("https://a.example/1", status, "text/html", body, header)], gzip=False)
    (item,) = items_of(famex("extract", save(tmp_path, {"a.warc": archive})).stdout)
    assert (item["kind"], item["text"]) == (kind, sites.body(0) * (kind == "article"))


def test_a_records_first_segment_is_no_whole_article(tmp_path):
    archive = warc([("https://a.example/1", "200 OK", "text/html", START)], gzip=False)
    archive = archive.replace(b"WARC-Type", b"WARC-Segment-Number: 1\r\nWARC-Type")
    (item,) = items_of(famex("extract", save(tmp_path, {"a.warc": archive})).stdout)
    assert (item["kind"], "truncated" in item["error"]) == ("refused", True)


def test_older_and_rarer_archives_give_their_page(tmp_path):
    def arc_record(name, kind, content):
        return b"%s 0.0.0.0 20260101000000 %s %d\n%s\n" % (name, kind, len(content), content)

    version = b"1 0 Test\nURL IP-address Archive-date Content-type Archive-length\n\n"
    response = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + PAGE
    arc = arc_record(b"filedesc://a.arc", b"text/plain", version) + arc_record(
        b"http://a.example/0", b"text/html", response
    )
    main = {"WebResourceURL": "http://a.example/1", "WebResourceData": sites.article(1).encode()}
    message = MIMEMultipart("related", start="<main@a>")
    message.attach(MIMEText("<p>An advert.", "html"))
    message.attach(page := MIMEText(sites.article(2), "html"))
    page["Content-ID"], page["Content-Location"] = "<main@a>", "http://a.example/2"
    files = {
        "a.arc.gz": gzip.compress(arc),
        "b.webarchive": plistlib.dumps({"WebMainResource": main}),
        "c.mht": message.as_bytes(),
    }
    result = famex("extract", save(tmp_path, files))
    assert {i["url"]: i["text"] for i in items_of(result.stdout)} == {
        f"http://a.example/{n}": sites.body(n) for n in range(3)
    }
