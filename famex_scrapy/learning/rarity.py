"""Count a page in its site's dictionary, and ask the dictionary which of its text is its own."""

from itertools import compress, repeat
from typing import NamedTuple

import numpy as np
from xxhash import xxh32_intdigest

from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.learning import Floats
from famex_scrapy.learning.table import BlockTable
from famex_scrapy.page.text import name_key

# Of a longer page only the two ends are counted, where its boilerplate is. Its middle would push
# every other page out of the dictionary.
_MOST_COUNTED = 1600
# Unrelated pages share a few strings by chance, such as "Home". Pages of one layout share more.
_CHANCE_STRINGS = 3
# In bytes: shorter strings are labels and breadcrumbs.
_PHRASE_SIZE = 24


class Rarity(NamedTuple):
    """Each array has one value for each block."""

    peers: int  # how many counted pages have this page's boilerplate, itself included
    counts: Floats  # on how many pages it stands
    common: Floats  # the share of the other peers that have it
    own: Floats  # how many of its bytes are rare and in no link


def count_page(table: BlockTable, dictionary: Dictionary) -> None:
    unlinked = table.measures.size * (1 - table.linked)
    own = dict(compress(zip(table.keys, unlinked.tolist(), strict=True), (unlinked > 0).tolist()))
    names = dict.fromkeys(name for step in set(table.outline.steps) for name in step.names)
    keys = [*_ends(table.keys), *_ends(table.other_keys), *map(name_key, _ends(sorted(names)))]
    dictionary.count_unless_copy(keys, own)


def rarity_of(table: BlockTable, dictionary: Dictionary) -> Rarity:
    counts = np.fromiter(map(dictionary.counts.get, table.keys, repeat(1)), float, len(table.keys))
    distinct = np.sort(counts[table.is_first])
    peers = int(distinct[max(-len(distinct), -1 - _CHANCE_STRINGS)])
    common = np.minimum((counts - 1) / max(1, peers - 1), 1)
    # One other page with the same string already tells against it.
    own = table.measures.size * (1 - table.linked) * (1 - np.sqrt(common)) ** 2
    return Rarity(peers, counts, common, own)


def fingerprint(table: BlockTable) -> int:
    """Return a number that copies of a page share, whatever their links and counters."""
    measures = table.measures
    is_phrase = (table.linked < 0.5) & (measures.closed | (measures.size >= _PHRASE_SIZE))
    phrases = "\n".join(compress(table.keys, is_phrase.tolist()))
    return xxh32_intdigest(phrases.encode(errors="replace"))


def _ends(keys: list[str]) -> list[str]:
    half = _MOST_COUNTED // 2
    return keys if len(keys) <= _MOST_COUNTED else keys[:half] + keys[-half:]
