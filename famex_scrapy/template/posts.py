"""Read a thread's posts, or an article's comments, by their site's selectors for them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import dropwhile, islice, takewhile

from famex_scrapy.body import Record
from famex_scrapy.fields.credits import BEFORE_NAME, read_authors
from famex_scrapy.fields.dates import read_date
from famex_scrapy.page.blocks import excerpt, flatten
from famex_scrapy.page.parser import Element, text_nodes
from famex_scrapy.page.text import size_of, tidy
from famex_scrapy.template.repeats import boxes, outermost
from famex_scrapy.template.template import PostSelectors
from famex_scrapy.vocabulary import ABOUT_PERSON, MOMENT, SIGNATURES

_SIGNATURE_RULE = re.compile(r"\s*_{12,}\s*")
_MOMENT = re.compile(MOMENT)
_DIGIT = re.compile(r"\d")
_NUMERIC_DATE = re.compile(r"(?<![\d/-])(\d\d?)[/-](\d\d?)[/-]\d\d")
_AROUND_NAME = re.compile(
    rf"^(?:{BEFORE_NAME}|作者[:：]?)(?:\s+|$)|\s*(?:says|said|wrote|说道?)?\s*[:：]?$", re.I
)
_ABOUT_PERSON = re.compile(ABOUT_PERSON, re.I)
# A headline has this many words or, in a script without spaces, characters. A name has fewer.
_HEADLINE_WORDS, _HEADLINE_CHARACTERS = 4, 10
# In characters: a longer line with a date in it is a headline.
_LONGEST_DATE = 40
_MOST_NAMES = 10


@dataclass(slots=True)
class Post:
    parts: list[Element]
    box: Element
    date: Element | None = None
    author: Element | None = None


def find_posts(body: Element, selectors: PostSelectors) -> list[Post]:
    texts = set(outermost(body.select(selectors.text)))
    roles: dict[Element, list[str]] = defaultdict(list)
    for role, selector in (("author", selectors.author), ("date", selectors.date)):
        for element in body.select(selector) if selector and texts else ():
            if texts.isdisjoint(element.ancestors):
                roles[element] += [role] * _says(element, role)
    runs: list[list[Element]] = []
    before: list[list[Element]] = [[]]  # for each run, the dates and names since the last
    for element in body.select(",".join(filter(None, selectors))) if roles else ():
        if element in texts:
            if before[-1] or not runs or runs[-1][-1].parent != element.parent:
                runs.append([])
                before.append([])
            runs[-1].append(element)
        elif roles.get(element):
            before[-1].append(element)
    posts = [Post(_with_what_is_between(r), box) for r, box in zip(runs, boxes(runs), strict=True)]
    by_box: dict[object, Post] = {post.box: post for post in posts}
    for at, elements in enumerate(before):
        # Outside every box it belongs to the next post, and the nearest such element counts.
        placed = [(next(filter(None, map(by_box.get, e.ancestors)), None), e) for e in elements]
        loose = [(posts[at], e) for post, e in reversed(placed) if not post and at < len(posts)]
        for post, element in [*placed, *loose]:
            for role in roles[element]:
                if post and getattr(post, role) is None:
                    setattr(post, role, element)
    if len(posts) == 1:  # no other post bounds its box
        posts[0].box = _around([*posts[0].parts, *filter(None, (posts[0].date, posts[0].author))])
    # What comes before the first date or name is the article, or an opening post.
    return list(dropwhile(lambda post: not (post.date or post.author), posts))


def _around(elements: list[Element]) -> Element:
    shared = set.intersection(*(set(element.ancestors) for element in elements))
    return next(e for e in elements[0].ancestors if e in shared and isinstance(e, Element))


def _with_what_is_between(run: list[Element]) -> list[Element]:
    """A quote or a list may stand between two of a post's paragraphs."""
    between = takewhile(run[-1].__ne__, run[0].next_siblings)
    return [run[0], *(e for e in between if isinstance(e, Element)), run[-1]] if run[1:] else run


def _says(element: Element, role: str) -> bool:
    if role == "date":
        return element.tag == "time" or is_moment(date_text(element))
    return name_of(element) is not None


def text_of(post: Post) -> Element:
    """Return a copy of the post's text, without its signature."""
    text = excerpt(post.parts).remove(SIGNATURES)
    if "____" in text.text:
        nodes = text_nodes(text)
        rules = [at for at, node in enumerate(nodes) if _SIGNATURE_RULE.fullmatch(node.data)]
        for node in nodes[rules[-1] :] if rules else ():
            node.data = ""
    return text


def anchor_of(post: Post) -> str:
    """Return the name that the post's own link has, or else the first that has a number in it."""
    above = [
        e
        for e in islice(post.box.previous_siblings, 2)
        if isinstance(e, Element) and not e.text.strip()
    ]
    named = [post.box, *above, *post.box.select("[id],a[name]")[:_MOST_NAMES]]
    names = [name for element in named if (name := element.attr("id") or element.attr("name"))]
    linked = {
        (link.attr("href") or "").partition("#")[2] for link in post.box.select("a[href*='#']")
    }
    return min(filter(_DIGIT.search, names), key=lambda name: name not in linked, default="")


def date_order(posts: Sequence[Post]) -> str:
    """Return a language with the order of day and month that these posts show, if they do."""
    dates = "\n".join([post.date.text[:100] for post in posts if post.date])
    for first, second in _NUMERIC_DATE.findall(dates):
        if (int(first) > 12) != (int(second) > 12):
            return "en-GB" if int(first) > 12 else "en-US"
    return ""


def record_of(post: Post, language: str) -> Record:
    return {
        "author": name_of(post.author) if post.author else None,
        "published": read_date(date_text(post.date), language) if post.date else None,
        "text": "\n".join(flatten(text_of(post)).texts),
    }


@lru_cache(maxsize=1024)  # a page's dates are read to find its posts, and then again
def is_moment(string: str) -> bool:
    """Forums leave the present year out."""
    has_digit = _DIGIT.search(string)
    return bool(_MOMENT.search(string) or (has_digit and read_date(f"{string} 2000", "en-US")))


def date_text(element: Element) -> str:
    """An attribute often has the date of "two days ago". Where they differ, the shown counts."""
    parts, shown = [element, *element.select("time,[title]")[:2]], tidy(element.text[:300])
    texts = (part.attr("datetime") or part.attr("title") or "" for part in parts)
    stated = next((text for text in texts if read_date(text, "en-US")), "")
    days = {(read_date(shown, order) or "")[:10] for order in ("en-US", "en-GB")} - {""}
    return shown if not stated or (days and stated[:10] not in days) else f"{stated} {shown}"


def name_of(element: Element) -> str | None:
    for string in element.stripped_strings:
        line = tidy(string[:100])
        if read_date(line, "en-US"):  # as in "Submitted by Ann on 3 May 2026"
            if names := read_authors(line):
                return names[0]
        elif any(map(str.isalnum, name := _AROUND_NAME.sub("", line))):
            return name
    return None


def are_posts(posts: list[Post]) -> bool:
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
        if not (is_date or any(map(_ABOUT_PERSON.search, marks)) or link.closest(SIGNATURES)):
            return text
    return None
