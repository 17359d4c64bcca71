"""A signature: what the index keeps of a body. It holds digests, and no text but the headline."""

import json
import re
import struct
from array import array
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest, xxh32_digest, xxh32_intdigest

from famex_scrapy.duplicates.folding import CLAUSE, PARAGRAPH, SENTENCE, SPACE, fold, letters_of
from famex_scrapy.duplicates.notation import MARKS, spelled_out
from famex_scrapy.duplicates.paragraphs import Tree, paragraph_tree
from famex_scrapy.duplicates.shingles import Sketch, distinct_shingles, sketch_of
from famex_scrapy.page.links import Link

# Aligning clauses is not linear, so all beyond this many count as one.
_MOST_CLAUSES = 400
_TO_CLAUSES = bytes.maketrans(PARAGRAPH + SENTENCE, CLAUSE * 2)
# A sign belongs to the clause before it, so that a cell with a tick changes its row.
_BREAK_BEFORE_SIGN = re.compile(b",(?<!,,),*+(?=[%s])" % re.escape(MARKS))
_LONGEST_HEADLINE = 200
_HEAD_SIZE = struct.Struct("<I")
_CHECKSUM_SIZE = 4
_NUMBER = np.dtype("<u4")


class Text(NamedTuple):
    """What is compared of a page."""

    url: str
    blocks: list[str]
    title: str | None = None
    published: str | None = None
    attachments: list[Link] | None = None


@dataclass(frozen=True, slots=True)
class Signature:
    url: str
    headline: str  # folded
    is_notice: bool  # dated or official, so that a changed word makes another document
    files: int  # a digest of the attachments' labels
    digest: int  # of all letters
    size: int  # in bytes
    length: int  # in distinct shingles
    sketch: Sketch
    paragraphs: Tree
    clauses: NDArray[np.uint32]  # rows of sizes, of digests, and of digests without digits
    # The oldest records have none of these, and no signs in their clauses.
    exact_digest: int | None = None  # of all letters and signs
    exact_headline: int | None = None  # the same digest of the headline
    file_paths: int | None = None  # a digest of where the attachments lie on their site

    def to_bytes(self) -> bytes:
        scalars = [self.url, self.headline, self.is_notice, self.files, self.digest, self.size]
        lengths = [self.length, len(self.sketch), len(self.paragraphs[0])]
        newer = [self.exact_digest, self.exact_headline, self.file_paths]
        head = json.dumps([*scalars, *lengths, *newer]).encode()
        numbers = np.concatenate([self.sketch, self.paragraphs.ravel(), self.clauses.ravel()])
        record = _HEAD_SIZE.pack(len(head)) + head + numbers.astype(_NUMBER).tobytes()
        return record + xxh32_digest(record)

    @classmethod
    def from_bytes(cls, record: bytes) -> Self | None:
        """Return nothing if the *record* is damaged."""
        try:
            end = _HEAD_SIZE.size + _HEAD_SIZE.unpack_from(record)[0]
            head = json.loads(record[_HEAD_SIZE.size : end])
            url, headline, is_notice, files, digest, size, length, hashes, paragraphs, *newer = head
            if newer:
                record, checksum = record[:-_CHECKSUM_SIZE], record[-_CHECKSUM_SIZE:]
                if checksum != xxh32_digest(record):
                    return None
            sketch, tree, clauses = np.split(
                np.frombuffer(record[end:], _NUMBER), [hashes, hashes + 2 * paragraphs]
            )
            arrays = sketch, tree.reshape(2, -1), clauses.reshape(3, -1)
            return cls(url, headline, is_notice, files, digest, size, length, *arrays, *newer)
        except (TypeError, ValueError, struct.error):
            return None


def sign(text: Text, spelled: bytes, *, is_notice: bool) -> Signature:
    """*spelled* is the folded body, with its signs spelled out."""
    folded = spelled.translate(None, MARKS)
    letters = letters_of(folded)
    shingles = distinct_shingles(letters)
    headline = letters_of(fold(spelled_out([(text.title or "")[:_LONGEST_HEADLINE]])))
    files = text.attachments or []
    labels = "\n".join(link["label"] for link in files)
    paths = "\n".join(link["url"].split("/", 3)[-1].partition(";")[0] for link in files)
    return Signature(
        url=text.url,
        headline=headline.translate(None, MARKS).decode(),
        is_notice=is_notice,
        files=xxh32_intdigest(letters_of(fold(labels))) if files else 0,
        digest=xxh3_64_intdigest(letters),
        size=len(letters),
        length=len(shingles),
        sketch=sketch_of(shingles),
        paragraphs=paragraph_tree(folded),
        clauses=_clauses(spelled),
        exact_digest=xxh3_64_intdigest(letters_of(spelled)),
        exact_headline=xxh32_intdigest(headline),
        file_paths=xxh32_intdigest(paths.encode()) if files else 0,
    )


def _clauses(spelled: bytes) -> NDArray[np.uint32]:
    joined = _BREAK_BEFORE_SIGN.sub(b"", spelled.translate(_TO_CLAUSES, SPACE))
    *clauses, rest = joined.split(CLAUSE, _MOST_CLAUSES)
    clauses = list(filter(None, [*clauses, letters_of(rest)]))
    wordings = CLAUSE.join(clauses).translate(None, b"0123456789" + MARKS)
    digests = map(xxh32_intdigest, clauses + wordings.split(CLAUSE)[: len(clauses)])
    return np.frombuffer(array("I", chain(map(len, clauses), digests)), np.uint32).reshape(3, -1)
