"""What the two published methods share: they choose blocks, and learn no template for the rest."""

from collections.abc import Sequence

from famex_scrapy.body import Body, Content, Fields, Reasons, Verdict
from famex_scrapy.fields.clues import Clues
from famex_scrapy.fields.lines import is_date_line
from famex_scrapy.fields.sources import read_credits
from famex_scrapy.fields.titles import Headline
from famex_scrapy.page.links import attachments_around
from famex_scrapy.page.text import tidy
from famex_scrapy.page.tree import Tree

SPAN_REASONS = Reasons("within the span of rare text", "outside the span of rare text")
# A date line stands within this many blocks after the headline.
_BLOCKS_READ = 8
# A listing has at least this many links, and they are most of its text.
_LISTING_LINKS = 5


def body_of(
    content: Content, verdict: Verdict, tree: Tree, headline: Headline, strings: Sequence[str]
) -> Body:
    """Add the fields, from the page's *strings* that follow its headline."""
    title, blocks = headline.text, content.blocks
    anchor = title if title in strings else next(iter(blocks), None)
    at = strings.index(anchor) if anchor in strings else 0
    lines = "\n".join(filter(is_date_line, strings[max(0, at - 2) : at + _BLOCKS_READ]))
    credits = read_credits(Clues(tree, headline.element, lines, lines))
    files = attachments_around([tree.body], tree.base_url)

    pointers = link_labels(tree) - {link["label"] for link in files}
    linked = [block for block in blocks if block in pointers]
    is_listing = len(linked) >= _LISTING_LINKS and 2 * len("".join(linked)) > len("".join(blocks))
    fields = Fields(title, **credits, attachments=files)
    return Body(verdict._replace(is_listing=is_listing), content, fields)


def link_labels(tree: Tree) -> set[str]:
    return {tidy(link.text) for link in tree.body.select("a[href]")}
