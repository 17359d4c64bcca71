"""Make each formula one element, whose text is its TeX between dollar signs."""

import html
import re
from collections.abc import Callable
from functools import cache
from itertools import compress

from famex_scrapy.page.notation.mathml import remove_prefixes, tex_of_drawing, tex_of_mathml
from famex_scrapy.page.parser import Element, Sought, Text, parse_fragment, text_nodes

# No parser makes an element with this name, so a page cannot forge one.
FORMULA = "_formula"

# What renderers wrap around one formula, which it holds up to three times: as TeX, as MathML and
# as a drawing. Of several that match, the outermost counts.
_WRAPPERS = (
    ".katex-display,.katex,mjx-container,.mwe-math-element,.ql-formula,.ztext-math,math-renderer,"
    ".MathJax,[class*=MathJax_],.MJXc-display,.mjx-chtml,.math,.arithmatex,eq,"
    "[data-tex],[data-latex],[data-math],[data-formula],math,script[type^='math/']"
)
SIGNS = Sought("[class*=math i],[class*=katex],.ql-formula")
_PREFIXED = ("mml:math", "m:math", "math:math")
SIGNAL_TAGS = frozenset({"math", "mjx-container", "eq", "math-renderer", *_PREFIXED})
_MATHJAX_2 = "[class*=MathJax],.MJXc-display"
_TEX_ATTRIBUTES = ("data-tex", "data-latex", "data-math", "data-formula", "alttext")
_DISPLAYED = (
    "[display=block],[display=true],[type*=display],[env=displaymath],div,.display,.katex-display,"
    ".math-display,.js-display-math,.formulaDsp,.ql-img-displayed-equation"
)
_FROM_A_SERVICE = (
    "[eeimg],[src*=codecogs],[src*='latex.php'],[src*=mimetex],[src*=mathtex],[src*='/equation?'],"
    "[src*='/math/render']"
)
_FORMULA_PICTURES = rf"img[alt]:is([alt^='$'],[alt*='\\'],{_FROM_A_SERVICE})"
_NAMED_PICTURES = Sought(
    ".math img[alt],img.math,img.tex,img[class*=latex i],img.formulaInl,img.formulaDsp,"
    "img[class*=equation],img[class*=ql-img],img[class*=mimetex],img[class*=mathtex]"
)
_COMMAND = re.compile(r"\\(?:frac|sum|int|sqrt|alpha|beta|pi|math[a-z]+|displaystyle|begin)\b")
_DELIMITED = re.compile(r"(?:(\$\$|\\\[)|\$|\\\()(.*?)(?:\$\$?|\\[\])])", re.S)
_STYLE = re.compile(r"\{\\(?:display|text)style\s(.*)\}", re.S)
_CDATA = re.compile(r"^%\s*<!\[CDATA\[|%\s*\]\]>$")
_COMMENT = re.compile(r"(?<!\\)%.*\n")
_ALIGNMENT = re.compile(r"(?<!\\)&")
_LONGEST = 10_000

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


def mark_formulas(body: Element, classes: str, tags: set[str]) -> None:
    """Call it before scripts, drawings and hidden text are removed. *tags* are those in *body*."""
    has_script = "script" in tags and body.select_one("script[type^='math/']")
    if has_script or not SIGNAL_TAGS.isdisjoint(tags) or SIGNS.possible(classes):
        for math in list(body.iter_elements(_PREFIXED)):
            remove_prefixes(math)
        for wrapper in body.select(_WRAPPERS):
            if wrapper.closest("body") == body and not wrapper.closest("pre,code:not(.math)"):
                _mark_wrapper(wrapper)
    pictures = f"{_FORMULA_PICTURES},{_NAMED_PICTURES.possible(classes)}" if "img" in tags else ""
    for image in body.select(pictures.rstrip(",")) if pictures else ():
        if (label := image.attr("alt")) and (tex := _tex_of_picture(image, label)):
            # Sphinx and others put a displayed formula's picture into a paragraph of its own.
            image.replace_with(formula(tex, image.matches(f"{_DISPLAYED},div.math img")))


def formula(tex: str, is_displayed: bool) -> Element:
    """*tex* may have its delimiters. A displayed formula is a block."""
    tex = _CDATA.sub("", tex.strip()).strip()
    if delimited := _DELIMITED.fullmatch(tex):
        tex, is_displayed = delimited[2].strip(), is_displayed or bool(delimited[1])
    if styled := _STYLE.fullmatch(tex):
        tex = styled[1]
    tex = " ".join(_COMMENT.sub("\n", tex).split())
    if not tex:
        return Element("span")
    if is_displayed and "\\begin" not in tex and _ALIGNMENT.search(tex):
        tex = f"\\begin{{aligned}} {tex} \\end{{aligned}}"  # Sphinx leaves that to its renderer
    mark = "$$" if is_displayed else "$"
    element = Element(FORMULA, children=[Text(f"{mark}{tex}{mark}")])
    return Element("p", children=[element]) if is_displayed else element


def _mark_wrapper(wrapper: Element) -> None:
    if wrapper.matches(f":is({_MATHJAX_2}):not(mjx-container)") and _precedes_script(wrapper):
        wrapper.extract()  # MathJax 2 keeps the source in that script
        return
    # These names also stand on sections and on whole pages.
    if wrapper.matches(".math,.arithmatex") and not wrapper.matches("[data-tex],[data-latex]"):
        is_bare = all(isinstance(child, Text) for child in wrapper) and wrapper.tag != "img"
        if not (is_bare and _reads_as_one_formula(wrapper)):
            return
    tex = _tex_of(wrapper)
    if tex and len(tex) <= _LONGEST:
        inner = wrapper.select_one("math")
        is_displayed = wrapper.matches(_DISPLAYED) or bool(inner and inner.matches(_DISPLAYED))
        marked = formula(tex, is_displayed)
        if wrapper.tag in {"div", "li", "td", "th"}:  # it keeps its place among its siblings
            wrapper.clear()
            wrapper.append(marked)
        else:
            wrapper.replace_with(marked)
    elif wrapper.has_class("katex") and wrapper.select_one(".katex-html"):
        wrapper.remove(".katex-mathml")  # an editor has flattened it


def _reads_as_one_formula(wrapper: Element) -> bool:
    text = wrapper.text.strip()
    if "$" in text or "\\(" in text or "\\[" in text:
        return wrapper.tag == "code"  # or else `mark_raw_tex` finds its delimiters
    return wrapper.matches(".inline,.display,.math-inline,.math-display,code") or "\\" in text


def _precedes_script(element: Element) -> bool:
    for sibling in element.next_siblings:
        if isinstance(sibling, Element) and not sibling.matches(_MATHJAX_2):
            return sibling.matches("script[type^='math/']")
        if isinstance(sibling, Text) and sibling.data.strip():
            break
    return False


def _tex_of(wrapper: Element) -> str:
    if wrapper.tag == "script" and "mml" in (wrapper.attr("type") or ""):
        return _tex_of(parse_fragment(wrapper.text))
    if annotation := wrapper.select_one("annotation[encoding*=tex i]"):
        return annotation.text
    root = wrapper.select_one("math,mjx-math,[data-mml-node=math]") or wrapper
    names = (*_TEX_ATTRIBUTES, "data-value") if wrapper.has_class("ql-formula") else _TEX_ATTRIBUTES
    for element in (wrapper, root):
        if stated := next(filter(None, map(element.attr, names)), None):
            return stated
    if math := wrapper if wrapper.tag == "math" else wrapper.select_one("math"):
        return tex_of_mathml(math)
    if root != wrapper:
        return tex_of_drawing(wrapper)
    if markup := wrapper.attr("data-mathml"):
        return _tex_of(parse_fragment(markup))
    return wrapper.text if all(isinstance(child, Text) for child in wrapper) else ""


def _tex_of_picture(image: Element, label: str) -> str | None:
    is_tex = "wp-image" not in (image.attr("class") or "")
    if label[0] == "$" or "\\" in label:  # or else a price, or a file's path
        is_named = image.matches(f"{_FROM_A_SERVICE},{_NAMED_PICTURES.selectors}")
        is_tex = is_named or bool(_DELIMITED.fullmatch(label.strip()) or _COMMAND.search(label))
    return html.unescape(label) if is_tex and len(label) <= _LONGEST else None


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
