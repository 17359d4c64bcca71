"""Extract pages by their templates: select, drop, read the landmarks, trim the edges."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice

from famex_scrapy.body.body import Body
from famex_scrapy.body.cut import Cut, cut
from famex_scrapy.body.edges import count_edges, credit_lines, is_date_line, trim_edges
from famex_scrapy.body.visit import Visit
from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.family.template import SHORT_SIZE, Template
from famex_scrapy.page import links
from famex_scrapy.page.metadata import read_credits
from famex_scrapy.page.sentences import size_of
from famex_scrapy.page.text import tidy
from famex_scrapy.page.titles import declared_title, read_headline
from famex_scrapy.page.tree import Element, Tree

# A date line is short. A slot that also wraps the body is read only this far.
_STRINGS_OF_A_LINE = 16
_PARTS_OF_A_LINE = 6
_LINE_LENGTH = 300


@dataclass(slots=True)
class _Reading:
    visit: Visit
    template: Template
    title: str | None
    date_line: str
    byline: str
    name: str
    attachments: list[links.Link]
    beside: list[links.Link]
    cut: Cut


def bodies_by_template(visits: Sequence[Visit], formats: Collection[str]) -> list[Body]:
    """All pages' edges are counted before any is trimmed, so the first gains from the last."""
    return [_trim(reading) for reading in [_read(visit, formats) for visit in visits]]


def _read(visit: Visit, formats: Collection[str]) -> _Reading:
    tree, template, containers = visit.tree, visit.template, visit.containers
    assert template is not None
    title = read_headline(tree, template.headline)
    if not title or title in template.site_names:
        title = declared_title(tree, template.site_names) or title
    date_line = _line(tree, template.date)
    byline = "\n".join([_line(tree, selector) for selector in template.bylines])
    name = _line(tree, template.author).partition("\n")[0]
    inside, beside = links.attachments_around(containers, tree.base_url)
    for part in furniture(containers, template.drop) + furniture(
        containers, template.drop_if_short, if_short=True
    ):
        part.clear()
    text = cut(tree, containers, formats)
    count_edges(text.blocks.texts, [link["url"] for link in beside], template.edges)
    return _Reading(visit, template, title, date_line, byline, name, inside, beside, text)


def furniture(
    containers: list[Element], selectors: list[str], *, if_short: bool = False
) -> list[Element]:
    """Return the parts of *containers* that a template drops."""
    if not selectors:
        return []
    selector = ",".join(selectors)
    parts = [part for container in containers for part in container.select(selector)]
    return [part for part in parts if size_of(tidy(part.text)) < SHORT_SIZE] if if_short else parts


def _trim(reading: _Reading) -> Body:
    template, blocks = reading.template, reading.cut.blocks.texts
    start, end = trim_edges(
        blocks, reading.title, Dictionary() if template.form_letter else template.edges
    )
    if blocks[start:end] == [reading.title] and _holds_headline(reading):
        start = end
    body = reading.cut.body("template" if template.support > 1 else "page", start, end)
    body.title, body.template = reading.title, template
    body.listing = reading.visit.listing
    body.attachments = reading.attachments + [
        link for link in reading.beside if template.edges.counts[link["url"]] < 3
    ]
    if not body.listing:
        head = [block for block in blocks[:start] if is_date_line(block)]
        date_line = "\n".join([reading.date_line, *head])
        byline = "\n".join([reading.byline, *head, *credit_lines(blocks, start, end)])
        visit = reading.visit
        body.published, body.author, body.source = read_credits(
            visit.tree, visit.page.url, date_line, byline, reading.name
        )
    return body


def _holds_headline(reading: _Reading) -> bool:
    """Tell a container with only the headline in it from a body that repeats the headline."""
    headings = [h for container in reading.visit.containers for h in container.select("h1,h2,h3")]
    return any(tidy(heading.text) == reading.title for heading in headings)


def _line(tree: Tree, selector: str | None) -> str:
    """Return the text of a date, byline or author slot, whose parts may be like siblings."""
    if not selector:
        return ""
    parts = []
    for element in tree.body.select(selector)[:_PARTS_OF_A_LINE]:
        if len(element) > 1:
            tree.clean(element)
        text = " ".join(islice(element.stripped_strings, _STRINGS_OF_A_LINE))[:_LINE_LENGTH]
        parts.append(" ".join(f"{element.attr('datetime') or ''} {text}".split()))
    return "\n".join(parts)
