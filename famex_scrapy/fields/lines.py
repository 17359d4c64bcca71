"""The short lines around a headline and a body: find them, and guess what each is."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from famex_scrapy import vocabulary as words
from famex_scrapy.fields.dates import read_date
from famex_scrapy.page.frame import is_in_frame
from famex_scrapy.page.parser import BLOCK_TAGS, FOREIGN_SCOPES, Element, Text, text_nodes
from famex_scrapy.page.text import ends_sentence, size_of, tidy
from famex_scrapy.page.tree import Tree
from famex_scrapy.page.visibility import NO_TEXT, is_hidden
from famex_scrapy.vocabulary import FRAME, OTHER_TEXTS, TODAY

_LONGEST_LINE = 120
_LABELLED = re.compile(
    rf"(?=[\u4e00-\u9fff])(?:{words.LINE_LABELS})(?=[^\s:：]{{0,3}}\s*[:：])"
    rf"|^(?:(?=[A-Z])(?i:{words.WRITTEN}|updated|last updated)\b|B[Yy](?= [A-Z]))"
)
_CREDITED = re.compile(rf"(?i:\bby\b)|{words.MOMENT}|\b(?:19|20)\d\d\b|^\w+ (?:in|under)\b")
WAYFINDING = re.compile(
    rf"[\W\d]{{0,3}}({words.NEIGHBOURS}|[上下]一[個个主]"
    rf"|(?:您|你)?(?:当前|现在|所在)的?{words.BREADCRUMBS}"
    rf"|(?:{words.BUTTONS})(?=本页|此页|窗口|页面|顶部|列表|到|\W|$)|扫一扫在手机"
    r"|(?:Previous|Next)(?=(?: post| article)?\s*:)"
    r"|(?:Tags|Filed under|Share this|Related)\b(?=[^.]{0,12}:))"
)
_LONGEST_CREDIT = 60
_CREDIT_START = re.compile(
    rf"[（(【\[]?(?:.{{0,4}}(?:{words.CREDIT_LABELS})\s*[:：]|文[/／]|By [A-Z])"
)
# A line that is only a date: "September 12, 2026" and "Thu Mar 1 11:25 CST 2012" have nine letters.
_LONGEST_BARE_DATE = 30
_LETTERS_OF_A_DATE = 9
_NO_WORD = re.compile(r"[\W\d年月日]+")
# So many lines after a body's end may credit it.
_LINES_AFTER = 6

# What stands in one of these is about another text. An article's own footer may have its byline.
_ELSEWHERE = (
    f":is({FRAME}):not(article footer,[class*=entry],[class*=post],[class*=article]),"
    f"{OTHER_TEXTS},{FOREIGN_SCOPES}"
)
_MOST_CANDIDATES = 40
# A date line or byline is among this many nodes and lines after the headline.
_MOST_NODES, _MOST_LINES = 400, 14
# In bytes: a longer line is prose. The lead is the first, and the body has begun at the second.
_LONGEST_LINE, _MOST_PROSE = 160, 2
_MOST_NODES_ALONE, _NODES_ABOVE = 10_000, 12
# In characters: a report may open with its place and date.
_DATELINE = 40
_NUMBERS = re.compile(r"\d\D{1,14}\d\d")
_TODAY = re.compile(TODAY)
# A date or a name in an example of code is not the page's. Some pages write examples without <pre>.
_MARKUP = re.compile(r"</\w+>")


def line_shape(line: str, at_start: bool = True) -> str | None:
    """Return the fixed part of a line that reads like a date line, a button or a link onwards.

    "Next: The old harbour" has the shape "Next …", and "Posted on 3 May 2026" has "Posted …".
    A date line counts only *at_start*: under a body, a date is part of its signature.
    """
    if found := WAYFINDING.match(line):
        return f"{found[1]} …"
    if at_start and is_date_line(line):
        return " ".join([*_LABELLED.findall(line)[:2], "…"])
    return None


def is_date_line(line: str) -> bool:
    if len(line) > _LONGEST_LINE or ends_sentence(line):
        return False
    labels = len(_LABELLED.findall(line))
    if labels > 1 or (labels and line[0].isascii() and _CREDITED.search(line)):
        return True
    if not (labels or len(line) <= _LONGEST_BARE_DATE) or not read_date(line):
        return False
    return bool(labels) or size_of(_NO_WORD.sub("", line)) <= _LETTERS_OF_A_DATE


def credit_lines(blocks: Sequence[str], kept: range) -> list[str]:
    """Return the lines at a body's ends that may credit its author or its source."""
    last = blocks[max(kept.start, kept.stop - 3) : kept.stop + _LINES_AFTER]
    ends = [*blocks[kept.start : kept.start + 1], *last]
    return [line for line in ends if len(line) <= _LONGEST_CREDIT and _CREDIT_START.match(line)]


def marked_near(headline: Element, tree: Tree, sought: str) -> list[Element]:
    """Return what is *sought* in the article: first what shares most wrappers with it."""
    found = tree.body.select(sought)[:_MOST_CANDIDATES]
    depths = {above: depth for depth, above in enumerate(headline.ancestors)} if found else {}
    ranked = []
    for element in found:
        if element in depths or is_elsewhere(element, headline):
            continue
        if (article := element.closest("article,li:has(h2,h3,h4)")) and article not in depths:
            if article.select_one("h2 a,h3 a,h4 a"):
                continue  # a teaser
        ranked.append((next((depths[a] for a in element.ancestors if a in depths), 0), element))
    return [element for _, element in sorted(ranked, key=lambda pair: pair[0])]


def is_elsewhere(element: Element, *article: Element) -> bool:
    """Tell whether *element* is in a sidebar or a comment that holds no part of the *article*."""
    return is_in_frame(element, *article, frame=_ELSEWHERE)


def lines_after(headline: Element, tree: Tree) -> Iterator[str]:
    """Yield the short lines between the headline and the body."""
    prose = 0
    for line in islice(_lines(headline, tree), _MOST_LINES):
        if size_of(line) > _LONGEST_LINE or (ends_sentence(line) and len(line) > _LONGEST_LINE / 3):
            if (prose := prose + 1) == _MOST_PROSE:
                return
        elif not _MARKUP.search(line):
            yield line


def _lines(headline: Element, tree: Tree) -> Iterator[str]:
    parts: list[str] = []
    skipped: set[object] = set()
    for node in islice(headline.following, _MOST_NODES):
        if node in skipped:
            continue
        if isinstance(node, Text):
            parts.append(node.data)
        elif not isinstance(node, Element):
            continue
        elif not tree.is_clean and (node.tag in NO_TEXT or is_hidden(node)):
            skipped = set(islice(node.descendants, _MOST_NODES))
        elif node.tag in BLOCK_TAGS:
            if line := tidy(" ".join(parts)):
                yield line
            parts = []
            if node.tag == "pre" or node.matches(_ELSEWHERE):
                skipped = set(islice(node.descendants, _MOST_NODES))
    if line := tidy(" ".join(parts)):
        yield line


def dated_lines(body: Element, headline: Element | None) -> list[str]:
    """Return the page's short lines with a number, those after the headline first."""
    above = set(headline.ancestors) if headline else {body}
    nodes = text_nodes(body)[:_MOST_NODES_ALONE]
    own = set(headline.descendants) if headline else set()
    start = next((at for at, node in enumerate(nodes) if node in own), 0)
    lines = []
    # Above the headline, only what stands right by it is not the day's date or a menu.
    for node in [*nodes[start:], *reversed(nodes[max(0, start - _NODES_ABOVE) : start])]:
        opening = node.data.strip()[:_LONGEST_LINE]
        if _NUMBERS.search(opening) and isinstance(node.parent, Element):
            place = node.parent.closest(f"a,pre,code,samp,{_ELSEWHERE}")
            is_other = _TODAY.search(opening) or _MARKUP.search(opening)
            if (place is None or place in above) and not is_other:
                is_line = len(opening) < _LONGEST_LINE / 2 and not ends_sentence(opening)
                lines.append((not is_line, tidy(opening if is_line else opening[:_DATELINE])))
    return [line for _, line in sorted(lines, key=lambda pair: pair[0])]
