"""Read saved pages, one at a time: from files, folders and WARC files."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from scrapy.http import HtmlResponse

Saved = tuple[str, bytes | HtmlResponse]

_HTML_NAME = re.compile(r"\.(?:[sx]?html?|jhtml|php|aspx?|jsp|cfm|do|action)(?:[?@].*)?$", re.I)
_WARC_NAME = re.compile(r"\.warc(?:\.gz)?$", re.I)
# wget keeps a URL's name, such as "about" or "view?id=7", so these are judged by their start.
_PLAIN_NAME = re.compile(r"[^.?@]+(?:[?@].*)?$")
_HTML_START = re.compile(rb"<!doctype html|<html|<head|<body", re.I)
# wget names a site's folder for its host. A last label of letters sets it apart from "v1.2".
_HOST_NAME = re.compile(
    r"(?:(?:[a-z0-9-]+\.)+[a-z]{2,24}|\d+(?:\.\d+){3}|localhost)(?:[:+]\d+)?", re.I
)
_HTML_TYPES = ("text/html", "application/xhtml")


class Reader:
    """Tells *complain* of each file that it can't read, and goes on."""

    def __init__(self, max_size: int, complain: Callable[[str], None]) -> None:
        # One byte more than the limit is enough to have a page refused.
        self._most, self._complain = max_size + 1, complain

    def pages(self, paths: Iterable[Path]) -> Iterator[Saved]:
        for path in paths:
            if not path.is_dir():
                yield from self._file(path, path.absolute().as_uri(), surely_html=True)
                continue
            found = 0
            for file, url in self._walk(path):
                for saved in self._file(file, url, surely_html=bool(_HTML_NAME.search(file.name))):
                    found += 1
                    yield saved
            if not found:
                self._complain(f"{path} holds no HTML or WARC file")

    def _walk(self, top: Path) -> Iterator[tuple[Path, str]]:
        top = top.resolve()
        for folder, folders, names in os.walk(
            top, onerror=lambda error: self._complain(str(error))
        ):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            base = _url_of(Path(folder), top)
            for name in sorted(names):
                if (
                    not name.startswith(".")
                    and any(pattern.search(name) for pattern in (_HTML_NAME, _WARC_NAME))
                ) or _PLAIN_NAME.match(name):
                    yield (
                        Path(folder, name),
                        f"{base}/{quote(os.fsencode(name), safe='?=&' * (base[0] == 'h'))}",
                    )

    def _file(self, path: Path, url: str, *, surely_html: bool) -> Iterator[Saved]:
        try:
            if _WARC_NAME.search(path.name):
                yield from self._warc(path)
            elif surely_html or path.is_file():
                with path.open("rb") as file:
                    # A pipe has no size.
                    body = (
                        file.read(self._most)
                        if not 0 < os.fstat(file.fileno()).st_size < self._most
                        else file.read()
                    )
                if surely_html or _HTML_START.search(body, 0, 1024):
                    yield url, body
        except OSError as error:
            self._complain(f"{path}: {error.strerror or error}")

    def _warc(self, path: Path) -> Iterator[Saved]:
        try:
            from warcio.archiveiterator import ArchiveIterator
        except ModuleNotFoundError:
            self._complain(f'{path}: WARC files need the extra: install "famex-scrapy[warc]"')
            return
        with path.open("rb") as file:
            try:
                for record in ArchiveIterator(file):
                    http = record.http_headers
                    content_type = (
                        http.get_header("Content-Type", "") if http else record.content_type
                    )
                    if (
                        record.rec_type in {"response", "resource"}
                        and (content_type or "").lower().startswith(_HTML_TYPES)
                        and (not http or http.get_statuscode().startswith("2"))
                    ):
                        url = record.rec_headers.get_header("WARC-Target-URI", "")
                        body = record.content_stream().read(self._most)
                        cut = (
                            len(body) < self._most
                            and not record.raw_stream.read(1)
                            and record.raw_stream.limit > 0
                        )
                        flags = (
                            ["dataloss"]
                            if cut or record.rec_headers.get_header("WARC-Truncated")
                            else []
                        )
                        yield (
                            url,
                            HtmlResponse(
                                url, body=body, headers={"Content-Type": content_type}, flags=flags
                            ),
                        )
                        if cut:
                            self._complain(f"{path} is cut short in the record of {url}")
            except Exception as error:  # warcio and zlib each have their own kinds
                self._complain(f"{path} is damaged: {str(error).strip().splitlines()[0][:200]}")


def _url_of(folder: Path, top: Path) -> str:
    """Give a mirror's folder its URL back, so that each host is a site of its own."""
    parts = folder.relative_to(top.parent).parts
    for at, part in enumerate(parts[:2]):
        if _HOST_NAME.fullmatch(part):
            path = [quote(os.fsencode(name)) for name in parts[at + 1 :]]
            return "/".join(["http:/", part.replace("+", ":"), *path])
    return folder.as_uri()
