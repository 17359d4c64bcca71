"""Step 5: the body as a tree of paragraphs, each with a weight and its long sentences' digests."""

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh32_intdigest

from famex_scrapy.duplicates.folding import CLAUSE, PARAGRAPH, SENTENCE, SPACE

# A column for each paragraph, whose number is its place.
Tree = NDArray[np.uint32]

# k, in bytes: ten Chinese characters, or six English words. Shorter sentences recur by chance.
LONG_SENTENCE = 30
# m: an edit to a paragraph's other sentences leaves its feature as it was.
_SENTENCES_PER_FEATURE = 2


def paragraph_tree(folded: bytes) -> Tree:
    """Return two rows: each paragraph's size, whose share of all is its weight, and its feature."""
    paragraphs = folded.translate(None, CLAUSE + SPACE).split(PARAGRAPH)
    longest = [
        paragraph if SENTENCE not in paragraph else _longest_sentences(paragraph)
        for paragraph in paragraphs
    ]
    return np.array([list(map(len, paragraphs)), list(map(xxh32_intdigest, longest))], np.uint32)


def _longest_sentences(paragraph: bytes) -> bytes:
    sentences = paragraph.split(SENTENCE)
    sentences.sort(key=len, reverse=True)
    return b"".join(sentences[:_SENTENCES_PER_FEATURE])


def repeated_weight(tree: Tree, earlier: Tree) -> float:
    """Return the weight of the paragraphs of *tree* whose features the *earlier* tree has."""
    sizes, features = tree
    return float(sizes[np.isin(features, earlier[1])].sum() / max(1, sizes.sum()))


def long_sentences(folded: bytes) -> list[bytes]:
    """Return them longest first, with their spaces."""
    sentences = folded.replace(PARAGRAPH, SENTENCE).split(SENTENCE)
    return sorted([s for s in sentences if len(s) >= LONG_SENTENCE], key=len, reverse=True)
