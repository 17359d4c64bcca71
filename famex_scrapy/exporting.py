"""Keep a page's own data from breaking a feed."""

import inspect
import json
import math
from typing import Any

from scrapy.exporters import CsvItemExporter, XmlItemExporter

from famex_scrapy.page.text import tidy, without_controls

_DEEPEST = 40


def plain_line(text: str | None) -> str | None:
    """A meta tag or JSON-LD may hold characters that no XML feed can."""
    return (tidy(text) or None) if text else None


def plain_value(value: Any, depth: int = _DEEPEST) -> Any:
    """Return a JSON value without such characters, and without endless nesting."""
    if isinstance(value, str):
        return without_controls(value)
    if isinstance(value, dict) and depth:
        return {without_controls(key): plain_value(part, depth - 1) for key, part in value.items()}
    if isinstance(value, list) and depth:
        return [plain_value(part, depth - 1) for part in value]
    is_number = isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))
    return value if is_number else None


def json_where_flat(value: Any) -> Any:
    """The serializer of a field whose keys come from the page.

    Scrapy's XML exporter would write each key as a tag's name, unescaped. It and the CSV exporter
    get JSON instead. Scrapy doesn't tell a serializer which exporter calls it, so we look.
    """
    frame = inspect.currentframe()
    exporter = frame.f_back.f_locals.get("self") if frame and frame.f_back else None
    is_flat = isinstance(exporter, XmlItemExporter | CsvItemExporter)
    return json.dumps(value, ensure_ascii=False) if is_flat else value
