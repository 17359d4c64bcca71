"""Check a reading with the dictionary: each rare, unlinked string of the page must be explained."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from enum import Enum
from functools import lru_cache
from itertools import chain
from math import inf
from typing import NamedTuple

from famex_scrapy.page.parser import CODE_TAGS, EMBED_TAGS, Element, Node, attribute_reader
from famex_scrapy.page.steps import step_of
from famex_scrapy.page.text import masked_key, rough_size, size_of, tidy
from famex_scrapy.page.visibility import NO_TEXT
from famex_scrapy.template.cutting import Cut
from famex_scrapy.template.template import Match, Template

# A page may leave this many bytes unexplained, or this share of its body: a new kind of label.
_SLACK = 60
_SLACK_SHARE = 0.04
_MOST_SLACK = 160
# In bytes: this much rare text beside a main list is a section's name, and no headline or body.
_SLACK_OF_A_LISTING = 24
_NO_OWN_TEXT = ("a", *NO_TEXT)
_MEDIA = EMBED_TAGS | {"img"}
# Boxes that a site adds to its bodies stand within two levels of the container.
_BOXES = ",".join(
    f":scope > * > {level} > :is(div,section,aside,nav,ul,p)[class]" for level in ("*", "* > *")
)
_NAMES_OF_BOXES = attribute_reader("*/*/*/@class|*/*/*/*/@class")
_FEWEST_LINKS = 2


class Doubt(Enum):
    UNEXPLAINED = "much of its own text lay outside the body"
    EMPTY = "its container was empty"
    NEW_SLOT = "its container had a box that the template had never seen"
    NO_HEADLINE = "its headline was not in the usual place"


class Check(NamedTuple):
    """Sizes are in bytes."""

    body_size: int
    unexplained: int
    set_aside: int  # rare text that slots without body explain
    strays: list[str]  # the strings that are unexplained
    doubt: Doubt | None


def doubt_of_container(found: Match, cut: Cut) -> Doubt | None:
    """The check's first half, on the body that was cut out, while it still has its markup."""
    body = cut.body
    if next(body.stripped_strings, None) is None and not any(body.iter_elements(_MEDIA)):
        return Doubt.EMPTY
    if found.lacks_headline:
        return Doubt.NO_HEADLINE
    has_links = len(cut.link_labels) >= _FEWEST_LINKS
    return Doubt.NEW_SLOT if has_links and _has_new_box(body, found.template) else None


def check(found: Match, cut: Cut, blocks: Sequence[str], doubt: Doubt | None) -> Check:
    """The second half, on the rest of the page. *blocks* are the body. It uses a bare tree up."""
    template, body_size = found.template, rough_size(blocks)
    slack = min(max(_SLACK, _SLACK_SHARE * body_size), _MOST_SLACK)
    slack = _SLACK_OF_A_LISTING if template.is_listing else slack
    rest, inside = _without_containers(found)
    roots = [rest, *chain.from_iterable(cut.suspects.values())]
    for root in roots:
        for element in list(root.iter_elements(_NO_OWN_TEXT)):
            element.clear()
    rare = _rare_strings(roots, found)
    total = left = sum(rare.values())
    for strings, allowance in _explanations(template, rest, cut, inside) if left > slack else ():
        held = rare.keys() & strings
        if held and (size := sum(map(rare.__getitem__, held))) <= allowance:
            for string in held:
                del rare[string]
            if (left := left - size) <= slack:
                break
    doubt = Doubt.UNEXPLAINED if left > slack else doubt
    return Check(body_size, left, total - left, list(rare), doubt)


def _without_containers(found: Match) -> tuple[Element, list[Node]]:
    """Return the rest of the page, and what the containers held."""
    rest, containers = found.tree.body, found.containers
    if found.tree.is_clean:
        tags = {container.tag for container in containers}
        ours, rest = rest.iter_elements(tags, include_self=True), copy(rest)
        copies = rest.iter_elements(tags, include_self=True)
        containers = list(map(dict(zip(ours, copies, strict=True)).__getitem__, containers))
    else:
        found.tree.is_used_up = True
    held: list[Node] = []
    for container in containers:
        held += container.children
        container.clear()
    return rest, held


def _rare_strings(roots: list[Element], found: Match) -> dict[str, int]:
    """Return the size of each string that is neither the site's boilerplate nor in the title."""
    boilerplate, title = found.template.site.boilerplate, found.tree.title
    strings = set(_strings_of(roots))
    title = "" if found.template.is_listing else title
    rare = {
        string: size_of(text)
        for string in strings - boilerplate
        if (text := tidy(string)) not in title
        and masked_key(text) not in boilerplate
        and (text == string or masked_key(string) not in boilerplate)  # as old stores have it
    }
    for root in roots if rare else ():
        for code in root.iter_elements(CODE_TAGS):
            for line in rare.keys() & code.stripped_strings:
                rare[line] = max(rare[line], _MOST_SLACK + 1)  # even a short command is missed
    return rare


def _explanations(
    template: Template, rest: Element, cut: Cut, inside: list[Node]
) -> Iterator[tuple[Iterable[str], float]]:
    """Yield the strings of each slot that holds no body, with the bytes that it may hold."""
    for selector, parts in cut.suspects.items():
        yield _strings_of(parts), template.drop[selector]
    for selector, allowance in template.asides.items():
        yield _strings_of(rest.select(selector)), allowance
    # A page may have a copy of its text for phones, or a summary.
    dropped = _strings_of(chain.from_iterable(cut.suspects.values()))
    yield set(_strings_of([*inside, *cut.notes])).difference(dropped), inf


def _has_new_box(body: Element, template: Template) -> bool:
    """An unknown slot is kept. Only one of links or of known boilerplate is worth a new look."""
    if all(_is_known(value, template.names) for value in {*_NAMES_OF_BOXES(body)}):
        return False
    for box in body.select(_BOXES):
        names = step_of(box.tag, box.attr("id"), box.attr("class"))[0].names
        if names and template.names.isdisjoint(names) and (strings := list(box.stripped_strings)):
            links = box.find_all("a")
            labels = set(_strings_of(links)) if len(links) >= _FEWEST_LINKS else set()
            own = [s for s in strings if s not in labels and s not in template.site.boilerplate]
            if 2 * len("".join(own)) < len("".join(strings)):
                return True
    return False


@lru_cache(maxsize=1 << 12)
def _is_known(value: str, names: frozenset[str]) -> bool:
    """Tell whether a class attribute can't make a box new."""
    own = step_of("div", None, value)[0].names
    return not own or not names.isdisjoint(own)


def _strings_of(elements: Iterable[Node]) -> Iterable[str]:
    return (*element.stripped_strings for element in elements)
