"""What the package takes from its HTML parser: node types, kinds of tags and quick searches."""

import re
from collections.abc import Callable
from itertools import compress

from turbohtml import Element as Element
from turbohtml import Markdown as Markdown
from turbohtml import Node as Node
from turbohtml import NodeFilter, NodeIterator, XPath
from turbohtml import Text as Text
from turbohtml import clean as clean
from turbohtml import detect as detect
from turbohtml import parse_fragment as parse_fragment

BLOCK_TAGS = frozenset(
    "p div br td li tr ul h1 h2 h3 h4 h5 h6 dd dt dl th table tbody pre ol section "
    "blockquote address article aside body caption center details dir fieldset figcaption "
    "figure footer form header hgroup hr legend listing main marquee menu nav plaintext "
    "summary tfoot thead xmp".split()
)
HEADING_TAGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
CODE_TAGS = frozenset({"pre", "listing", "plaintext", "xmp"})
# Their content is a fallback, but their presence shows that a body is not missing.
EMBED_TAGS = frozenset({"audio", "embed", "iframe", "object", "video"})
# Microdata about these is not about the page.
_INTEGER = re.compile(r"\s*[+-]?[0-9]{1,9}")
_FOREIGN_TYPES = ("Comment", "UserComments", "Answer", "Book", "Movie", "ImageObject")
FOREIGN_SCOPES = ",".join(f"[itemtype$='/{kind}']" for kind in _FOREIGN_TYPES)

_TOP_COMMA = re.compile(r",(?![^(]*\))")
_SIGN = re.compile(r"[^(\['\"]*?(?:\.|\[class\*=)([\w-]+)")


def attribute_reader(xpath: str) -> Callable[[Element], list[str]]:
    """The parser lists attributes' values much faster than a loop over the elements could."""
    return XPath(xpath)  # type: ignore[return-value]


def integer_of(element: Element, name: str, default: int) -> int:
    """Read an attribute as HTML does, which takes "2 " and "2px" for 2."""
    found = _INTEGER.match(element.attr(name) or "")
    return int(found[0]) if found else default


def text_nodes(root: Element) -> list[Text]:
    return list(NodeIterator(root, NodeFilter.SHOW_TEXT))  # type: ignore[arg-type]


_CLASSES = attribute_reader("descendant::*/@class")


def class_names(root: Element) -> str:
    """Return the class attributes of all elements in *root* as one text, in lower case."""
    return " ".join(set(_CLASSES(root))).lower()


class Sought:
    """Searches an element only for the classes that it has: each selector costs time."""

    def __init__(self, selectors: str) -> None:
        self.selectors, self._selectors = selectors, _TOP_COMMA.split(selectors)
        # For each selector, a word that the classes must have. One that needs none has "".
        self._signs = [m[1].lower() if (m := _SIGN.match(s)) else "" for s in self._selectors]

    def possible(self, classes: str) -> str:
        """Return those of the selectors that may match where there are these *classes*."""
        return ",".join(compress(self._selectors, map(classes.__contains__, self._signs)))

    def within(self, root: Element, classes: str) -> list[Element]:
        return root.select(selector) if (selector := self.possible(classes)) else []
