"""The one reader of blocks: the texts between an element's line breaks, in reading order."""

from bisect import bisect_left
from collections.abc import Iterable
from copy import copy
from itertools import accumulate, compress, count, repeat
from operator import attrgetter, contains
from typing import NamedTuple

from famex_scrapy.page.parser import BLOCK_TAGS, CODE_TAGS, Element, Text
from famex_scrapy.page.text import tidy, without_controls

# The parser lets no NUL into a text, so a page cannot forge this mark.
_PICTURE_MARK = "\0"
_CODE_AND_PICTURES = CODE_TAGS | {"img"}
_USUAL_INLINE = "a,span,b,strong,i,em,code,font"
_TAG = attrgetter("tag")


class Blocks(NamedTuple):
    texts: list[str]
    images: list[tuple[int, Element]]  # each with the number of blocks that precede it
    strings: list[str]  # the root's `text`, cut at each line break
    places: list[int]  # for each block, which of those it is
    is_span: bool = False  # of a whole page, so that nothing around the kept ones is the body's

    def span(self, blocks: range) -> range:
        """Return where a run of *blocks* stands in the root's `text`."""
        if not blocks:
            return range(0)
        offsets = [0, *accumulate(map(len, self.strings))]
        return range(offsets[self.places[blocks[0]]], offsets[self.places[blocks[-1]] + 1])


def excerpt(containers: Iterable[Element]) -> Element:
    """Return copies of *containers* under one root, which the caller may change."""
    root = Element("body")
    for place, own in enumerate(map(copy, containers)):
        if own.tag == "body":
            own.tag = "div"
        if not place and len(own):
            own.append(root)  # an element is copied when it enters another tree, so the root moves
            root.extract()
        root.append(wrapper := Element("div"))
        wrapper.append(own)
    return root


def read_blocks(root: Element) -> Blocks:
    is_plain = len(root) == 1 and isinstance(root[0], Text) and root.tag not in CODE_TAGS
    return _blocks_of([root.text], set(), []) if is_plain else flatten(copy(root))


def flatten(root: Element) -> Blocks:
    """Read the blocks of a copy. Inline markup is merged away, until each text node is a block."""
    code, images = set(), []
    for element in list(root.iter_elements(_CODE_AND_PICTURES, include_self=True)):
        if element.tag != "img":
            code.add(element.text)
        elif parent := element.parent:
            images.append(element)
            # A <picture> has the other sources of its image, so they leave together.
            is_wrapped = isinstance(parent, Element) and parent.tag == "picture" and parent.parent
            holder = parent if is_wrapped and not parent.text.strip() else element
            holder.replace_with(Text(_PICTURE_MARK + holder.text))
    unwrap_all_but(root.strip_tags(_USUAL_INLINE), BLOCK_TAGS)
    root.normalize()
    return _blocks_of(list(root.strings), code, images)


def _blocks_of(strings: list[str], code: set[str], images: list[Element]) -> Blocks:
    image_places = []
    for place in compress(count(), map(contains, strings, repeat(_PICTURE_MARK))) if images else ():
        image_places += [place] * strings[place].count(_PICTURE_MARK)
        strings[place] = strings[place].replace(_PICTURE_MARK, "")
    places = list(compress(count(), map(str.strip, strings)))
    filled = map(strings.__getitem__, places)
    texts = [trim_code(text) if code and text in code else tidy(text) for text in filled]
    if not all(texts):  # some had nothing but control characters
        places, texts = list(compress(places, texts)), list(filter(None, texts))
    before = [bisect_left(places, place) for place in image_places]
    return Blocks(texts, list(zip(before, images, strict=False)), strings, places)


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
