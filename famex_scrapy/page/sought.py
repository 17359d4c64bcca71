"""Search an element only for the classes that it has: each selector of a list costs time."""

import re
from itertools import compress

from famex_scrapy.page.parser import Element, attribute_reader

_TOP_COMMA = re.compile(r",(?![^(]*\))")
_SIGN = re.compile(r"[^(\['\"]*?(?:\.|\[class\*=)([\w-]+)")
_CLASSES = attribute_reader("descendant::*/@class")


def class_names(root: Element) -> str:
    """Return the class attributes of all elements in *root* as one text, in lower case."""
    return " ".join(set(_CLASSES(root))).lower()


class Sought:
    def __init__(self, selectors: str) -> None:
        self.selectors, self._selectors = selectors, _TOP_COMMA.split(selectors)
        # For each selector, a word that the classes must have. One that needs none has "".
        self._signs = [m[1].lower() if (m := _SIGN.match(s)) else "" for s in self._selectors]

    def possible(self, classes: str) -> str:
        """Return those of the selectors that may match where there are these *classes*."""
        return ",".join(compress(self._selectors, map(classes.__contains__, self._signs)))

    def within(self, root: Element, classes: str) -> list[Element]:
        return root.select(selector) if (selector := self.possible(classes)) else []
