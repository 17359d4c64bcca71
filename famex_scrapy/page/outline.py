"""List a page's strings with the path of elements above each: what learning works on."""

from dataclasses import dataclass, field
from typing import Any

from turbohtml import NodeFilter, NodeIterator

from famex_scrapy.page.blocks import BLOCK_TAGS
from famex_scrapy.page.steps import LAST_POSITION, Step, step_of
from famex_scrapy.page.tree import Element, Tree

# Editors and highlighters wrap every word; inside a paragraph that is never structure.
_STYLING = ":is(span,font):is(p *,pre *)"
_BLOCK_TAGS = frozenset(BLOCK_TAGS)
# Table layouts tell their nameless parts apart by position alone.
_POSITIONAL = frozenset({"div", "table", "td", "tr"})

# Of an element: the row of its nearest step, whether it is that step, whether it is in a link.
_Place = tuple[int, bool, bool]


@dataclass(slots=True)
class Outline:
    """Two tables: the elements that hold text, parents first, and the strings in page order."""

    tree: Tree
    elements: list[Element]
    parents: list[int]
    steps: list[Step]
    strings: list[str] = field(default_factory=list)
    holders: list[int] = field(default_factory=list)  # each string's row among the elements
    linked: list[bool] = field(default_factory=list)


def outline(tree: Tree) -> Outline:
    """Return the outline of *tree*, whose styling within paragraphs is used up."""
    body = tree.cleaned_body()
    body.strip_tags(_STYLING).normalize()
    result = Outline(tree, [body], [-1], [step_of("body", None, None, 0, True)])
    places: dict[Element, _Place] = {body: (0, True, False)}
    node: Any
    for node in NodeIterator(body, NodeFilter.SHOW_TEXT):
        if string := node.data.strip():
            parent = node.parent
            row, _, linked = places.get(parent) or _place(parent, places, result)
            result.strings.append(string)
            result.holders.append(row)
            result.linked.append(linked)
    return result


def _place(element: Any, places: dict[Element, _Place], result: Outline) -> _Place:
    """Add *element* to the outline, after those of its ancestors that are new."""
    unplaced = []
    while element not in places:
        unplaced.append(element)
        element = element.parent
    row, direct, linked = places[element]
    for element in reversed(unplaced):
        tag = element.tag
        if tag == "a":
            linked = linked or element.attr("href") is not None
            direct = False
        # Parsel's tree has no implied tbody, and our selectors must work in `response.css()`.
        elif tag == "tbody" or (linked and tag not in _BLOCK_TAGS):
            direct = False
        else:
            id_, classes = element.attr("id"), element.attr("class")
            step = step_of(tag, id_, classes, 0, direct)
            if tag in _POSITIONAL and not step.names:
                step = step_of(tag, id_, classes, _position(element, tag), direct)
            result.parents.append(row)
            row = len(result.steps)
            result.steps.append(step)
            result.elements.append(element)
            direct = True
        place = places[element] = row, direct, linked
    return place


def _position(element: Element, tag: str) -> int:
    position = 1
    for sibling in element.previous_siblings:
        if isinstance(sibling, Element) and sibling.tag == tag:
            position += 1
            if position == LAST_POSITION:
                break
    return position
