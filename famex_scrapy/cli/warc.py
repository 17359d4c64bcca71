"""Read the successful HTML responses of WARC files, a record at a time."""

import io
import json
import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from itertools import groupby
from operator import itemgetter
from types import SimpleNamespace
from typing import IO, Any

from scrapy.http import HtmlResponse
from urllib3 import HTTPResponse
from urllib3.exceptions import DecodeError
from warcio.archiveiterator import ArchiveIterator
from warcio.bufferedreaders import ChunkedDataReader
from warcio.statusandheaders import StatusAndHeaders, StatusAndHeadersParser

from famex_scrapy.cli.sniffing import SNIFFED_SIZE, is_html

Reopen = Callable[[], AbstractContextManager[IO[bytes]]]

_HEADERS = StatusAndHeadersParser([], verify=False)
_MARKS_OF_A_PART = ("WARC-Truncated", "WARC-Segment-Number")
_FIRST_CHUNK, _LAST_CHUNK = re.compile(rb"[0-9a-fA-F]+[;\r\n]"), re.compile(rb"\n0+[;\r\n]")
_HTML_TYPES = ("text/html", "application/xhtml")
# A revisit record has no body, and names its original in several ways, the surest first.
_ORIGINALS = """
SELECT file, number, url FROM revisits LEFT JOIN places ON name = (
    SELECT value FROM json_each(names) WHERE value IN (SELECT name FROM places) ORDER BY key LIMIT 1
) ORDER BY file, number, revisits.rowid
"""


class Warcs:
    """The files of one run, since a revisit may name a record of another file."""

    def __init__(self, most_bytes: int, skipped: Counter[str]) -> None:
        self._most, self._skipped = most_bytes, skipped
        self._files: list[Reopen] = []
        self._database = sqlite3.connect("")  # on disk, and gone when we end
        self._database.executescript(
            "CREATE TABLE places (name TEXT PRIMARY KEY, file, number) WITHOUT ROWID;"
            "CREATE TABLE revisits (url, names)"
        )

    def pages(self, file: IO[bytes], reopen: Reopen | None) -> Iterator[HtmlResponse]:
        """Raise after the last one if the file ends within a record. A pipe has no *reopen*."""
        self._files += [reopen] if reopen else []
        for number, record in enumerate(_records(file)):
            header = record.rec_headers.get_header
            url = header("WARC-Target-URI", "")
            if record.rec_type == "revisit" and self._may_be_page(record):
                row = url, json.dumps(_names_of_original(header))
                self._database.execute("INSERT INTO revisits VALUES (?, ?)", row)
            elif record.rec_type in {"response", "resource"} and (page := self._page(record, url)):
                yield page
                names = _own_names(header) if reopen else []
                rows = [(name, len(self._files) - 1, number) for name in names if name]
                self._database.executemany("REPLACE INTO places VALUES (?, ?, ?)", rows)
            elif record.rec_type == "continuation":
                self._skipped["later segment of a record"] += 1
            if not _reaches_its_end(record):
                raise EOFError(f"it is cut short in the record of {url}")

    def revisited_pages(self) -> Iterator[HtmlResponse]:
        """Now that all files are read, read those with originals again, each of them once."""
        rows = self._database.execute(_ORIGINALS)
        for file_number, revisits in groupby(rows, itemgetter(0)):
            if file_number is None:
                self._skipped["revisit without its original"] += sum(1 for _ in revisits)
                continue
            with self._files[file_number]() as file:
                records = enumerate(_records(file))
                for wanted, copies in groupby(revisits, itemgetter(1)):
                    record = next(record for number, record in records if number == wanted)
                    if page := self._page(record, "about:blank"):
                        yield from (page.replace(url=url) for _, _, url in copies)
        self._database.close()

    def _may_be_page(self, record: Any) -> bool:
        http, content_type = record.http_headers, _content_type(record)
        status = http.get_statuscode() if http else "200"
        if status[:1] != "2" and (status, record.rec_type) != ("304", "revisit"):
            self._skipped["redirect or error"] += 1
        elif content_type and not content_type.lower().startswith(_HTML_TYPES):
            self._skipped["not HTML"] += 1
        else:
            return True
        return False

    def _page(self, record: Any, url: str) -> HtmlResponse | None:
        if not self._may_be_page(record):
            return None
        raw, content_type = record.raw_stream.read(2 * self._most), _content_type(record)
        http = record.http_headers or StatusAndHeaders("200 OK", [])
        body = self._body(raw, http.get_header)
        if not content_type and not is_html("", body[:SNIFFED_SIZE]):
            self._skipped["not HTML"] += 1
            return None
        is_marked = any(map(record.rec_headers.get_header, _MARKS_OF_A_PART))
        is_whole = _reaches_its_end(record) and not is_marked and _has_all(raw, http.get_header)
        headers = {"Content-Type": content_type, "Content-Range": http.get_header("Content-Range")}
        status, flags = int(http.get_statuscode()), [] if is_whole else ["dataloss"]
        return HtmlResponse(url, status=status, body=body, headers=headers, flags=flags)

    def _body(self, body: bytes, header: Callable[..., str]) -> bytes:
        if "chunked" in header("Transfer-Encoding", "").lower():
            body = ChunkedDataReader(io.BytesIO(body)).read(self._most)
        if encoding := header("Content-Encoding"):
            headers = {"Content-Encoding": encoding}
            packed = HTTPResponse(io.BytesIO(body), headers, preload_content=False)
            with suppress(DecodeError):  # some archivers store it unpacked, under that header
                return packed.read(self._most, decode_content=True)
        return body


def _has_all(raw: bytes, header: Callable[..., str]) -> bool:
    """Tell whether the server's body reached the archive whole."""
    if "chunked" in header("Transfer-Encoding", "").lower():
        return not _FIRST_CHUNK.match(raw) or bool(_LAST_CHUNK.search(raw[-1000:]))
    stated = header("Content-Length", "").strip()
    return not (stated.isdecimal() and len(stated) < 20 and len(raw) < int(stated))


def _own_names(header: Callable[..., str]) -> list[str]:
    url = header("WARC-Target-URI", "")
    dated = f"{url} {header('WARC-Date')}"
    return [header("WARC-Record-ID"), header("WARC-Payload-Digest"), dated, url]


def _names_of_original(header: Callable[..., str]) -> list[str]:
    """A bare URL stands for its latest version, so it counts only where there is no digest."""
    url = header("WARC-Refers-To-Target-URI") or header("WARC-Target-URI", "")
    digest, dated = header("WARC-Payload-Digest"), f"{url} {header('WARC-Refers-To-Date')}"
    return [header("WARC-Refers-To"), dated, digest or url]


def _records(file: Any) -> Iterator[Any]:
    # Where a gzip file is cut short, `read` would lose the whole records in its last block.
    for record in ArchiveIterator(SimpleNamespace(read=file.read1), arc2warc=True):
        with suppress(EOFError):  # the real response follows an interim one, such as 103
            while record.http_headers and record.http_headers.get_statuscode()[:1] == "1":
                record.http_headers = _HEADERS.parse(record.raw_stream)
        yield record


def _content_type(record: Any) -> str:
    if http := record.http_headers:
        return str(http.get_header("Content-Type", ""))
    return "" if record.rec_type == "revisit" else record.content_type or ""


def _reaches_its_end(record: Any) -> bool:
    while record.raw_stream.read(1 << 16):
        pass
    return not getattr(record.raw_stream, "limit", 0)
