"""Step 7: find a body's original by feature code and length class, or enter it as one."""

from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from famex_scrapy.duplicates.comparison import SHORT_BODY, is_copy, looks_like_notice
from famex_scrapy.duplicates.folding import fold, letters_of, without_credits
from famex_scrapy.duplicates.keywords import Keywords
from famex_scrapy.duplicates.paragraphs import long_sentences
from famex_scrapy.duplicates.shingles import length_class, possible_classes, similarity
from famex_scrapy.duplicates.signature import Signature, sign
from famex_scrapy.store.base import Entry, Store

# Key sentences are among a body's longest, so looking up this many of a copy's finds them.
_SENTENCES_LOOKED_UP = 24
# Of many similar bodies, only the most similar are aligned clause by clause.
_MOST_ALIGNED = 3


class Text(NamedTuple):
    """What is compared of a page."""

    url: str
    blocks: list[str]
    title: str | None = None
    published: str | None = None
    files: list[str] | None = None


class Original(NamedTuple):
    url: str
    similarity: float


class DuplicateIndex:
    """Only originals are entered, so a mark never points to a copy."""

    def __init__(self, store: Store, threshold: float) -> None:
        self._store, self._threshold = store, threshold
        self._keywords = Keywords()
        self.comparisons = 0

    def original_of(self, text: Text) -> Original | None:
        folded = fold(without_credits(text.blocks))
        title = text.title or ""
        is_notice = bool(text.published) or looks_like_notice(title, text.blocks)
        new = sign(text.url, folded, title, text.files or [], is_notice=is_notice)
        if not new.size:
            return None
        sentences = long_sentences(folded)[:_SENTENCES_LOOKED_UP] if new.size >= SHORT_BODY else []
        keys = {sentence: _key(letters_of(sentence)) for sentence in sentences}
        whole_keys = _whole_keys(new)
        original = None

        def decide(records: list[bytes]) -> Entry | None:
            nonlocal original
            earlier = [Signature.from_bytes(record) for record in records]
            if any(old.url == new.url and old.digest == new.digest for old in earlier):
                original = None
                return None
            original = self._best(new, earlier)
            if original and original.url != new.url:
                return None
            original = None  # a page that has changed is entered again, and is no copy of itself
            code = [keys[sentence] for sentence in self._keywords.key_sentences(sentences)]
            return Entry(new.to_bytes(), whole_keys + code, length_class(new.length))

        classes = possible_classes(new.length, self._threshold)
        self._store.search_and_add([*whole_keys, *keys.values()], classes, decide)
        return original

    def _best(self, new: Signature, earlier: list[Signature]) -> Original | None:
        self.comparisons += len(earlier)
        scored = [(_similarity(new, old), old) for old in earlier]
        scored.sort(key=lambda pair: (pair[1].headline != new.headline, -pair[0]))
        similar = [pair for pair in scored if pair[0] >= self._threshold]
        for score, old in similar[:_MOST_ALIGNED]:
            if is_copy(new, old, score):
                return Original(old.url, score)
        return None


def _similarity(new: Signature, old: Signature) -> float:
    """Only equal bodies reach 1, even where their sketches can't tell them apart."""
    if new.digest == old.digest:
        return 1.0
    return min(round(similarity(new.sketch, old.sketch), 3), 0.999)


def _whole_keys(new: Signature) -> list[int]:
    """These find a copy whose sentences thousands share, or whose sentences were all edited."""
    body, headline = new.digest.to_bytes(8), new.headline.encode()
    if new.size < SHORT_BODY:
        return [_key(body), _key(body + headline)]
    return [_key(body), _key(b"\n" + headline)] if headline else [_key(body)]


def _key(data: bytes) -> int:
    return xxh3_64_intdigest(data) >> 9
