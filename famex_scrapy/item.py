"""The item that each page becomes."""

from collections.abc import Callable

from scrapy import Field, Item

from famex_scrapy.body import Body
from famex_scrapy.exporting import json_where_flat, plain_line, plain_value
from famex_scrapy.options import Options
from famex_scrapy.template.confidence import confidence_of

_NO_BODY = (
    "the page has text, but none of it was taken for a body. It may be a log-in or error page;"
    " if it has a body, name that in FAMEX_SELECTORS"
)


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


def body_item(url: str, family: str, body: Body, options: Options) -> BodyItem:
    text = options.separator.join(body.blocks)
    kind, error = "listing" if body.listing else "article", body.refusal
    if error:
        kind = "refused"
    elif not (body.listing or text or body.pictures or body.attachments):
        kind, error = "empty", body.why_empty or _NO_BODY
    item = BodyItem(
        url=url,
        family=family,
        kind=kind,
        title=plain_line(body.title),
        published=body.published,
        author=plain_line(body.author),
        source=plain_line(body.source),
        language=body.language,
        text=text,
        pictures=body.pictures,
        attachments=body.attachments,
        method=body.method,
        duplicate_of=None,
        similarity=None,
        error=plain_line(error),
    )
    values = {name: _OPTIONAL_FIELDS[name](body) for name in options.wanted}
    values |= {"confidence": confidence_of(body), "properties": body.properties, "change": None}
    if options.join_pages:
        values["parts"] = body.parts or [url]
    item.update({name: values[name] for name in BodyItem.fields if name in values})
    return item


def reason_to_drop(item: BodyItem, options: Options) -> str | None:
    """Return the entry of FAMEX_DROP that applies to *item*, if one does."""
    for reason in options.drop:
        if reason in (item["kind"], item["change"]) or (
            reason == "duplicate" and item["duplicate_of"]
        ):
            return reason
    return None


_OPTIONAL_FIELDS: dict[str, Callable[[Body], object]] = {
    "blocks": lambda body: body.blocks,
    "markdown": lambda body: body.markdown,
    "html": lambda body: body.html,
    "file_urls": lambda body: [link["url"] for link in body.attachments],
    "image_urls": lambda body: [link["url"] for link in body.pictures],
    "posts": lambda body: body.posts,
    "comments": lambda body: body.comments,
    "entries": lambda body: body.entries,
    "linked_data": lambda body: plain_value(body.linked_data),
}
