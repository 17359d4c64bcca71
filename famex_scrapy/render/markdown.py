"""Write sanitised HTML as Markdown. The parser does most of it, and escapes the page's text."""

import re
import textwrap
from collections.abc import Iterable
from functools import cache

from famex_scrapy.page.notation.scripts import spell_scripts
from famex_scrapy.page.parser import BLOCK_TAGS, Element, Markdown, Text, text_nodes
from famex_scrapy.render import lists, tables
from famex_scrapy.render.structures import FORMULA_CARRIER, MARK_CARRIER, NOTE_CARRIER

_EMPHASIS = {"b": "strong", "strong": "strong", "i": "em", "em": "em", "s": "del", "del": "del"}
_DELIMITERS = {"strong": "**", "em": "*", "del": "~~"}
# Struck-out text must not read as current, so it gets a tag where tildes would not be read.
_STRUCK_BY_TAG = "strike"
_INLINE = frozenset({"a", "code", *_EMPHASIS})
_BLOCKS = BLOCK_TAGS - {"br"}
_INLINE_ONLY = ":not(:has(p,div,pre,ul,ol,table,blockquote,h1,h2,h3,h4,h5,h6,br))"
# No page's text has these. They stand for a dollar sign, and for the end of a footnote mark.
_DOLLAR, _MARK_END = "\x01", "\x02"
# TeX goes out unescaped. A space changes nothing in it, but keeps a reader that knows no formulas
# from seeing a tag, a link or an entity.
_LIKE_MARKUP = re.compile(r"<(?=[A-Za-z/!?])|\](?=[(\[:])|\[(?=\^)|&(?=#?\w+;)")
_BAR = re.compile(r"\\\||\|")
# Beside one of these, emphasis may have punctuation at its edge. Each pair is for start and end.
_BREAKS = frozenset(" ,.;:!?()，。；：！？（）")
_SPACES = re.compile(r"^\s+"), re.compile(r"(?<!\s)\s+$")
_SPACES_AND_SIGNS = re.compile(r"^[\W_]+"), re.compile(r"(?<![\W_])[\W_]+$")


def to_markdown(root: Element) -> str:
    """This changes *root*."""
    tables.split_merged_cells(root)
    spell_scripts(root.iter_elements(("sup", "sub")))
    for numbered in root.select("ol"):
        lists.for_markdown(numbered)
    for table in root.select("table"):
        tables.fill_short_rows(table)
    root.strip_tags("sup,sub").normalize()
    for term in root.select(f"dt{_INLINE_ONLY}:not(:has(> code:only-child)),caption{_INLINE_ONLY}"):
        term.wrap_children(Element("strong"))
    for caption in root.select(f"figcaption{_INLINE_ONLY}"):
        caption.wrap_children(Element("em"))
    for line_break in list(root.iter_elements("br")):
        _settle(line_break)
    _simplify_emphasis(root)
    for code in root.select("code + code"):  # their backticks would run together
        if isinstance(before := code.previous_sibling, Element) and before.tag == "code":
            before.extend(list(code.extract()))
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
    # The parser would write every emphasis of a page as a tag, if it is unsure of one.
    converters |= dict.fromkeys(_DELIMITERS, _emphasis) | {_STRUCK_BY_TAG: _struck}
    return Markdown(tables=Markdown.Tables(cell_blocks="text"), converters=converters)


def _emphasis(element: Element, markdown: str) -> str:
    return f"{_DELIMITERS[element.tag]}{markdown}{_DELIMITERS[element.tag]}"


def _struck(element: Element, markdown: str) -> str:
    return f"<del>{markdown}</del>"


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


def _settle(line_break: Element) -> None:
    """Markdown has no empty line within a paragraph, and would show a backslash for it."""
    while isinstance(parent := line_break.parent, Element) and parent.tag in _INLINE:
        if _neighbour(line_break.previous_siblings) is None:
            parent.insert_before(line_break)
        elif _neighbour(line_break.next_siblings) is None:
            parent.insert_after(line_break)
        else:
            break
    before, after = map(_neighbour, (line_break.previous_siblings, line_break.next_siblings))
    tags = [getattr(node, "tag", "" if node else "div") for node in (before, after)]
    if not _BLOCKS.isdisjoint(tags):
        line_break.extract()
    elif "br" in tags:
        is_inline = getattr(line_break.parent, "tag", None) in _INLINE
        line_break.extract() if is_inline else line_break.replace_with(Element("p"))


def _neighbour(siblings: Iterable[object]) -> object:
    return next((n for n in siblings if not (isinstance(n, Text) and n.data.isspace())), None)


def _hide_dollars(root: Element) -> None:
    """Beside formulas, a price's sign must not open one."""
    for node in text_nodes(root):
        if "$" in node.data and isinstance(node.parent, Element):
            if not node.parent.closest(f"{FORMULA_CARRIER},pre,code"):
                node.data = node.data.replace("$", _DOLLAR)


def _simplify_emphasis(root: Element) -> None:
    """Keep emphasis only where Markdown reads its asterisks as that."""
    for element in list(root.iter_elements(_EMPHASIS.keys())):
        element.tag = _EMPHASIS[element.tag]
    for element in list(root.iter_elements(_DELIMITERS.keys())):
        parent, before = element.parent, element.previous_sibling
        is_nested = isinstance(parent, Element) and parent.closest(f"{element.tag},code")
        if is_nested or any(element.iter_elements(BLOCK_TAGS)):
            element.unwrap()
        elif isinstance(before, Element) and before.tag == element.tag:
            before.extend(list(element))
            element.extract()
    for element in list(root.iter_elements(_DELIMITERS.keys())):
        element.normalize()
        if not (_free_edge(element, 0) and _free_edge(element, -1) and element.text.strip()):
            if element.tag == "del" and element.text.strip():
                element.tag = _STRUCK_BY_TAG
            else:
                element.unwrap()


def _free_edge(element: Element, side: int) -> bool:
    """Move out of one end what keeps it from being read. Tell whether that did it."""
    if not len(element):
        return False
    neighbour, edge = element.next_sibling if side else element.previous_sibling, element[side]
    is_open = neighbour is None and getattr(element.parent, "tag", "") in BLOCK_TAGS
    if isinstance(neighbour, Text):
        is_open = neighbour.data[0 if side else -1 :][:1] in _BREAKS
    elif isinstance(neighbour, Element):
        if neighbour.tag in _DELIMITERS:
            return False
        is_open = neighbour.tag in BLOCK_TAGS
    elif getattr(element.parent, "tag", "") in {"a", *_DELIMITERS}:
        is_open = True  # its parent's end has been freed
    if not isinstance(edge, Text):
        spaced = edge.text[-1:] if side else edge.text[:1]
        return is_open and not spaced.isspace()
    loose = (_SPACES if is_open else _SPACES_AND_SIGNS)[side].search(edge.data)
    if loose:
        edge.data = edge.data[: loose.start()] if side else edge.data[loose.end() :]
        (element.insert_after if side else element.insert_before)(Text(loose[0]))
    if edge.data:
        return True
    edge.extract()
    return _free_edge(element, side)
