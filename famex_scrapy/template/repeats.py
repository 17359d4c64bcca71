"""Find a page's repeated structure: like elements, and the box that each stands in."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from famex_scrapy.page.parser import Element
from famex_scrapy.page.steps import step_of

# Like elements share this many steps, and further ones until one has a name.
_FEWEST_STEPS, _MOST_STEPS = 2, 5
_NUMBERED_ID = re.compile(r"([A-Za-z][A-Za-z_-]{2,30})\d+")


class Likeness(dict[Element, str]):
    """Gives each element a CSS selector, which it shares with the elements that are like it.

    Only the last steps count, so that a reply to a reply is like any other.
    """

    def __missing__(self, element: Element) -> str:
        steps: list[str] = []
        node: object = element
        while isinstance(node, Element) and node.tag != "html" and len(steps) < _MOST_STEPS:
            steps.append(_step(node.tag, node.attr("id"), node.attr("class")))
            if len(steps) >= _FEWEST_STEPS and not "".join(steps).isalnum():
                break
            node = node.parent
        self[element] = selector = " > ".join(reversed(steps))
        return selector


@lru_cache(maxsize=4096)
def _step(tag: str, id_: str | None, classes: str | None) -> str:
    """Later classes, and those with digits, tell one of the like elements from another."""
    step = step_of(tag, None, classes)[0]
    if name := next((name for name in step.names if not any(map(str.isdigit, name))), None):
        return step.tag + name
    numbered = _NUMBERED_ID.fullmatch(id_ or "")
    return f"{step.tag}[id^={numbered[1]}]" if numbered else step.tag


def boxes(groups: Sequence[Iterable[Element]]) -> list[Element]:
    """Return, for each group, the outermost element around its first that has no other group's."""
    owners: dict[object, int] = {}
    for number, group in enumerate(groups):
        for element in group:
            for above in element.ancestors:
                if above in owners and owners[above] in (number, -1):
                    break
                owners[above] = -1 if above in owners else number
    found = []
    for number, group in enumerate(groups):
        box = next(iter(group))
        while owners.get(parent := box.parent) == number and isinstance(parent, Element):
            if parent.tag == "body":
                break
            box = parent
        found.append(box)
    return found


def outermost(elements: list[Element]) -> list[Element]:
    chosen = set(elements)
    return [element for element in elements if chosen.isdisjoint(element.ancestors)]
