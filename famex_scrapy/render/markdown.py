"""Write sanitised HTML as Markdown. The parser does most of it, and escapes the page's text."""

import re
import textwrap
from functools import cache

from famex_scrapy.page.notation.scripts import spell_scripts
from famex_scrapy.page.tags import BLOCK_TAGS, Element, Text
from famex_scrapy.page.toolkit import Markdown
from famex_scrapy.render import tables
from famex_scrapy.render.structures import FORMULA_CARRIER, MARK_CARRIER, NOTE_CARRIER

_EMPHASIS = {"b": "strong", "strong": "strong", "i": "em", "em": "em", "s": "del", "del": "del"}
_BLOCKS = BLOCK_TAGS - {"br"}
_INLINE_ONLY = ":not(:has(p,div,pre,ul,ol,table,blockquote,h1,h2,h3,h4,h5,h6,br))"
# No page's text has these. They stand for a dollar sign, and for the end of a footnote mark.
_DOLLAR, _MARK_END = "\x01", "\x02"
# TeX goes out unescaped. A space changes nothing in it, but keeps a reader that knows no formulas
# from seeing a tag, a link or an entity.
_LIKE_MARKUP = re.compile(r"<(?=[A-Za-z/!?])|\](?=[(\[:])|\[(?=\^)|&(?=#?\w+;)")
_BAR = re.compile(r"\\\||\|")
_TRAILING, _LEADING = re.compile(r"(?<![\W_])[\W_]+$"), re.compile(r"^[\W_]+")


def to_markdown(root: Element) -> str:
    """This changes *root*."""
    tables.split_merged_cells(root)
    spell_scripts(root.iter_elements(("sup", "sub")))
    for term in root.select(f"dt{_INLINE_ONLY}:not(:has(> code:only-child)),caption{_INLINE_ONLY}"):
        term.wrap_children(Element("strong"))
    for caption in root.select(f"figcaption{_INLINE_ONLY}"):
        caption.wrap_children(Element("em"))
    for line_break in list(root.iter_elements("br")):
        in_block = getattr(line_break.parent, "tag", None) in _BLOCKS
        if in_block and any(map(_is_edge, (line_break.previous_sibling, line_break.next_sibling))):
            line_break.extract()  # it parts nothing, and would be a lone backslash
    _simplify_emphasis(root)
    if root.find(FORMULA_CARRIER):
        _hide_dollars(root)
    markdown = root.to_markdown(_options())
    if _MARK_END in markdown:
        markdown = re.sub(rf"{_MARK_END}(?=[(:])", r"\\", markdown).replace(_MARK_END, "")
    return markdown.replace(_DOLLAR, "\\$")


def markdown_heading(text: str) -> str:
    return Element("h1", children=[Text(text)]).to_markdown(_options())


@cache
def _options() -> Markdown:
    converters = {FORMULA_CARRIER: _formula, MARK_CARRIER: _mark, NOTE_CARRIER: _note}
    return Markdown(tables=Markdown.Tables(cell_blocks="text"), converters=converters)


def _formula(element: Element, _: str) -> str:
    tex = _LIKE_MARKUP.sub(r"\g<0> ", element.text.replace("`", "‘"))
    if element.closest("td,th"):
        return _BAR.sub(lambda bar: "\\vert{}" if bar[0] == "|" else "\\Vert{}", tex)
    return tex


def _mark(element: Element, _: str) -> str:
    return f"[^{element.attr('title')}]{_MARK_END}"


def _note(element: Element, markdown: str) -> str:
    name = element.attr("title")
    text = markdown.replace(f"\\[{name}\\] ", "", 1).strip()
    return f"[^{name}]: {textwrap.indent(text, '    ').lstrip()}"


def _is_edge(node: object) -> bool:
    return node is None or (isinstance(node, Element) and node.tag in _BLOCKS)


def _hide_dollars(root: Element) -> None:
    """Beside formulas, a price's sign must not open one."""
    for node in root.descendants:
        if isinstance(node, Text) and "$" in node.data and isinstance(node.parent, Element):
            if not node.parent.closest(f"{FORMULA_CARRIER},pre,code"):
                node.data = node.data.replace("$", _DOLLAR)


def _simplify_emphasis(root: Element) -> None:
    """The parser writes a tag where asterisks would not be read as emphasis. Avoid that."""
    for element in list(root.iter_elements(_EMPHASIS.keys())):
        element.tag = _EMPHASIS[element.tag]
    for element in list(root.iter_elements(_EMPHASIS.values())):
        parent, before = element.parent, element.previous_sibling
        if isinstance(parent, Element) and parent.closest(element.tag):
            element.unwrap()
        elif isinstance(before, Element) and before.tag == element.tag:
            before.extend(list(element))
            element.extract()
    for element in reversed(list(root.iter_elements(_EMPHASIS.values()))):
        if not (_free_edge(element, 0) and _free_edge(element, -1) and element.text.strip()):
            element.unwrap()


def _free_edge(element: Element, side: int) -> bool:
    """Move punctuation out of one end, if a letter stands beside it. Tell whether that did it."""
    neighbour = element.next_sibling if side else element.previous_sibling
    if isinstance(neighbour, Element) and neighbour.tag in _EMPHASIS:
        return False
    if neighbour is None or getattr(neighbour, "tag", None) in BLOCK_TAGS or not len(element):
        return True
    beside = neighbour.text[:1] if side else neighbour.text[-1:]
    if not beside.strip() or beside in ",.;:!?()，。；：！？（）":
        return True
    edge = element[side]
    if not isinstance(edge, Text):
        return False
    if found := (_TRAILING if side else _LEADING).search(edge.data):
        edge.data = edge.data[: found.start()] if side else edge.data[found.end() :]
        (element.insert_after if side else element.insert_before)(Text(found[0]))
    return bool(edge.data)
