"""Read a page's fields from the slots and the sources that its template names."""

from collections.abc import Iterable
from itertools import islice

from famex_scrapy.body import Content, Fields
from famex_scrapy.fields import properties
from famex_scrapy.fields.clues import Clues
from famex_scrapy.fields.credits import CREDIT_LABEL
from famex_scrapy.fields.dates import read_date
from famex_scrapy.fields.lines import credit_lines, is_date_line, is_elsewhere
from famex_scrapy.fields.products import product_facts
from famex_scrapy.fields.sources import read_credits
from famex_scrapy.fields.titles import Headline
from famex_scrapy.page.cleaning import readable
from famex_scrapy.page.links import Link, attachments_around, pictures, pictures_beside
from famex_scrapy.page.parser import Element
from famex_scrapy.template.template import Match, Template

# A date line is short. A slot that also wraps the body is read only this far.
_STRINGS_OF_A_LINE = 16
_PARTS_OF_A_LINE = 6
_LINE_LENGTH = 300
_LINES_OF_A_CAPTION = 3


def read_fields(
    found: Match, shown: Headline, blocks: list[str], kept: range, answers: list[str]
) -> Fields:
    """*blocks* are those of the containers, of which the *kept* ones are the body.

    The sources that answer are added to *answers*.
    """
    template, tree = found.template, found.tree
    title, headline = shown.text, shown.element or _first_headline(found)
    lines = _lines(found, headline, {template.date, *template.bylines} - {None})
    above = list(filter(is_date_line, blocks[: kept.start])) if kept.start else []
    dated = lines.get(template.date, []) + above
    credited = [line for selector in template.bylines for line in lines[selector]] + above
    byline = "\n".join(credited + credit_lines(blocks, kept))
    is_alone = template.support <= 1
    clues = Clues(tree, headline, "\n".join(dated), byline, template.sources, is_alone, answers)
    credits = read_credits(clues)

    short = [line for line in dict.fromkeys(dated + credited) if len(line) < _LINE_LENGTH]
    stated = properties.in_lines(short)
    if template.property_boxes:
        boxed = properties.in_boxes(tree, template.property_boxes, template.labels, title)
        stated = properties.merged(boxed, stated)
    stated |= clues.ask("the price of a product", lambda c: product_facts(tree, c.headline)) or {}
    is_short, boilerplate = len(kept) <= _LINES_OF_A_CAPTION, template.site.boilerplate
    files = attachments_around(found.containers, tree.base_url, boilerplate, is_short=is_short)
    return Fields(title, **credits, properties=stated, attachments=files)


def pictures_beside_body(found: Match, content: Content) -> list[Link]:
    """Return the article's pictures outside its containers, without those of the whole site."""
    if not (headline := _first_headline(found)):
        return []
    last = found.containers[-1] if content.blocks else None
    images = pictures_beside(headline, last, found.template.site.boilerplate)
    beside = pictures(images, found.tree.base_url) if images else []
    return [link for link in beside if link not in content.pictures]


def misses_a_field(fields: Fields, strays: list[str], template: Template) -> bool:
    """A date or a byline that the template doesn't know is among the check's *strays*."""
    if template.sources is None:
        return False
    if any(getattr(fields, name) is None for name in template.usual_fields):
        return True
    short = [string for string in strays if len(string) < _LINE_LENGTH]
    return bool(short) and (
        (not fields.published and read_date("\n".join(short), "en-US") is not None)
        or (not (fields.author or fields.source) and any(map(CREDIT_LABEL.search, short)))
    )


def _first_headline(found: Match) -> Element | None:
    if found.template.headline:
        return found.headlines[0] if found.headlines else None
    return found.tree.body.find("h1")


def _lines(
    found: Match, headline: Element | None, selectors: Iterable[str | None]
) -> dict[str | None, list[str]]:
    """Return the texts of each date or byline slot, whose parts may be like siblings."""
    lines = {}
    for selector in selectors:
        elements = found.tree.body.select(selector or "")[:_PARTS_OF_A_LINE]
        # A teaser or a comment may have a like slot. Once there is a plan, a single one is trusted.
        if len(elements) > 1 or found.template.sources is None:
            article = [headline or found.containers[0], found.containers[0]]
            elements = [element for element in elements if not is_elsewhere(element, *article)]
        lines[selector] = [_text(readable(element, found.tree)) for element in elements]
    return lines


def _text(element: Element) -> str:
    text = " ".join(islice(element.stripped_strings, _STRINGS_OF_A_LINE))[:_LINE_LENGTH]
    if moment := (element.find("time") or element).attr("datetime"):
        text = f"{moment} {text}"
    return " ".join(text.split())
