"""Trim a container's first and last blocks: its headline, date line and boilerplate."""

import re

from famex_scrapy.family.dictionary import Dictionary, masked_key
from famex_scrapy.page.dates import PUBLISHED_LABEL, read_date
from famex_scrapy.page.sentences import ends_sentence, size_of

# How many blocks at each end can be furniture rather than body.
_DEPTH = 6
# Real bodies repeat a signature or a salutation; boilerplate is on nearly every page.
_BOILERPLATE_SHARE = 0.7
_FEWEST_PAGES = 3
_LONGEST_LINE = 120
_CAPACITY = 240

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
# A line that is only a date: "September 12, 2026" has nine letters.
_LONGEST_BARE_DATE = 24
_LETTERS_OF_A_DATE = 9
_NO_WORD = re.compile(r"[\W\d年月日]+")


def count_edges(blocks: list[str], documents: list[str], edges: Dictionary) -> None:
    sizes = {masked_key(block): size_of(block) for block in blocks[:_DEPTH] + blocks[-_DEPTH:]}
    edges.count_unless_copy([*sizes, *documents], sizes, _CAPACITY)


def trim_edges(blocks: list[str], title: str | None, edges: Dictionary) -> tuple[int, int]:
    """Return where the body starts and ends among *blocks*."""
    often = max(_FEWEST_PAGES, _BOILERPLATE_SHARE * edges.pages)

    def is_furniture(block: str) -> bool:
        return edges.counts.get(masked_key(block), 0) >= often or bool(_WAYFINDING.match(block))

    start, end = _after_headline(blocks, title) or _at_date_line(blocks), len(blocks)
    while start < end and (is_furniture(blocks[start]) or is_date_line(blocks[start])):
        start += 1
    if start < end - 1 and title and blocks[start] == title:
        start += 1
    while end > start and is_furniture(blocks[end - 1]):
        end -= 1
    return start, end


def credit_lines(blocks: list[str], start: int, end: int) -> list[str]:
    """Return the lines at a body's ends that may credit its author or its source."""
    ends = blocks[start : start + 1] + blocks[max(start, end - 3) : end + _DEPTH]
    return [line for line in ends if len(line) <= _LONGEST_CREDIT and _CREDIT_START.match(line)]


def _after_headline(blocks: list[str], title: str | None) -> int:
    """Skip the headline, which may take several lines, and the short lines above it."""
    if not title or len(blocks) < 2:
        return 0
    wanted = "".join(title.split())
    for start, block in enumerate(blocks[:_DEPTH]):
        if len(block) > len(title) + _DEPTH and (
            len(block) > _LONGEST_LINE or ends_sentence(block)
        ):
            break
        rest = wanted
        for end in range(start, min(start + _DEPTH, len(blocks) - 1)):
            line = "".join(blocks[end].split())
            if not rest.startswith(line):
                break
            if not (rest := rest[len(line) :]):
                return end + 1
    return 0


def _at_date_line(blocks: list[str]) -> int:
    """A phrase right above a labelled date line is a headline, even if no <title> says so."""
    if len(blocks) < 3 or len(blocks[0]) > _LONGEST_LINE or ends_sentence(blocks[0]):
        return 0
    return int(
        bool(PUBLISHED_LABEL.search(blocks[1], 0, _LONGEST_LINE)) and is_date_line(blocks[1])
    )


def is_date_line(block: str) -> bool:
    if len(block) > _LONGEST_LINE or ends_sentence(block):
        return False
    labels = len(_LABELLED.findall(block))
    if labels > 1 or (labels and block[0].isascii() and block[0].isalpha()):
        return True
    if not (labels or len(block) <= _LONGEST_BARE_DATE) or not read_date(block):
        return False
    return bool(labels) or size_of(_NO_WORD.sub("", block)) <= _LETTERS_OF_A_DATE
