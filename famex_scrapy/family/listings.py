"""Tell a listing, which mainly points to other pages, from a page with content of its own."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

import numpy as np

from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.family.forest import Floats, forest
from famex_scrapy.family.sample import Sample

# In bytes: a link label this long is a headline rather than a menu item.
_HEADLINE_SIZE = 27
_INDEX_FILE = re.compile(r"(?:index|default|list|main)[^/]*$|/$|^$", re.I)
_INDEX_WORD = re.compile(r"list|categor|tag|archive|page[/=_-]?\d|column|channel|search|author", re.I)
_SERIAL = re.compile(r"\d+")
_PAGER = re.compile(r"下一?页|下一?頁|尾页|末页|次へ|다음|next(?: page)?\W*$|older|共\s*0\s*[条页]", re.I)


def listing_probabilities(samples: Sequence[Sample], dictionary: Dictionary) -> Floats:
    rows = [listing_features(sample, dictionary) for sample in samples]
    return forest("listing").probabilities({name: [row[name] for row in rows] for name in rows[0]})


def listing_features(sample: Sample, dictionary: Dictionary) -> dict[str, float]:
    size, linked = sample.size, sample.linked
    rarity = 1 - np.sqrt(sample.commonness(dictionary))
    own = size * rarity * (1 - linked)
    prose = own * (sample.stops > 0)
    pointers = linked * (size >= _HEADLINE_SIZE) * rarity
    # The longest stretch of text that no headline link interrupts: teasers make short ones.
    stretches = np.bincount(np.cumsum(pointers > 0), own, 1)
    after_link = np.append(0, linked)[:-1]
    title_match = sample.titled * rarity * (1 - linked)
    tree = sample.outline.tree
    address = urlsplit(sample.url)
    path = address.path + (address.query and f"?{address.query}")
    own_size, link_size = own.sum(), (size * rarity * linked).sum()
    return {
        "family_pages": min(dictionary.pages, 5),
        "own_size": own_size,
        "prose_size": prose.sum(),
        "longest_prose": prose.max(initial=0),
        "stops": sample.stops @ rarity,
        "closed": sample.closed @ rarity,
        "link_size": link_size,
        "link_share": link_size / (link_size + own_size + 1),
        "links": linked @ rarity,
        "pointers": pointers.sum(),
        "size_per_pointer": own_size / (pointers.sum() + 1),
        "longest_stretch": stretches.max(),
        "stretch_share": stretches.max() / (own_size + 1),
        "linked_headings": (sample.heading * linked) @ rarity,
        "plain_headings": (sample.heading * (1 - linked)) @ rarity,
        "dates": sample.dated.sum(),
        "dates_after_links": sample.dated @ after_link,
        "title_match": title_match.max(initial=0),
        "title_match_size": (size * (title_match > 0)).max(initial=0),
        "title_in_link": (sample.titled * linked).max(initial=0),
        "described": sample.described @ rarity,
        "says_article": tree.meta.get("og:type") == "article" or "articletitle" in tree.meta,
        "pager": sum(1 for key in sample.keys if len(key) < 16 and _PAGER.match(key)),
        "index_file": _INDEX_FILE.search(path) is not None,
        "index_word": _INDEX_WORD.search(path) is not None,
        "longest_serial": max(map(len, _SERIAL.findall(path)), default=0),
        "path_length": len(path),
    }
