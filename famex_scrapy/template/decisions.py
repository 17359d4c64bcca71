"""List what a template did with each block of a page, for the report."""

from collections.abc import Set

from famex_scrapy.body import Decision
from famex_scrapy.page.blocks import read_blocks, text_nodes
from famex_scrapy.page.keys import masked_key
from famex_scrapy.page.pager import PAGER
from famex_scrapy.page.tree import Tree
from famex_scrapy.template.edges import HEADLINE, Edges
from famex_scrapy.template.matching import Match, dropped_parts

_IN_RECORD = "outside the posts' texts", "in a post's text"
_INSIDE = "inside the body's container"


def decisions(
    tree: Tree,
    found: Match,
    texts: list[str],
    edges: Edges,
    title: str | None,
    boilerplate: Set[str],
) -> list[Decision]:
    """*texts* are the blocks that were read from the containers, and *edges* how they were cut."""
    template = found.template
    labels: dict[object, str] = {
        aside: f"in {selector}, which holds no body"
        for selector in template.asides
        for aside in tree.body.select(selector)
    }
    labels |= dict.fromkeys(found.containers, _INSIDE)
    for selector, parts in dropped_parts(found.containers, template).items():
        labels |= dict.fromkeys(parts, f"in the dropped slot {selector}")

    labels |= dict.fromkeys(tree.body.select(f"[{PAGER}]"), "the pager")

    blocks = read_blocks(tree.body)
    if found.is_rebuilt:
        kept = set(texts)
        return [Decision(t, t in kept, _IN_RECORD[t in kept]) for t in blocks.texts]
    _, parents, block_of = text_nodes(tree.body, blocks)
    first_parents = dict(zip(reversed(block_of.tolist()), reversed(parents), strict=True))
    listed, inside = [], 0
    for at, text in enumerate(blocks.texts):
        above = (first_parents[at], *first_parents[at].ancestors)
        label = next(filter(None, map(labels.get, above)), None)
        if label == _INSIDE and inside < len(texts):
            reason = edges.reasons.get(inside)
            listed.append(Decision(texts[inside], reason is None, reason or _INSIDE))
            inside += 1
        elif text == title:
            listed.append(Decision(text, False, HEADLINE))
        else:
            also = ", and on other pages too" * (masked_key(text) in boilerplate)
            listed.append(Decision(text, False, label or f"outside the body's container{also}"))
    return listed
