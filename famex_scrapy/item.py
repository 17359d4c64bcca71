"""The item that each page becomes. No page's own data can break a feed."""

import inspect
import json
import math
from collections.abc import Callable
from typing import Any

from scrapy import Field, Item
from scrapy.exporters import CsvItemExporter, XmlItemExporter

from famex_scrapy.body import Body
from famex_scrapy.methods.confidence import confidence_of
from famex_scrapy.methods.obstacles import WHY_EMPTY
from famex_scrapy.options import STATED, Options
from famex_scrapy.page.text import tidy, without_controls
from famex_scrapy.render.chunks import chunks_of

_DEEPEST = 40
_NO_BODY = (
    "the page has text, but none of it was taken for a body. It may be a log-in or error page;"
    " if it has a body, name that in FAMEX_SELECTORS"
)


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


class BodyItem(Item):
    """A page's body and metadata. docs/items.md describes each field."""

    url = Field()
    family = Field()
    kind = Field()
    title = Field()
    published = Field()
    author = Field()
    source = Field()
    language = Field()
    text = Field()
    pictures = Field()
    attachments = Field()
    method = Field()
    duplicate_of = Field()
    similarity = Field()
    error = Field()

    # Set only where FAMEX_FORMATS asks for them.
    blocks = Field()
    markdown = Field()
    html = Field()
    file_urls = Field()
    image_urls = Field()

    # Scrapy's media pipelines put their results here.
    files = Field()
    images = Field()

    # Newer fields come last, so that a CSV feed's columns keep their places.
    confidence = Field()
    properties = Field(serializer=json_where_flat)
    change = Field()
    posts = Field()
    comments = Field()
    entries = Field()
    linked_data = Field(serializer=json_where_flat)
    parts = Field()
    obstacle = Field()
    difference = Field()
    chunks = Field()
    description = Field()
    canonical = Field()
    modified = Field()
    tags = Field()
    lead_picture = Field()
    links = Field()
    embeds = Field()


def body_item(url: str, family: str, body: Body, options: Options) -> BodyItem:
    verdict, content, fields, kind = body.verdict, body.content, body.fields, body.kind
    why_empty = WHY_EMPTY.get(verdict.obstacle or "") or verdict.why_empty or _NO_BODY
    error = verdict.refusal or (why_empty if kind == "empty" else None)
    if missing := verdict.missing_parts:
        error = f"the article lacks {len(missing)} of its parts, the first being {missing[0]}"
    values: dict[str, object] = {
        "url": url,
        "family": family,
        "kind": kind,
        "title": plain_line(fields.title),
        "published": fields.published,
        "author": plain_line(fields.author),
        "source": plain_line(fields.source),
        "language": body.facts.language,
        "text": options.separator.join(content.blocks),
        "pictures": list(content.pictures),
        "attachments": list(fields.attachments),
        "method": verdict.method,
        "duplicate_of": None,
        "similarity": None,
        "error": plain_line(error),
        "confidence": confidence_of(body),
        "properties": dict(fields.properties),
        "change": None,
        "obstacle": verdict.obstacle,
        "difference": None,
    }
    if options.wanted or options.join_pages:
        values |= {
            name: read(body) for name, read in _OPTIONAL_FIELDS.items() if name in options.wanted
        }
        values |= {
            name: body.facts.stated.get(name, [] if name == "tags" else None)
            for name in STATED
            if name in options.wanted
        }
        if "chunks" in options.wanted:
            title = plain_line(fields.title)
            values["chunks"] = chunks_of(content.markup.sections, url, title, options.chunk_size)
        values |= {"parts": list(body.facts.parts or [url])} if options.join_pages else {}
        values = {name: values[name] for name in BodyItem.fields if name in values}
    return BodyItem(values)


def reason_to_drop(item: BodyItem, options: Options) -> str | None:
    """Return the entry of FAMEX_DROP that applies to *item*, if one does."""
    if item["change"] == "gone":
        return None
    facts = item["kind"], item["change"], item["duplicate_of"] and "duplicate"
    return next(filter(facts.__contains__, options.drop), None)


_OPTIONAL_FIELDS: dict[str, Callable[[Body], object]] = {
    "blocks": lambda body: list(body.content.blocks),
    "markdown": lambda body: body.content.markup.markdown,
    "html": lambda body: body.content.markup.html,
    "links": lambda body: list(body.content.markup.links),
    "embeds": lambda body: list(body.content.markup.embeds),
    "file_urls": lambda body: [link["url"] for link in body.fields.attachments],
    "image_urls": lambda body: [link["url"] for link in body.content.pictures],
    "posts": lambda body: list(body.records.posts),
    "comments": lambda body: list(body.records.comments),
    "entries": lambda body: list(body.records.entries),
    "linked_data": lambda body: plain_value(list(body.facts.linked_data)),
}
