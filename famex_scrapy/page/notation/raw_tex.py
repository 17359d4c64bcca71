"""Find the TeX that stands in a page's text, for a script to typeset."""

import re
from collections.abc import Callable
from functools import cache
from itertools import compress

from famex_scrapy.page.notation.formulas import FORMULA, formula
from famex_scrapy.page.parser import Element, Text, text_nodes

_FORMULA = re.compile(
    r"""\$\$(?:[^$]|\$(?!\$)){1,3000}?\$\$
      | \\\[(?:(?!\\\[).|(?<=\\)\\\[){1,3000}?\\\]
      | \\\((?:(?!\\\().){1,1000}?\\\)
      | (?P<environment>\\begin\{(?P<name>(?:equation|align|gather|eqnarray|multline)\*?)\}
          (?:(?!\\begin\{(?P=name)\}).){1,3000}?\\end\{(?P=name)\})
      # As Pandoc reads them, so that "$5 and $6" is no formula.
      | (?:(?<![\\$A-Za-z0-9])\$(?=\S)[^$]{1,500}(?<=[^\s\\])\$(?![A-Za-z0-9]))""",
    re.S | re.X,
)
_ENGINES = 'athJax athjax katex KaTeX Katex arithmatex class="math class="stem'.split()
_CLOSING = re.compile(r"\$(?:\$|(?<=[^\s\\]\$)(?![A-Za-z0-9]))")
# Without an engine on the page, delimiters may as well be a shell's or a regular expression's.
_LIKE_TEX = re.compile(r"\\[A-Za-z]{2}|\w\^[\w{]|_\{|\b[A-Za-z]_\w\b| = ")
_LITERAL = "pre,code,kbd,samp,tt"
_MOST_LINES = 60


def mark_raw_tex(body: Element, html: str) -> None:
    if not _may_have_tex(body.text):
        return
    has_engine = cache(lambda: any(name in html for name in _ENGINES))
    for node in compress(text_nodes(body), list(map(_may_open, body.strings))):
        parent = node.parent
        if isinstance(parent, Element) and parent.tag != FORMULA and not parent.closest(_LITERAL):
            _join_lines(node)
            _mark(node, has_engine)


def _may_have_tex(text: str) -> bool:
    """A formula's closing dollar sign follows no space. A prompt's or a price's does."""
    if "\\" in text and any(map(text.__contains__, ("\\(", "\\[", "\\begin"))):
        return True
    return "$" in text and text.count("$") > 1 and _CLOSING.search(text) is not None


def _may_open(text: str) -> bool:
    return "$" in text or "\\" in text


def _join_lines(node: Text) -> None:
    """Blog engines put a <br> at each line end, also within a displayed formula."""
    text = node.data
    if text.count("$$") % 2 == 0 and text.count("\\[") <= text.count("\\]"):
        if text.count("\\begin{") <= text.count("\\end{"):
            return
    lines = []
    for sibling in node.next_siblings:
        if not (isinstance(sibling, Text) or getattr(sibling, "tag", "") == "br"):
            return
        lines.append(sibling)
        text += sibling.text or "\n"
        if _FORMULA.search(text) and not _may_open(_FORMULA.sub("", text)):
            node.data = text
            for line in lines:
                line.extract()
            return
        if len(lines) > _MOST_LINES:
            return


def _mark(node: Text, has_engine: Callable[[], bool]) -> None:
    text, end = node.data, 0
    pieces: list[Element | Text] = []
    for found in _FORMULA.finditer(text):
        if _LIKE_TEX.search(found[0]) or has_engine():
            marked = formula(found[0], bool(found["environment"]))
            pieces += [Text(text[end : found.start()]), marked]
            end = found.end()
    if pieces:
        node.replace_with(*pieces, Text(text[end:]))
