"""The one reader of blocks: the texts between an element's line breaks, in reading order."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass
from itertools import compress
from operator import attrgetter
from typing import Any

import numpy as np
from turbohtml import NodeFilter, NodeIterator

from famex_scrapy.arrays import Integers
from famex_scrapy.page.tags import BLOCK_TAGS, CODE_TAGS, Element, Text
from famex_scrapy.page.text import tidy, without_controls

# The parser lets no NUL into a text, so a page cannot forge this mark.
_PICTURE_MARK = "\0"
_TAG = attrgetter("tag")


@dataclass(frozen=True, slots=True)
class Blocks:
    texts: list[str]
    spans: list[tuple[int, int]]  # where each stands in the root's `text`
    images: list[tuple[int, Element]]  # each with the number of blocks that precede it


def excerpt(containers: Iterable[Element]) -> Element:
    """Return copies of *containers* under one root, which the caller may change."""
    return Element("div", children=[Element("div", children=[deepcopy(c)]) for c in containers])


def read_blocks(root: Element) -> Blocks:
    """The parser's C code merges inline markup, in a copy, until each text node is a block."""
    flat = deepcopy(root)
    images = iter(list(root.iter_elements("img")))
    for image in list(flat.iter_elements("img")):
        image.replace_with(Text(_PICTURE_MARK))
    code = {element.text for element in flat.iter_elements(CODE_TAGS, include_self=True)}
    if inline := set(map(_TAG, flat.iter_elements())) - BLOCK_TAGS:
        flat.strip_tags(_any_of(inline))
    flat.normalize()

    blocks, end = Blocks([], [], []), 0
    for string in flat.strings:
        if _PICTURE_MARK in string:
            at = len(blocks.texts)
            blocks.images.extend((at, next(images)) for _ in range(string.count(_PICTURE_MARK)))
            string = string.replace(_PICTURE_MARK, "")
        start, end = end, end + len(string)
        if not string.isspace() and (text := trim_code(string) if string in code else tidy(string)):
            blocks.texts.append(text)
            blocks.spans.append((start, end))
    return blocks


def text_nodes(root: Element, blocks: Blocks) -> tuple[list[str], list[Element], Integers]:
    """Return the text, the parent and the block of each text node that is part of a block."""
    nodes: list[Any] = list(NodeIterator(root, NodeFilter.SHOW_TEXT))
    data = list(map(attrgetter("data"), nodes))
    lengths = np.fromiter(map(len, data), np.intp, len(data))
    offsets = np.cumsum(lengths) - lengths
    starts, ends = np.array(blocks.spans, np.intp).reshape(-1, 2).T
    block_of = starts.searchsorted(offsets, "right") - 1
    strings = list(map(str.strip, data))
    has_text = np.fromiter(map(bool, strings), bool, len(data))
    is_kept = has_text & (block_of >= 0) & (offsets < ends[block_of])
    kept = is_kept.tolist()
    parents = list(map(attrgetter("parent"), compress(nodes, kept)))
    return list(compress(strings, kept)), parents, block_of[is_kept]


def _any_of(tags: set[str]) -> str:
    """A short list of tags matches quickly, but a broken tag's name would break the selector."""
    if len(tags) < len(BLOCK_TAGS) and all(
        t.isascii() and t.isalpha() and t.islower() for t in tags
    ):
        return ",".join(tags)
    return f":not({','.join(BLOCK_TAGS)})"


def trim_code(code: str) -> str:
    """Drop blank lines at the ends, but not the first line's indentation."""
    code = without_controls(code).rstrip()
    return code[code.rfind("\n", 0, len(code) - len(code.lstrip())) + 1 :]
