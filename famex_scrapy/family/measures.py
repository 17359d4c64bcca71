"""Measure a page's strings all at once: a Python loop over them costs more than parsing."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import compress, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh32_intdigest

from famex_scrapy.family.dictionary import LONGEST_KEY, Dictionary, masked_key
from famex_scrapy.family.forest import Floats
from famex_scrapy.page.sentences import ENDINGS, SPACED_STOPS, UNAMBIGUOUS_STOPS
from famex_scrapy.page.tree import Tree

Flags = NDArray[np.bool_]

# Enough of a date to count as one here, with its digits masked. page/dates.py reads dates.
_DATE_LIKE = re.compile(r"0(?:[-/.年]\s?0|,? \w{3,9}\.?,? 0|\w{0,2}, 0)")
# In bytes: shorter strings are labels and breadcrumbs.
_PHRASE_SIZE = 24
_STOP, _SPACED_STOP, _ENDING, _DIGIT, _BREAK = 1, 2, 4, 8, 16


@dataclass(frozen=True, slots=True)
class Measures:
    """Every list and array has one value for each string."""

    strings: list[str]
    keys: list[str]
    linked: Flags
    size: Floats
    stops: Floats
    closed: Flags  # it ends as a sentence does
    dated: Flags
    titled: Floats  # the share of the page's <title> that it is

    def count_in(self, dictionary: Dictionary) -> None:
        own = compress(zip(self.keys, self.size.tolist(), strict=True), (~self.linked).tolist())
        dictionary.count_unless_copy(self.keys, dict(own))

    def fingerprint(self) -> int:
        """A number that copies of a page share, whatever their links and counters."""
        is_phrase = ~self.linked & (self.closed | (self.size >= _PHRASE_SIZE))
        phrases = "\n".join(compress(self.keys, is_phrase.tolist()))
        return xxh32_intdigest(phrases.encode(errors="replace"))

    def commonness(self, dictionary: Dictionary) -> Floats:
        """Return for each string the share of the dictionary's other pages that hold it."""
        if dictionary.pages < 2:
            return np.zeros(len(self.keys))
        counts = np.fromiter(
            map(dictionary.counts.get, self.keys, repeat(1)), float, len(self.keys)
        )
        return (counts - 1) / (dictionary.pages - 1)


def measure(strings: list[str], linked: Flags, tree: Tree) -> Measures:
    """*strings* are not empty, and hold no NUL."""
    codes = np.frombuffer("\0".join([*strings, ""]).encode("utf-32-le", "replace"), np.uint32)
    ends = np.flatnonzero(codes == 0)
    starts = np.concatenate([[0], ends[:-1] + 1])
    lengths = ends - starts
    kinds_of, sizes_of = _tables()
    kinds = kinds_of.take(codes, mode="clip")
    stop_at = np.flatnonzero(kinds & (_STOP | _SPACED_STOP))
    stop_at = stop_at[((kinds[stop_at] & _STOP) | (kinds[stop_at + 1] & _BREAK)) > 0]
    unlinked = ~linked
    closed = (kinds[ends - 1] & _ENDING > 0) & unlinked
    has_digits = np.bitwise_or.reduceat(kinds, starts) & _DIGIT > 0

    keys = strings.copy()
    dated = np.zeros(len(strings), bool)
    for at in np.flatnonzero(lengths > LONGEST_KEY).tolist():
        keys[at] = masked_key(strings[at])
    for at in np.flatnonzero(has_digits & unlinked & ~closed & (lengths <= LONGEST_KEY)).tolist():
        key = keys[at] = masked_key(strings[at])
        dated[at] = _DATE_LIKE.search(key) is not None

    stated = tree.meta.get("og:title", "")
    in_title = flags(f"{tree.title}\0{stated}".__contains__, strings) & (lengths > 1)
    return Measures(
        strings=strings,
        keys=keys,
        linked=linked,
        size=np.add.reduceat(sizes_of.take(codes, mode="clip"), starts, dtype=np.int32).astype(
            float
        ),
        stops=np.bincount(ends.searchsorted(stop_at), minlength=len(strings)) * unlinked * 1.0,
        closed=closed,
        dated=dated,
        titled=np.minimum(in_title * lengths / max(1, len(stated or tree.title)), 1),
    )


def flags(test: Any, strings: list[str]) -> Flags:
    return np.fromiter(map(test, strings), bool, len(strings))


@cache
def _tables() -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """Return each character's kind and its size in UTF-8, as far as the basic plane goes."""
    kinds = np.zeros(0x10000, np.uint8)
    kinds[0x2E80:0xA000] = _BREAK
    kinds[0x0E00:0x0F00] = _SPACED_STOP  # in Thai and Lao, a space ends the sentence
    for kind, characters in (
        (_STOP, UNAMBIGUOUS_STOPS),
        (_SPACED_STOP, SPACED_STOPS),
        (_ENDING, ENDINGS),
        (_DIGIT, "0123456789０１２３４５６７８９"),
        (_BREAK, "\0 \t\n\xa0\"'”’)»"),
    ):
        kinds[list(map(ord, characters))] |= kind
    sizes = np.full(0x10000, 3, np.uint8)
    sizes[:0x800], sizes[:0x80], sizes[0] = 2, 1, 0
    return kinds, sizes
