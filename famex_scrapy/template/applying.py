"""Read a page by the template that it matches: its body, headline, credits and files."""

from collections.abc import Collection, Iterable, Set
from functools import partial
from itertools import islice

from famex_scrapy.body import RICH_FORMATS, Body, Passage
from famex_scrapy.metadata.headlines import find_headline
from famex_scrapy.metadata.labels import read_pairs
from famex_scrapy.metadata.nearby import is_elsewhere
from famex_scrapy.metadata.publication import read_credits
from famex_scrapy.page.blocks import read_blocks
from famex_scrapy.page.keys import file_key
from famex_scrapy.page.links import Link, attachments_around
from famex_scrapy.page.pictures import image_source, pictures, pictures_beside
from famex_scrapy.page.tags import HEADING_TAGS, Element
from famex_scrapy.page.text import tidy
from famex_scrapy.page.tree import Tree
from famex_scrapy.render.markup import render_pictures
from famex_scrapy.template.decisions import decisions
from famex_scrapy.template.edges import HEADLINE, Edges, credit_lines, is_date_line, trim_edges
from famex_scrapy.template.matching import Match

# A date line is short. A slot that also wraps the body is read only this far.
_STRINGS_OF_A_LINE = 16
_PARTS_OF_A_LINE = 6
_LINE_LENGTH = 300


def apply(
    url: str, tree: Tree, found: Match, boilerplate: Set[str], formats: Collection[str]
) -> Body:
    template = found.template
    title, headline = find_headline(tree, template.headline, template.site_names, boilerplate)
    blocks = read_blocks(found.body)
    edges = _edges(blocks.texts, title, found)
    method = "template" if template.support > 1 else "page"
    body = Passage(found.body, blocks, tree.base_url).body(method, edges.kept, formats, tight=False)
    body.title = title
    body.decisions = partial(decisions, tree, found, blocks.texts, edges, title, boilerplate)
    beside = _add_files(body, tree, found, boilerplate)
    if beside and not RICH_FORMATS.isdisjoint(formats):
        html, markdown = render_pictures(beside)
        body.html, body.markdown = html + body.html, f"{markdown}\n\n{body.markdown}".strip()

    kept = edges.kept
    head = [block for block in blocks.texts[: kept.start] if is_date_line(block)]
    anchor = headline or tree.body.select_one(template.headline or "h1")
    article = [*filter(None, [anchor]), found.containers[0]]
    dated = _slots(tree, [template.date], article)
    credited = _slots(tree, template.bylines, article)
    date_line, bylines = "\n".join([*map(_text, dated), *head]), map(_text, credited)
    byline = "\n".join([*bylines, *head, *credit_lines(blocks.texts, kept.start, kept.stop)])
    body.published, body.author, body.source = read_credits(
        tree, url, date_line, byline, anchor, alone=method == "page"
    )
    lines = [_text(e) for e in dated + credited if len(e.text.strip()) < _LINE_LENGTH] + head
    stated = [pair for line in lines if line for pair in read_pairs([line], ())]
    body.properties = {pair.label: pair.value for pair in stated}
    return body


def _edges(texts: list[str], title: str | None, found: Match) -> Edges:
    if found.is_rebuilt:
        return Edges(range(len(texts)), {})
    edges = trim_edges(texts, title, found.template.edge_lines)
    # A body may be one line that repeats the headline, but a heading alone is no body.
    if len(edges.kept) == 1 and texts[edges.kept.start] == title:
        if any(tidy(heading.text) == title for heading in found.body.iter_elements(HEADING_TAGS)):
            return Edges(edges.kept[1:], edges.reasons | {edges.kept.start: HEADLINE})
    return edges


def _add_files(body: Body, tree: Tree, found: Match, boilerplate: Set[str]) -> list[Link]:
    """Add the documents and pictures that are not the whole site's. Return the pictures beside."""

    def is_own(target: str) -> bool:
        return file_key(target) not in boilerplate

    body.attachments = attachments_around(found.containers, tree.base_url, is_own)
    headline = tree.body.select_one(found.template.headline or "h1")
    last = found.containers[-1] if body.blocks else None
    images = pictures_beside(headline, last) if headline else []
    own = [image for image in images if is_own(image_source(image))]
    beside = [link for link in pictures(own, tree.base_url) if link not in body.pictures]
    body.pictures = beside + body.pictures
    return beside


def _slots(tree: Tree, selectors: Iterable[str | None], article: list[Element]) -> list[Element]:
    """Return the elements of date or byline slots, whose parts may be like siblings."""
    found = [e for s in selectors if s for e in tree.body.select(s)[:_PARTS_OF_A_LINE]]
    return [element for element in found if not is_elsewhere(element, article)]


def _text(element: Element) -> str:
    time = next(element.iter_elements("time", include_self=True), element)
    text = " ".join(islice(element.stripped_strings, _STRINGS_OF_A_LINE))[:_LINE_LENGTH]
    return " ".join(f"{time.attr('datetime') or ''} {text}".split())
