"""Write items as JSON Lines, as CSV for a spreadsheet, or as a folder of Markdown files."""

import csv
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import unquote

from xxhash import xxh32_hexdigest

from famex_scrapy.item import BodyItem
from famex_scrapy.page.urls import host_of
from famex_scrapy.render.markdown import markdown_heading

Writer = Callable[[BodyItem], None]

# A spreadsheet runs a cell that starts like this.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
# In UTF-16 units, of which an emoji has two. Excel spills a longer cell into the next rows.
_LONGEST_CELL = 32_000
# A text that fills all of these goes on in further rows.
_CONTINUED = ("text_continued", *(f"text_continued_{number}" for number in range(2, 10)))
_FRONT_MATTER = (
    *("url", "title", "published", "author", "source", "language", "kind", "duplicate_of"),
    *("similarity", "attachments", "error", "confidence", "properties", "change"),
    *("posts", "comments", "entries", "linked_data", "parts", "obstacle", "difference"),
    *("chunks", "description", "canonical", "modified", "tags", "lead_picture", "links", "embeds"),
)
_UNSAFE_IN_NAME = re.compile(r"[^\w.-]+|\.{2,}")
# In characters of up to four bytes, under the usual limit of 255 bytes.
_LONGEST_NAME = 50
# Readers of lines and of YAML take these for line ends, but JSON leaves them as they are.
_UNESCAPED = re.compile(r"[\x7f-\x9f\u2028\u2029\ufffe\uffff]")
_encode = json.JSONEncoder(ensure_ascii=False).encode


def json_lines_writer(stream: TextIO) -> Writer:
    def write(item: BodyItem) -> None:
        stream.write(_encode(dict(item)) + "\n")

    return write


def csv_writer(stream: TextIO, header: list[str] | None) -> Writer:
    """Every row is as wide as the header. A stream that has one already gives it, or `[]`."""
    rows = csv.writer(stream)

    def write(item: BodyItem) -> None:
        nonlocal header
        if not header:
            is_new = header is None
            header = [*(name for name in BodyItem.fields if name in item), *_CONTINUED]
            if is_new:
                stream.write("\ufeff")  # without it Excel reads the file in the system's code page
                rows.writerow(header)
        text, text_columns = item["text"], ["text", *(c for c in _CONTINUED if c in header)]
        pieces = list(_cells_of(text))
        cells = {name: next(_cells_of(_as_text(value))) for name, value in item.items()}
        for at in range(0, len(pieces), len(text_columns)):
            cells.update(zip(text_columns, pieces[at:], strict=False))
            rows.writerow(_inert(cells.get(name, "")) for name in header)
            cells = {"url": cells["url"], "kind": "continued"}

    return write


def markdown_writer(folder: Path) -> Writer:
    folder.mkdir(parents=True, exist_ok=True)

    def write(item: BodyItem) -> None:
        # JSON values are YAML, and no page's text can end them or the front matter.
        front = "".join(f"{key}: {_yaml(item[key])}\n" for key in _FRONT_MATTER if item.get(key))
        heading = markdown_heading(item["title"]) + "\n\n" if item["title"] else ""
        path = folder / _file_name(item["url"])
        path.parent.mkdir(exist_ok=True)
        text = f"---\n{front}---\n\n{heading}{item['markdown']}\n"
        path.write_text(text, encoding="utf-8", errors="replace")

    return write


def _cells_of(text: str) -> Iterator[str]:
    start = 0
    while start < (len(text) or 1):
        units = text[start : start + _LONGEST_CELL].encode("utf-16-le", "replace")
        yield (cell := units[: 2 * _LONGEST_CELL].decode("utf-16-le", "ignore"))
        start += len(cell) or 1


def _as_text(value: Any) -> str:
    if isinstance(value, list | dict):
        return _encode(value) if value else ""
    return "" if value is None else str(value)


def _inert(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _yaml(value: Any) -> str:
    return _UNESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", _encode(value))


def _file_name(url: str) -> Path:
    """Return host/name.md. The hash keeps apart the URLs that one name would stand for."""
    path = re.sub(r"^[^/]*//[^/]*|(?:\.\w+)?(?:[?#].*)?$", "", url)
    names = host_of(url), unquote(path)
    host, name = (_UNSAFE_IN_NAME.sub("-", text)[-_LONGEST_NAME:].strip("-.") for text in names)
    digest = xxh32_hexdigest(url.encode(errors="replace"))
    return Path(host or "files", f"{name or 'index'}-{digest}.md")
