"""The table of a page's blocks: what each says and where it stands. Learning reads only this.

It holds no part of the tree, so that the tree of a large page can be freed.
"""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import compress, repeat
from operator import attrgetter

import numpy as np

from famex_scrapy.fields.products import product_facts
from famex_scrapy.learning import Flags, Floats, Integers
from famex_scrapy.learning.measures import TextMeasures, measure
from famex_scrapy.learning.slots import Outline, outline
from famex_scrapy.page.blocks import Blocks
from famex_scrapy.page.links import DOCUMENT_NAME, document_links, image_source
from famex_scrapy.page.page import ParsedPage
from famex_scrapy.page.pager import find_pager
from famex_scrapy.page.parser import Element, text_nodes
from famex_scrapy.page.text import LONGEST_KEY, file_key, masked_key, tidy
from famex_scrapy.page.tree import Tree
from famex_scrapy.page.urls import has_index_url, host_of
from famex_scrapy.vocabulary import AUTHOR_MARKS, DATE_LIKE, USER_MARKS

# A block of more text nodes than this is a styled paragraph, not a line of labels and values.
_MOST_PIECES = 12
_MOST_HIDDEN, _MOST_TARGETS = 300, 600
_TYPE = re.compile(r'"@type"\s*:\s*"(\w+)')
_ITALIC, _BOLD, _LABEL, _TIME, _AUTHOR = (1 << bit for bit in range(5))
_STYLES = dict.fromkeys(("em", "i", "small", "cite"), _ITALIC)
_STYLES |= {"b": _BOLD, "strong": _BOLD, "label": _LABEL, "time": _TIME}
_DATE_LIKE = re.compile(DATE_LIKE)

# This many of a page's first links are taken for its menu.
_OPENING_LINKS = 6
_FILE_NAME = re.compile(rf"{DOCUMENT_NAME.pattern}\s*$")


@dataclass(frozen=True, slots=True)
class BlockTable:
    """Each list and array has one value for each block, up to the page's own facts."""

    texts: list[str]
    keys: list[str]  # for the dictionary
    is_first: Flags  # no earlier block has its key
    measures: TextMeasures
    dated: Flags
    titled: Floats  # the share of the page's <title> that it is
    linked: Floats  # the share of its text that is in links, other than to documents
    pointing: Floats  # the share that is in links to other pages of the site
    documents: Floats  # the share that is in links to documents
    opens_with_link: Flags  # to another page
    targets: list[str]  # of its first link to another page, or else ""
    after_image: Flags  # one stands between the block before and its own end
    italic: Floats  # the share of its text in <em> or <i>
    bold: Floats
    in_form: Flags  # it is a label of a form's field
    is_time: Flags  # it has a <time>
    is_author: Flags  # it has an element that is named for an author
    outline: Outline

    other_keys: list[str]  # of its images, documents, hidden strings and the pieces of its blocks
    url: str
    title: str
    meta: dict[str, str]
    names: str  # the classes of <body>, and the types in its JSON-LD
    is_product: bool
    has_pager: bool  # sought only where the URL is worded like a listing's


def block_table(page: ParsedPage) -> BlockTable:
    """*page* is not blank."""
    url, tree, blocks = page.url, page.clean_tree, page.blocks
    strings, parents, block_of = strings_of_blocks(tree.body, blocks)
    count = len(blocks.texts)
    kinds = link_kinds(tree.body, url)
    kind = np.fromiter(map(kinds.get, parents, repeat(LinkKind.NONE)), int, len(parents))
    lengths = np.fromiter(map(len, strings), float, len(strings))
    totals = np.bincount(block_of, lengths, count)
    nodes = np.bincount(block_of, minlength=count)
    lasts = np.cumsum(nodes) - 1
    firsts = lasts - nodes + 1

    def share(chosen: Flags) -> Floats:
        return np.bincount(block_of, lengths * chosen, count) / totals

    styles = np.fromiter(map(_styles(tree).get, parents, repeat(0)), int, len(parents))

    def within(style: int) -> Floats:
        return share(styles & style > 0)

    is_piece = (kind == LinkKind.NONE) & ((nodes > 1) & (nodes <= _MOST_PIECES))[block_of]
    ends = [list(map(parents.__getitem__, nodes.tolist())) for nodes in (firsts, lasts)]
    pieces = dict.fromkeys(compress(strings, is_piece.tolist()))
    # The check reads a bare tree, so it must know the site's hidden dialogs too.
    hidden = list(dict.fromkeys(tree.hidden))[:_MOST_HIDDEN]
    measures = measure(blocks.texts)
    keys, dated = _keys_and_dates(blocks.texts, measures)
    is_first = np.zeros(count, bool)
    is_first[list(dict(zip(reversed(keys), reversed(range(count)), strict=True)).values())] = True
    files = [e.attr("href") or "" for e, kind in kinds.items() if kind == LinkKind.DOCUMENT]
    files += map(image_source, tree.body.iter_elements("img"))
    targets = [""] * count
    for at in np.flatnonzero(kind == LinkKind.PAGE)[:_MOST_TARGETS][::-1].tolist():
        targets[block_of[at]] = (parents[at].closest("a") or parents[at]).attr("href") or ""
    return BlockTable(
        texts=blocks.texts,
        keys=keys,
        is_first=is_first,
        measures=measures,
        dated=dated,
        titled=_title_shares(blocks.texts, measures, tree),
        linked=share((kind == LinkKind.PAGE) | (kind == LinkKind.OTHER)),
        pointing=share(kind == LinkKind.PAGE),
        documents=share(kind == LinkKind.DOCUMENT),
        opens_with_link=kind[firsts] == LinkKind.PAGE,
        targets=targets,
        after_image=np.bincount([at for at, _ in blocks.images], minlength=count + 1)[:-1] > 0,
        italic=within(_ITALIC),
        bold=within(_BOLD),
        in_form=within(_LABEL) > 0,
        is_time=within(_TIME) > 0,
        is_author=within(_AUTHOR) > 0,
        outline=outline(tree.body, *ends),
        other_keys=[*map(file_key, files), *map(masked_key, map(tidy, [*pieces, *hidden]))],
        url=url,
        title=tree.title,
        meta=tree.meta,
        names=" ".join([tree.body.attr("class") or "", *_TYPE.findall("".join(tree.json_ld))]),
        is_product=bool(product_facts(tree, tree.body.find("h1"))),
        has_pager=has_index_url(url) and find_pager(tree.body, url, tree.base_url) is not None,
    )


def strings_of_blocks(root: Element, blocks: Blocks) -> tuple[list[str], list[Element], Integers]:
    """Return the text, the parent and the block of each text node that is part of a block."""
    data = list(root.strings)
    lengths = np.fromiter(map(len, data), np.intp, len(data))
    offsets = lengths.cumsum() - lengths
    sizes, places = np.fromiter(map(len, blocks.strings), np.intp), np.array(blocks.places, np.intp)
    ends = sizes.cumsum()[places]
    starts = ends - sizes[places]
    block_of = starts.searchsorted(offsets, "right") - 1
    strings = list(map(str.strip, data))
    has_text = np.fromiter(map(bool, strings), bool, len(data))
    is_kept = has_text & (block_of >= 0) & (offsets < ends[block_of])
    kept = is_kept.tolist()
    parents = list(map(attrgetter("parent"), compress(text_nodes(root), kept)))
    return list(compress(strings, kept)), parents, block_of[is_kept]


def _styles(tree: Tree) -> dict[Element, int]:
    """Return the bits of each element that stands in bold type, in a <time> or the like."""
    marked = [(e, _STYLES[e.tag]) for e in tree.body.iter_elements(_STYLES.keys()) if len(e)]
    names = tree.body.select(f"{AUTHOR_MARKS},{USER_MARKS}")
    marked += [(e, _AUTHOR) for e in names if len(e) <= _MOST_PIECES and not e.select_one("p,h1")]
    styles: dict[Element, int] = {}
    for element, style in marked:
        for part in element.iter_elements(include_self=True):
            styles[part] = styles.get(part, 0) | style
    return styles


def _keys_and_dates(texts: list[str], measures: TextMeasures) -> tuple[list[str], Flags]:
    """Most texts are their own keys, so only the long ones and those with digits are visited."""
    keys, dated = texts.copy(), np.zeros(len(texts), bool)
    for at in np.flatnonzero((measures.length > LONGEST_KEY) | (measures.digits > 0)).tolist():
        keys[at] = masked_key(texts[at])
    is_line = (measures.digits > 0) & ~measures.closed & (measures.length <= 2 * LONGEST_KEY)
    for at in np.flatnonzero(is_line).tolist():
        dated[at] = _DATE_LIKE.search(masked_key(texts[at][:LONGEST_KEY])) is not None
    return keys, dated


def _title_shares(texts: list[str], measures: TextMeasures, tree: Tree) -> Floats:
    stated = tree.meta.get("og:title", "")
    in_title = np.fromiter(map(f"{tree.title}\0{stated}".__contains__, texts), bool, len(texts))
    shares = (in_title & (measures.length > 1)) * measures.length
    return np.asarray(np.minimum(shares / max(1, len(stated or tree.title)), 1))


class LinkKind(IntEnum):
    NONE = 0
    PAGE = 1  # another page of the site
    DOCUMENT = 2
    OTHER = 3  # a place on this page, an address or another site


def link_kinds(body: Element, url: str) -> dict[Element, LinkKind]:
    """Return the kind of link that each element within a link stands in."""
    links = body.select("a[href]")
    targets = [a.attr("href") or "" for a in links]
    # A mirror or an archived page has another host than its menu points to.
    opening = list(map(_site_of, targets[:_OPENING_LINKS]))
    home = {"", _site_of(url), *(s for s in opening if 2 * opening.count(s) > _OPENING_LINKS)}
    kinds, documents = {}, set(document_links(body))
    for link, target in zip(links, targets, strict=True):
        if link in documents or ("." in (label := link.text[-20:]) and _FILE_NAME.search(label)):
            kind = LinkKind.DOCUMENT
        elif _site_of(target) in home and not _stays_here(target, url):
            kind = LinkKind.PAGE
        else:
            kind = LinkKind.OTHER
        kinds[link] = kind
        if link.find():
            kinds.update(dict.fromkeys(link.iter_elements(), kind))
    return kinds


@lru_cache(maxsize=1 << 11)  # a site's menus are on all of its pages
def _site_of(target: str) -> str:
    if "//" not in target[:8]:
        return ""
    return host_of(target if target[0] != "/" else f"http:{target}").removeprefix("www.")


def _stays_here(target: str, url: str) -> bool:
    path, _, fragment = target.partition("#")
    return bool(fragment and url.endswith(path)) or path.startswith(("mailto:", "tel:"))
