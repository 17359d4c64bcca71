"""What a listing says of each page that it links to: its entry, or its place in the pager."""

import re
from collections.abc import Container
from itertools import islice
from typing import NamedTuple

from xxhash import xxh32_intdigest

from famex_scrapy.fields.dates import read_date
from famex_scrapy.page.limits import OverLimitError
from famex_scrapy.page.pager import page_number
from famex_scrapy.page.parser import Element
from famex_scrapy.page.text import masked, size_of, tidy
from famex_scrapy.page.tree import Tree
from famex_scrapy.page.urls import absolute_url, page_key

_NEXT = re.compile(
    r"\W*(?:[下后後]一?[页頁]|次(?:へ|のページ)|다음|next(?: page)?|older(?: \w+)?|weiter"
    r"|nächste(?: seite)?|(?:page )?suivante?|siguiente|próxima|successiva|далее"
    r"|следующая|[>›»→])\W*",
    re.I,
)
_LAST = re.compile(r"\W*(?:[尾末][页頁]|last(?: page)?)\W*", re.I)
# A later page whose link shows no number.
SOME_LATER_PAGE = 2
_STRINGS_OF_AN_ENTRY = 12
# In bytes: a shorter string beside a link is a date, a name or a counter.
_SHORTEST_SUMMARY = 60


class LinkFacts(NamedTuple):
    entry: int = 0  # a digest of its title, its date and its summary
    number: int = 0  # on a pager's link
    is_next: bool = False


def link_facts(url: str, html: str, pages: Container[int]) -> dict[int, LinkFacts]:
    """Describe the links to *pages*."""
    try:
        tree = Tree(url, html)
    except OverLimitError:
        return {}
    links: dict[int, list[tuple[str, Element]]] = {}
    for link in tree.body.select("a[href]"):
        target = absolute_url(tree.base_url, link.attr("href") or "")
        if target and (page := page_key(target)) in pages:
            links.setdefault(page, []).append((tidy(link.text), link))
    return {page: _facts(labelled) for page, labelled in links.items()}


def _facts(links: list[tuple[str, Element]]) -> LinkFacts:
    is_next = any(_NEXT.fullmatch(label) or link.attr("rel") == "next" for label, link in links)
    is_later = is_next or any(_LAST.fullmatch(label) for label, _ in links)
    number = max(page_number(label) for label, _ in links) or SOME_LATER_PAGE * is_later
    # An article's links may be a number too: that of its comments.
    title, link = max(links, key=lambda pair: len(pair[0]))
    row = link.closest("li,tr,article,dl") or link.closest("div,p") or link
    strings = list(islice(row.stripped_strings, _STRINGS_OF_AN_ENTRY + 1))
    strings = (
        strings if len(strings) <= _STRINGS_OF_AN_ENTRY and len(row.select("li,tr")) < 2 else []
    )
    day = read_date(" ".join(s for s in strings if size_of(s) < _SHORTEST_SUMMARY), "en-US")
    summary = "".join(s for s in strings if size_of(s) >= _SHORTEST_SUMMARY)
    entry = xxh32_intdigest(f"{title}\n{day}\n".encode(errors="replace") + masked(summary))
    return LinkFacts(entry, number if number > 1 else 0, is_next)
