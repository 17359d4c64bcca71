"""What the methods that learn no template share."""

from famex_scrapy.body import Body, Decision
from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.metadata.headlines import find_headline
from famex_scrapy.metadata.publication import read_credits
from famex_scrapy.page.links import Link
from famex_scrapy.page.text import tidy
from famex_scrapy.page.tree import Tree
from famex_scrapy.template.edges import is_date_line

# A date line stands within this many blocks after the headline.
_BLOCKS_READ = 8
# A listing has at least this many links, and they are most of its text.
_LISTING_LINKS = 5


def add_metadata(body: Body, tree: Tree, url: str, blocks: list[str]) -> None:
    """Fill in *body* from the page's *blocks* that follow its headline."""
    title, headline = find_headline(tree, None, ())
    anchor = title if title in blocks else next(iter(body.blocks), None)
    at = blocks.index(anchor) if anchor in blocks else 0
    near = blocks[max(0, at - 2) : at + _BLOCKS_READ]
    lines = "\n".join(block for block in near if is_date_line(block))
    body.title = title
    body.published, body.author, body.source = read_credits(
        tree, url, lines, lines, headline, alone=False
    )


def link_labels(tree: Tree) -> set[str]:
    return {tidy(link.text) for link in tree.body.select("a[href]")}


def add_links(body: Body, labels: set[str], attachments: list[Link]) -> None:
    """Give *body* the page's attachments, and judge by its links whether it is a listing."""
    body.attachments = attachments
    pointers = labels - {link["label"] for link in attachments}
    linked = [block for block in body.blocks if block in pointers]
    body.listing = len(linked) >= _LISTING_LINKS and 2 * len("".join(linked)) > len(
        "".join(body.blocks)
    )


def span_decisions(
    texts: list[str], keys: list[str], kept: range, dictionary: Dictionary
) -> list[Decision]:
    decisions = []
    for at, (text, key) in enumerate(zip(texts, keys, strict=True)):
        reason = f"{'within' if at in kept else 'outside'} the span of rare text"
        if (pages := dictionary.counts[key]) > 1:
            reason += f", on {pages} of {dictionary.pages} counted pages"
        decisions.append(Decision(text, at in kept, reason))
    return decisions
