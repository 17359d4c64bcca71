"""A signature: what the index keeps of a body. It holds digests, and no text but the headline."""

import json
import struct
from array import array
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest, xxh32_intdigest

from famex_scrapy.duplicates.folding import CLAUSE, PARAGRAPH, SENTENCE, SPACE, fold, letters_of
from famex_scrapy.duplicates.paragraphs import Tree, paragraph_tree
from famex_scrapy.duplicates.shingles import Sketch, distinct_shingles, sketch_of

# Aligning clauses is not linear, so all beyond this many count as one.
_MOST_CLAUSES = 400
_TO_CLAUSES = bytes.maketrans(PARAGRAPH + SENTENCE, CLAUSE * 2)
_LONGEST_HEADLINE = 200
_HEAD_SIZE = struct.Struct("<I")
_NUMBER = np.dtype("<u4")


@dataclass(frozen=True, slots=True)
class Signature:
    url: str
    headline: str  # folded
    is_notice: bool  # dated or official, so that a changed word makes another document
    files: int  # a digest of the attachments' names
    digest: int  # of all letters
    size: int  # in bytes
    length: int  # in distinct shingles
    sketch: Sketch
    paragraphs: Tree
    clauses: NDArray[np.uint32]  # rows of sizes, of digests, and of digests without digits

    def to_bytes(self) -> bytes:
        scalars = [self.url, self.headline, self.is_notice, self.files, self.digest, self.size]
        head = json.dumps(
            [*scalars, self.length, len(self.sketch), len(self.paragraphs[0])]
        ).encode()
        numbers = np.concatenate([self.sketch, self.paragraphs.ravel(), self.clauses.ravel()])
        return _HEAD_SIZE.pack(len(head)) + head + numbers.astype(_NUMBER).tobytes()

    @classmethod
    def from_bytes(cls, record: bytes) -> Self:
        end = _HEAD_SIZE.size + _HEAD_SIZE.unpack_from(record)[0]
        url, headline, is_notice, files, digest, size, length, hashes, paragraphs = json.loads(
            record[_HEAD_SIZE.size : end]
        )
        numbers = np.frombuffer(record[end:], _NUMBER)
        clauses_start = hashes + 2 * paragraphs
        return cls(
            url,
            headline,
            is_notice,
            files,
            digest,
            size,
            length,
            numbers[:hashes],
            numbers[hashes:clauses_start].reshape(2, -1),
            numbers[clauses_start:].reshape(3, -1),
        )


def sign(url: str, folded: bytes, title: str, files: list[str], *, is_notice: bool) -> Signature:
    letters = letters_of(folded)
    shingles = distinct_shingles(letters)
    return Signature(
        url=url,
        headline=letters_of(fold([title[:_LONGEST_HEADLINE]])).decode(),
        is_notice=is_notice,
        files=xxh32_intdigest(letters_of(fold(files))) if files else 0,
        digest=xxh3_64_intdigest(letters),
        size=len(letters),
        length=len(shingles),
        sketch=sketch_of(shingles),
        paragraphs=paragraph_tree(folded),
        clauses=_clauses(folded),
    )


def _clauses(folded: bytes) -> NDArray[np.uint32]:
    *clauses, rest = folded.translate(_TO_CLAUSES, SPACE).split(CLAUSE, _MOST_CLAUSES)
    clauses = list(filter(None, [*clauses, letters_of(rest)]))
    wordings = CLAUSE.join(clauses).translate(None, b"0123456789").split(CLAUSE)[: len(clauses)]
    rows = chain(map(len, clauses), map(xxh32_intdigest, clauses + wordings))
    return np.frombuffer(array("I", rows), np.uint32).reshape(3, -1)
