"""Read a corpus, and score results by its metric (docs/benchmarks.md)."""

import json
import lzma
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from famex_scrapy.page.urls import host_of

Record = dict[str, Any]

FOLDS = 4
# Every second site of `wide` is only scored: nothing is fitted on it, and no rule written for it.
HELD_OUT = "wide, held out"
# Each page of these folders is extracted alone.
LONE_FOLDERS = ("single", "kinds", "credits")
ORDERS: dict[str, Callable[[list[Record]], list[Record]]] = {
    "file": list,
    "URL": lambda pages: sorted(pages, key=lambda page: page["url"]),
    "URL reversed": lambda pages: sorted(pages, key=lambda page: page["url"], reverse=True),
    "shortest": lambda pages: sorted(pages, key=lambda page: len(page["text"])),
}
_UNSPACED = (
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\u3040-\u30ff\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
)
_TOKEN = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")
_SHINGLE = 4
_PUBLIC_SUFFIX = re.compile(r"(?:\.(?:com?|org|net|edu|gov|ac|go))?\.\w+(?::\d+)?$")


class Site(NamedTuple):
    """The pages that go to one `extract()` call."""

    folder: str
    file: str
    pages: list[Record]

    @property
    def fold(self) -> int:
        """By the domain's name, so that bbc.co.uk and news.bbc.com are never on both sides."""
        name = _PUBLIC_SUFFIX.sub("", host_of(self.pages[0]["url"])).rpartition(".")[2]
        return zlib.crc32(name.encode()) % FOLDS


def read_folder(folder: Path) -> dict[str, list[Record]]:
    """Return each file's pages, in crawl order."""
    files = {}
    for path in sorted(folder.glob("*.jsonl.xz")):
        lines = lzma.decompress(path.read_bytes()).decode().split("\n")
        files[path.name.removesuffix(".jsonl.xz")] = [json.loads(line) for line in lines if line]
    if not files:
        raise SystemExit(f"{folder} holds no .jsonl.xz file")
    return files


def read_sites(corpus: Path, folders: Iterable[str]) -> list[Site]:
    return [
        Site(HELD_OUT if folder == "wide" and number % 2 else folder, file, group)
        for folder in folders
        for number, (file, pages) in enumerate(read_folder(corpus / folder).items())
        for group in ([[page] for page in pages] if folder in LONE_FOLDERS else [pages])
    ]


def tokens(text: str | None) -> list[str]:
    return _TOKEN.findall(text or "")


def body_tokens(text: str, title: str | None) -> list[str]:
    """Return the tokens of all lines but the headline."""
    headline = tokens(title)
    lines = map(tokens, text.split("\n"))
    return [token for line in lines if line != headline for token in line]


def shingles(words: list[str]) -> Counter[tuple[str, ...]]:
    if len(words) < _SHINGLE:
        return Counter([tuple(words)] if words else [])
    return Counter(zip(*(words[start:] for start in range(_SHINGLE)), strict=False))


def f1_and_recall(text: str, page: Record) -> tuple[float, float]:
    found = body_tokens(text, page.get("title"))
    right = body_tokens(page["text"], page.get("title"))
    if found == right:
        return 1.0, 1.0
    ours, theirs = shingles(found), shingles(right)
    shared = (ours & theirs).total()
    return 2 * shared / (ours.total() + theirs.total()), shared / max(1, theirs.total())
