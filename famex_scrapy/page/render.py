"""Write a body as sanitised HTML and as Markdown."""

import copy
from collections.abc import Collection, Sequence

from turbohtml import Markdown, parse_fragment
from turbohtml.clean import OnDisallowed, Policy, Sanitizer, collapse_whitespace_node

from famex_scrapy.page import tables
from famex_scrapy.page.blocks import BLOCK_TAGS, CODE_TAGS, code_text
from famex_scrapy.page.links import image_source
from famex_scrapy.page.text import join_unspaced, without_controls
from famex_scrapy.page.tree import Element, Text
from famex_scrapy.page.urls import absolute_url

_KEPT_BLOCKS = frozenset(
    "blockquote br caption dd dl dt h1 h2 h3 h4 h5 h6 hr li ol p pre table tbody td tfoot "
    "th thead tr ul".split()
)
_KEPT_INLINE = frozenset(["a", "b", "code", "del", "em", "i", "img", "s", "strong", "sub", "sup"])
_OTHER_BLOCKS = frozenset(BLOCK_TAGS) - _KEPT_BLOCKS - CODE_TAGS
_UNKNOWN = f"math *,:not({','.join([*BLOCK_TAGS, *sorted(_KEPT_INLINE)])})"
_NOT_IN_PARAGRAPHS = frozenset(BLOCK_TAGS) - {"br"}
_HEADING = ":is(h1,h2,h3,h4,h5,h6)"
_TABLE_PARTS = frozenset({"caption", "table", "tbody", "td", "tfoot", "th", "thead", "tr"})
_SANITIZER = Sanitizer(
    Policy(
        tags=_KEPT_BLOCKS | _KEPT_INLINE | {"div"},
        attributes={
            "a": frozenset({"href"}),
            "img": frozenset({"src", "alt"}),
            "ol": frozenset({"start"}),
            "td": frozenset({"colspan", "rowspan"}),
            "th": frozenset({"colspan", "rowspan"}),
        },
        url_schemes=frozenset({"http", "https", "ftp", "mailto"}),
        allow_relative_urls=False,
        on_disallowed_tag=OnDisallowed.STRIP,
    )
)
_MARKDOWN = Markdown(tables=Markdown.Tables(cell_blocks="text"))


def duplicate(containers: Sequence[Element]) -> Element:
    """Copy *containers* under one root, before reading their blocks uses up their markup."""
    copies = [copy.deepcopy(container) for container in containers]
    for element in copies:
        if element.tag not in {"pre", "table", "ul", "ol", "dl", "p"} and element.tag[0] != "h":
            for part in list(element.iter_elements(_TABLE_PARTS)):
                if part.closest("table") is None:
                    part.tag = "div"
            element.tag = "div"
    return Element("div", children=copies)


def render(
    root: Element, skipped: Sequence[str], kept: Sequence[str], pictures: Collection[str], base: str
) -> tuple[str, str]:
    """Return the HTML and the Markdown of the *kept* blocks, which follow the *skipped* ones."""
    _keep_range(root, sum(map(_letters, skipped)), sum(map(_letters, kept)))
    for code in list(root.iter_elements(CODE_TAGS)):
        code.text, code.tag = code_text(code).replace("\xa0", " "), "pre"
    root.strip_tags(_UNKNOWN)
    _resolve_links(root, pictures, base)
    _join_unspaced_lines(root)
    _remove_empty(root)
    for table in root.select("table"):
        if tables.is_layout(table):
            tables.unwrap(table)
    for nested in root.select(f"{_HEADING} {_HEADING}"):  # the sanitiser would write it as text
        nested.tag = "div"
    _flatten_wrappers(root)
    # Parsing it again settles what irregular nesting is left, as a reader's browser would.
    clean = collapse_whitespace_node(parse_fragment(_SANITIZER.sanitize(root.inner_html)))
    html = clean.inner_html.strip()
    for table in clean.select("table:has([rowspan],[colspan])"):
        tables.split_merged_cells(table)
    return html, clean.to_markdown(_MARKDOWN)


def markdown_heading(text: str) -> str:
    return Element("h1", children=[Text(text)]).to_markdown(_MARKDOWN)


def _letters(text: str) -> int:
    return len("".join(without_controls(text).replace("\u200b", "").split()))


def _texts(root: Element) -> list[Text]:
    return [node for node in root.descendants if isinstance(node, Text)]


def _keep_range(root: Element, skipped: int, kept: int) -> None:
    """Blocks differ from the tree's text in white space alone, so letters locate them."""
    seen = 0
    for node in _texts(root):
        letters = _letters(node.data)
        if letters and not skipped <= seen < skipped + kept:
            node.data = ""
        elif not node.data.isprintable():
            node.data = without_controls(node.data)
        seen += letters


def _resolve_links(root: Element, pictures: Collection[str], base: str) -> None:
    for image in root.select("img"):
        url = absolute_url(base, image_source(image))
        if url in pictures:
            image.attrs["src"] = url
        else:
            image.extract()
    for link in root.select("a"):
        target = (link.attr("href") or "").strip()
        url = target if target.startswith("mailto:") else target and absolute_url(base, target)
        if url:
            link.attrs["href"] = url
        else:
            link.tag = "span"


def _join_unspaced_lines(root: Element) -> None:
    """Drop source line breaks within Chinese, also where inline markup stands beside them."""
    code = {node for pre in root.select("pre") for node in _texts(pre)}
    nodes = [node for node in _texts(root) if node.data and node not in code]
    before = ""
    for node, following in zip(nodes, [*nodes[1:], None], strict=False):
        after = following.data.lstrip()[:1] if following else ""
        if "\n" in node.data:
            joined = join_unspaced(before + node.data + after)
            node.data = joined[len(before) : len(joined) - len(after)]
        before = node.data.rstrip()[-1:] or before


def _remove_empty(root: Element) -> None:
    filled: set[object] = {root}
    leaves = [node for node in _texts(root) if _letters(node.data)] + root.select("img")
    for leaf in leaves:
        node: object = leaf
        while node not in filled:
            filled.add(node)
            node = getattr(node, "parent", root)
    for element in list(root.iter_elements()):
        if element not in filled and element.parent in filled:
            if element.tag in {"td", "th", "br"}:
                element.clear()
            else:
                # What it kept apart stays apart.
                element.replace_with(
                    Element("div") if element.tag in BLOCK_TAGS else Text(element.text)
                )


def _flatten_wrappers(root: Element) -> None:
    """A wrapper of text becomes a paragraph, and a wrapper of paragraphs goes."""
    for wrapper in reversed(list(root.iter_elements(_OTHER_BLOCKS))):
        wrapper.tag = "div"
        children = [child for child in wrapper if not isinstance(child, Text) or child.data.strip()]
        blocks = [
            c for c in children if isinstance(c, Element) and c.tag in BLOCK_TAGS and c.tag != "br"
        ]
        if children and len(blocks) == len(children):
            wrapper.unwrap()
        elif not children:
            if not (_is_inline(wrapper.previous_sibling) and _is_inline(wrapper.next_sibling)):
                wrapper.extract()
            else:
                wrapper.replace_with(Element("br"))
        elif not blocks and next(wrapper.iter_elements(_NOT_IN_PARAGRAPHS), None) is None:
            wrapper.tag = "p"


def _is_inline(node: object) -> bool:
    return isinstance(node, Text) or (isinstance(node, Element) and node.tag not in BLOCK_TAGS)
