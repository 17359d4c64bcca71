"""What ends a sentence, in any script."""

import re
from collections.abc import Sequence

# Chinese, Devanagari, Arabic and Urdu, Armenian, Ethiopic, Myanmar, Khmer, Tibetan.
UNAMBIGUOUS_STOPS = "。！？｡．।॥؟۔։።။។།"
# These end a sentence only before a space: not in "3.14" or "example.org".
SPACED_STOPS = ".!?"
_FULL_STOP = re.compile(
    rf"[{UNAMBIGUOUS_STOPS}]|[{SPACED_STOPS}](?![^\s\"'”’)»\u2e80-\u9fff])"
    # Thai and Lao have no full stop: a space ends the sentence.
    r"| (?<=[\u0e00-\u0eff] )(?=[\u0e00-\u0eff])"
)
ENDINGS = UNAMBIGUOUS_STOPS + SPACED_STOPS + '"”」…'
_ENDING_SET = frozenset(ENDINGS)


def count_full_stops(text: str) -> int:
    return len(_FULL_STOP.findall(text))


def ends_sentence(text: str) -> bool:
    return text[-1:] in _ENDING_SET


def rough_size(blocks: Sequence[str]) -> int:
    """Estimate the `size_of` many blocks from the start of the longest."""
    sample = max(blocks, key=len, default="")[:200]
    return sum(map(len, blocks)) * size_of(sample) // (len(sample) or 1)


def size_of(text: str) -> int:
    """Measure text in UTF-8 bytes, by which a Chinese character says as much as three letters."""
    return len(text.encode(errors="replace"))
