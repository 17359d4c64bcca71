"""The one reader: a page and its template give a body, and the check's verdict on it.

It changes nothing but a bare tree, which it uses up. What a site should learn from the page is
in the `Reading`.
"""

from collections.abc import Collection, Hashable
from typing import NamedTuple

from famex_scrapy.body import Body, Content, Fields, Reasons, Records, Verdict, content_of
from famex_scrapy.fields.headlines import read_headline
from famex_scrapy.fields.titles import declared_title
from famex_scrapy.page.blocks import flatten, read_blocks
from famex_scrapy.page.notation.footnotes import NotesOutsideError
from famex_scrapy.render.markup import render_pictures, wants_markup
from famex_scrapy.template.check import Check, check, doubt_of_container
from famex_scrapy.template.cutting import cut_out
from famex_scrapy.template.edges import Edges, trim_edges
from famex_scrapy.template.matching import Match
from famex_scrapy.template.signals import listing_shape, template_signals
from famex_scrapy.template.slots import misses_a_field, pictures_beside_body, read_fields
from famex_scrapy.template.threads import Thread, read_thread, with_posts

_IN_CONTAINER = "inside the body's container", "outside the body's container"
_IN_LIST = "in the main list", "outside the main list"
_IN_POSTS = "in a post's text", "outside the posts' texts"


class Reading(NamedTuple):
    body: Body
    check: Check
    answers: list[str] | None  # the sources that answered, if all were asked
    misses_a_field: bool  # the page seems to have one that the template's sources don't give
    listing_shape: Hashable | None  # none for a page that is plainly an article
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
        content = content_of(root, blocks, edges.kept, tree.base_url, formats)
        content = _with_pictures_beside(content, found, formats)
        fields = read_fields(found, headline, blocks.texts, edges.kept, answers)
    records = Records()
    if thread:
        fields, records = with_posts(thread, content, fields, "posts" in formats)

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
        listing_shape(found, cut, content),
        thread,
    )


def _with_pictures_beside(content: Content, found: Match, formats: Collection[str]) -> Content:
    if not (beside := pictures_beside_body(found, content)):
        return content
    html, markdown = render_pictures(beside) if wants_markup(formats) else ("", "")
    markdown = f"{markdown}\n\n{content.markdown}".strip()
    return Content(content.blocks, [*beside, *content.pictures], html + content.html, markdown)
