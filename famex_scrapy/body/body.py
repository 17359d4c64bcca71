"""What every method returns."""

from dataclasses import dataclass, field

from famex_scrapy.family.template import Template
from famex_scrapy.page.links import Link


@dataclass(slots=True)
class Body:
    method: str | None
    blocks: list[str]
    listing: bool = False
    title: str | None = None
    published: str | None = None
    author: str | None = None
    source: str | None = None
    language: str | None = None
    pictures: list[Link] = field(default_factory=list)
    attachments: list[Link] = field(default_factory=list)
    markdown: str = ""
    html: str = ""
    refusal: str | None = None
    template: Template | None = None
