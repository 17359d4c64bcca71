"""Collect the parts of split articles, and make one body of each article's."""

import re
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from famex_scrapy.body import Body, Content, Fields, Records
from famex_scrapy.page.pager import MOST_PARTS, Pager
from famex_scrapy.page.text import only_letters
from famex_scrapy.render.markup import Markup, joined_markup

type _Ready[P] = tuple[list[P], list[str]]
# How a later part's headline says which it is: "(2)", "- Page 2", "_第2页".
_PART_MARK = re.compile(
    r"\s*[(（\[【]\W*(?:\w{0,8} ?)?[\d一二三四五六七八九十/ ]+[页頁]?[)）\]】]"
    r"|[\s_|–—-]+(?:(?:page|seite|página|страница) \d+(?: \w+ \d+)?"
    r"|第\s*\w{1,3}\s*[页頁])|[_|]\d+$",
    re.I,
)


@dataclass(slots=True)
class _Article[P]:
    title: str
    parts: dict[int, P] = field(default_factory=dict)
    named: dict[int, str] = field(default_factory=dict)  # the URLs that its pagers name
    since: float = field(default_factory=time.monotonic)


class Parts[P]:
    """Each method returns articles that are ready, as their parts in order and the missing URLs."""

    def __init__(self, max_wait: float) -> None:
        self._max_wait = max_wait
        self._articles: dict[str, _Article[P]] = {}  # oldest first
        # For a crawl to take out: the URL of each part to come, and the origin of its request.
        self.wanted: list[tuple[str, bytes]] = []
        self.count = 0

    def add(self, part: P, pager: Pager, body: Body, origin: bytes) -> list[_Ready[P]]:
        headline = only_letters(_PART_MARK.sub("", body.fields.title or ""))
        article = self._articles.setdefault(pager.key, _Article(headline))
        shorter, longer = sorted((headline, article.title), key=len)
        is_other = shorter not in longer or longer[len(shorter) :][:1].isdigit()
        if is_other or pager.number in article.parts:
            article.named.pop(pager.number, None)
            return [([part], []), *self._if_complete(pager.key)]
        article.parts[pager.number] = part
        self.count += 1
        for number in sorted(pager.urls.keys() - article.named.keys() - article.parts.keys()):
            article.named[number] = pager.urls[number]
            if number <= MOST_PARTS:
                self.wanted.append((pager.urls[number], origin))
        return self._if_complete(pager.key)

    def longest_overdue(self) -> P | None:
        """Return a part of an article that has waited `max_wait`, if there is one."""
        for article in self._articles.values():
            is_late = time.monotonic() - article.since >= self._max_wait
            return next(iter(article.parts.values())) if is_late else None
        return None

    def oldest(self, most: int | None) -> list[_Ready[P]]:
        return list(map(self._take, list(islice(self._articles, most))))

    def _if_complete(self, key: str) -> list[_Ready[P]]:
        article = self._articles[key]
        is_waiting = any(n <= MOST_PARTS for n in article.named.keys() - article.parts.keys())
        return [] if is_waiting else [self._take(key)]

    def _take(self, key: str) -> _Ready[P]:
        article = self._articles.pop(key)
        self.count -= len(article.parts)
        missing = [url for n, url in sorted(article.named.items()) if n not in article.parts]
        return [article.parts[number] for number in sorted(article.parts)], missing


def joined(bodies: list[Body], urls: list[str]) -> Body:
    """Where only the comments are paged, each part repeats the text, which then counts once."""
    contents = [body.content for body in bodies]
    firsts = {tuple(content.blocks): content for content in reversed(contents)}
    distinct = [c for c in contents if not c.blocks or c is firsts[tuple(c.blocks)]]
    content = Content(
        [block for content in distinct for block in content.blocks],
        _without_repeats(content.pictures for content in contents),
        joined_markup(
            [
                _on_its_page(c.markup, url)
                for c, url in zip(contents, urls, strict=True)
                if any(c is d for d in distinct)
            ]
        ),
        contents[0].beside,
    )
    parts = [body.fields for body in bodies]
    fields = Fields(
        _first(part.title for part in parts),
        _first(part.published for part in parts),
        _first(part.author for part in parts),
        _first(part.source for part in parts),
        {k: v for part in [*parts, *reversed(parts)] for k, v in part.properties.items()},
        _without_repeats(part.attachments for part in parts),
    )
    records = Records(
        _without_repeats(body.records.posts for body in bodies),
        _without_repeats(body.records.comments for body in bodies),
    )
    pages = [body.facts.whole for body in bodies]
    whole = pages[0]._replace(
        blocks=[block for page in pages for block in page.blocks],
        documents=[url for page in pages for url in page.documents],
        pictures=[url for page in pages for url in page.pictures],
    )
    language = _first(body.facts.language for body in bodies)
    verdict = bodies[0].verdict._replace(doubt=_first(body.verdict.doubt for body in bodies))
    facts = bodies[0].facts._replace(language=language, whole=whole, parts=urls)
    return Body(verdict, content, fields, records, facts)


def _on_its_page(markup: Markup, url: str) -> Markup:
    return markup._replace(sections=[section._replace(url=url) for section in markup.sections])


def _first(values: Iterable[str | None]) -> str | None:
    return next(filter(None, values), None)


def _without_repeats[R: Mapping[str, str | None]](lists: Iterable[Sequence[R]]) -> list[R]:
    """A post may stand on each part, under each one's URL."""
    found: dict[str | None, R] = {}
    for record in chain.from_iterable(lists):
        found.setdefault(
            str({**record, "url": None}) if "text" in record else record["url"], record
        )
    return list(found.values())
