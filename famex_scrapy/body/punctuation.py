"""Method B as published, steps 1 to 3: the body is what lies on paths like the sentences'."""

import heapq
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from famex_scrapy.body.body import Body
from famex_scrapy.body.cut import cut
from famex_scrapy.body.plain import add_links, add_metadata, find_headline, link_labels
from famex_scrapy.body.visit import Visit
from famex_scrapy.family.families import Families, Family
from famex_scrapy.options import Options
from famex_scrapy.page.links import attachments_around
from famex_scrapy.page.paths import Path, text_paths
from famex_scrapy.page.sentences import count_full_stops
from famex_scrapy.page.text import tidy
from famex_scrapy.page.tree import Text, Tree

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


def judged_nodes(tree: Tree) -> list[tuple[Text, bool]]:
    """Return each text node, with whether it is body."""
    if not (nodes := text_paths(tree)):
        return []
    sample = sample_path([(node.data, path) for node, path in nodes])
    is_kept = {path: is_body(path, sample) for path in {path for _, path in nodes}}
    return [(node, is_kept[path]) for node, path in nodes]


class PunctuationMethod:
    def __init__(self, options: Options, families: Families) -> None:
        self._formats = options.wanted

    def is_ready(self, visit: Visit, family: Family) -> bool:
        return True  # one page is all that it needs

    def bodies(self, visits: Sequence[Visit], family: Family) -> list[Body]:
        return [self._body(visit) for visit in visits]

    def _body(self, visit: Visit) -> Body:
        tree = visit.tree
        labels = link_labels(tree)
        title = find_headline(tree)
        attachments, _ = attachments_around([tree.body], tree.base_url)
        nodes = judged_nodes(tree)
        strings = [tidy(node.data) for node, _ in nodes]
        for node, kept in nodes:
            if not kept:
                node.data = " " if node.data[:1].isspace() else ""
        page = cut(tree, [tree.body], self._formats)
        start = int(page.blocks.texts[:1] == [title] and len(page.blocks.texts) > 1)
        body = page.body("punctuation", start, framed=True)
        add_metadata(body, tree, visit.page.url, title, strings)
        add_links(body, labels, attachments)
        return body
