"""Explain a page: each of its blocks, whether it was kept, and why."""

from typing import NamedTuple

from famex_scrapy.body.body import Body
from famex_scrapy.body.edges import is_date_line
from famex_scrapy.body.punctuation import judged_nodes
from famex_scrapy.body.templated import furniture
from famex_scrapy.family.dictionary import Dictionary, exact_key, masked_key
from famex_scrapy.family.template import Template
from famex_scrapy.page.blocks import labelled_blocks
from famex_scrapy.page.page import Page
from famex_scrapy.page.text import tidy
from famex_scrapy.page.tree import Element, Tree, parse

_INSIDE = "inside the body's container"


class Decision(NamedTuple):
    text: str
    kept: bool
    reason: str


def explain(page: Page, body: Body, dictionary: Dictionary) -> list[Decision]:
    tree = parse(page.url, page.html)
    tree.cleaned_body()
    if body.method == "punctuation":  # it judges text nodes, not blocks
        return [
            Decision(
                tidy(node.data),
                kept,
                f"its path is {'like' if kept else 'unlike'} the sentences' path",
            )
            for node, kept in judged_nodes(tree)
        ]
    labels = _labels(tree, body.template) if body.template else []
    blocks = labelled_blocks(tree.body, labels)
    candidates = [text if label == _INSIDE or not labels else None for text, label in blocks]
    kept = _positions(body.blocks, candidates)
    return [
        Decision(text, at in kept, _reason(text, label, at in kept, body, dictionary))
        for at, (text, label) in enumerate(blocks)
    ]


def _labels(tree: Tree, template: Template) -> list[tuple[Element, str]]:
    containers = template.containers(tree)
    labels = [(container, _INSIDE) for container in containers]
    for selectors, if_short in ((template.drop, False), (template.drop_if_short, True)):
        for selector in selectors:
            parts = furniture(containers, [selector], if_short=if_short)
            labels += [(part, f"in the dropped slot {selector}") for part in parts]
    return labels


def _positions(body: list[str], blocks: list[str | None]) -> set[int]:
    """Find *body* among *blocks*: as one run if it is one, or else block by block."""
    places = [at for at, text in enumerate(blocks) if text is not None]
    texts = [blocks[at] for at in places]
    starts = [start for start, text in enumerate(texts) if [text] == body[:1]][:50]
    for start in starts:
        if texts[start : start + len(body)] == body:
            return set(places[start : start + len(body)])
    wanted = set(body)
    return {at for at in places if blocks[at] in wanted}


def _reason(text: str, label: str | None, kept: bool, body: Body, dictionary: Dictionary) -> str:
    pages = max(dictionary.counts[exact_key(text)], dictionary.counts[masked_key(text)])
    frequency = f"on {pages} of {dictionary.pages} counted pages"
    if body.method == "selector":
        return "chosen by your selector" if kept else "not chosen by your selector"
    if not kept and text == body.title:
        return "the headline"
    if body.template is None:
        return f"{'within' if kept else 'outside'} the span of rare text" + f", {frequency}" * (
            pages > 1
        )
    if kept or (label and label != _INSIDE):
        return label or _INSIDE
    if label is None:
        return "outside the body's container" + f", {frequency}" * (pages > 1)
    if is_date_line(text):
        return "a date line or byline at the body's edge"
    return "boilerplate at the body's edge"
