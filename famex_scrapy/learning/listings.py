"""Tell a listing, which mainly points to other pages, from a page with content of its own."""

import re
from collections import Counter
from itertools import compress, islice, repeat

import numpy as np

from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.learning import Flags
from famex_scrapy.learning.forest import logistic
from famex_scrapy.learning.hints import CUT_SHORT
from famex_scrapy.learning.rarity import rarity_of
from famex_scrapy.learning.table import BlockTable
from famex_scrapy.page.parser import HEADING_TAGS
from famex_scrapy.page.urls import absolute_url, has_index_url, path_of, path_shape
from famex_scrapy.vocabulary import FRAME_TAGS

# In bytes: a link label this long is a headline rather than a menu item.
_HEADLINE_SIZE = 24
# In bytes: with more prose between them, two links are not in one list.
_LONGEST_GAP = 40
_FEWEST_ENTRIES = 3
_BLOCKS_OF_A_NOTE = 4
_INDEX_FILE = re.compile(r"/(?:(?:index|default|list|main)[^/]*)?$", re.I)
_HEADING, _ITEM, _CELL, _CODE = range(1, 5)
_TAG_KINDS = dict.fromkeys(HEADING_TAGS, _HEADING) | {"li": _ITEM, "td": _CELL, "pre": _CODE}
_MOST_SHAPED = 40
_MOSTLY = 0.7
_CUT_SHORT = re.compile(r"…|\.\.\.")
_NAMED_LISTING = re.compile(
    r"CollectionPage|(?<!\S)(?:archive|search-results|ns-14|ns-special)(?!\S)"
)
_NAMED_SINGLE = re.compile(r"Article|Posting|\b(?:single|ns-0)\b")
_SERIAL = re.compile(r"\d+")
_PAGER = re.compile(r"下一?[页頁]|[尾末]页|共 ?0 ?[条页]|0/0|次へ|다음|Next [»Pp]|Older [Pp]|0 0 0")
_BYLINE_PARTS = ("来源：", "来源:", "作者：", "发布时间", "编辑：", "一篇")
_READ_ON_PARTS = ("ead more", "ead More", "ontinue reading", "阅读全文", "详细\0", "详情\0")


def listing_probability(table: BlockTable, dictionary: Dictionary) -> float:
    if table.is_product:
        return 0.0
    features = listing_features(table, dictionary)
    # A short note that points nowhere is no listing, whatever its URL looks like.
    if features["closed"] >= 1 > features["links"] and features["own_blocks"] <= _BLOCKS_OF_A_NOTE:
        return 0.0
    # Nor does "?page=2" make one of a text without a list: it is a later part of an article.
    is_text = features["closed"] >= 2 and 2 * features["prose_size"] > features["own_size"]
    if table.has_pager and is_text and features["longest_list"] < _FEWEST_ENTRIES:
        features["index_word"] = False
    # Teasers that break off and link to their articles are a listing, however few they are.
    if features["teasers"] > _MOSTLY:
        return _MOSTLY
    return logistic("listing", features)


def listing_features(table: BlockTable, dictionary: Dictionary) -> dict[str, float]:
    measures, outline, of_site = table.measures, table.outline, rarity_of(table, dictionary)
    size = measures.size
    holders = np.array(outline.holders)
    numbers = {step: number for number, step in enumerate(dict.fromkeys(outline.steps))}
    steps = np.fromiter(map(numbers.__getitem__, outline.steps), np.intp)
    tags = np.array([_TAG_KINDS.get(step.tag, 0) for step in numbers])[steps[holders]]
    heading = tags == _HEADING
    rarity = 1 - np.sqrt(of_site.common)
    rarity *= ~_in_menu(table)  # a manual's sidebar differs from section to section
    links = rarity * table.pointing
    own = size * (rarity - links)
    prose = own * (measures.stops > 0) * (table.pointing < 0.5)
    is_entry = (table.pointing > 0.5) & (heading | (size * table.pointing >= _HEADLINE_SIZE))
    pointers = rarity * is_entry
    # Pointers cut a page's text into stretches. Teasers make many short ones, an article one long.
    stretches = np.bincount(np.cumsum(pointers > 0.3), own)
    under_headings = np.bincount(np.cumsum(links * heading > 0.3), own)[1:]
    # A list is a run of links that no prose interrupts.
    list_of = np.cumsum(prose > _LONGEST_GAP)
    own_size, link_size, longest = float(own.sum()), float(size @ links), float(stretches.max())
    bare_links = rarity * (table.pointing > 0.7)
    # Entries are like siblings, so they share their step and their parent's.
    alike: dict[object, int] = {}
    kinds = np.array([alike.setdefault(step[:2], len(alike)) for step in numbers])[steps]
    shapes = (kinds * len(alike) + kinds[outline.parents])[holders]
    groups = np.bincount(np.sort(shapes).searchsorted(shapes), rarity * table.opens_with_link)
    short = "\0".join(compress(table.keys, (size < 3 * _HEADLINE_SIZE).tolist()))
    dated, is_link = table.dated, links > 0.3
    path, cut_short = path_of(table.url), sum(map(str.endswith, table.texts, repeat(CUT_SHORT)))
    teasers = (np.flatnonzero(pointers[:-1] > 0.3) + 1).tolist()
    teasers = [at for at in teasers if _CUT_SHORT.search(table.texts[at][-24:])]
    return {
        "peers": min(of_site.peers, 5),
        "own_size": own_size,
        "own_blocks": rarity.sum(),
        "prose_size": prose.sum(),
        "longest_prose": prose.max(),
        "stops": measures.stops @ (rarity - links),
        "closed": measures.closed @ (rarity - links),
        "link_share": link_size / (link_size + own_size + 1),
        "links": links.sum(),
        "bare_links": bare_links.sum(),
        "bare_link_share": bare_links.sum() / (rarity.sum() + 1),
        "bare_link_size_share": size @ bare_links / (size @ rarity + 1),
        "opened_share": (size * rarity) @ table.opens_with_link / (size @ rarity + 1),
        "opened_blocks": rarity @ table.opens_with_link / (rarity.sum() + 1),
        "largest_group_share": groups.max() / (rarity.sum() + 1),
        "item_share": (size * links) @ (tags == _ITEM) / (size @ rarity + 1),
        "cell_share": (size * rarity) @ (tags == _CELL) / (size @ rarity + 1),
        "code_size": (size * rarity) @ (tags == _CODE),
        "ends_in_links": links[-1 - int((rarity[::-1] > 0.5).argmax()) :].max(),
        "late_prose": prose[np.cumsum(links) > links.sum() / 2].sum(),
        "documents": (table.documents * rarity).sum(),
        "title_size": len(table.title),
        "longest_list": np.bincount(list_of, pointers).max(),
        "list_to_text": np.bincount(list_of, size * links).max() / (longest + 50),
        "longest_stretch": longest,
        "stretch_share": longest / (own_size + 1),
        "teased_share": (under_headings.sum() - under_headings.max(initial=0)) / (own_size + 1),
        "plain_headings": (rarity - links) @ heading,
        "dates": np.count_nonzero(dated),
        "dates_beside_links": np.count_nonzero(dated & (np.convolve(is_link, [1, 1, 1])[1:-1] > 0)),
        "title_match": (table.titled * rarity).max(),
        "title_match_size": (size * rarity * (table.titled > 0)).max(),
        "says_article": table.meta.get("og:type") == "article" or "articletitle" in table.meta,
        "pager": len(set(_PAGER.findall(short))),
        "bylines": sum(map(short.__contains__, _BYLINE_PARTS)),
        "read_on": max(cut_short, *map(short.count, _READ_ON_PARTS)),
        "index_file": _INDEX_FILE.search(path) is not None,
        "index_word": has_index_url(table.url),
        "longest_serial": max(map(len, _SERIAL.findall(path)), default=0),
        "cards": (links * table.after_image).sum(),
        "teasers": own[teasers].sum() / (own_size + 1),
        "named_listing": _NAMED_LISTING.search(table.names) is not None,
        "named_single": _NAMED_SINGLE.search(table.names) is not None,
        "title_links": (table.titled * links).max(),
        "plain_top_heading": max(((rarity - links) * heading * table.titled).max(), 0),
        "query": "?" in path,
        **_link_shapes(table, np.flatnonzero(is_link)[:_MOST_SHAPED].tolist()),
    }


def _link_shapes(table: BlockTable, blocks: list[int]) -> dict[str, float]:
    """An article's links mostly lead to pages like itself, and a listing's to another kind."""
    targets = set(filter(None, map(table.targets.__getitem__, blocks)))
    paths = {path_of(absolute_url(table.url, target) or "") for target in targets}
    shapes, own = Counter(map(path_shape, paths)), path_shape(path_of(table.url))
    like, folder = shapes.pop(own, 0), _INDEX_FILE.sub("", path_of(table.url)).partition(".")[0]
    below = sum(path.startswith(f"{folder}/") for path in paths)
    return {
        "like_links": like,
        "like_share": like / (len(paths) + 1),
        "unlike_share": max(shapes.values(), default=0) / (len(paths) + 1),
        "below_share": below / (len(paths) + 1),
        "depth": own.count("/"),
    }


def _in_menu(table: BlockTable) -> Flags:
    """Tell for each block whether it stands in an element that is named as a menu or the like."""
    outline, is_menu = table.outline, [False]
    rows = zip(outline.parents, outline.steps, outline.names, strict=True)
    for parent, step, names in islice(rows, 1, None):
        is_menu.append(is_menu[parent] or step.tag in FRAME_TAGS or "navigation" in names)
    return np.array(is_menu)[outline.holders]
