"""Tell posts from what else has dates in rows: a manual's sections, or teasers of other pages."""

import re

from famex_scrapy.page.sentences import size_of
from famex_scrapy.page.tags import Element
from famex_scrapy.page.text import tidy
from famex_scrapy.template.posts import Post, is_moment, name_of
from famex_scrapy.vocabulary import SIGNATURES

ABOUT_PERSON = re.compile(
    r"user|author|member|profil|name|creator|poster|nick|uid|\bfn\b|cite", re.I
)
# Of a page's posts. A deleted post or an advertisement among them has no date.
_FEWEST_DATED = 0.7
# A headline has this many words or, in a script without spaces, characters. A name has fewer.
_HEADLINE_WORDS, _HEADLINE_CHARACTERS = 4, 10
# In characters: a longer line with a date in it is a headline.
_LONGEST_DATE = 40


def are_posts(posts: list[Post]) -> bool:
    if sum(post.date is not None for post in posts) < _FEWEST_DATED * len(posts):
        return False
    # Each teaser has its own headline, while posts may all link to their thread's.
    texts = [(post, " ".join(tidy(part.text) for part in post.parts)) for post in posts]
    headlines = {_headline(post, text) for post, text in texts} - {None}
    is_bare = [post.author is not None and name_of(post.author) == text for post, text in texts]
    return 2 * max(len(headlines), sum(is_bare)) <= len(posts)


def _headline(post: Post, post_text: str) -> str | None:
    """Return the text of a link to another page that stands beside the post's text, or opens it."""
    in_text = {link for part in post.parts for link in part.iter_elements("a")}
    for link in post.box.iter_elements("a", include_self=True):
        text, address = tidy(link.text), link.attr("href") or "#"
        is_unspaced = size_of(text) > 2 * len(text) >= 2 * _HEADLINE_CHARACTERS
        if "#" in address or not (is_unspaced or len(text.split()) >= _HEADLINE_WORDS):
            continue
        if link in in_text and not post_text.startswith(text):
            continue
        around = [e for e in (link, link.parent) if isinstance(e, Element)]
        marks = (f"{e.tag} {e.attr('class')} {e.attr('rel')}" for e in around)
        is_date = len(text) < _LONGEST_DATE and is_moment(text)
        if not (is_date or any(map(ABOUT_PERSON.search, marks)) or link.closest(SIGNATURES)):
            return text
    return None
