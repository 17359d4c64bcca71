"""Fold text so that width, case, spacing, the kind of punctuation and credit lines don't count.

Signs that change what a text says are spelled out first, so that they do: -5, 1.25, <, a tick.
"""

import re
import unicodedata
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from famex_scrapy.page.text import SPACED_STOPS, UNAMBIGUOUS_STOPS

# A sign is spelled out in these control characters, which no page's text has.
MARKS = bytes(range(0x0E, 0x1E))
_SPELLING = str.maketrans("0123456789abcdef", MARKS.decode())

_SYMBOLS = (
    "$%&+<=>^~¢-¥¬°-³µ¹¼-¾×÷\u2030-\u2034\u2070-\u209f\u20a0-\u20cf\u2190-\u23ff"
    "\u25a0-\u27bf\u2a00-\u2bff＄％＆＋＜＝＞～￠-￦"
)
_DASHES = "\\-\u2010-\u2015－"
# The pattern opens with one class of characters, which the regex engine seeks quickly.
_SIGN = re.compile(
    rf"""[{_SYMBOLS}{_DASHES}0-9０-９*/!|](?:
        (?<=[{_SYMBOLS}])
      | (?<=\d)(?!,\d{{3}}(?!\d))(?P<gap>\W{{1,3}})(?=\d)  # between digits, but not in 1,000
      | (?<=[{_DASHES}])(?<![A-Za-z0-9].)(?=[\d.=>$€£¥]|-?[a-z]\b|$)  # a minus, or a short option
      | (?<=[*/!|])(?==)
      | (?<=[\w)]\ [-*/])(?=\ (?:[\d(]|[a-z]\b))  # as in "a * b"
      | (?<=\|)\|
    )""",
    re.X | re.M,
)
# Reprints change the bullets before paragraphs, and the rules between them.
_ORNAMENT = re.compile(r"[>●■◆◇▲△▶►▼★☆◎※→➤]+\s*(?=[^\W\d])|([^\w\s])(?:\s?\1){2,}$")
# Folded text is UTF-8 letters and digits, with only these, and spelled-out signs, between them.
PARAGRAPH, SENTENCE, CLAUSE, SPACE = b"\n", b".", b",", b" "

# The stored digests of bodies leave these out, so they can't follow `vocabulary.py` as it grows.
_CREDITS = (
    r"(?:责任|責任)?(?:编辑|編輯)|责编|(?:文章|信息|本文|稿件)?[来來]源|作者|记者|記者|通讯员|供稿|审核|校对|摄影"
    r"|原标题|本文(?:转载?|摘)自|转载?自|出处|出典"
)
_IN_BRACKETS = re.compile(rf"[（(【\[](?:{_CREDITS})[^\n）)】\]]{{0,40}}[）)】\]]")
_CREDIT = re.compile(
    rf"^(?:{_CREDITS})\s*[:：/].{{0,60}}$"
    r"|^(?:本[报网站]|[\u4e00-\u9fff]{2,6}[网社报])[^\n，。]{0,12}?[讯电](?=[\s（(:：])"
    r"|^\W?(?i:(?:source|credit|via|editor)s?:|edited by|re(?:print|publish)ed|originally publ)"
    r".{0,100}$"
)
# Credits stand within this many blocks of either end.
_CREDIT_REACH = 3
_PLANE = 0x10000


def spelled_out(blocks: list[str]) -> str:
    """Return *blocks* as lines, with the spelling of each sign before it."""
    plain = [block[m.end() :] if (m := _ORNAMENT.match(block)) else block for block in blocks]
    return _SIGN.sub(_with_spelling, "\n".join(plain))


def _with_spelling(found: re.Match[str]) -> str:
    if gap := found["gap"]:
        return found[0][0] + _spelling(gap) + gap
    return _spelling(found[0]) + found[0]


@lru_cache(maxsize=4096)
def _spelling(sign: str) -> str:
    if not sign.isdigit():  # width doesn't count, but a raised digit does
        sign = re.sub(f"[{_DASHES}−]", "-", unicodedata.normalize("NFKC", sign))
    bare = "".join(sign.split()) or "\n" * ("\n" in sign)
    return bare.encode(errors="replace").hex().translate(_SPELLING)


def without_credits(blocks: list[str]) -> list[str]:
    """A reprint adds its own source and editor, or replaces the original's."""
    bare = list(blocks)
    for at in {*range(len(blocks))[:_CREDIT_REACH], *range(len(blocks))[-_CREDIT_REACH:]}:
        opening = _CREDIT.match(blocks[at])
        bare[at] = _IN_BRACKETS.sub("", blocks[at][opening.end() if opening else 0 :])
    return bare if any(bare) else blocks


def fold(text: str) -> bytes:
    if text.isascii():
        return text.encode().translate(_ascii_table())
    composed = unicodedata.normalize("NFC", text)
    codes = np.frombuffer(composed.encode("utf-32-le", "replace"), np.uint32)
    folded = _table().take(codes, mode="clip")
    if codes.max() >= _PLANE:
        folded = np.where(codes < _PLANE, folded, codes)
    return folded.tobytes().decode("utf-32-le").encode()


def letters_of(folded: bytes) -> bytes:
    return folded.translate(None, PARAGRAPH + SENTENCE + CLAUSE + SPACE)


@cache
def _ascii_table() -> bytes:
    return _table()[:128].astype(np.uint8).tobytes() * 2


@cache
def _table() -> NDArray[np.uint32]:
    table = np.arange(_PLANE, dtype=np.uint32)
    # Han and Hangul, most of the plane, fold to themselves.
    for code in (*range(0x3400), *range(0xF900, _PLANE)):
        table[code] = ord(_folded(chr(code)))
    return table


def _folded(character: str) -> str:
    if character in "\n" + MARKS.decode():
        return character
    if character in UNAMBIGUOUS_STOPS + SPACED_STOPS + ";；":
        return SENTENCE.decode()
    plain = unicodedata.normalize("NFKC", character).casefold()
    category = unicodedata.category(plain[0])
    # Japanese writes one word with and without the long-vowel mark.
    if category[0] in "ZC" or plain in "ー'’":
        return SPACE.decode()
    if category[0] in "PS":
        return CLAUSE.decode()
    return plain if len(plain) == 1 else character
