"""Read labels and their values from a run of blocks: "索引号", "A-12", or "Servings: 4"."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

# In characters.
LONGEST_LABEL, _LONGEST_VALUE = 24, 200
# Chinese labels are spaced out to one width. Others have at most three words.
_WORD = r"[^\W\d][\w/.'-]{0,15}"
_LABEL = rf"(?:[\u4e00-\u9fff]\s{{1,3}}){{1,3}}[\u4e00-\u9fff]|{_WORD}"
_COLON = r"\s*(?:[:：]?：|:(?![:/]|\d\d\b))"
_FIRST_LABEL = re.compile(rf"[\s【\[|]*((?:{_LABEL})(?: {_WORD}){{0,2}}){_COLON}")
# Where a label is glued to the value before it, only a digit or a usual word shows its start.
_GLUED = "来源|作者|时间|日期|编辑|浏览|点击|阅读|分享|字体|字号"
_NEXT_LABEL = re.compile(
    rf"(?:[\s|｜【\[；;]+|(?<=[\d：])(?=[\u4e00-\u9fff]{{2,6}}[:：])"
    rf"|(?=(?:发布|责任|信息|文章)?(?:{_GLUED})(?:次数|量)?[:：]))({_LABEL}){_COLON}"
)
_TRAILING_DATE = re.compile(r"(?<=[^\W\d])\s+\d{4}[-/.年]\d.*")
_WORDS = re.compile(r"[^\W\d][\w /.'()（）-]*")
_UNSPACED_GAP = re.compile(r"(?<=[\u4e00-\u9fff])\s+")
_COUNTER_OR_BUTTON = re.compile(
    r"浏览|瀏覽|点击|點擊|阅读|閱讀|访问|人气|评论|点赞|^字\s*[体號号]|分享|打印|视力|位置|[上下前后]一?[篇条页则章]|扫|附件"
    r"|조회|閲覧|просмотр|\b(?:views?|hits|reads|comments?|likes?|share|font|next|prev|previous|up"
    r"|here|aufrufe)\b",
    re.I,
)
_AROUND_VALUE = " |｜[]【】/,，;；"
_BUTTONS = re.compile(r"[\s【\[|]+(?:字体|字号|打印|关闭|分享|大\W*中\W*小).*")


class Pair(NamedTuple):
    label: str
    value: str
    first: int  # the blocks that it stands in
    last: int


def plain_label(text: str) -> str:
    return _UNSPACED_GAP.sub("", text.strip(" :："))


def has_colon(text: str) -> bool:
    return ":" in text or "：" in text


def may_be_label(text: str) -> bool:
    return len(text) <= LONGEST_LABEL and text.count(" ") < 4 and bool(_WORDS.fullmatch(text))


def read_pairs(blocks: Sequence[str], labels: Collection[str]) -> Iterator[Pair]:
    """A label ends in a colon, or is one of *labels* and a block of its own."""

    def label_of(at: int) -> str | None:
        found = has_colon(blocks[at]) and _FIRST_LABEL.match(blocks[at])
        if found and not blocks[at][found.end() :].strip(_AROUND_VALUE):
            return plain_label(found[1])
        return plain if labels and (plain := plain_label(blocks[at])) in labels else None

    for at, block in enumerate(blocks):
        if len(block) > 2 * _LONGEST_VALUE:
            continue
        if label := label_of(at):
            if at + 1 < len(blocks) and not (
                label_of(at + 1) or _FIRST_LABEL.match(blocks[at + 1])
            ):
                yield from _if_real(label, blocks[at + 1], at, at + 1)
        elif has_colon(block) and (first := _FIRST_LABEL.match(block) or _NEXT_LABEL.search(block)):
            found = [first, *_NEXT_LABEL.finditer(block, first.end())]
            for this, following in zip(found, [*found[1:], None], strict=True):
                value = block[this.end() : following.start() if following else None]
                yield from _if_real(plain_label(this[1]), value, at, at)


def _if_real(label: str, value: str, first: int, last: int) -> Iterator[Pair]:
    value = _TRAILING_DATE.sub("", _BUTTONS.sub("", value)).strip(_AROUND_VALUE + ":：")
    is_short = len(label) <= LONGEST_LABEL and len(value) <= _LONGEST_VALUE
    if is_short and any(map(str.isalnum, value)) and not _COUNTER_OR_BUTTON.search(label):
        yield Pair(label, value, first, last)
