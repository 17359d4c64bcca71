"""Method B as published, steps 1 to 3: the body is what lies on paths like the sentences'."""

import heapq
from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from fractions import Fraction
from itertools import takewhile
from operator import eq
from typing import Any

from famex_scrapy.body import Body, Reasons, Verdict, between_ends, content_of
from famex_scrapy.family.families import Family
from famex_scrapy.fields.titles import find_headline
from famex_scrapy.methods.method import BodyReader, Method, PageLoader
from famex_scrapy.methods.published import body_of
from famex_scrapy.options import Options
from famex_scrapy.page.blocks import read_blocks
from famex_scrapy.page.page import ParsedPage
from famex_scrapy.page.parser import Element, Text, text_nodes
from famex_scrapy.page.text import count_full_stops, tidy
from famex_scrapy.page.tree import Tree
from famex_scrapy.store.base import Store

Path = tuple[str, ...]
# How many other nodes check the richest one. The method leaves the number open.
_WITNESSES = 4
_REASONS = Reasons("its path is like the sentences' path", "its path is unlike the sentences' path")


def text_paths(body: Element) -> list[tuple[Text, Path]]:
    """Method B, step 1. A path runs from the root to the text node itself."""
    # Equal paths are one tuple, or a deep page would need memory for each node's.
    paths: list[Path] = [("html", "body", "#text")]
    numbers: dict[tuple[int, str], int] = {}
    number_of: dict[Any, int] = {body: 0}
    for element in body.iter_elements():
        parent = number_of[element.parent]
        number = number_of[element] = numbers.setdefault((parent, element.tag), len(paths))
        if number == len(paths):
            paths.append((*paths[parent][:-1], element.tag, "#text"))
    nodes = (node for node in text_nodes(body) if not node.data.isspace())
    return [(node, paths[number_of[node.parent]]) for node in nodes]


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
    matching = sum(takewhile(bool, map(eq, one, other, strict=False)))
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


class PunctuationMethod(Method):
    """One page is all that it needs, so it holds none and stores nothing."""

    def __init__(self, options: Options, store: Store) -> None:
        self._formats = options.wanted

    def take(self, page: ParsedPage, family: Family) -> Body | None:
        return None if page.clean_tree.is_blank else self._body(page.clean_tree)

    def learn(self, pages: Sequence[PageLoader], family: Family) -> BodyReader:
        return lambda _, page: self._body(page.clean_tree)

    def _body(self, tree: Tree) -> Body:
        headline, root = find_headline(tree), deepcopy(tree.body)
        nodes = judged_nodes(root)
        strings = [tidy(node.data) for node, _ in nodes]
        for node, kept in nodes:
            if not kept:
                node.data = " " if node.data[:1].isspace() else ""
        blocks = read_blocks(root)
        start = int(blocks.texts[:1] == [headline.text] and len(blocks.texts) > 1)
        span = range(start, len(blocks.texts))
        content = content_of(root, between_ends(blocks, span), span, tree.base_url, self._formats)
        verdict = Verdict("punctuation", _REASONS, {"by_punctuation": 1})
        return body_of(content, verdict, tree, headline, strings)
