"""Decide what a page's posts are: the thread that is its body, or comments on its body."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, NamedTuple, Self

from famex_scrapy.body import Record
from famex_scrapy.page.blocks import excerpt, read_blocks
from famex_scrapy.page.keys import masked_key
from famex_scrapy.page.sentences import size_of
from famex_scrapy.page.tags import Element, Text
from famex_scrapy.page.text import tidy
from famex_scrapy.page.tree import Tree
from famex_scrapy.records.post_forms import discover_form
from famex_scrapy.records.post_signs import are_posts
from famex_scrapy.records.posts import SIGNATURES, Form, Post, find_posts, records_of, text_of
from famex_scrapy.template.matching import Match

# After this many posts have shown a form, pages that have it are not searched for another.
_ENOUGH_VOTES = 60
_MOST_FORMS, _FORMS_TRIED = 20, 3
# The posts are the body only if they leave out no more than this share of the sentences that the
# template has kept, and this many bytes for each post's user card and signature.
_MOST_LOST, _USER_CARD = 0.2, 150
# In bytes: a line of prose, rather than a button or a label.
_SHORTEST_LINE = 40
# In bytes: shorter lines are a text too if the page's own add up to this.
_SHORTEST_VERSES = 60
_STRINGS_ABOVE = 12


@dataclass(slots=True)
class PostForms:
    """The forms that a site's pages have shown. They let a thread of one post be read too."""

    votes: Counter[Form] = field(default_factory=Counter)
    date_orders: Counter[str] = field(default_factory=Counter)

    def study(self, tree: Tree, boilerplate: Container[str]) -> None:
        if max(self.votes.values(), default=0) < _ENOUGH_VOTES:
            self._vote(tree, boilerplate)

    def posts_of(self, tree: Tree, boilerplate: Container[str]) -> list[Post]:
        for form in self._likeliest():
            if (posts := find_posts(tree.body, form)) and any(post.date for post in posts):
                return posts
        new = self._vote(tree, boilerplate)
        return find_posts(tree.body, new) if new else []

    def _likeliest(self) -> list[Form]:
        """Each part of a form is voted on by itself: a page may get just one of them wrong."""
        parts: Counter[tuple[str, int, str | None]] = Counter()
        for form, votes in self.votes.items():
            parts.update({(form.text, at, part): votes for at, part in enumerate(form)})

        def support(form: Form) -> list[int]:
            return [parts[form.text, at, part] for at, part in enumerate(form)]

        return sorted(self.votes, key=support, reverse=True)[:_FORMS_TRIED]

    def _vote(self, tree: Tree, boilerplate: Container[str]) -> Form | None:
        if not (found := discover_form(tree.body, boilerplate)):
            return None
        self.votes[found[0]] += found[1]
        self.votes = Counter(dict(self.votes.most_common(_MOST_FORMS)))
        return found[0]

    @property
    def weight(self) -> int:
        return len(self.votes)

    def to_json(self) -> list[Any]:
        return [list(self.votes.items()), self.date_orders]

    @classmethod
    def from_json(cls, _: str, data: list[Any]) -> Self:
        return cls(Counter({Form(*form): votes for form, votes in data[0]}), Counter(data[1]))


class Discussion(NamedTuple):
    match: Match  # whose body is the posts' texts, or has no comments
    posts: list[Record]
    comments: list[Record]
    has_opening: bool = False  # the first post has a form of its own, and the page's credits


def read_discussion(
    tree: Tree, found: Match, forms: PostForms, boilerplate: Container[str]
) -> Discussion:
    posts = forms.posts_of(tree, boilerplate)
    if not posts:
        # On a forum whose first posts have a form of their own, this one has had no reply.
        is_thread = found.template.is_forum and bool(forms.votes)
        return Discussion(found, [], [], is_thread)
    records = records_of(posts, tree.declared_language, forms.date_orders)
    opening = _text_before(found, posts[0])
    opening_text = "\n".join(read_blocks(opening).texts)
    has_opening = _is_a_post(opening_text, tree, found, posts[0], boilerplate)
    if not found.template.is_forum:
        return _beside_article(found, posts, records, boilerplate, has_opening=has_opening)
    _cut_through_headline(opening, tree)
    opening_text = "\n".join(read_blocks(opening).texts)
    texts = [*[opening] * has_opening, *map(text_of, posts)]
    prose = {string for string in found.body.stripped_strings if size_of(string) > _SHORTEST_LINE}
    lost = prose.difference(*(text.stripped_strings for text in texts))
    lost -= {s for signature in tree.body.select(SIGNATURES) for s in signature.stripped_strings}
    if size_of("".join(lost)) > _MOST_LOST * size_of("".join(prose)) + _USER_CARD * len(posts):
        return Discussion(found, [], [])
    first: list[Record] = [{"author": None, "published": None, "text": opening_text}]
    records = [record for record in first * has_opening + records if record["text"]]
    return Discussion(
        replace(found, body=Element("div", children=texts), is_rebuilt=True),
        records,
        [],
        has_opening,
    )


def _beside_article(
    found: Match,
    posts: list[Post],
    records: list[Record],
    boilerplate: Container[str],
    *,
    has_opening: bool,
) -> Discussion:
    """Read the posts of a page that is on no forum. Asking for them never changes its text."""
    if not are_posts(posts):
        return Discussion(found, [], [])
    kept = set(found.body.stripped_strings)
    strings = [{s for part in post.parts for s in part.stripped_strings} for post in posts]
    records = [record for record in records if record["text"]]
    if not has_opening and _is_mostly_in(kept, set().union(*strings)):
        return Discussion(found, records, [])
    # A comment may quote the article. If most seem to, they are it: an interview with times.
    quotes = sum(_is_mostly_in(own, kept) for own in strings)
    # A box of the latest comments is on many pages, and is about none of them.
    first_lines = [(record["text"] or "").partition("\n")[0] for record in records]
    repeated = sum(masked_key(line) in boilerplate for line in first_lines)
    signed = [record for record in records if record["author"] or record["published"]]
    return Discussion(found, [], signed if 2 * max(quotes, repeated) <= len(posts) else [])


def _is_mostly_in(strings: set[str], others: set[str]) -> bool:
    return 2 * sum(map(len, strings & others)) > sum(map(len, strings))


def _text_before(found: Match, first: Post) -> Element:
    """Return a copy of what the template has kept before the *first* post."""
    earlier = {node.data.strip() for node in first.box.preceding if isinstance(node, Text)}
    inside = {
        *first.box.stripped_strings,
        *(s for e in (first.date, first.author) if e for s in e.stripped_strings),
    }
    before, has_ended = excerpt([found.body]), False
    for node in list(before.descendants):
        if isinstance(node, Text) and (text := node.data.strip()):
            has_ended = has_ended or text not in earlier
            if has_ended or (text in inside and len(text) < _SHORTEST_LINE):
                node.data = ""
        elif has_ended and isinstance(node, Element) and node.tag == "img":
            node.extract()
    return before


def _cut_through_headline(opening: Element, tree: Tree) -> None:
    """A thread's container may start with its breadcrumbs and its title."""
    nodes = (node for node in opening.descendants if isinstance(node, Text) and node.data.strip())
    start = list(islice(nodes, _STRINGS_ABOVE))
    for at, node in enumerate(start[:-1]):
        is_title = tree.title.startswith(text := tidy(node.data)) and 4 * len(text) > len(
            tree.title
        )
        if is_title and all(size_of(above.data) <= 2 * _SHORTEST_LINE for above in start[:at]):
            for above in start[: at + 1]:
                above.data = ""
            return


def _is_a_post(
    opening: str, tree: Tree, found: Match, first: Post, boilerplate: Container[str]
) -> bool:
    """Tell an opening post of another form from the thread's title and its buttons."""
    lines = [line for line in opening.split("\n") if line not in tree.title]
    labels = {tidy(link.text) for link in found.body.iter_elements("a")}
    own = [line for line in lines if line not in labels and masked_key(line) not in boilerplate]
    if size_of("".join(own)) > _SHORTEST_VERSES:
        return True
    own_box, above = found.containers[0], {first.parts[0], *first.parts[0].ancestors}
    stands_apart = (
        found.template.repeats and own_box not in above and first.box not in own_box.ancestors
    )
    return any(stands_apart or size_of(line) > _SHORTEST_LINE for line in lines)
