"""Undo what syntax highlighters do, so that a code block is one text with its own lines."""

import re

from famex_scrapy.page.tags import CODE_TAGS, Element, Text

# As the common highlighters name them.
_LINE_NUMBERS = (
    "td.gutter,.linenos,.lineno,pre .lnt,pre .ln,.line-numbers-wrapper,td.listing_lines,"
    ".hljs-ln-numbers,.pre-numbering"
)
# Doxygen and SyntaxHighlighter write an element for each line, and no <pre>. Only a page whose
# source has this sign is searched for them.
_CODE_OUTSIDE_PRE = "div.fragment:has(> div.line),td.code > div.container:has(> div.line)"
_SIGN = 'class="line'
# The parser makes all line ends one, but not those that are written as "&#13;".
_LINE_END = re.compile(r"\r\n?")
_LINE_TAGS = frozenset({"br", "div", "li", "p", "tr"})


def flatten_code(body: Element, html: str) -> None:
    for lines in body.select(_CODE_OUTSIDE_PRE) if _SIGN in html else ():
        lines.tag = "pre"
        for child in list(lines):
            if isinstance(child, Text) and child.data.isspace():
                child.extract()
    if next(body.iter_elements(CODE_TAGS), None) is None:
        return
    for number in body.select(_LINE_NUMBERS):
        number.clear()
    for code in list(body.iter_elements(CODE_TAGS)):
        # Some editors put a whole article into <pre>, with its pictures.
        if images := list(code.iter_elements("img")):
            code.insert_after(*images)
        for line in list(code.iter_elements(_LINE_TAGS)):
            if line.tag == "br" or not line.text.endswith("\n"):
                line.insert_after(Text("\n"))
        code.text = _LINE_END.sub("\n", code.text).replace("\xa0", " ")
