"""Method B as published, steps 1 to 3: the body is what lies on paths like the sentences'."""

import heapq
from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from fractions import Fraction

from famex_scrapy.body import Body, Decision, Passage
from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.family.families import Family
from famex_scrapy.metadata.headlines import find_headline
from famex_scrapy.methods.method import BodyReader
from famex_scrapy.methods.plain import add_links, add_metadata, link_labels
from famex_scrapy.options import Options
from famex_scrapy.page.blocks import read_blocks
from famex_scrapy.page.links import attachments_around
from famex_scrapy.page.parsed import ParsedPage
from famex_scrapy.page.paths import Path, text_paths
from famex_scrapy.page.sentences import count_full_stops
from famex_scrapy.page.tags import Element, Text
from famex_scrapy.page.text import tidy
from famex_scrapy.store.base import Store
from famex_scrapy.template.template import Template

# How many other nodes check the richest one. The method leaves the number open.
_WITNESSES = 4


def sample_path(nodes: Sequence[tuple[str, Path]]) -> Path:
    """Step 2: the path of the node with most full stops, unless the next agree on another."""
    ranked = ((count_full_stops(text), len(text), path) for text, path in nodes)
    (_, _, richest), *others = heapq.nlargest(1 + _WITNESSES, ranked, key=lambda node: node[:2])
    votes = Counter(path for stops, _, path in others if stops)
    for path, count in votes.most_common(1):
        if count >= 2 and 2 * count > votes.total():
            return path
    return richest


def path_similarity(one: Path, other: Path) -> Fraction:
    """Twice the nodes that match from the root, over the sum of both lengths."""
    matching = 0
    for ours, theirs in zip(one, other, strict=False):
        if ours != theirs:
            break
        matching += 1
    return Fraction(2 * matching, len(one) + len(other))


def is_body(path: Path, sample: Path) -> bool:
    """Step 3. The threshold K0 just admits text that is both linked and styled."""
    return path_similarity(path, sample) >= Fraction(len(sample) - 1, len(sample) + 1)


def judged_nodes(body: Element) -> list[tuple[Text, bool]]:
    """Return each text node, with whether it is body."""
    if not (nodes := text_paths(body)):
        return []
    sample = sample_path([(node.data, path) for node, path in nodes])
    is_kept = {path: is_body(path, sample) for path in {path for _, path in nodes}}
    return [(node, is_kept[path]) for node, path in nodes]


class PunctuationMethod:
    """One page is all that it needs, so it holds none and stores nothing."""

    def __init__(self, options: Options, store: Store) -> None:
        self._formats = options.wanted

    def take(self, page: ParsedPage, family: Family) -> Body:
        tree, title = page.tree, find_headline(page.tree, None, ()).text
        root = deepcopy(tree.body)
        nodes = judged_nodes(root)
        strings = [tidy(node.data) for node, _ in nodes]
        for node, kept in nodes:
            if not kept:
                node.data = " " if node.data[:1].isspace() else ""
        blocks = read_blocks(root)
        start = int(blocks.texts[:1] == [title] and len(blocks.texts) > 1)
        passage, kept_blocks = Passage(root, blocks, tree.base_url), range(start, len(blocks.texts))
        body = passage.body("punctuation", kept_blocks, self._formats, tight=True)
        add_metadata(body, tree, page.url, strings)
        add_links(body, link_labels(tree), attachments_around([tree.body], tree.base_url))
        body.signals["by_punctuation"] = 1
        body.decisions = lambda: [
            Decision(text, kept, f"its path is {'like' if kept else 'unlike'} the sentences' path")
            for text, (_, kept) in zip(strings, nodes, strict=True)
        ]
        return body

    def learn(self, pages: Sequence[ParsedPage], family: Family) -> BodyReader:
        return lambda page: self.take(page, family)

    def templates(self, host: str) -> list[Template]:
        return []

    def dictionary(self, family: Family) -> Dictionary:
        return Dictionary()

    def save(self, family: Family | None = None) -> None:
        pass
