"""Find the selectors of a page's posts: texts of one kind that alternate with dates of one kind."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Container
from functools import cache
from itertools import accumulate, islice, pairwise
from statistics import fmean
from typing import NamedTuple

from famex_scrapy.fields.dates import read_date
from famex_scrapy.page.parser import HEADING_TAGS, Element, text_nodes
from famex_scrapy.page.text import masked_key, size_of, tidy
from famex_scrapy.template.posts import Post, are_posts, date_text, find_posts, is_moment, name_of
from famex_scrapy.template.repeats import Likeness
from famex_scrapy.template.template import PostSelectors
from famex_scrapy.vocabulary import ABOUT_PERSON, JOINED, MODIFIED, SIGNATURES

_QUOTES = "blockquote:not([class*=post]),[class*=quote i]:not(:has(time))"
_MOST_STRINGS = 6000
_DATE_KINDS_TRIED = 4
_STRINGS_ABOVE = 6
# In characters.
_LONGEST_DATE_LINE, _LONGEST_NAME = 90, 40
# In bytes: a longer string counts no more, so that one long post doesn't decide for all.
_LONGEST_COUNTED = 300
# A string that is no part of a post costs this many bytes, besides its own.
_STRAY_COST = 25
_JOINED = re.compile(rf"{JOINED}|{MODIFIED}|编辑")
_ABOUT_PERSON = re.compile(ABOUT_PERSON, re.I)
_ABOUT_RANK = re.compile(r"title|rank|role|level|location|device|status", re.I)
_NO_NAME = re.compile(r"[\W\d]*$|#|Re:|\d+\s?\w{0,5}$|.*[:：]\s*\S")
_NO_TEXTS = HEADING_TAGS | {"a", "b", "body", "strong", "time"}


class _Page(NamedTuple):
    strings: list[str]
    parents: list[Element]
    spans: dict[Element, tuple[int, int]]  # the first string in each element, and the one after
    likeness: Likeness


def discover_posts(body: Element, boilerplate: Container[str]) -> tuple[PostSelectors, int] | None:
    """Return them with the number of posts that they find, if the page has two or more."""
    page = _read(body)
    if not (dates := _dates(page)):
        return None
    _note_spans(page)
    worth = [0.0, *accumulate(_worth(page, dates, boilerplate))]
    like: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for element, (start, end) in page.spans.items():
        if worth[end] > worth[start] or end - start < 4:
            if element.tag not in _NO_TEXTS:
                like[page.likeness[element]].append((start, end))
    tried = sorted(dates.items(), key=lambda kind: -len(kind[1]))[:_DATE_KINDS_TRIED]
    scored = [
        (_score(spans, places, worth), -sum(end - start for start, end in spans), text, date)
        for date, places in tried
        for text, spans in like.items()
        if 2 * len(spans) >= len(places)
    ]
    # The best text for each kind of date: a list of teasers may outweigh the comments.
    best = {date: (score, text) for score, _, text, date in sorted(scored) if score > 0}
    for date, (_, text) in sorted(best.items(), key=lambda pair: -pair[1][0]):
        forms = [PostSelectors(text, other, None) for other, _ in tried]
        found = {form: find_posts(body, form) for form in forms}
        if (most := len(found[PostSelectors(text, date, None)])) < 2:
            continue
        form = max(forms, key=lambda form: _date_score(found[form], most))
        if len(found[form]) > 1 and (author := _author_selector(page, found[form])):
            form = form._replace(author=author)
            if len(posts := find_posts(body, form)) > 1 and are_posts(posts):
                return form, len(posts)
    return None


def _read(body: Element) -> _Page:
    """The spans are left for later: most pages have no like dates, and need none."""
    nodes = list(islice((node for node in text_nodes(body) if node.data.strip()), _MOST_STRINGS))
    parents = [node.parent for node in nodes if isinstance(node.parent, Element)]
    return _Page([tidy(node.data) for node in nodes], parents, {}, Likeness())


def _note_spans(page: _Page) -> None:
    for at, parent in enumerate(page.parents):
        for above in (parent, *parent.ancestors):
            if isinstance(above, Element):
                page.spans[above] = page.spans.get(above, (at, at))[0], at + 1


def _dates(page: _Page) -> dict[str, list[int]]:
    """Return the places of the dates that are like others."""
    places: dict[str, list[int]] = defaultdict(list)
    last: dict[str, Element] = {}
    for at, (string, parent) in enumerate(zip(page.strings, page.parents, strict=True)):
        if len(string) <= _LONGEST_DATE_LINE and (parent.tag == "time" or is_moment(string)):
            kind = page.likeness[parent]
            if last.get(kind) != parent and not parent.closest(f"{_QUOTES},pre,nav"):
                places[kind].append(at)
                last[kind] = parent
    return {kind: found for kind, found in places.items() if len(found) > 1}


def _worth(page: _Page, dates: dict[str, list[int]], boilerplate: Container[str]) -> list[float]:
    """Say how much each string speaks for the element that holds it being a post's text."""
    neutral = {e for e in page.spans if e.matches(f"{_QUOTES},{SIGNATURES},pre")}
    is_neutral = {at for e in neutral for at in range(*page.spans[e])}
    counts = Counter(s for at, s in enumerate(page.strings) if at not in is_neutral)
    most = max(map(len, dates.values()))
    is_date = {at for places in dates.values() if 2 * len(places) >= most for at in places}
    worth = []
    for at, (text, parent) in enumerate(zip(page.strings, page.parents, strict=True)):
        size = min(size_of(text), _LONGEST_COUNTED)
        if at in is_neutral:
            worth.append(-5.0 if parent.closest(SIGNATURES) else 5.0)
        elif len(text) < 3 and not text.isalnum():
            worth.append(0)
        elif at in is_date or counts[text] > 2 or (size < 40 and masked_key(text) in boilerplate):
            worth.append(-_STRAY_COST - min(size, 40))
        else:
            worth.append(size / 10 if parent.closest("a") or counts[text] > 1 else size)
    return worth


def _score(spans: list[tuple[int, int]], dates: list[int], worth: list[float]) -> float:
    """Add up the elements' worth, as far as each date has one stretch of them."""
    by_gap: Counter[int] = Counter()
    covered = 0
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= covered:
            covered, gap = end, bisect(dates, start - 1)
            if gap != bisect(dates, end - 1):
                return 0  # it holds one of the dates
            by_gap[gap] += worth[end] - worth[start]  # type: ignore[assignment]
    # What stands before the first date or after the last may be an article, or the footer.
    if len(by_gap) > len(dates):
        del by_gap[0]
    if len(by_gap) < 2:
        return 0
    return sum(min(value, 3000) for value in by_gap.values()) * (len(by_gap) / len(dates)) ** 3


def _date_score(posts: list[Post], most: int) -> float:
    """A post's own date has a time of day, and comes in order. A member's joining does not."""
    lines = [date_text(post.date) for post in posts if post.date]
    if not lines:
        return -9
    days = list(filter(None, (read_date(line, "en-US") for line in lines)))
    in_order = fmean([earlier <= later for earlier, later in pairwise(days)] or [0])
    labelled = [(post.date.parent or post.date).text[:60] for post in posts if post.date]
    coverage, clocks = min(len(lines), most) / most, fmean(":" in line for line in lines)
    joinings = fmean(bool(_JOINED.search(text)) for text in labelled)
    return 4 * coverage + len(days) / len(lines) + clocks + in_order - joinings


def _author_selector(page: _Page, posts: list[Post]) -> str | None:
    """Choose the short string that each post has outside its text, and that varies."""
    found: dict[str, dict[int, tuple[Element, int]]] = defaultdict(dict)
    is_short = cache(lambda element: len(element.text.strip()) <= 3 * _LONGEST_NAME)
    end_before = 0
    for number, post in enumerate(posts):
        own = {at for part in post.parts for at in range(*page.spans.get(part, (0, 0)))}
        start, end = page.spans.get(post.box, (0, 0))
        start = min(start, max(end_before, start - _STRINGS_ABOVE))  # a row of its own may head it
        places = [at for at in range(start, end) if at not in own]
        for rank, at in enumerate(places[:40]):
            for element in [page.parents[at], *islice(page.parents[at].ancestors, 2)]:
                if isinstance(element, Element) and element in page.spans and is_short(element):
                    found[page.likeness[element]].setdefault(number, (element, rank))
        end_before = end
    scores = {kind: _name_score([*found[kind].values()], len(posts)) for kind in found}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] > 1 else None


def _name_score(candidates: list[tuple[Element, int]], posts: int) -> float:
    names = [name_of(element) or "" for element, _ in candidates]
    real = [n for n in names if not (len(n) > _LONGEST_NAME or _NO_NAME.match(n) or is_moment(n))]
    if 2 * len(real) < posts:
        return 0
    element = candidates[0][0]
    link = element.closest("a") or element.select_one("a")
    around = [e for e in (element, element.parent, link) if isinstance(e, Element)]
    signs = str([(e.tag, *map(e.attr, ("class", "itemprop", "href"))) for e in around])
    is_marked, varies = bool(_ABOUT_PERSON.search(signs)), len(set(real)) > 1
    is_marked = is_marked and not _ABOUT_RANK.search(element.attr("class") or "")
    is_link = link is not None and not (link.attr("href") or "#").startswith(("#", "javascript:"))
    stands_out = bool(is_link or element.closest("b,strong,em") or element.select_one("b,strong"))
    rank = fmean(rank for _, rank in candidates)
    merit = 1.5 * varies + is_marked + 0.5 * stands_out + len(set(real)) / len(real) - rank / 10
    return (len(real) / posts) ** 2 * merit - len(element.text.strip()) / 1000
