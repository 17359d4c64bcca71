"""Tell a listing, which mainly points to other pages, from a page with content of its own."""

import re
from itertools import compress, repeat
from math import exp, log1p
from operator import mul

import numpy as np

from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.family.forest import read_weights
from famex_scrapy.family.glance import Glance

# In bytes: a link label this long is a headline rather than a menu item.
_HEADLINE_SIZE = 24
# In bytes: a teaser's excerpt lies between these sizes.
_EXCERPT_SIZES = 40, 900
# A page with prose, few links and fewer signs than this of pointing elsewhere is no listing,
# however short it is and whatever its URL.
_FEWEST_SIGNS = 3
_FEWEST_LINKS = 10
_INDEX_FILE = re.compile(r"/(?:(?:index|default|list|main)[^/]*)?$", re.I)
INDEX_URL = re.compile(
    r"[/?&](?:\w*lists?|channels?|columns?|search)(?:[/.=?]|[_-]?\d|$)"
    r"|[/?&](?:categor(?:y|ies)|tags?)(?:[/=][^.]*(?:index\.html)?)?$"
    r"|[/?&](?:page|paged|index)[/=_-]?\d{1,3}\b|/archives(?:/\d{4}(?:/\d\d)?)?/(?:index\.html)?$",
    re.I,
)
_SERIAL = re.compile(r"\d+")
_PAGER = frozenset(
    {"下一页", "下页", "尾页", "末页", "上一页", "下一頁", "次へ", "다음", "»", ">>", "2", "3"}
    | {"Next »", "Next page", "Next Page", "Older posts", "Older Posts"}
)
_PAGER_PARTS = ("下一页", "尾页", "共0条", "共 0 条", "0/0")
_BYLINE_PARTS = ("来源：", "来源:", "作者：", "发布时间", "编辑：", "一篇")
_READ_ON_PARTS = ("ead more", "ead More", "ontinue reading", "阅读全文", "详细\0", "详情\0")
_CUT_SHORT = ("…", "...", "…]", "...]")


def listing_probability(glance: Glance, dictionary: Dictionary) -> float:
    """A logistic model: listings are too few in a corpus for trees to carry over to other sites."""
    features = listing_features(glance, dictionary)
    signs = sum(features[name] for name in ("pointers", "read_on", "pager", "index_word"))
    few_links = features["link_size"] < features["prose_size"] or features["links"] < _FEWEST_LINKS
    if signs < _FEWEST_SIGNS and few_links and features["prose_size"]:
        return 0.0
    weights = read_weights("listing")
    score = sum(map(mul, map(weights.get, features), map(log1p, features.values())))
    return 1 / (1 + exp(-weights["bias"] - score))


def listing_features(glance: Glance, dictionary: Dictionary) -> dict[str, float]:
    page = glance.measures
    size, linked = page.size, page.linked
    rarity = 1 - np.sqrt(page.commonness(dictionary))
    links = rarity * linked
    own = size * (rarity - links)
    prose = own * (page.stops > 0)
    pointers = links * (glance.heading | (size >= _HEADLINE_SIZE))
    # Pointers cut a page's text into stretches. Teasers make many short ones, an article one long.
    stretch_of = np.cumsum(pointers > 0.3)
    stretches = np.bincount(stretch_of, own)
    excerpts = stretches[1:][
        (stretches[1:] > _EXCERPT_SIZES[0]) & (stretches[1:] < _EXCERPT_SIZES[1])
    ]
    under_headings = np.bincount(np.cumsum(links * glance.heading > 0.3), own)[1:]
    # A list is a run of links that no prose interrupts.
    list_of = np.cumsum(prose > _EXCERPT_SIZES[0])
    own_size, link_size, longest = float(own.sum()), float(size @ links), float(stretches.max())
    title_match = page.titled * rarity
    short = "\0".join(compress(page.keys, (size < 3 * _HEADLINE_SIZE).tolist()))
    meta = glance.tree.meta
    path = "/" + "".join(glance.url.split("/", 3)[3:])
    return {
        "family_pages": min(dictionary.pages, 5),
        "own_size": own_size,
        "prose_size": prose.sum(),
        "longest_prose": prose.max(),
        "stops": page.stops @ rarity,
        "closed": page.closed @ rarity,
        "link_size": link_size,
        "link_share": link_size / (link_size + own_size + 1),
        "links": links.sum(),
        "pointers": pointers.sum(),
        "longest_list": np.bincount(list_of, pointers).max(),
        "list_to_text": np.bincount(list_of, size * links).max() / (longest + 50),
        "longest_stretch": longest,
        "stretch_share": longest / (own_size + 1),
        "excerpts": len(excerpts),
        "excerpt_share": excerpts.sum() / (own_size + 1),
        "teased_share": (under_headings.sum() - under_headings.max(initial=0)) / (own_size + 1),
        "linked_headings": links @ glance.heading,
        "plain_headings": (rarity - links) @ glance.heading,
        "dates": np.count_nonzero(page.dated),
        "dates_beside_links": np.count_nonzero(
            (page.dated[1:] & (links[:-1] > 0.3)) | (page.dated[:-1] & (links[1:] > 0.3))
        ),
        "title_match": title_match.max(),
        "title_match_size": (size * rarity * (page.titled > 0)).max(),
        "says_article": meta.get("og:type") == "article" or "articletitle" in meta,
        "pager": len(_PAGER.intersection(page.strings))
        + sum(map(short.__contains__, _PAGER_PARTS)),
        "bylines": sum(map(short.__contains__, _BYLINE_PARTS)),
        "read_on": max(
            sum(map(str.endswith, page.strings, repeat(_CUT_SHORT))),
            *map(short.count, _READ_ON_PARTS),
        ),
        "index_file": _INDEX_FILE.search(path) is not None,
        "index_word": INDEX_URL.search(path) is not None,
        "longest_serial": max(map(len, _SERIAL.findall(path)), default=0),
    }
