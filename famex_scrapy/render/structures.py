"""Say with plain tags what a page says with classes, before the sanitiser removes those."""

import re

from famex_scrapy.page.blocks import trim_code
from famex_scrapy.page.notation.code import LANGUAGE
from famex_scrapy.page.notation.footnotes import MARK, NOTE, NOTE_LABEL
from famex_scrapy.page.notation.formulas import FORMULA
from famex_scrapy.page.parser import BLOCK_TAGS, CODE_TAGS, Element, Text, text_nodes
from famex_scrapy.render import lists, tables

# The sanitiser passes only HTML's own tags, so these carry our notation through it. A mark and its
# note have the note's name as their title.
FORMULA_CARRIER, MARK_CARRIER, NOTE_CARRIER = "var", "cite", "address"
CARRIERS = frozenset({FORMULA_CARRIER, MARK_CARRIER, NOTE_CARRIER})
_IN_HTML = {FORMULA_CARRIER: None, MARK_CARRIER: "sup", NOTE_CARRIER: "div"}
_CARRIER_TAG = re.compile(rf"<(/?)({'|'.join(_IN_HTML)})\b[^>]*>")

# From Sphinx, MkDocs, Asciidoctor, DocBook, Doxygen, GitHub, Docusaurus, VitePress and Quarto.
_ADMONITIONS = (
    ":is(div,aside,details,section,dl):is(.admonition,.admonitionblock,.markdown-alert,.callout,"
    ".theme-admonition,.custom-block,.starlight-aside,.notecard,.note,.tip,.warning,.caution,"
    ".important,.danger,.attention)"
)
_TITLES = (
    ".admonition-title,.admonitionblock .icon .title,.markdown-alert-title,.custom-block-title,"
    ".callout-title,.callout-title-container,[class*=admonitionHeading],.starlight-aside__title,"
    ".note > .label,.warning > .label,p.rubric,summary"
)
_SIGNATURES = "dt.sig,dt:has(> .descname),dt.memname,.member-signature,.type-signature"
_SAFE_NAME = re.compile(r"[A-Za-z0-9]{1,12}")


def plain_structures(root: Element) -> None:
    for box in root.select(_ADMONITIONS):
        if not box.closest("blockquote"):
            _make_quote(box)
    for title in root.select(_TITLES):
        _emphasise(title)
    for signature in root.select(_SIGNATURES):
        if text := " ".join(signature.text.split()):
            signature.clear()
            signature.append(Element("code", children=[Text(text)]))
    for cell in root.select("tr[class^=memitem] > td"):  # Doxygen parts a type from its name
        cell.tag = "span"
        cell.append(Text(" "))
    for struck in root.select("del,s,strike,[style*=line-through i],.line-through"):
        _strike(struck)
    for numbered in root.select("ol"):
        lists.number_items(numbered)
    for caption in root.select(".wp-caption-text,.thumbcaption,p.caption,.imageblock > .title"):
        caption.tag = "figcaption"
    for typed in list(root.iter_elements(("code", "kbd", "samp", "tt"))):
        typed.attrs.clear()
        typed.tag = "span" if typed.select_one("div,p,pre,table,img") else "code"
    for code in list(root.iter_elements(CODE_TAGS)):
        code.tag, code.text = "pre", trim_code(code.text)
        if (language := code.attr(LANGUAGE)) and code.text:
            code.wrap_children(Element("code", {"class": f"language-{language}"}))


def carry_notation(root: Element) -> None:
    for element in list(root.iter_elements(CARRIERS)):  # the page's own
        element.tag = "div" if element.tag in BLOCK_TAGS else "span"
    for formula in list(root.iter_elements(FORMULA)):
        formula.tag = FORMULA_CARRIER
    marks = [mark for mark in root.iter_elements(MARK) if mark.text]
    wanted = {mark.attr(NOTE): mark.text.strip("[]") for mark in marks}
    labels = list(wanted.values())
    # A page may start its numbers again in each section.
    keeps_labels = len(set(labels)) == len(labels) and all(map(_SAFE_NAME.fullmatch, labels))
    names: dict[str | None, str] = {}
    for label in list(root.iter_elements(NOTE_LABEL)):
        note = label.closest(f"[{NOTE}]")
        if note and label.text and (number := note.attr(NOTE)) in wanted and number not in names:
            names[number] = wanted[number] if keeps_labels else str(len(names) + 1)
            label.text = ""
            _move_to_end(note, root, names[number])
    for mark in marks:
        if name := names.get(mark.attr(NOTE)):
            mark.tag, mark.text, mark.attrs["title"] = MARK_CARRIER, f"[{name}]", name


def plain_html(html: str) -> str:
    """Replace the carriers. In the page's own text, "<" is escaped."""

    def replaced(found: re.Match[str]) -> str:
        return f"<{found[1]}{tag}>" if (tag := _IN_HTML[found[2]]) else ""

    return _CARRIER_TAG.sub(replaced, html)


def _move_to_end(note: Element, root: Element, name: str) -> None:
    if note.tag in {"table", "tr"}:
        tables.unwrap(note)
    for line_break in note.select(":scope > br:first-child"):
        line_break.extract()
    if label := next(note.iter_elements(NOTE_LABEL), None):
        label.text = f"[{name}] "
    root.append(Element(NOTE_CARRIER, {"title": name}, list(note)))


def _make_quote(box: Element) -> None:
    """Asciidoctor and DocBook lay one out as a table, with its title in a cell."""
    table = box.select_one(":scope > table:only-child")
    if table and (box.has_class("admonitionblock") or table.attr("summary")):
        for title in table.select(":scope > * > tr > th"):
            _emphasise(title)
        for icon in table.select(":scope > * > tr:first-child > td:first-child > img"):
            icon.extract()
        tables.unwrap(table)
    if box.tag == "dl":
        box.wrap(Element("blockquote"))
    else:
        box.tag = "blockquote"


def _strike(element: Element) -> None:
    """Markdown strikes text out within a line only."""
    if element.tag in {"del", "s", "strike", "span", "font"}:
        is_inline = not any(element.iter_elements(BLOCK_TAGS))
        element.tag = "del" if is_inline else "span"
    for node in text_nodes(element) if element.tag != "del" else ():
        if node.data.strip() and isinstance(node.parent, Element):
            if not node.parent.closest(f"del,pre,{FORMULA}"):
                node.wrap(Element("del"))


def _emphasise(title: Element) -> None:
    if not title.select_one("b,strong,p,div,h1,h2,h3,h4,h5,h6"):
        title.wrap_children(Element("strong"))
