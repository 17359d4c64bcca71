"""Fold text so that width, case, spacing, the kind of punctuation and credit lines don't count."""

import re
import unicodedata
from functools import cache

import numpy as np
from numpy.typing import NDArray

from famex_scrapy.duplicates.notation import MARKS
from famex_scrapy.page.sentences import SPACED_STOPS, UNAMBIGUOUS_STOPS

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
    codes = np.frombuffer(
        unicodedata.normalize("NFC", text).encode("utf-32-le", "replace"), np.uint32
    )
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
