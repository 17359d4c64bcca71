"""Step 7: find a body's original by feature code and length class, or enter it as one."""

from collections import OrderedDict
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from famex_scrapy.duplicates.comparison import SHORT_BODY, is_copy, looks_like_notice
from famex_scrapy.duplicates.folding import CLAUSE, SENTENCE, SPACE, fold, without_credits
from famex_scrapy.duplicates.keywords import Keywords
from famex_scrapy.duplicates.paragraphs import Wording, long_sentences
from famex_scrapy.duplicates.shingles import length_class, possible_classes, similarity
from famex_scrapy.duplicates.signature import Signature, Text, sign
from famex_scrapy.page.urls import page_key
from famex_scrapy.store.base import Entry, Store

# Key sentences are among a body's longest, so looking up this many of a copy's finds them.
_SENTENCES_LOOKED_UP = 24
# Of many similar bodies, only the most similar are aligned clause by clause.
_MOST_ALIGNED = 3
_LONGEST_COMPARED = 2_000_000
_RECENT_URLS = 50_000


class Original(NamedTuple):
    url: str
    similarity: float


class DuplicateIndex:
    """Only each page's latest body is entered, and only an original: marks point to no others."""

    def __init__(self, store: Store, threshold: float) -> None:
        self._store, self._threshold = store, threshold
        self._keywords = Keywords()
        self._recent: OrderedDict[int, None] = OrderedDict()  # the hashes of this run's URLs
        self.comparisons = 0

    def original_of(self, text: Text) -> Original | None:
        blocks = _shortened(without_credits(text.blocks))
        folded = fold("\n".join(blocks))
        is_notice = bool(text.published) or looks_like_notice(text.title or "", text.blocks)
        new = sign(text, blocks, folded, is_notice=is_notice)
        if not new.size:
            self.retire(text.url)
            return None
        sentences = long_sentences(folded)[:_SENTENCES_LOOKED_UP] if new.size >= SHORT_BODY else []
        letters = SENTENCE.join(sentences).translate(None, CLAUSE + SPACE).split(SENTENCE)
        keys = dict(zip(sentences, map(_key, letters), strict=False))
        whole_keys = _whole_keys(new)
        original = None

        def decide(own_record: bytes | None, records: list[bytes]) -> Entry | bytes | None:
            nonlocal original
            original, own = None, Signature.from_bytes(own_record) if own_record else None
            # Under another scheme it is the same page, unless this run has met both addresses.
            if own and own.url != new.url and hash(own.url) in self._recent:
                if original := self._best(new, [own], blocks):
                    return own_record
            if not (own and own.digest == new.digest and own.headline == new.headline):
                earlier = list(filter(None, map(Signature.from_bytes, records)))
                if original := self._best(new, earlier, blocks):
                    return None
            if own and own.is_same(new):
                return own_record
            code = [keys[sentence] for sentence in self._keywords.key_sentences(sentences)]
            record = new.to_bytes(lasting=self._store.lasting)
            return Entry(record, whole_keys + code, length_class(new.length))

        wanted = [*whole_keys, *keys.values()]
        classes = possible_classes(new.length, self._threshold)
        self._store.search_and_enter(page_key(text.url), wanted, classes, decide)
        self._recent[hash(text.url)] = None
        if len(self._recent) > _RECENT_URLS:
            self._recent.popitem(last=False)
        return original

    def retire(self, url: str) -> None:
        """The page has no body any more, so it is nobody's original."""
        self._store.search_and_enter(page_key(url), [], range(1), lambda *_: None)

    def _best(self, new: Signature, earlier: list[Signature], blocks: list[str]) -> Original | None:
        """The oldest records know no signs, so they are compared with a signature without them."""
        self.comparisons += len(earlier)
        # Redis may have evicted what told the page's own record from the others.
        scored = [(_similarity(new, old), old) for old in earlier if old.url != new.url]
        scored.sort(key=lambda pair: (pair[1].headline != new.headline, -pair[0]))
        similar = [pair for pair in scored if pair[0] >= self._threshold]
        for score, old in similar[:_MOST_ALIGNED]:
            wording = Wording(blocks, with_signs=False) if old.is_unsigned else new.wording
            if is_copy(new._replace(wording=wording), old, score):
                return Original(old.url, score)
        return None


def matches_unsigned_record(store: Store, text: Text) -> bool | None:
    """The oldest stores know a page only by a record without signs. Compare *text* with that.

    Return nothing if the page has no such record.
    """
    records = []

    def read(own_record: bytes | None, _: list[bytes]) -> bytes | None:
        records.append(own_record)
        return own_record

    store.search_and_enter(page_key(text.url), [], range(1), read)
    old = Signature.from_bytes(records[-1]) if records and records[-1] else None
    if old is None or not old.is_unsigned:
        return None
    blocks = _shortened(without_credits(text.blocks))
    new = sign(text, blocks, fold("\n".join(blocks)), is_notice=False)
    same_headline = new.headline in old.headline or old.headline in new.headline
    return same_headline and (new.digest, new.files) == (old.digest, old.files)


def _shortened(blocks: list[str]) -> list[str]:
    """Let a digest stand for the rest of a body of book length, whose shingles take gigabytes."""
    if sum(map(len, blocks)) <= _LONGEST_COMPARED:
        return blocks
    text = "\n".join(blocks)
    return [text[:_LONGEST_COMPARED], str(_key(text.encode(errors="replace")))]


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
