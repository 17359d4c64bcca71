"""The one reader of blocks: the texts between an element's line breaks, in reading order."""

from bisect import bisect_left
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, compress, count, repeat
from operator import attrgetter, contains
from typing import Any

import numpy as np
from turbohtml import NodeFilter, NodeIterator

from famex_scrapy.arrays import Integers
from famex_scrapy.page.tags import BLOCK_TAGS, CODE_TAGS, Element, Text
from famex_scrapy.page.text import tidy, without_controls

# The parser lets no NUL into a text, so a page cannot forge this mark.
_PICTURE_MARK = "\0"
_CODE_AND_PICTURES = CODE_TAGS | {"img"}
_USUAL_INLINE = "a,span,b,strong,i,em,code,font,script"
_TAG = attrgetter("tag")


@dataclass(frozen=True)
class Blocks:
    texts: list[str]
    images: list[tuple[int, Element]]  # each with the number of blocks that precede it
    strings: list[str]  # the root's `text`, cut at each line break
    places: list[int]  # for each block, which of those it is

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Where each block stands in the root's `text`."""
        offsets = [0, *accumulate(map(len, self.strings))]
        return [(offsets[place], offsets[place + 1]) for place in self.places]


def excerpt(containers: Iterable[Element]) -> Element:
    """Return copies of *containers* under one root, which the caller may change."""
    root = Element("div")
    for place, own in enumerate(map(copy, containers)):
        if not place and len(own):
            own.append(root)  # an element is copied when it enters another tree, so the root moves
            root.extract()
        root.append(wrapper := Element("div"))
        wrapper.append(own)
    return root


def read_blocks(root: Element) -> Blocks:
    """The parser's C code merges inline markup, in a copy, until each text node is a block."""
    if len(root) == 1 and isinstance(root[0], Text):
        return _blocks_of([root.text], {root.text} if root.tag in CODE_TAGS else set(), [])
    flat, code = copy(root), set()
    images: list[Element] = []
    if root.tag in CODE_TAGS:
        code.add(root.text)
    for element in list(flat.iter_elements(_CODE_AND_PICTURES)):
        if element.tag == "img":
            element.replace_with(Text(_PICTURE_MARK))
            images = images or list(root.iter_elements("img"))
        else:
            code.add(element.text)
    unwrap_all_but(flat.strip_tags(_USUAL_INLINE), BLOCK_TAGS)
    flat.normalize()
    return _blocks_of(list(flat.strings), code, images)


def _blocks_of(strings: list[str], code: set[str], images: list[Element]) -> Blocks:
    image_places = []
    for place in compress(count(), map(contains, strings, repeat(_PICTURE_MARK))) if images else ():
        image_places += [place] * strings[place].count(_PICTURE_MARK)
        strings[place] = strings[place].replace(_PICTURE_MARK, "")
    places = list(compress(count(), map(str.strip, strings)))
    filled = map(strings.__getitem__, places)
    texts = (
        [trim_code(s) if s in code else tidy(s) for s in filled] if code else [*map(tidy, filled)]
    )
    if not all(texts):  # some had nothing but control characters
        places, texts = list(compress(places, texts)), list(filter(None, texts))
    before = (bisect_left(places, place) for place in image_places)
    return Blocks(texts, list(zip(before, images, strict=False)), strings, places)


def text_nodes(root: Element, blocks: Blocks) -> tuple[list[str], list[Element], Integers]:
    """Return the text, the parent and the block of each text node that is part of a block."""
    nodes: list[Any] = list(NodeIterator(root, NodeFilter.SHOW_TEXT))
    data = list(root.strings)
    lengths = np.fromiter(map(len, data), np.intp, len(data))
    offsets = np.cumsum(lengths) - lengths
    bounds, places = np.cumsum([0, *map(len, blocks.strings)]), np.array(blocks.places, np.intp)
    starts, ends = bounds[places], bounds[places + 1]
    block_of = starts.searchsorted(offsets, "right") - 1
    strings = list(map(str.strip, data))
    has_text = np.fromiter(map(bool, strings), bool, len(data))
    is_kept = has_text & (block_of >= 0) & (offsets < ends[block_of])
    kept = is_kept.tolist()
    parents = list(map(attrgetter("parent"), compress(nodes, kept)))
    return list(compress(strings, kept)), parents, block_of[is_kept]


def unwrap_all_but(root: Element, kept: frozenset[str]) -> None:
    """A short list of tags matches quickly, but a broken tag's name would break the selector."""
    tags = set(map(_TAG, root.iter_elements())) - kept
    if len(tags) >= len(kept) or not all(t.isascii() and t.isalpha() and t.islower() for t in tags):
        root.strip_tags(f":not({','.join(kept)})")
    elif tags:
        root.strip_tags(",".join(tags))


def trim_code(code: str) -> str:
    """Drop blank lines at the ends, but not the first line's indentation."""
    code = without_controls(code).rstrip()
    return code[code.rfind("\n", 0, len(code) - len(code.lstrip())) + 1 :]
