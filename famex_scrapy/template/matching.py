"""Match a page with a template. This only looks: it needs no cleaning, and changes nothing."""

from typing import NamedTuple

from famex_scrapy.page.parser import Element
from famex_scrapy.page.tree import Tree
from famex_scrapy.template.repeats import outermost
from famex_scrapy.template.template import Template


class Match(NamedTuple):
    template: Template
    tree: Tree
    containers: list[Element]
    headlines: list[Element]  # what the template's selector for it finds

    @property
    def lacks_headline(self) -> bool:
        return bool(self.template.headline and not self.headlines)


def match(tree: Tree, template: Template, *, exact: bool = True) -> Match | None:
    """Return nothing if the page has another layout. If *exact*, that includes two containers."""
    containers = select_outermost(tree.body, template.body)
    if not containers or (exact and len(containers) > 1 and not template.repeats):
        return None
    if template.extras:
        containers = select_outermost(tree.body, ",".join([template.body, *template.extras]))
    headlines = tree.body.select(template.headline) if template.headline else []
    return Match(template, tree, containers, headlines)


def select_outermost(body: Element, selector: str) -> list[Element]:
    if selector == "body" or selector.startswith("body,"):
        return [body]
    if len(found := body.select(selector)) < 2:
        return found
    return [e for e in outermost(found) if next(e.stripped_strings, None)] or found[:1]
