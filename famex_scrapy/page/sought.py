"""Search a page only for the classes that it has: each selector of a list costs time."""

import re

from famex_scrapy.page.tags import Element

_TOP_COMMA = re.compile(r",(?![^(]*\))")
_CLASS = re.compile(r"[^(\['\"]*?(?:\.|\[class\*=)([\w-]+)")


def class_names(body: Element) -> str:
    """Return all of a page's class attributes as one text, in lower case."""
    values = body.xpath(".//@class")
    assert isinstance(values, list)
    return " ".join(set(values)).lower()  # type: ignore[arg-type]


class Sought:
    def __init__(self, selectors: str) -> None:
        self._by_class = [
            (found[1].lower() if (found := _CLASS.match(selector)) else "", selector)
            for selector in _TOP_COMMA.split(selectors)
        ]

    def within(self, root: Element, classes: str) -> list[Element]:
        """*classes* are the page's `class_names`."""
        possible = [selector for name, selector in self._by_class if name in classes]
        return root.select(",".join(possible)) if possible else []
