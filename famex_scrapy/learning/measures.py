"""Measure many texts at once: a Python loop over their characters costs more than parsing."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from famex_scrapy.learning import Flags, Floats
from famex_scrapy.page.text import ENDINGS, SPACED_STOPS, UNAMBIGUOUS_STOPS

# The bits of a character's kind. A spaced stop ends a sentence only before a break.
_STOP, _SPACED_STOP, _ENDING, _DIGIT, _BREAK, _CAPITAL, _COMMA, _COLON = (1 << n for n in range(8))
# In characters, each of which takes about 20 bytes here.
_LONGEST_AT_ONCE = 2_000_000


class TextMeasures(NamedTuple):
    """Each array has one value for each text."""

    length: Floats  # in characters
    size: Floats  # in UTF-8 bytes
    stops: Floats  # how many sentences end in it
    closed: Flags  # it ends as a sentence does
    digits: Floats
    capitals: Floats
    commas: Floats
    colons: Floats  # and the bars that part a line's fields


def measure(texts: list[str]) -> TextMeasures:
    """*texts* are not empty, and hold no NUL."""
    joined = "\0".join([*texts, ""])
    if len(joined) > _LONGEST_AT_ONCE and len(texts) > 1:
        del joined
        halves = map(measure, (texts[: len(texts) // 2], texts[len(texts) // 2 :]))
        return TextMeasures(*map(np.concatenate, zip(*halves, strict=True)))
    # No verdict depends on what a single block has beyond this length.
    joined = joined if len(joined) <= _LONGEST_AT_ONCE else f"{joined[:_LONGEST_AT_ONCE]}\0"
    codes = np.frombuffer(joined.encode("utf-32-le", "replace"), np.uint32)
    ends = np.flatnonzero(codes == 0)
    starts = np.concatenate([[0], ends[:-1] + 1])
    kinds_of, sizes_of = _character_tables()
    kinds = kinds_of.take(codes, mode="clip")
    stop_at = np.flatnonzero(kinds & (_STOP | _SPACED_STOP))
    stop_at = stop_at[((kinds[stop_at] & _STOP) | (kinds[stop_at + 1] & _BREAK)) > 0]
    sizes = np.add.reduceat(sizes_of.take(codes, mode="clip"), starts, dtype=np.int32)

    stops = np.bincount(ends.searchsorted(stop_at), minlength=len(texts))
    counted = (_DIGIT, _CAPITAL, _COMMA, _COLON)
    counts = (np.add.reduceat(kinds & kind, starts, dtype=np.int32) / kind for kind in counted)
    closed = kinds[ends - 1] & _ENDING > 0
    return TextMeasures((ends - starts) * 1.0, sizes * 1.0, stops.astype(float), closed, *counts)


@cache
def _character_tables() -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """Return each character's kind and its size in UTF-8, as far as the basic plane goes."""
    kinds = np.zeros(0x10000, np.uint8)
    kinds[0x2E80:0xA000] = _BREAK
    kinds[0x0E00:0x0F00] = _SPACED_STOP  # in Thai and Lao, a space ends the sentence
    for kind, characters in (
        (_STOP, UNAMBIGUOUS_STOPS),
        (_SPACED_STOP, SPACED_STOPS),
        (_ENDING, ENDINGS),
        (_DIGIT, "0123456789０１２３４５６７８９"),
        (_CAPITAL, "".join(filter(str.isupper, map(chr, range(0x500))))),
        (_COMMA, ",，、،;；"),
        (_COLON, ":：|｜·•/>"),
        (_BREAK, "\0 \t\n\xa0\"'”’)»"),
    ):
        kinds[list(map(ord, characters))] |= kind
    sizes = np.full(0x10000, 3, np.uint8)
    sizes[:0x800], sizes[:0x80], sizes[0] = 2, 1, 0
    return kinds, sizes
