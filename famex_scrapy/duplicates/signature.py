"""A signature: what the index keeps of a body.

A store that lasts gets digests, and no text but the headline. A temporary one gets the text
instead of its wording's digests, which then needn't be worked out for most bodies.
"""

import json
import struct
from typing import NamedTuple, Self

import numpy as np
from xxhash import xxh3_64_intdigest, xxh32_digest, xxh32_intdigest

from famex_scrapy.duplicates.folding import MARKS, fold, letters_of, spelled_out
from famex_scrapy.duplicates.paragraphs import StoredWording, Wording
from famex_scrapy.duplicates.shingles import Sketch, distinct_shingles, sketch_of
from famex_scrapy.page.links import Link

_LONGEST_HEADLINE = 200
# In bytes: a longer text would take much more room than its digests.
_LONGEST_KEPT = 200_000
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


class Signature(NamedTuple):
    url: str
    headline: str  # folded
    is_notice: bool  # dated or official, so that a changed word makes another document
    files: int  # a digest of the attachments' labels
    digest: int  # of all letters
    size: int  # in bytes
    length: int  # in distinct shingles
    sketch: Sketch
    wording: Wording | StoredWording
    # The oldest records have neither of these.
    exact_headline: int | None = None  # a digest of its letters and signs
    file_paths: int | None = None  # a digest of where the attachments lie on their site

    @property
    def is_unsigned(self) -> bool:
        return self.exact_headline is None

    def is_same(self, other: Signature) -> bool:
        same_letters = (self[:7], self[-2:]) == (other[:7], other[-2:])
        return same_letters and self.wording.exact_digest == other.wording.exact_digest

    def to_bytes(self, *, lasting: bool) -> bytes:
        wording, numbers, text = self.wording, [self.sketch], b""
        if isinstance(wording, Wording) and not lasting and self.size <= _LONGEST_KEPT:
            paragraphs, exact_digest = None, None
            text = "\0".join(wording.blocks).encode(errors="replace")
        else:
            paragraphs, exact_digest = len(wording.paragraphs[0]), wording.exact_digest
            numbers += [wording.paragraphs.ravel(), wording.clauses.ravel()]
        scalars = [*self[:7], len(self.sketch), paragraphs, exact_digest, *self[-2:]]
        head = json.dumps(scalars).encode()
        arrays = [part.astype(_NUMBER, copy=False).tobytes() for part in numbers]
        record = b"".join([_HEAD_SIZE.pack(len(head)), head, *arrays, text])
        return record + xxh32_digest(record)

    @classmethod
    def from_bytes(cls, record: bytes) -> Self | None:
        """Return nothing if the *record* is damaged."""
        try:
            start = _HEAD_SIZE.size + _HEAD_SIZE.unpack_from(record)[0]
            head = json.loads(record[_HEAD_SIZE.size : start])
            hashes, paragraphs, *newer = head[7:]
            if newer:
                record, checksum = record[:-_CHECKSUM_SIZE], record[-_CHECKSUM_SIZE:]
                if checksum != xxh32_digest(record):
                    return None
            exact_digest, *newer = newer or [None]
            sketch = np.frombuffer(record, _NUMBER, hashes, start)
            rest = record[start + sketch.nbytes :]
            wording: Wording | StoredWording
            if paragraphs is None:
                wording = Wording(rest.decode().split("\0"))
            else:
                tree, clauses = np.split(np.frombuffer(rest, _NUMBER), [2 * paragraphs])
                wording = StoredWording(exact_digest, tree.reshape(2, -1), clauses.reshape(3, -1))
            return cls._make([*head[:7], sketch, wording, *(newer or [None, None])])
        except TypeError, ValueError, struct.error:
            return None


def sign(text: Text, blocks: list[str], folded: bytes, *, is_notice: bool) -> Signature:
    """*blocks* are those of the *text* that count, and *folded* is their folding."""
    letters = letters_of(folded)
    shingles = distinct_shingles(letters)
    headline = letters_of(fold(spelled_out([(text.title or "")[:_LONGEST_HEADLINE]])))
    files = file_paths = 0
    if text.attachments:
        labels = "\n".join(link["label"] for link in text.attachments)
        paths = (link["url"].split("/", 3)[-1].partition(";")[0] for link in text.attachments)
        files = xxh32_intdigest(letters_of(fold(labels)))
        file_paths = xxh32_intdigest("\n".join(paths).encode())
    return Signature(
        url=text.url,
        headline=headline.translate(None, MARKS).decode(),
        is_notice=is_notice,
        files=files,
        digest=xxh3_64_intdigest(letters),
        size=len(letters),
        length=len(shingles),
        sketch=sketch_of(shingles),
        wording=Wording(blocks),
        exact_headline=xxh32_intdigest(headline),
        file_paths=file_paths,
    )
