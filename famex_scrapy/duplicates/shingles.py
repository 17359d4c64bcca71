"""Step 6: shingle similarity, and the length classes that bound it."""

from math import floor, log

import numpy as np
from numpy.typing import NDArray

Sketch = NDArray[np.uint32]

# In bytes: four Chinese characters, or two to three English words.
_SHINGLE_SIZE = 12
# The index keeps a body's smallest shingle hashes. Up to this many the similarity is exact;
# beyond, its standard error is at most 0.035.
_SKETCH_SIZE = 200
# Each class is this much longer than the one before.
_CLASS_RATIO = 1.2
_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)


def distinct_shingles(letters: bytes) -> Sketch:
    """Return the sorted hashes of the shingles that start at each character."""
    padded = letters.ljust(_SHINGLE_SIZE, b"\0")
    count = len(padded) - _SHINGLE_SIZE + 1
    heads = np.ndarray(count, "<u8", padded, 0, (1,)) * _MIXERS[0]
    tails = np.ndarray(count, "<u4", padded, 8, (1,))
    if not padded.isascii():
        starts = np.flatnonzero(np.frombuffer(padded, np.int8, count) >= -64)  # of characters
        heads, tails = heads.take(starts), tails.take(starts)
    hashes = ((((heads >> 29) ^ heads) + tails) * _MIXERS[1] >> 32).astype(np.uint32)
    return _sorted_distinct(hashes)


def sketch_of(shingles: Sketch) -> Sketch:
    return shingles[:_SKETCH_SIZE]


def similarity(one: Sketch, other: Sketch) -> float:
    """Return |A∩B| / |A∪B| over the range of hashes that both sketches cover."""
    both = np.concatenate([one, other])
    if covered := [sketch[-1] for sketch in (one, other) if len(sketch) == _SKETCH_SIZE]:
        both = both[both <= min(covered)]
    union = len(_sorted_distinct(both))
    return (len(both) - union) / union


def length_class(length: float) -> int:
    """*length* counts distinct shingles: the bound below doesn't hold for characters."""
    return floor(log(max(length, 1), _CLASS_RATIO))


def possible_classes(length: int, threshold: float) -> range:
    """Similarity is at most |A| / |B| for |A| ≤ |B|, so other classes can't reach *threshold*."""
    slack = 1 + 1e-9  # for rounding
    least, most = length * threshold / slack, length / threshold * slack
    return range(length_class(least), length_class(most) + 1)


def _sorted_distinct(hashes: Sketch) -> Sketch:
    hashes.sort()
    new = np.ones(len(hashes), bool)
    np.not_equal(hashes[1:], hashes[:-1], out=new[1:])
    return hashes[new]
