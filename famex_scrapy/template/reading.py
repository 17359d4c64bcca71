"""The one reader: a page and its template give a body, and the check's verdict on it.

It changes nothing but a bare tree, which it uses up. What a site should learn from the page is
in the `Reading`.
"""

from collections.abc import Collection, Hashable
from typing import NamedTuple

from famex_scrapy.body import Body, Content, Fields, Reasons, Records, Verdict, content_of
from famex_scrapy.fields.titles import declared_title, read_headline
from famex_scrapy.page.blocks import flatten, read_blocks
from famex_scrapy.page.notation.footnotes import NotesOutsideError
from famex_scrapy.page.text import size_of
from famex_scrapy.page.urls import has_index_url, path_of, path_shape
from famex_scrapy.render.markup import joined_markup, render_pictures, wants_markup
from famex_scrapy.template.check import Check, check, doubt_of_container
from famex_scrapy.template.cutting import Cut, Edges, cut_out, trim_edges
from famex_scrapy.template.slots import misses_a_field, pictures_beside_body, read_fields
from famex_scrapy.template.template import Match
from famex_scrapy.template.threads import Thread, read_thread, with_posts

_IN_CONTAINER = "inside the body's container", "outside the body's container"
_IN_LIST = "in the main list", "outside the main list"
_IN_POSTS = "in a post's text", "outside the posts' texts"

_FEWEST_ENTRIES = 3
# A body whose share of links is this much above its template's usual one gets a closer look.
_MORE_LINKS = 0.18
# In characters.
_TEASER_LENGTH = 500
# A body is short if its template's usual one is this many times as large.
_SHORT = 6


class PageShape(NamedTuple):
    """A rough description. Pages of one shape get one verdict on whether they are listings."""

    is_plain: bool  # its container reads like an article's. Its list may stand outside, though
    traits: Hashable


class Reading(NamedTuple):
    body: Body
    check: Check
    answers: list[str] | None  # the sources that answered, if all were asked
    misses_a_field: bool  # the page seems to have one that the template's sources don't give
    shape: PageShape
    thread: Thread | None


def read(found: Match, formats: Collection[str]) -> Reading | None:
    """Return nothing if only the page's clean tree can be read."""
    template, tree = found.template, found.tree
    try:
        cut = cut_out(found)
    except NotesOutsideError:
        return None
    doubt = doubt_of_container(found, cut)
    thread = read_thread(found, cut.body) if template.is_forum else None
    formats = [*formats, "markdown"] if thread and "posts" in formats else formats
    root = thread.text if thread and thread.text else cut.body
    blocks = read_blocks(root) if wants_markup(formats) or thread else flatten(root)

    answers: list[str] = []  # the sources that have answered
    edges, why = Edges(range(len(blocks.texts)), {}), _IN_LIST if template.is_listing else _IN_POSTS
    if template.is_listing:
        content = content_of(root, blocks, edges.kept, tree.base_url, formats)
        fields = Fields(declared_title(tree, template.site_names))
    else:
        known = template.site_names, template.site.boilerplate
        headline, answers = read_headline(tree, found.headlines, *known, template.sources)
        if root is cut.body:
            edges, why = trim_edges(blocks.texts, headline, found), _IN_CONTAINER
        # Posts are rendered one by one.
        content = content_of(
            root, blocks, edges.kept, tree.base_url, formats if root is cut.body else ()
        )
        content = _with_pictures_beside(content, found, formats)
        fields = read_fields(found, headline, blocks.texts, edges.kept, answers)
    records = Records()
    if thread:
        fields, content, records = with_posts(thread, found.tree, content, fields, formats)

    checked = check(found, cut, content.blocks, doubt)
    verdict = Verdict(
        "template" if template.support > 1 else "page",
        Reasons(*why, template.reasons, edges.reasons),
        template_signals(found, cut, checked),
        checked.doubt and checked.doubt.value,
        template.is_listing,
    )
    return Reading(
        Body(verdict, content, fields, records),
        checked,
        answers if template.sources is None else None,
        misses_a_field(fields, checked.strays, template),
        _shape_of(found, cut, content),
        thread,
    )


def _with_pictures_beside(content: Content, found: Match, formats: Collection[str]) -> Content:
    if not (beside := pictures_beside_body(found, content)):
        return content
    markup = content.markup
    if wants_markup(formats):
        markup = joined_markup([render_pictures(beside, formats), markup])
    return Content(content.blocks, [*beside, *content.pictures], markup, len(beside))


def _shape_of(found: Match, cut: Cut, content: Content) -> PageShape:
    url, length = found.tree.url, sum(map(len, content.blocks)) + sum(map(len, cut.dropped))
    is_index, labels = has_index_url(url), cut.link_labels
    share = min(1, sum(map(len, labels)) / max(1, length))
    is_linked = len(labels) >= _FEWEST_ENTRIES and share > min(
        found.template.link_share + _MORE_LINKS, 0.5
    )
    # A short archive has a teaser or two.
    has_teasers = cut.linked_headings >= min(_FEWEST_ENTRIES, length / _TEASER_LENGTH) > 0
    if is_index or has_teasers or is_linked:
        return PageShape(False, (is_index, has_teasers, int(8 * share), length.bit_length() // 2))
    return PageShape(True, (path_shape(path_of(url)), _SHORT * length < found.template.usual_size))


def template_signals(found: Match, cut: Cut, checked: Check) -> dict[str, float]:
    """`methods/confidence.py` weighs them."""
    template, size = found.template, checked.body_size + 1
    disagreement, dropped = 100 * (1 - template.agreement), size_of("".join(cut.dropped))
    return {
        "support": min(template.support, 10),
        "alone": template.support <= 1,
        "disagreement": disagreement,
        "own_disagreement": disagreement,
        "doubtful_share": 100 * template.doubtful_size / size,
        "doubtful_usual_share": 100 * template.doubtful_size / (template.usual_size + 1),
        "unexplained": 100 * checked.unexplained / (checked.unexplained + size),
        "doubted": checked.doubt is not None,
        "shorter_than_usual": max(0, template.usual_size / size - 1),
        "containers": len(found.containers),
        "drops": len(cut.dropped),
        "dropped": 100 * dropped / (dropped + size),
        "set_aside": 100 * checked.set_aside / (checked.set_aside + size),
        "extras": len(template.extras),
        "repeats": template.repeats,
        "link_share": 100 * size_of(cut.linked) / size,
        "longer_than_usual": max(0, size / (template.usual_size + 1) - 1),
        "no_headline": not template.headline,
    }
