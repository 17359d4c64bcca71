"""Step 5: the body as a tree of paragraphs. A close comparison also needs its signs and clauses."""

import re
from array import array
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest, xxh32_intdigest

from famex_scrapy.duplicates import folding
from famex_scrapy.duplicates.folding import CLAUSE, MARKS, PARAGRAPH, SENTENCE, SPACE, letters_of

# A column for each paragraph, whose number is its place.
Tree = NDArray[np.uint32]

# k, in bytes: ten Chinese characters, or six English words. Shorter sentences recur by chance.
LONG_SENTENCE = 30
# m: an edit to a paragraph's other sentences leaves its feature as it was.
_SENTENCES_PER_FEATURE = 2
# Rows of sizes, of digests, and of digests without digits.
Clauses = NDArray[np.uint32]

# Aligning clauses is not linear, so all beyond this many count as one.
_MOST_CLAUSES = 400
_TO_CLAUSES = bytes.maketrans(PARAGRAPH + SENTENCE, CLAUSE * 2)
# A sign belongs to the clause before it, so that a cell with a tick changes its row.
_BREAK_BEFORE_SIGN = re.compile(b",(?<!,,),*+(?=[%s])" % re.escape(MARKS))


def paragraph_tree(folded: bytes) -> Tree:
    """Return two rows: each paragraph's size, whose share of all is its weight, and its feature."""
    paragraphs = folded.translate(None, CLAUSE + SPACE).split(PARAGRAPH)
    longest = map(_longest_sentences, paragraphs)
    return np.array([list(map(len, paragraphs)), list(map(xxh32_intdigest, longest))], np.uint32)


def _longest_sentences(paragraph: bytes) -> bytes:
    sentences = sorted(paragraph.split(SENTENCE), key=len, reverse=True)
    return b"".join(sentences[:_SENTENCES_PER_FEATURE])


def repeated_weight(tree: Tree, earlier: Tree) -> float:
    """Return the weight of the paragraphs of *tree* whose features the *earlier* tree has."""
    sizes, features = tree
    return float(sizes[np.isin(features, earlier[1])].sum() / max(1, sizes.sum()))


def long_sentences(folded: bytes) -> list[bytes]:
    """Return them longest first, with their spaces."""
    sentences = folded.replace(PARAGRAPH, SENTENCE).split(SENTENCE)
    return sorted([s for s in sentences if len(s) >= LONG_SENTENCE], key=len, reverse=True)


class StoredWording(NamedTuple):
    """The oldest records have no exact digest, and no signs in their clauses."""

    exact_digest: int | None
    paragraphs: Tree
    clauses: Clauses


class Wording:
    """Few bodies are ever compared closely, so each part is worked out when first asked."""

    def __init__(self, blocks: list[str], *, with_signs: bool = True) -> None:
        self.blocks, self._with_signs = blocks, with_signs

    @cached_property
    def _spelled(self) -> bytes:
        spelled = folding.fold(folding.spelled_out(self.blocks))
        return spelled if self._with_signs else spelled.translate(None, MARKS)

    @cached_property
    def exact_digest(self) -> int:
        """Of all letters and signs."""
        return xxh3_64_intdigest(letters_of(self._spelled))

    @cached_property
    def paragraphs(self) -> Tree:
        return paragraph_tree(self._spelled.translate(None, MARKS))

    @cached_property
    def clauses(self) -> Clauses:
        joined = _BREAK_BEFORE_SIGN.sub(b"", self._spelled.translate(_TO_CLAUSES, SPACE))
        *clauses, rest = joined.split(CLAUSE, _MOST_CLAUSES)
        clauses = list(filter(None, [*clauses, letters_of(rest)]))
        wordings = CLAUSE.join(clauses).translate(None, b"0123456789" + MARKS)
        digests = map(xxh32_intdigest, clauses + wordings.split(CLAUSE)[: len(clauses)])
        numbers = array("I", chain(map(len, clauses), digests))
        return np.frombuffer(numbers, np.uint32).reshape(3, -1)
