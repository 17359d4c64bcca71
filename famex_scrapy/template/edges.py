"""Trim a container's first and last blocks: its headline, date line and boilerplate."""

import re
from collections.abc import Collection
from typing import NamedTuple

from famex_scrapy.metadata.dates import read_date
from famex_scrapy.page.keys import masked_key
from famex_scrapy.page.sentences import ends_sentence, size_of

# How many blocks at each end can be boilerplate rather than body.
EDGE_DEPTH = 6
HEADLINE, DATE_LINE = "the headline", "a date line or byline at the body's edge"
_LONGEST_LINE = 120

_LABELLED = re.compile(
    r"(?:时间|日期|来源|來源|作者|编辑|編輯|浏览|点击|阅读|字体|字号)[^\s:：]{0,3}\s*[:：]"
    r"|^(?:(?:Posted|Written|Submitted|Published|Updated|Last updated)\b|B[Yy] [A-Z])"
)
_WAYFINDING = re.compile(
    r"[\W\d]{0,3}(?:[上下前后][一1]?[篇条页则]|[上下]一[個个主]"
    r"|(?:您|你)?(?:当前|现在|所在)的?位置"
    r"|(?:打印|关闭|返回|分享)(?:本页|此页|窗口|页面|顶部|列表|到|\W|$)|扫一扫在手机"
    r"|(?:Previous|Next)(?: post| article)?\s*:"
    r"|(?:Tags|Filed under|Share this|Related)\b[^.]{0,12}:)"
)
_LONGEST_CREDIT = 60
_CREDIT_START = re.compile(
    r"[（(【\[]?(?:.{0,4}(?:作者|[来來]源|撰稿)|文[/／]|记者[:：]|Source:|Author:|By [A-Z])"
)
# A line that is only a date: "September 12, 2026" and "Thu Mar 1 11:25 CST 2012" have nine letters.
_LONGEST_BARE_DATE = 30
_LETTERS_OF_A_DATE = 9
# In characters: a line shorter than this may open the text twice by chance.
_SHORTEST_SUMMARY = 24
_NO_LETTER = re.compile(r"\W+")
_NO_WORD = re.compile(r"[\W\d年月日]+")


class Edges(NamedTuple):
    kept: range
    reasons: dict[int, str]  # for each block that is not kept


def trim_edges(blocks: list[str], title: str | None, edge_lines: Collection[str]) -> Edges:
    def boilerplate(block: str) -> str | None:
        if edge_lines and masked_key(block) in edge_lines:
            return "at the edge of nearly every body"
        return "a link to other pages, or a button" if _WAYFINDING.match(block) else None

    start, end = _after_headline(blocks, title), len(blocks)
    reasons = dict.fromkeys(range(start), HEADLINE)
    while start < end and (
        reason := boilerplate(blocks[start]) or (DATE_LINE if is_date_line(blocks[start]) else None)
    ):
        reasons[start] = reason
        start += 1
    if start < end - 1 and title and blocks[start] == title:
        reasons[start] = HEADLINE
        start += 1
    if start < end - 1 and _is_summary(blocks[start], blocks[start + 1 : start + EDGE_DEPTH]):
        reasons[start] = "a summary that the body's opening repeats"
        start += 1
    while end > start and (reason := boilerplate(blocks[end - 1])):
        end -= 1
        reasons[end] = reason
    return Edges(range(start, end), reasons)


def credit_lines(blocks: list[str], start: int, end: int) -> list[str]:
    """Return the lines at a body's ends that may credit its author or its source."""
    ends = blocks[start : start + 1] + blocks[max(start, end - 3) : end + EDGE_DEPTH]
    return [line for line in ends if len(line) <= _LONGEST_CREDIT and _CREDIT_START.match(line)]


def _is_summary(block: str, following: list[str]) -> bool:
    """Many CMSs show the body's first words once more above it. Without them no text is lost."""
    opening = block[: _SHORTEST_SUMMARY // 3]
    if len(block) < _SHORTEST_SUMMARY or not any(
        text.startswith(opening) for text in following[:2]
    ):
        return False
    return _NO_LETTER.sub("", block) in _NO_LETTER.sub("", "".join(following))


def _after_headline(blocks: list[str], title: str | None) -> int:
    """Skip the headline, which may take several lines, and the short lines above it."""
    if not title or len(blocks) < 2:
        return 0
    wanted = "".join(title.split())
    for start, block in enumerate(blocks[:EDGE_DEPTH]):
        if len(block) > len(title) + EDGE_DEPTH and (
            len(block) > _LONGEST_LINE or ends_sentence(block)
        ):
            break
        rest = wanted
        for end in range(start, min(start + EDGE_DEPTH, len(blocks) - 1)):
            line = "".join(blocks[end].split())
            if not rest.startswith(line):
                break
            if not (rest := rest[len(line) :]):
                return end + 1
    return 0


def is_date_line(block: str) -> bool:
    if len(block) > _LONGEST_LINE or ends_sentence(block):
        return False
    labels = len(_LABELLED.findall(block))
    if labels > 1 or (labels and block[0].isascii() and block[0].isalpha()):
        return True
    if not (labels or len(block) <= _LONGEST_BARE_DATE) or not read_date(block):
        return False
    return bool(labels) or size_of(_NO_WORD.sub("", block)) <= _LETTERS_OF_A_DATE
