"""Collect the parts of split articles, and make one body of each article's."""

import re
import time
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Generic, TypeVar

from famex_scrapy.body import Body
from famex_scrapy.page.pager import MOST_PARTS, Pager

_P = TypeVar("_P")
# How a later part's headline says which it is: "(2)", "- Page 2", "_第2页".
_PART_MARK = re.compile(
    r"\s*[(（\[【]\W*(?:\w{0,8} ?)?[\d一二三四五六七八九十/ ]+[页頁]?[)）\]】]"
    r"|[\s_|–—-]+(?:(?:page|seite|página|страница) \d+(?: \w+ \d+)?"
    r"|第\s*\w{1,3}\s*[页頁])|[_|]\d+$",
    re.I,
)
_NO_LETTER = re.compile(r"[\W_]+")


@dataclass(slots=True)
class _Article(Generic[_P]):
    title: str
    parts: dict[int, _P] = field(default_factory=dict)
    named: set[int] = field(default_factory=set)  # the numbers that its pagers name
    since: float = field(default_factory=time.monotonic)


class Parts(Generic[_P]):
    """Each method returns articles that are ready, as their parts in order."""

    def __init__(self, max_wait: float) -> None:
        self._max_wait = max_wait
        self._articles: dict[str, _Article[_P]] = {}  # oldest first
        self.wanted: list[str] = []  # the URLs of parts to come, for a crawl to take out
        self.count = 0

    def add(self, part: _P, pager: Pager, title: str | None) -> list[list[_P]]:
        headline = _NO_LETTER.sub("", _PART_MARK.sub("", title or "")).casefold()
        article = self._articles.setdefault(pager.key, _Article(headline))
        shorter, longer = sorted((headline, article.title), key=len)
        is_other = shorter not in longer or longer[len(shorter) :][:1].isdigit()
        if is_other or pager.number in article.parts:
            article.named.discard(pager.number)
            return [[part], *self._if_complete(pager.key)]
        article.parts[pager.number] = part
        self.count += 1
        new = sorted(pager.urls.keys() - article.named - article.parts.keys())
        for number in (number for number in new if number <= MOST_PARTS):
            article.named.add(number)
            self.wanted.append(pager.urls[number])
        return self._if_complete(pager.key)

    def longest_overdue(self) -> _P | None:
        """Return a part of an article that has waited `max_wait`, if there is one."""
        for article in self._articles.values():
            is_late = time.monotonic() - article.since >= self._max_wait
            return next(iter(article.parts.values())) if is_late else None
        return None

    def oldest(self) -> list[list[_P]]:
        return [self._take(key) for key in list(islice(self._articles, 1))]

    def everything(self) -> list[list[_P]]:
        return list(map(self._take, list(self._articles)))

    def _if_complete(self, key: str) -> list[list[_P]]:
        article = self._articles[key]
        return [self._take(key)] if article.named <= article.parts.keys() else []

    def _take(self, key: str) -> list[_P]:
        parts = self._articles.pop(key).parts
        self.count -= len(parts)
        return [parts[number] for number in sorted(parts)]


def joined(bodies: list[Body]) -> Body:
    """Where only the comments are paged, each part repeats the text, which then counts once."""
    distinct = [
        body
        for at, body in enumerate(bodies)
        if not (body.blocks and any(body.blocks == earlier.blocks for earlier in bodies[:at]))
    ]
    lists = {
        name: _without_repeats(list(chain.from_iterable(getattr(body, name) for body in bodies)))
        for name in ("pictures", "attachments", "posts", "comments")
    }
    credits = {
        name: next(filter(None, (getattr(body, name) for body in bodies)), None)
        for name in ("title", "published", "author", "source", "language", "doubt")
    }
    pages = [body.whole_page() for body in bodies]
    whole = pages[0]._replace(
        blocks=[block for page in pages for block in page.blocks],
        documents=[url for page in pages for url in page.documents],
    )
    return replace(
        bodies[0],
        whole_page=lambda: whole,
        blocks=[block for body in distinct for block in body.blocks],
        markdown="\n\n".join(filter(None, (body.markdown for body in distinct))),
        html="".join(body.html for body in distinct),
        properties={
            k: v for body in [*bodies, *reversed(bodies)] for k, v in body.properties.items()
        },
        **(lists | credits),  # type: ignore[arg-type]
    )


def _without_repeats(records: list[dict[str, str]]) -> list[dict[str, str]]:
    return list({record.get("url") or str(record): record for record in records}.values())
