"""What the package takes from its HTML parser: node types and tools. Also the kinds of tags."""

from collections.abc import Callable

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
_FOREIGN_TYPES = ("Comment", "UserComments", "Answer", "Book", "Movie", "ImageObject")
FOREIGN_SCOPES = ",".join(f"[itemtype$='/{kind}']" for kind in _FOREIGN_TYPES)


def attribute_reader(xpath: str) -> Callable[[Element], list[str]]:
    """The parser lists attributes' values much faster than a loop over the elements could."""
    return XPath(xpath)  # type: ignore[return-value]


def text_nodes(root: Element) -> list[Text]:
    return list(NodeIterator(root, NodeFilter.SHOW_TEXT))  # type: ignore[arg-type]
