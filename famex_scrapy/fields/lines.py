"""Guess what a short line beside a body is. The site's other pages decide whether it is trimmed."""

import re
from collections.abc import Sequence

from famex_scrapy import vocabulary as words
from famex_scrapy.fields.dates import read_date
from famex_scrapy.page.text import ends_sentence, size_of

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
