"""Tell a listing, which mainly points to other pages, from a page with content of its own."""

import re
from collections import defaultdict
from itertools import count
from math import exp, log1p
from urllib.parse import urlsplit

import numpy as np

from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.family.forest import read_weights
from famex_scrapy.family.sample import Sample
from famex_scrapy.page.links import DOCUMENT_NAME

# In bytes: a link label this long is a headline rather than a menu item.
_HEADLINE_SIZE = 27
# A page with fewer such links, and more prose than any list of links, is no listing, however
# short it is and whatever its URL.
_FEWEST_POINTERS = 4
_INDEX_FILE = re.compile(r"(?:index|default|list|main)[^/]*$|/$|^$", re.I)
_INDEX_WORD = re.compile(r"list|categor|tag|archive|page[/=_-]?\d|column|channel|search|author", re.I)
_NO_POINTER = re.compile(rf"://|{DOCUMENT_NAME.pattern}")
_SERIAL = re.compile(r"\d+")
_PAGER = re.compile(
    r"[上下]一?[页頁]|[尾末][页頁]|次へ|前へ|다음|共\s*\d+\s*[条页]|^(?:next|older)(?: page| posts| entries)?\W*$"
    r"|^page \d|^\d\d?\n\d\d?\n\d\d?$",
    re.M,
)
_BYLINE = re.compile(r"(?:来源|作者|发布时间|发布日期|编辑|浏览|点击)[^\n]{0,3}[:：]|[上下]一[篇条]|^posted |^by ", re.M)
_READ_ON = re.compile(r"read more|continue reading|阅读全文|阅读更多|查看详[情细]|\[详[细情]\]|(?:…|\.\.\.)\]?$", re.M)
# In characters: pagers, bylines and "read more" are short.
_SHORT = 60


def listing_probability(sample: Sample, dictionary: Dictionary) -> float:
    """A logistic model: listings are too few in a corpus for trees to carry over to other sites."""
    weights = read_weights("listing")
    features = listing_features(sample, dictionary)
    points_nowhere = features["pointers"] + features["linked_headings"] < _FEWEST_POINTERS
    if points_nowhere and features["prose_size"] > features["largest_list"] * (features["own_size"] + 50):
        return 0.0
    score = weights["bias"] + sum(weights[name] * log1p(value) for name, value in features.items())
    return 1 / (1 + exp(-score))


def listing_features(sample: Sample, dictionary: Dictionary) -> dict[str, float]:
    size, strings = sample.size, sample.outline.strings
    # A file or a bare address is content, not a pointer to another page of the site.
    linked = sample.linked
    if _NO_POINTER.search("\n".join(strings)):
        linked = linked * [not _NO_POINTER.search(string) for string in strings]
    rarity = 1 - np.sqrt(sample.commonness(dictionary))
    own = size * rarity * (1 - linked)
    prose = own * (sample.stops > 0)
    pointers = linked * (size >= _HEADLINE_SIZE) * rarity
    # The longest stretch of text that no headline link interrupts: teasers make short ones.
    stretches = np.bincount(np.cumsum(pointers > 0), own, 1)
    teasers = np.bincount(np.cumsum(sample.heading * linked * rarity > 0), prose, 1)
    after_link = np.append(0, linked)[:-1]
    title_match = sample.titled * rarity * (1 - linked)
    tree = sample.outline.tree
    address = urlsplit(sample.url)
    path = address.path + (address.query and f"?{address.query}")
    short = "\n".join([string[-_SHORT:] for string in strings]).lower()
    # Strings of one kind stand in like elements under like parents, as the rows of a list do.
    steps, numbers = sample.outline.steps, defaultdict[tuple[object, ...], int](count().__next__)
    kinds = np.array(
        [
            numbers[step.tag, step.names, steps[parent].tag, steps[parent].names]
            for step, parent in zip(steps, sample.outline.parents, strict=True)
        ]
    )[sample.holders]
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
        "teased_share": (teasers[1:].sum() - teasers[1:].max(initial=0)) / (prose.sum() + 1),
        "linked_headings": (sample.heading * linked) @ rarity,
        "plain_headings": (sample.heading * (1 - linked)) @ rarity,
        "dates": sample.dated.sum(),
        "dates_after_links": sample.dated @ after_link,
        "title_match": title_match.max(initial=0),
        "title_match_size": (size * (title_match > 0)).max(initial=0),
        "title_in_link": (sample.titled * linked).max(initial=0),
        "described": sample.described @ rarity,
        "says_article": tree.meta.get("og:type") == "article" or "articletitle" in tree.meta,
        "pager": len(_PAGER.findall(short)),
        "bylines": len(_BYLINE.findall(short)),
        "read_on": len(_READ_ON.findall(short)),
        "longest_list": np.bincount(kinds, pointers, 1).max(),
        "largest_list": np.bincount(kinds, size * rarity * linked, 1).max() / (own_size + 50),
        "largest_any_list": np.bincount(kinds, size * linked, 1).max() / (own_size + 50),
        "repeated_headings": np.bincount(kinds, sample.heading * linked * rarity, 1).max(),
        "repeated_dates": np.bincount(kinds, sample.dated, 1).max(),
        "repeated_h1": sum(step.tag in {"h1", "article"} for step in steps),
        "index_file": _INDEX_FILE.search(path) is not None,
        "index_word": _INDEX_WORD.search(path) is not None,
        "longest_serial": max(map(len, _SERIAL.findall(path)), default=0),
        "path_length": len(path),
    }
