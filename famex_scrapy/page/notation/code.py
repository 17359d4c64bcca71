"""Undo what highlighters do: a code block becomes one <pre> with one text, and its language."""

import re
from itertools import islice, pairwise
from typing import NamedTuple

from famex_scrapy.page.notation.code_languages import language_of_code
from famex_scrapy.page.parser import BLOCK_TAGS, CODE_TAGS, Element, Sought, Text, text_nodes

# This attribute of a code block names its language.
LANGUAGE = "_language"

# A page without <pre> or <code> is searched further only if it has one of these.
SIGNS = Sought(
    "div.line,div.cm-line,td.blob-code,.crayon-line,.w3-code,div[style*='white-space: pre']"
)
_CODE_OUTSIDE_PRE = Sought(
    "div.fragment:has(> div.line),td.code > div.container,.cm-content,.CodeMirror-code,.w3-code,"
    ".crayon-pre,div[style*='white-space: pre'][style*=monospace]:has(> div),"
    "code:only-child:is(div > *,p > *,figure > *)"
)
_LINE_NUMBERS = Sought(
    ".gutter,.linenos,.lineno,.lnt,.ln,.line-numbers-wrapper,.pre-numbering,.hljs-ln-numbers,"
    "[class*=line-number],[class*=linenumber i],[class*=gutter],[class*=line-no],.linenr,"
    "[style*=user-select],.select-none"
)
_CODE_CELL = "pre,.hljs-ln-line,.blob-code-inner"
_LINES = Sought(
    "br,div,li,p,tr,pre,span.line,span[data-line],span.code-line,span.token-line,span.cm-line"
)
_CONTROLS = Sought("[class*=copy i],[class*=clipboard],[class*=toolbar],[class*=lang],.hljs-button")
_NUMBERS = re.compile(r"[\s\d:|.]*")
# In characters, and in levels above the code.
_LONGEST_CONTROL, _LEVELS_OF_CONTROLS = 40, 3
# Doxygen lays a function's signature out as a table, and Sphinx as a list of its parameters.
_SIGNATURES = Sought("table.memname,dt.sig:has(dl)")
_LISTS = Sought("[role=tablist],.tabbed-labels,.vp-code-group > .tabs")
_LABELS = "[role=tab],label"
_PANELS = "[role=tabpanel],.tabbed-block,.blocks > div"
_LEVELS_ABOVE = 3
_MOST_LISTS = 300


class _Parts(NamedTuple):
    """Selectors for what this page's highlighter may have added."""

    numbers: str
    controls: str
    lines: str


def flatten_code(body: Element, classes: str) -> None:
    for lines in _CODE_OUTSIDE_PRE.within(body, classes):
        if (lines.tag != "code" or _is_code_block(lines)) and not lines.closest("pre"):
            _make_preformatted(lines)
    for table in reversed(body.find_all("table")):
        if (number := table.find("td")) and _NUMBERS.fullmatch(number.text):
            _remove_gutter(table)
    if blocks := list(body.iter_elements(CODE_TAGS)):
        added = _LINE_NUMBERS, _CONTROLS, _LINES
        parts = _Parts(*(sought.possible(classes) or "_none" for sought in added))
        for code in blocks:
            if code.closest("body") == body:  # or else an outer one has taken it in
                _flatten(code, parts)
    for signature in _SIGNATURES.within(body, classes):
        _join_signature(signature)


def _is_code_block(code: Element) -> bool:
    parent, text = code.parent, code.text.strip()
    if not ("\n" in text or code.select_one("br,div")):
        return False
    is_styled = "language-" in (code.attr("class") or "") or "pre" in (code.attr("style") or "")
    is_alone = parent is not None and len(parent.text.strip()) == len(text)
    return is_alone and bool(code.select_one("br,div") or is_styled or "\n " in text)


def _make_preformatted(lines: Element) -> None:
    """Where elements make the lines, the source's own line ends don't show."""
    if lines.select_one("br,div,pre"):
        for node in text_nodes(lines):
            node.data = re.sub(r"(?<! ) *\n[ \t\n]*", "", node.data)
    lines.tag = "pre"


def _remove_gutter(table: Element) -> None:
    """Replace a table of line numbers and code with the code."""
    rows = [row.select(":scope > td") for row in table.select(":scope > * > tr")]
    if not rows or not all(len(row) == 2 and _NUMBERS.fullmatch(row[0].text) for row in rows):
        return
    if len(rows) > 1 and not table.select_one(".hljs-ln-line,.blob-code-inner,td[class*=line]"):
        return  # numbered steps, each with a command
    if not all(row[1].matches(_CODE_CELL) or row[1].select_one(_CODE_CELL) for row in rows):
        return
    if len(rows) == 1:
        rows[0][0].clear()
        if not table.closest("pre"):
            return  # its parts stay, since a stored template may name them
    lines = [Element("div", children=[row[1].extract()]) for row in rows]
    table.clear()
    table.extend(lines)
    table.tag = "pre"


def _flatten(code: Element, parts: _Parts) -> None:
    language = language_of_code(code)
    _remove_controls(code, language, parts)
    code.attrs[LANGUAGE] = language or "pycon" * code.text.startswith(">>> ")
    if code.find() is not None:
        # Some editors put a whole article into <pre>, with its pictures.
        if images := code.find_all("img"):
            code.insert_after(*images)
        for part in code.select(f"{parts.numbers},{parts.controls}"):
            is_control = part.tag in {"a", "div"} and _is_control(part, parts)
            if (is_control and not part.find("code")) or _NUMBERS.fullmatch(part.text):
                if part.text.strip() or not part.text:
                    part.extract()
        _remove_bar(code, language)
        lines = code.select(parts.lines)
        _remove_row_numbers(lines)
        for line in reversed(lines):
            _end_line(line)
    # The parser makes all line ends one, but not those that are written as "&#13;".
    code.text = code.text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")


def _remove_bar(code: Element, language: str | None) -> None:
    """Beside a <code> in the <pre> may stand the language's name, or a bar with a file's."""
    for part in code.select(":scope:has(> code) > :not(code)"):
        if (label := part.text.strip()).lower() == language:
            part.extract()
        elif part.tag == "div" and len(label) <= _LONGEST_CONTROL:
            code.insert_before(part)


def _remove_row_numbers(lines: list[Element]) -> None:
    """Each row opens with its number, in an element that nothing but the layout sets apart."""
    firsts = [line[0] for line in lines if len(line) and isinstance(line[0], Element)]
    numbers = [e for e in firsts if (text := e.text.strip()).isdecimal() and len(text) < 7]
    if len(numbers) > 1 and all(int(b.text) - int(a.text) == 1 for a, b in pairwise(numbers)):
        rests = (e.parent.text[len(e.text) :] for e in numbers if e.parent)
        if any(rest[:1].isalpha() for rest in rests):
            for number in numbers:
                number.extract()


def _end_line(line: Element) -> None:
    following = line.next_sibling
    if line.tag == "br":
        line.replace_with(Text("\n"))
    elif not line.text.endswith("\n") and not (following and following.text.startswith("\n")):
        if following is not None or line.tag in BLOCK_TAGS:
            line.append(Text("\n"))


def _remove_controls(code: Element, language: str | None, parts: _Parts) -> None:
    """Copy buttons and the language's name stand in the code's own wrappers."""
    size = len(code.text)
    for wrapper in islice(code.ancestors, _LEVELS_OF_CONTROLS):
        if not isinstance(wrapper, Element) or len(wrapper) > 12 or wrapper.tag == "body":
            break
        for part in wrapper:
            if isinstance(part, Element) and part.tag in {"a", "div", "span", "ul"}:
                if part != code and not part.find("pre"):
                    text = part.text.strip()
                    is_gutter = part.matches(parts.numbers) and _NUMBERS.fullmatch(text)
                    if is_gutter or _is_control(part, parts) or text.lower() == language:
                        part.clear()
        if len(wrapper.text) > size + 20 * _LONGEST_CONTROL:
            break


def _is_control(part: Element, parts: _Parts) -> bool:
    return part.matches(parts.controls) and len("".join(part.stripped_strings)) <= _LONGEST_CONTROL


def _join_signature(signature: Element) -> None:
    parts = signature.select("td") if signature.tag == "table" else [signature]
    text = " ".join(" ".join(part.text for part in parts).split())
    signature.text = re.sub(r" (?=[(),])|(?<=\() ", "", text)
    signature.tag = "dt"


def label_panels(body: Element, classes: str) -> None:
    """Call it before buttons are removed. Only tabs of code are labelled: others may be menus."""
    for tabs in reversed(_LISTS.within(body, classes)[:_MOST_LISTS]):
        labels = [label.text.strip() for label in tabs.select(_LABELS)]
        for wrapper in islice(tabs.ancestors, _LEVELS_ABOVE):
            if isinstance(wrapper, Element) and (panels := wrapper.select(_PANELS)):
                if len(panels) == len(labels) and any(panel.find("pre") for panel in panels):
                    for label, panel in zip(labels, panels, strict=True):
                        bold = Element("b", children=[Text(label)])
                        panel.insert(0, Element("p", children=[bold]))
                    tabs.clear()
                break
