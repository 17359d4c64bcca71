"""Check a match with the dictionary: each rare, unlinked string of the page must be explained."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from enum import Enum
from itertools import chain
from operator import attrgetter

from famex_scrapy.page.keys import masked_key
from famex_scrapy.page.sentences import size_of
from famex_scrapy.page.steps import step_of
from famex_scrapy.page.tags import CODE_TAGS, EMBED_TAGS, Element
from famex_scrapy.page.text import tidy
from famex_scrapy.page.tree import Tree
from famex_scrapy.template.matching import Match

# A page may leave this many bytes unexplained, or this share of its body: a new kind of label.
_SLACK = 60
_SLACK_SHARE = 0.04
_MOST_SLACK = 160
_MEDIA = EMBED_TAGS | {"img"}
# Boxes that a site adds to its bodies stand within two levels of the container.
_BOXES = ",".join(
    f":scope > * > {level} > :is(div,section,aside,nav,ul,p):is([class],[id])"
    for level in ("*", "* > *")
)
_FEWEST_LINKS = 2
_STRINGS = attrgetter("stripped_strings")


class Doubt(Enum):
    UNEXPLAINED = "much of its own text lay outside the body"
    EMPTY = "its container was empty"
    NEW_SLOT = "its container had a box that the template had never seen"
    NO_HEADLINE = "its headline was not in the usual place"


@dataclass(frozen=True, slots=True)
class Check:
    """Sizes are in bytes."""

    body_size: int
    unexplained: int
    set_aside: int  # rare text that slots without body explain
    doubt: Doubt | None


def check(tree: Tree, found: Match, boilerplate: Set[str]) -> Check:
    """*boilerplate* has the keys of the strings that several of the site's pages have.

    The page is not walked in Python: the parser lists its strings, and sets subtract them.
    """
    template = found.template
    inside = list(found.body.stripped_strings)
    body_size = size_of("".join(inside))
    slack = min(max(_SLACK, _SLACK_SHARE * body_size), _MOST_SLACK)
    unexplained, set_aside = _rare_text_outside(tree, found, inside, boilerplate, slack)
    doubt = None
    if unexplained > slack:
        doubt = Doubt.UNEXPLAINED
    elif not inside and next(found.body.iter_elements(_MEDIA), None) is None:
        doubt = Doubt.EMPTY
    elif template.headline and not tree.body.select_one(template.headline):
        doubt = Doubt.NO_HEADLINE
    elif _has_new_box(found, boilerplate):
        doubt = Doubt.NEW_SLOT
    return Check(body_size, unexplained, set_aside, doubt)


def _rare_text_outside(
    tree: Tree, found: Match, inside: list[str], boilerplate: Set[str], slack: float
) -> tuple[int, int]:
    """Return how much is unexplained, and how much the template's slots had to explain."""
    strings = set(tree.body.stripped_strings).difference(inside) - boilerplate
    strings.difference_update(_strings_of(tree.body.iter_elements("a")))
    rare = {
        string: size_of(text)
        for string in strings
        if masked_key(text := tidy(string)) not in boilerplate
        and text not in tree.title
        and (text == string or masked_key(string) not in boilerplate)  # as format 1 counted it
    }
    for code in rare.keys() & _strings_of(tree.body.iter_elements(CODE_TAGS)) if rare else ():
        rare[code] = max(rare[code], _MOST_SLACK + 1)  # no command is too short to be missed
    template, total = found.template, sum(rare.values())
    known = chain(
        ((held, template.drop[selector]) for selector, held in found.dropped.items()),
        ((_strings_of(tree.body.select(s)), most) for s, most in template.asides.items()),
    )
    while sum(rare.values()) > slack and (slot := next(known, None)):
        held = rare.keys() & slot[0]
        if sum(map(rare.__getitem__, held)) <= slot[1]:
            for string in held:
                del rare[string]
    return sum(rare.values()), total - sum(rare.values())


def _has_new_box(found: Match, boilerplate: Set[str]) -> bool:
    """An unknown slot is kept. Only one of links or of known boilerplate is worth a new look."""
    known = set(found.template.names)
    for box in found.body.select(_BOXES):
        names = step_of(box.tag, box.attr("id"), box.attr("class"))[0].names
        if names and known.isdisjoint(names) and (strings := list(box.stripped_strings)):
            links = list(box.iter_elements("a"))
            labels = set(_strings_of(links)) if len(links) >= _FEWEST_LINKS else set()
            own = [s for s in strings if s not in labels and s not in boilerplate]
            if 2 * len("".join(own)) < len("".join(strings)):
                return True
    return False


def _strings_of(elements: Iterable[Element]) -> Iterable[str]:
    return chain.from_iterable(map(_STRINGS, elements))
