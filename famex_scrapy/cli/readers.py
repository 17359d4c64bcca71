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
_SNIFFED_SIZE = 1024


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
        # A folder with a home page is one site, whatever its folders are named ("java.base").
        # HTTrack alone puts one beside the hosts.
        host_levels = 1 if (top / "index.html").exists() and not any(top.glob("hts-*")) else 2
        for folder, folders, names in os.walk(
            top, onerror=lambda error: self._complain(str(error))
        ):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            base = _url_of(Path(folder), top, host_levels)
            kept = "?=&" if base.startswith("http") else ""  # wget puts the query in the name
            for name in sorted(filter(_may_hold_pages, names)):
                yield Path(folder, name), f"{base}/{quote(os.fsencode(name), safe=kept)}"

    def _file(self, path: Path, url: str, *, surely_html: bool) -> Iterator[Saved]:
        try:
            if _WARC_NAME.search(path.name):
                yield from self._warc(path)
            elif surely_html or path.is_file():
                with path.open("rb") as file:
                    body = file.read(_SNIFFED_SIZE)
                    if surely_html or _HTML_START.search(body):
                        # Python reserves what it is asked to read. A pipe has no size.
                        size = os.fstat(file.fileno()).st_size or self._most
                        yield url, body + file.read(min(size, self._most))
        except OSError as error:
            self._complain(f"{path}: {error.strerror or error}")

    def _warc(self, path: Path) -> Iterator[Saved]:
        try:
            from famex_scrapy.cli.warc import responses
        except ModuleNotFoundError:
            self._complain(f'{path}: WARC files need the extra: install "famex-scrapy[warc]"')
            return
        with path.open("rb") as file:
            try:
                yield from ((response.url, response) for response in responses(file, self._most))
            except Exception as error:  # warcio and zlib each have their own kinds
                self._complain(f"{path} is damaged: {' '.join(str(error).split())[:200]}")


def _may_hold_pages(name: str) -> bool:
    named = _HTML_NAME.search(name) or _WARC_NAME.search(name) or _PLAIN_NAME.match(name)
    return bool(named) and not name.startswith(".")


def _url_of(folder: Path, top: Path, host_levels: int) -> str:
    """Give a mirror's folder its URL back, so that each host is a site of its own."""
    parts = folder.relative_to(top.parent).parts
    for at, part in enumerate(parts[:host_levels]):
        if _HOST_NAME.fullmatch(part):
            path = [quote(os.fsencode(name)) for name in parts[at + 1 :]]
            return "/".join(["http:/", part.replace("+", ":"), *path])
    return folder.as_uri()
