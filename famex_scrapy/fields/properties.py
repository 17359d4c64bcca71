"""Read the labelled values that a page states beside its body."""

from collections.abc import Collection, Iterable

from famex_scrapy.fields.labels import has_colon, read_pairs
from famex_scrapy.page.blocks import read_blocks
from famex_scrapy.page.cleaning import readable
from famex_scrapy.page.tree import Tree

# A box's selector may find a row of each property, but no box is longer than this in characters.
_MOST_BOXES, _LONGEST_BOX = 30, 6000


def in_lines(lines: Iterable[str]) -> dict[str, str]:
    """*lines* are the date line and the bylines."""
    pairs = [pair for line in lines if has_colon(line) for pair in read_pairs([line], ())]
    return {pair.label: pair.value for pair in pairs}


def in_boxes(
    tree: Tree, selectors: Iterable[str], labels: Collection[str], title: str | None
) -> dict[str, str]:
    found: dict[str, str] = {}
    for selector in selectors:
        for element in tree.body.select(selector)[:_MOST_BOXES]:
            if len(element.text) <= _LONGEST_BOX:
                blocks = [
                    text for text in read_blocks(readable(element, tree)).texts if text != title
                ]
                pairs = list(read_pairs(blocks, labels))
                # A rarer label counts in the company of a usual one.
                if any(pair.label in labels for pair in pairs):
                    for pair in pairs:
                        found.setdefault(pair.label, pair.value)
    return found


def merged(boxes: dict[str, str], lines: dict[str, str]) -> dict[str, str]:
    """The lines have their parts apart. A box may glue a value to the label after it."""
    glued = tuple(lines)
    return {k: v for k, v in boxes.items() if k in lines or not k.endswith(glued)} | lines
