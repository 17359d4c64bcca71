"""Read labels and their values: "索引号" and "A-12" in two blocks, or "Servings: 4" in one."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from famex_scrapy import vocabulary as words
from famex_scrapy.page.blocks import read_blocks
from famex_scrapy.page.cleaning import readable
from famex_scrapy.page.text import count_full_stops, masked
from famex_scrapy.page.tree import Tree

# In characters.
LONGEST_LABEL, _LONGEST_VALUE = 24, 200
# Chinese labels are spaced out to one width. Others have at most three words.
_WORD = r"[^\W\d][\w/.'-]{0,15}"
_LABEL = rf"(?:[\u4e00-\u9fff]\s{{1,3}}){{1,3}}[\u4e00-\u9fff]|{_WORD}"
_COLON = r"\s*(?:[:：]?：|:(?![:/]|\d\d\b))"
_FIRST_LABEL = re.compile(rf"[\s【\[|]*((?:{_LABEL})(?: {_WORD}){{0,2}}){_COLON}")
# Where a label is glued to the value before it, only a digit or a usual word shows its start.
_GLUED = (
    rf"(?=[\u4e00-\u9fff])(?:{words.LABEL_ACTS}|{words.LABEL_SUBJECTS})?(?:{words.LINE_LABELS})"
)
_NEXT_LABEL = re.compile(
    rf"(?:[\s|｜【\[；;]+|(?<=[\d：])(?=[\u4e00-\u9fff]{{2,6}}[:：])"
    rf"|(?={_GLUED}[:：]))({_LABEL}){_COLON}"
)
_TRAILING_DATE = re.compile(r"(?<=[^\W\d])\s+\d{4}[-/.年]\d.*")
_WORDS = re.compile(r"[^\W\d][\w /.'()（）-]*")
_UNSPACED_GAP = re.compile(r"(?<=[\u4e00-\u9fff])\s+")
_COUNTER_OR_BUTTON = re.compile(
    rf"{words.COUNTERS}|^(?:{words.BUTTONS})|{words.NEIGHBOURS}|{words.BREADCRUMBS}"
    r"|视力|扫|附件|[上下]一章|\b(?:share|font|next|prev|previous|up|here)\b",
    re.I,
)
_AROUND_VALUE = " |｜[]【】/,，;；"
_BUTTONS = re.compile(rf"[\s【\[|]+(?:{words.BUTTONS}|{words.FONT_BUTTONS}).*|{words.BARE_COUNTER}")
# A box's selector may find a row of each property, but no box is longer than this in characters.
_MOST_BOXES, _LONGEST_BOX = 30, 6000


class Pair(NamedTuple):
    label: str
    value: str
    first: int  # the blocks that it stands in
    last: int


class _Line(NamedTuple):
    """How a block reads. Its parts are given by their places, which its numbers don't change."""

    plain: str  # as a label, if it is short enough for one
    name: slice  # the part that would be the label
    is_label: bool  # it is nothing but a label and its colon
    opens_with_label: bool
    value: slice | None  # as the value of a label before it
    pairs: tuple[tuple[slice, slice], ...]


_PROSE = _Line("", slice(0), False, False, None, ())


@lru_cache(maxsize=1 << 10)
def plain_label(text: str) -> str:
    return _UNSPACED_GAP.sub("", text.strip(" :："))


def has_colon(text: str) -> bool:
    return ":" in text or "：" in text


def may_be_label(text: str) -> bool:
    return len(text) <= LONGEST_LABEL and text.count(" ") < 4 and bool(_WORDS.fullmatch(text))


def read_pairs(blocks: Sequence[str], labels: Collection[str]) -> Iterator[Pair]:
    """A label ends in a colon, or is one of *labels* and a block of its own."""
    lines = [_line(masked(b)) if len(b) <= 2 * _LONGEST_VALUE else _PROSE for b in blocks]
    for at, (block, line) in enumerate(zip(blocks, lines, strict=True)):
        if line.is_label or line.plain in labels:
            following = lines[at + 1] if at + 1 < len(lines) else _PROSE
            if following.value and not (following.opens_with_label or following.plain in labels):
                if _is_label(label := plain_label(block[line.name])):
                    yield Pair(label, blocks[at + 1][following.value], at, at + 1)
        else:
            for name, value in line.pairs:
                yield Pair(plain_label(block[name]), block[value], at, at)


@lru_cache(maxsize=1 << 12)
def _line(shape: bytes) -> _Line:
    """Most lines are on their site's other pages too, but for their numbers."""
    text = shape.decode()
    first = _FIRST_LABEL.match(text) if has_colon(text) else None
    if first and not text[first.end() :].strip(_AROUND_VALUE):
        return _Line(plain_label(first[1]), slice(*first.span(1)), True, True, None, ())
    pairs = []
    start = first or (has_colon(text) and _NEXT_LABEL.search(text))
    if start and not _ends_a_phrase(start):
        found = [start, *_NEXT_LABEL.finditer(text, start.end())]
        ends = [*(label.start() for label in found[1:]), len(text)]
        for this, end in zip(found, ends, strict=True):
            if _is_label(plain_label(this[1])) and (value := _value(text, this.end(), end)):
                pairs.append((slice(*this.span(1)), value))
    plain = plain_label(text) if len(text) <= 2 * LONGEST_LABEL else ""
    return _Line(plain, slice(None), False, bool(first), _value(text, 0, len(text)), tuple(pairs))


def _ends_a_phrase(label: re.Match[str]) -> bool:
    """In "Weight of the packed parcel: 3", the last word alone is no label."""
    return label[1].islower() and label.string[: label.start()][-1:].isalpha()


@lru_cache(maxsize=1 << 10)
def _is_label(label: str) -> bool:
    return len(label) <= LONGEST_LABEL and not _COUNTER_OR_BUTTON.search(label)


def _value(text: str, start: int, end: int) -> slice | None:
    """Return where the value stands in this part of *text*, without a button or a date after it."""
    part = _TRAILING_DATE.sub("", _BUTTONS.sub("", text[start:end])).rstrip(_AROUND_VALUE + ":：")
    value = part.lstrip(_AROUND_VALUE + ":：")
    if len(value) <= _LONGEST_VALUE and any(map(str.isalnum, value)):
        return slice(start + len(part) - len(value), start + len(part))
    return None


def in_lines(lines: Iterable[str]) -> dict[str, str]:
    """*lines* are the date line and the bylines."""
    pairs = [pair for line in lines if has_colon(line) for pair in read_pairs([line], ())]
    return {pair.label: pair.value for pair in pairs}


def in_boxes(
    tree: Tree, selectors: Iterable[str], labels: Collection[str], title: str | None
) -> dict[str, str]:
    found: dict[str, str] = {}
    for selector in selectors:
        for element in tree.body.select(selector)[:_MOST_BOXES]:
            if len(element.text) <= _LONGEST_BOX:
                blocks = read_blocks(readable(element, tree)).texts
                pairs = list(read_pairs([text for text in blocks if text != title], labels))
                # A rarer label counts among usual ones. "She said: It is done." is no property.
                usual = [pair for pair in pairs if pair.label in labels]
                is_table = 3 * len(usual) >= len(pairs) and 4 * len(pairs) >= len(blocks)
                for pair in pairs if is_table else usual:
                    is_field = pair.label in labels and pair.first != pair.last
                    if is_field or not count_full_stops(pair.value):
                        found.setdefault(pair.label, pair.value)
    return found


def merged(boxes: dict[str, str], lines: dict[str, str]) -> dict[str, str]:
    """The lines have their parts apart. A box may glue a value to the label after it."""
    glued = tuple(lines)
    return {k: v for k, v in boxes.items() if k in lines or not k.endswith(glued)} | lines
