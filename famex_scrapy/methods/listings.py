"""A listing's main text, where no template finds it: the span of blocks with the most rare text."""

from collections.abc import Collection

from famex_scrapy.body import Body, Passage
from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.metadata.titles import declared_title
from famex_scrapy.methods.plain import span_decisions
from famex_scrapy.page.blocks import read_blocks
from famex_scrapy.page.keys import masked_key
from famex_scrapy.page.tree import Tree

# A listing's entries recur in other listings; boilerplate is on more than this share of pages.
_BOILERPLATE_SHARE = 0.4


def listing_body(
    tree: Tree, dictionary: Dictionary, site_names: Collection[str], formats: Collection[str]
) -> Body:
    blocks = read_blocks(tree.body)
    keys = list(map(masked_key, blocks.texts))
    kept = _best_span(keys, dictionary)
    body = Passage(tree.body, blocks, tree.base_url).body("dictionary", kept, formats, tight=True)
    body.title = declared_title(tree, site_names)
    body.decisions = lambda: span_decisions(blocks.texts, keys, kept, dictionary)
    return body


def _best_span(keys: list[str], dictionary: Dictionary) -> range:
    """Rare text gains and frequent text costs."""
    most, counts = max(1, _BOILERPLATE_SHARE * dictionary.pages), dictionary.counts
    best, span, gain, start = 0, range(0), 0, 0
    for end, key in enumerate(keys, 1):
        gain += len(key) if counts.get(key, 0) <= most else -len(key)
        if gain > best:
            best, span = gain, range(start, end)
        elif gain <= 0:
            gain, start = 0, end
    return span
