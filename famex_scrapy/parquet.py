"""Write items as Parquet, in row groups, with one schema whatever the pages hold."""

import json
from collections.abc import Mapping
from typing import IO, Any

import pyarrow as pa
from itemadapter import ItemAdapter
from pyarrow.parquet import ParquetWriter
from scrapy.exporters import BaseItemExporter

from famex_scrapy.item import BodyItem

# A row group ends at so many rows, or at so many characters of text.
_GROUP_ROWS, _GROUP_LENGTH = 1000, 4_000_000
_TEXT, _TEXTS = pa.string(), pa.list_(pa.string())


def _records(*names: str, **others: Any) -> Any:
    return pa.list_(pa.struct(dict.fromkeys(names, _TEXT) | others))


_TYPES = {
    **dict.fromkeys(("similarity", "confidence"), pa.float64()),
    **dict.fromkeys(("blocks", "file_urls", "image_urls", "parts", "tags"), _TEXTS),
    **dict.fromkeys(("pictures", "attachments", "links", "embeds"), _records("url", "label")),
    **dict.fromkeys(
        ("posts", "comments"), _records("author", "published", "text", "markdown", "url")
    ),
    **dict.fromkeys(("files", "images"), _records("url", "path", "checksum", "status")),
    "entries": _records("url", "title", "published", "summary"),
    "chunks": _records("url", headings=_TEXTS, markdown=_TEXT),
    "properties": pa.map_(_TEXT, _TEXT),
    "difference": pa.struct({"fields": _TEXTS, "added": _TEXTS, "removed": pa.int64()}),
}
# `other` has, as JSON, a spider's own item or the fields that a subclass adds.
SCHEMA = pa.schema({name: _TYPES.get(name, _TEXT) for name in [*BodyItem.fields, "other"]})


class ParquetItemExporter(BaseItemExporter):
    """The file is whole only after `finish_exporting`."""

    def __init__(self, file: IO[bytes], **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        if getattr(file, "seekable", bool)() and file.tell():
            raise OSError("A Parquet file can't be added to. Name a new one, or overwrite it.")
        self._writer = ParquetWriter(file, SCHEMA, compression="zstd")
        self._rows: list[dict[str, Any]] = []
        self._length = 0

    def export_item(self, item: Any) -> None:
        values = ItemAdapter(item).asdict() if not isinstance(item, BodyItem) else dict(item)
        if wanted := self.fields_to_export:
            values = {name: value for name, value in values.items() if name in wanted}
        self._rows.append(row := as_row(values, is_ours=isinstance(item, BodyItem)))
        self._length += len(row.get("text") or row["other"] or "")
        if len(self._rows) >= _GROUP_ROWS or self._length >= _GROUP_LENGTH:
            self._write_group()

    def finish_exporting(self) -> None:
        try:
            self._write_group()
        finally:
            self._writer.close()

    def _write_group(self) -> None:
        """Rows that fail stay, so that the end fails too and none of them counts as written."""
        if self._rows:
            self._writer.write_table(pa.Table.from_pylist(self._rows, SCHEMA))
            self._rows, self._length = [], 0


def as_row(item: Mapping[str, Any], *, is_ours: bool = True) -> dict[str, Any]:
    """Return an item as `SCHEMA` has it."""
    # The nested values of a spider's own item may have any shape.
    names = [n for n in item if n in BodyItem.fields and (is_ours or n not in _TYPES)]
    row = {name: item[name] if name in _TYPES else _as_text(item[name]) for name in names}
    others = {name: value for name, value in item.items() if name not in row}
    return row | {"other": _as_text(others or None)}


def _as_text(value: Any) -> str | None:
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False, default=str)
    return None if value is None else str(value)
