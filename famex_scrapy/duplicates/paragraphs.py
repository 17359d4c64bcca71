"""Step 5: the body as a tree of paragraphs, each with a weight and its long sentences' digests."""

from collections.abc import Sequence
from typing import NamedTuple

from xxhash import xxh32_intdigest

from famex_scrapy.duplicates.folding import CLAUSE, PARAGRAPH, SENTENCE, SPACE

# k, in bytes: ten Chinese characters, or six English words. Shorter sentences recur by chance.
LONG_SENTENCE = 30
# m: an edit to a paragraph's other sentences leaves its feature as it was.
_SENTENCES_PER_FEATURE = 2


class Paragraph(NamedTuple):
    """Its number is its place in the list."""

    size: int  # its weight is its share of all sizes
    feature: int


def paragraph_tree(folded: bytes) -> list[Paragraph]:
    tree = []
    for paragraph in folded.translate(None, CLAUSE + SPACE).split(PARAGRAPH):
        sentences = paragraph.split(SENTENCE)
        if len(sentences) > 1:
            sentences.sort(key=len, reverse=True)
            paragraph_key = SENTENCE.join(filter(None, sentences[:_SENTENCES_PER_FEATURE]))
        else:
            paragraph_key = paragraph
        tree.append(Paragraph(len(paragraph), xxh32_intdigest(paragraph_key)))
    return tree


def repeated_weight(tree: Sequence[Sequence[int]], earlier: Sequence[Sequence[int]]) -> float:
    """Return the weight of the paragraphs of *tree* whose features the *earlier* tree has."""
    features = {feature for _, feature in earlier}
    repeated = sum(size for size, feature in tree if feature in features)
    return repeated / max(1, sum(size for size, _ in tree))


def long_sentences(folded: bytes) -> list[bytes]:
    """Return them longest first, with their spaces."""
    sentences = folded.replace(PARAGRAPH, SENTENCE).split(SENTENCE)
    return sorted([s for s in sentences if len(s) >= LONG_SENTENCE], key=len, reverse=True)
