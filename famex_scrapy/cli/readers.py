"""Read saved pages, one at a time: from files, folders and web archives."""

import email
import gzip
import plistlib
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Any

from scrapy.http import HtmlResponse

from famex_scrapy.cli.folders import walk
from famex_scrapy.cli.sniffing import SNIFFED_SIZE, is_html, is_mhtml
lazy from famex_scrapy.cli.warc import Warcs

Saved = tuple[str, bytes | HtmlResponse]

_WARC_NAME = re.compile(r"\.warc(?:\.gz)?$", re.I)
_SAFARI_XML = re.compile(rb"\W*<\?xml.{0,300}<plist.*<key>WebMainResource<", re.S)
_GZIP_NAME = re.compile(r"\.gz$", re.I)
_GZIP_START = b"\x1f\x8b"
_SQLITE_SUFFIXES = ("", "-wal", "-shm", "-journal")
# A page in MHTML takes up to three times its size, and comes before its pictures.
_MHTML_GROWTH = 4
_CHUNK = 1 << 20


class Reader:
    """Tells *complain* of each file that it can't read, counts what is no page, and goes on."""

    def __init__(
        self, max_size: int, own: list[Path], complain: Callable[[str], None], skipped: Counter[str]
    ) -> None:
        # One byte more than the limit is enough to have a page refused.
        self._most, self._complain, self._skipped = max_size + 1, complain, skipped
        # Our report is no page, and even reading the store would drop SQLite's locks on it.
        self._own = {f"{path.resolve()}{end}" for path in own for end in _SQLITE_SUFFIXES}

    def pages(self, paths: Iterable[Path]) -> Iterator[Saved]:
        for path in paths:
            if not path.is_dir():
                yield from self._file(path, path.absolute().as_uri(), named=True)
                continue
            found = 0
            for file, url in walk(path, self._complain, self._skipped):
                for saved in self._file(file, url, named=False):
                    found += 1
                    yield saved
            if not found:
                self._complain(f"{path} holds no HTML or WARC file")
        if "_warcs" in vars(self):
            with self._complaining("A WARC file that is read again for its revisits"):
                yield from ((page.url, page) for page in self._warcs.revisited_pages())

    @cached_property
    def _warcs(self) -> Warcs:
        return Warcs(self._most, self._skipped)

    def _file(self, path: Path, url: str, *, named: bool) -> Iterator[Saved]:
        """A file that the user has *named* is a page unless it is something else that we read."""
        with self._complaining(path):
            if str(path.resolve()) in self._own:
                return
            if not named and not path.is_file() and (path.exists() or not is_html(path.name, b"")):
                self._skipped["not HTML"] += 1  # a socket, or a link that leads nowhere
                return
            if path.suffix.lower() == ".wacz":
                yield from self._wacz(path)
            else:
                yield from self._contents(path, url, named=named)

    @contextmanager
    def _complaining(self, path: object) -> Iterator[None]:
        try:
            yield
        except ModuleNotFoundError:
            self._complain(f'{path}: WARC files need the extra: install "famex-scrapy[warc]"')
        except OSError as error:
            self._complain(f"{path}: {error.strerror or error}")
        except Exception as error:  # each format's library has its own kinds
            self._complain(f"{path} is damaged: {' '.join(str(error).split())[:200]}")

    def _contents(self, path: Path, url: str, *, named: bool) -> Iterator[Saved]:
        with _opened(path) as file:
            name = _GZIP_NAME.sub("", path.name)
            if _WARC_NAME.search(name) or file.peek(1).startswith((b"WARC/", b"filedesc://")):
                yield from self._warc(file, partial(_opened, path) if path.is_file() else None)
            elif is_mhtml(start := file.read(SNIFFED_SIZE)):
                yield _mhtml_page(start + _read(file, _MHTML_GROWTH * self._most), url)
            elif name.lower().endswith(".webarchive") or _SAFARI_XML.match(start):
                yield _safari_page(start + file.read())
            elif named or is_html(name, start):
                yield url, start + _read(file, self._most)
            else:
                self._skipped["not HTML"] += 1

    def _wacz(self, path: Path) -> Iterator[Saved]:
        with zipfile.ZipFile(path) as archive:
            members = list(filter(_WARC_NAME.search, archive.namelist()))
        if not members:
            raise ValueError("it holds no WARC file")
        for member in members:
            with _opened(path, member) as file:
                yield from self._warc(file, partial(_opened, path, member))

    def _warc(self, file: IO[bytes], reopen: Callable[[], Any] | None) -> Iterator[Saved]:
        return ((page.url, page) for page in self._warcs.pages(file, reopen))


@contextmanager
def _opened(path: Path, member: str | None = None) -> Iterator[Any]:
    """Open a file, or a *member* of a ZIP file, and unpack it if it is in gzip."""
    with ExitStack() as stack:
        file: Any = stack.enter_context(path.open("rb"))
        if member:
            file = stack.enter_context(stack.enter_context(zipfile.ZipFile(file)).open(member))
        is_packed = file.peek(len(_GZIP_START)).startswith(_GZIP_START)
        yield stack.enter_context(gzip.open(file)) if is_packed else file


def _read(file: IO[bytes], most: int) -> bytes:
    """In chunks, since Python reserves all that it is asked to read."""
    chunks = []
    while most > 0 and (chunk := file.read(min(most, _CHUNK))):
        chunks.append(chunk)
        most -= len(chunk)
    return b"".join(chunks)


def _mhtml_page(data: bytes, file_url: str) -> Saved:
    """The page is the part that `start` names, or else the first HTML part. Others are frames."""
    message = email.message_from_bytes(data)
    start = str(message.get_param("start", "")).strip("<> ")
    named = (part for part in message.walk() if str(part["Content-ID"]).strip("<> \r\n") == start)
    parts = next(named, message).walk()
    part = next((part for part in parts if "html" in part.get_content_subtype()), None)
    if part is None:
        raise ValueError("it has no HTML part")
    location = "".join(str(part["Content-Location"] or "").split())
    body: Any = part.get_payload(decode=True)
    url = location if location.startswith(("http://", "https://")) else file_url
    return _page(url, body, part.get_content_charset())


def _safari_page(data: bytes) -> Saved:
    page = plistlib.loads(data)["WebMainResource"]
    charset = page.get("WebResourceTextEncodingName")
    return _page(page["WebResourceURL"], page["WebResourceData"], charset)


def _page(url: str, body: bytes, charset: str | None) -> Saved:
    headers = {"Content-Type": f"text/html; charset={charset}"} if charset else {}
    return url, HtmlResponse(url, body=body, headers=headers)
