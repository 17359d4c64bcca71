"""A cut: the text of a page's chosen containers, from which every method takes its body."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from famex_scrapy.body.body import Body
from famex_scrapy.page import links, render
from famex_scrapy.page.blocks import Blocks, drop_line_numbers, read_blocks
from famex_scrapy.page.tree import Element, Tree

_RICH_FORMATS = frozenset({"html", "markdown"})


@dataclass(frozen=True, slots=True)
class Cut:
    base_url: str
    blocks: Blocks
    markup: Element | None  # a copy, kept where a rich format is wanted

    def body(
        self, method: str, start: int = 0, end: int | None = None, *, framed: bool = False
    ) -> Body:
        """Return blocks *start* to *end*. If *framed*, images just outside them are left out."""
        texts = self.blocks.texts
        end = len(texts) if end is None else end
        body = Body(method, texts[start:end])
        if self.blocks.images:
            images = (
                image for at, image in self.blocks.images if start + framed <= at <= end - framed
            )
            body.pictures = links.pictures(images, self.base_url)
        if self.markup is not None:
            urls = {picture["url"] for picture in body.pictures}
            body.html, body.markdown = render.render(
                self.markup, texts[:start], body.blocks, urls, self.base_url
            )
        return body


def cut(tree: Tree, containers: Sequence[Element], formats: Collection[str]) -> Cut:
    """Read *containers*, whose markup is used up."""
    for container in containers:
        drop_line_numbers(container)
    markup = None if _RICH_FORMATS.isdisjoint(formats) else render.duplicate(containers)
    return Cut(tree.base_url, read_blocks(containers), markup)
