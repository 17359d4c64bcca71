"""Find what a page's own <style> hides. In doubt an element is shown, so that no text is lost."""

import re
from functools import lru_cache
from typing import NamedTuple

from famex_scrapy.page.parser import Element, class_names

# The value of `hidden` on the elements that are found.
BY_STYLE = "by a style"

_COMMENT = re.compile(r"/\*.*?(?:\*/|$)|<!--|-->|@[^{};]{0,300};", re.S)
_RULE = re.compile(r"([^{}]*+)(?:\{([^{}]*+)\}|([{}])|$)")
_DISPLAY = re.compile(r"(?<![\w-])(?:display|visibility)\s*:\s*([a-z]+)", re.I)
# Tags, classes and ids, ending in a class or an id. A state such as :hover may change.
_STEP = r"(?:[a-z][a-z0-9]*+)?(?:[.#][A-Za-z_][\w-]*+)*+"
_PLAIN_SELECTOR = re.compile(rf"(?:(?=[\w.#]){_STEP}(?:\s*+>\s*+|\s++))*+(?=\w*[.#]){_STEP}")
_NAME = re.compile(r"[.#]((?:[\w-]|\\.)+)")
_MOST_SELECTORS = 500
# In characters: a longer style sheet is not read.
_LONGEST_SHEET = 1_000_000


class _Rules(NamedTuple):
    hiding: dict[str, str]  # each selector's last name: "x" for ".text p.x"
    showing: frozenset[str]  # the last names of those that show something, on any screen


def mark_hidden(root: Element, sheet: str) -> None:
    """*root* is in the page's own tree, since a selector may name what is around it."""
    if not (rules := _rules(sheet)).hiding:
        return
    classes = class_names(root)
    possible = [css for css, name in rules.hiding.items() if "#" in css or name in classes]
    for element in root.select(",".join(possible)) if possible else ():
        names = f"{element.attr('class')} {element.attr('id')}".lower().split()
        if rules.showing.isdisjoint(names) and not _DISPLAY.search(element.attr("style") or ""):
            element.attrs.setdefault("hidden", BY_STYLE)


@lru_cache(maxsize=32)  # a site's pages have the same sheet
def _rules(sheet: str) -> _Rules:
    hiding: dict[str, str] = {}
    showing, depth = set(), 0
    is_read = len(sheet) <= _LONGEST_SHEET and _DISPLAY.search(sheet)
    for selectors, declarations, brace in _RULE.findall(_COMMENT.sub("", sheet) if is_read else ""):
        depth = max(0, depth + (brace == "{") - (brace == "}"))  # within @media or the like
        values = {value.lower() for value in _DISPLAY.findall(declarations)}
        for selector in map(str.strip, selectors.split(",")) if values else ():
            names = [name.replace("\\", "").lower() for name in _NAME.findall(selector)]
            if values.isdisjoint({"none", "hidden"}):
                showing.update(names[-2:])
            elif (
                not depth and len(hiding) < _MOST_SELECTORS and _PLAIN_SELECTOR.fullmatch(selector)
            ):
                hiding[selector] = names[-1]
    return _Rules({css: n for css, n in hiding.items() if n not in showing}, frozenset(showing))
