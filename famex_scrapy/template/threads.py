"""Decide what a page's posts are: the thread that is its body, or comments on its body."""

from collections.abc import Collection
from copy import copy
from itertools import islice
from typing import NamedTuple

from famex_scrapy.body import Content, Fields, Record, Records, content_of
from famex_scrapy.page.blocks import excerpt, read_blocks
from famex_scrapy.page.parser import Element, Text, text_nodes
from famex_scrapy.page.text import masked_key, size_of, tidy
from famex_scrapy.page.tree import Tree
from famex_scrapy.page.urls import with_anchor
from famex_scrapy.render.markup import Markup, joined_markup, render, wants_markup
from famex_scrapy.render.sections import Section
from famex_scrapy.template.posts import (
    Post,
    anchor_of,
    are_posts,
    date_order,
    find_posts,
    record_of,
    text_of,
)
from famex_scrapy.template.template import Match

# A thread's text is its posts, unless that would lose text. They may leave out this share of the
# sentences that the template has kept, and this many bytes for each post's user card and signature.
_MOST_LOST, _USER_CARD = 0.2, 150
# In bytes: a line of prose, rather than a button or a label.
_SHORTEST_LINE = 40
# In bytes: shorter lines are a text too if the page's own add up to this.
_SHORTEST_VERSES = 60
_STRINGS_ABOVE = 12


class Thread(NamedTuple):
    posts: list[Post]
    language: str = ""  # in which their dates are read
    date_order: str = ""  # if these dates show whether the day or the month comes first
    # The first post may look unlike the others. It then has the page's author and date.
    has_opening: bool = False
    opening: Element | None = None
    text: Element | None = None  # the posts' texts, where they replace the containers'
    are_comments: bool = False


def read_thread(found: Match, body: Element) -> Thread:
    """Read a forum's page, from its clean tree. *body* is what the template has cut out of it."""
    if not (thread := _posts_of(found)).posts:
        # On a forum whose first posts look unlike the others, this one has had no reply.
        return Thread([], has_opening=bool(found.template.site.posts))
    opening = _text_before(body, thread.posts[0])
    has_opening = _is_a_post(opening, found, body, thread.posts[0])
    _cut_through_headline(opening, found.tree)
    texts = [*[opening] * has_opening, *map(text_of, thread.posts)]
    prose = {string for string in body.stripped_strings if size_of(string) > _SHORTEST_LINE}
    lost = prose.difference(*(text.stripped_strings for text in texts))
    most_lost = _MOST_LOST * size_of("".join(prose)) + _USER_CARD * len(thread.posts)
    if size_of("".join(lost)) > most_lost:
        return Thread([])
    return thread._replace(
        has_opening=has_opening,
        opening=copy(opening) if has_opening else None,
        text=Element("div", children=texts),
    )


def read_comments(found: Match, body: Element) -> Thread:
    """Read the posts of a page that is on no forum. They never change its text."""
    thread = _posts_of(found)
    if not (thread.posts and are_posts(thread.posts)):
        return Thread([])
    first, kept = thread.posts[0], set(body.stripped_strings)
    strings = [{s for part in post.parts for s in part.stripped_strings} for post in thread.posts]
    has_article = _is_a_post(_text_before(body, first), found, body, first)
    if not has_article and _is_mostly_in(kept, set().union(*strings)):
        return thread
    # A comment may quote the article. If most seem to, they are it: an interview with times.
    quotes = sum(_is_mostly_in(own, kept) for own in strings)
    is_real = 2 * quotes <= len(thread.posts)
    return thread._replace(are_comments=True) if is_real else Thread([])


def with_posts(
    thread: Thread, tree: Tree, content: Content, fields: Fields, formats: Collection[str]
) -> tuple[Fields, Content, Records]:
    """A thread's author and date are its first post's. The others are read if a format asks."""
    is_rendered = thread.text is not None and wants_markup(formats)
    wants_all = is_rendered or "posts" in formats or "comments" in formats
    found = ((record_of(post, thread.language), post) for post in thread.posts)
    posts = list(
        islice(
            (pair for pair in found if pair[0]["text"]),
            None if wants_all else not thread.has_opening,
        )
    )
    wanted = [*formats, "markdown"] if wants_all else []
    rendered = [
        _rendered(record, text_of(post), anchor_of(post), tree, wanted) for record, post in posts
    ]
    if thread.has_opening and thread.opening:
        text = "\n".join(read_blocks(thread.opening).texts)
        first: Record = {"author": fields.author, "published": fields.published, "text": text}
        rendered.insert(0, _rendered(first, thread.opening, "", tree, wanted))
    records = [record for record, _ in rendered if record["text"]]
    if thread.are_comments:
        return (
            fields,
            content,
            Records(comments=[r for r in records if r["author"] or r["published"]]),
        )
    if thread.has_opening and not thread.posts and content.blocks:
        first = {
            "author": fields.author,
            "published": fields.published,
            "text": "\n".join(content.blocks),
        }
        records = [first | {"markdown": content.markup.markdown, "url": tree.url}]
    for first in records[:1]:
        author, published = first["author"] or fields.author, first["published"] or fields.published
        fields = fields._replace(author=author, published=published)
    if is_rendered:
        content = content._replace(
            markup=joined_markup([content.markup, *(m for _, m in rendered)])
        )
    return fields, content, Records(records)


def _rendered(
    record: Record, text: Element, anchor: str, tree: Tree, formats: Collection[str]
) -> tuple[Record, Markup]:
    """Complete a post's record. Also return its markup under a line that says who wrote it when."""
    if not formats:
        return record, Markup()
    blocks = read_blocks(text)
    own = content_of(text, blocks, range(len(blocks.texts)), tree.base_url, formats).markup
    byline = ", ".join(
        filter(None, [record["author"], (record["published"] or "")[:16].replace("T", " ")])
    )
    line = Element("div", children=[Element("p", children=[Element("b", children=[Text(byline)])])])
    whole = joined_markup([render(line, range(len(byline)), (), tree.base_url, ()), own])
    record = record | {"markdown": own.markdown, "url": with_anchor(tree.url, anchor)}
    return record, whole._replace(sections=[Section(whole.markdown, (), anchor, is_post=True)])


def _posts_of(found: Match) -> Thread:
    site, language = found.template.site, found.tree.declared_language
    for selectors in site.posts:
        if (posts := find_posts(found.tree.body, selectors)) and any(post.date for post in posts):
            shown = date_order(posts)
            order = (shown or site.date_order) if language[:2] in {"", "en"} else ""
            return Thread(posts, order or language, shown)
    return Thread([])


def _is_mostly_in(strings: set[str], others: set[str]) -> bool:
    return 2 * sum(map(len, strings & others)) > sum(map(len, strings))


def _text_before(body: Element, first: Post) -> Element:
    """Return a copy of what the template has kept before the *first* post."""
    earlier = {node.data.strip() for node in first.box.preceding if isinstance(node, Text)}
    parts = filter(None, (first.box, first.date, first.author))
    inside = {string for part in parts for string in part.stripped_strings}
    before = excerpt([body])
    for node in text_nodes(before):
        if (text := node.data.strip()) and text not in earlier:
            for later in [node, *node.ancestors][:-1]:
                for sibling in list(later.next_siblings):
                    sibling.extract()
            node.data = ""
            break
        if text in inside and len(text) < _SHORTEST_LINE:
            node.data = "" if text else node.data
    return before


def _cut_through_headline(opening: Element, tree: Tree) -> None:
    """A thread's container may start with its breadcrumbs and its title."""
    start = [node for node in text_nodes(opening) if node.data.strip()][:_STRINGS_ABOVE]
    for at, node in enumerate(start[:-1]):
        text = tidy(node.data)
        is_title = tree.title.startswith(text) and 4 * len(text) > len(tree.title)
        if is_title and all(size_of(above.data) <= 2 * _SHORTEST_LINE for above in start[:at]):
            for above in start[: at + 1]:
                above.data = ""
            return


def _is_a_post(opening: Element, found: Match, body: Element, first: Post) -> bool:
    """Tell an opening post, or an article, from the thread's title and its buttons."""
    lines = [line for line in read_blocks(opening).texts if line not in found.tree.title]
    if not lines:
        return False
    labels, site = {tidy(link.text) for link in body.find_all("a")}, found.template.site
    own = [
        line for line in lines if line not in labels and masked_key(line) not in site.boilerplate
    ]
    if size_of("".join(own)) > _SHORTEST_VERSES:
        return True
    return any(size_of(line) > _SHORTEST_LINE for line in lines)
