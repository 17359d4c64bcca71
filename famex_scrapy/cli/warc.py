"""Read the successful HTML responses of a WARC file, a record at a time."""

from collections.abc import Iterator
from typing import Any, BinaryIO

from scrapy.http import HtmlResponse
from warcio.archiveiterator import ArchiveIterator

_HTML_TYPES = ("text/html", "application/xhtml")


def responses(file: BinaryIO, most_bytes: int) -> Iterator[HtmlResponse]:
    """Raise after the last one if the file ends within a record."""
    for record in ArchiveIterator(file):
        url = record.rec_headers.get_header("WARC-Target-URI", "")
        if content_type := _html_type(record):
            body = record.content_stream().read(most_bytes)
            is_whole = _reaches_its_end(record) and not record.rec_headers.get_header(
                "WARC-Truncated"
            )
            flags = [] if is_whole else ["dataloss"]
            yield HtmlResponse(url, body=body, headers={"Content-Type": content_type}, flags=flags)
        if not _reaches_its_end(record):
            raise EOFError(f"it is cut short in the record of {url}")


def _html_type(record: Any) -> str | None:
    http = record.http_headers
    if record.rec_type not in {"response", "resource"} or (
        http and http.get_statuscode()[:1] != "2"
    ):
        return None
    content_type: str = (http.get_header("Content-Type") if http else record.content_type) or ""
    return content_type if content_type.lower().startswith(_HTML_TYPES) else None


def _reaches_its_end(record: Any) -> bool:
    while record.raw_stream.read(1 << 16):
        pass
    return not getattr(record.raw_stream, "limit", 0)
