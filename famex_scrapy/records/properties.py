"""Read the labelled values that a page states beside its body."""

from famex_scrapy.metadata.labels import read_pairs
from famex_scrapy.page.blocks import read_blocks
from famex_scrapy.page.tree import Tree
from famex_scrapy.template.template import Template

# A box's selector may find a row of each property, but no box is longer than this in characters.
_MOST_BOXES, _LONGEST_BOX = 30, 6000


def read_properties(tree: Tree, template: Template, title: str | None) -> dict[str, str]:
    found: dict[str, str] = {}
    for selector in template.property_boxes:
        for box in tree.body.select(selector)[:_MOST_BOXES]:
            if len(box.text) <= _LONGEST_BOX:
                blocks = [text for text in read_blocks(box).texts if text != title]
                pairs = list(read_pairs(blocks, template.labels))
                # A rarer label counts in the company of a usual one.
                if any(pair.label in template.labels for pair in pairs):
                    for pair in pairs:
                        found.setdefault(pair.label, pair.value)
    return found
