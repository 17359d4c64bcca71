"""Find the pager of a text that is split over pages: links to its own URL with another number."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from urllib.parse import quote, unquote

from famex_scrapy.page.parser import Element
from famex_scrapy.page.urls import absolute_url

# No article has more parts than this requested or waited for.
MOST_PARTS = 50

_ENDING = re.compile(r"(?:/index)?(?:\.[a-z]{3,5}|/)?$")
_NUMBER_IN_PATH = re.compile(r"(?:[_,/-][a-z]{0,5}[_/-]?)(\d{1,3})$", re.I)
_NUMBER_IN_QUERY = re.compile(r"(?<=[?&])[\w-]+=(\d{1,3})(?:&|$)")
# In characters: the most that either of these patterns finds at a path's end.
_LONGEST_TAIL = 12
_LAST_WORD = re.compile(r"[A-Za-z0-9%]{1,24}$")
_RELATIVE = "a[href^='?'],a[href='2'],a[href='2/']"
_NUMBERED = re.compile(r"\W*(?:第|[^\W\d]{1,8}\.? )?\s*(\d{1,3})\s*[页頁]?\W*")
_STEP = re.compile(
    r"\W*(?:[上下前后後首尾末]一?[页頁]|[次前](?:へ|のページ)|다음|이전"
    r"|(?:next|prev(?:ious)?|first|last)(?: page)?|continued?|weiter|zurück|\w+ (?:seite|page)"
    r"|(?:page|página) \w+|suivante?|siguiente|далее|назад)?\W*",
    re.I,
)
_PART_LABEL = re.compile(f"{_NUMBERED.pattern}|{_STEP.pattern}", re.I)
_is_part_label = lru_cache(maxsize=1 << 12)(_PART_LABEL.fullmatch)
_IN_PAGER = re.compile(rf"{_PART_LABEL.pattern}|[\W\d]+", re.I)
_STOPS = frozenset("。！？.!?")
_SCRIPT_CALL = re.compile(
    r"""\(\s*['"]?(\d{1,3})['"]?\s*,\s*['"]?(\d{1,3})['"]?\s*,\s*['"]([\w-]+)['"]"""
)
_SCRIPT_COUNT = re.compile(r"""(?:countPage|pageCount|totalPages?)\s*=\s*['"]?(\d{1,3})""", re.I)
_SCRIPT_CURRENT = re.compile(r"""(?:currentPage|curPage|pageIndex)\s*=\s*['"]?(\d{1,3})""", re.I)
# In characters: what a pager says besides its links, as in "Page 2 of 3".
_LONGEST_CAPTION = 30
_LONGEST_SCRIPT = 6000


class Pager(NamedTuple):
    key: str  # what the parts' URLs have in common
    number: int  # the page's own, which orders the parts. The first has 0
    urls: dict[int, str]  # of the other parts that it names


def find_pager(body: Element, url: str, base_url: str) -> Pager | None:
    """A pager that a script writes is found only in a bare tree."""
    if linked := _linked_pager(body, url, base_url):
        return linked[0]
    scripts, readings = body.find_all("script"), list(_readings(absolute_url(url, "") or url))
    written = (_written_by_script(scripts, url, *reading) for reading in reversed(readings))
    return next(filter(None, written), None)


def remove_pager(body: Element, url: str, base_url: str) -> None:
    """Empty the pager in a copy of a body."""
    linked = _linked_pager(body, url, base_url)
    for box in list(map(_box_of, linked[1])) if linked else ():
        box.clear()


def may_lead_to_a_part(label: str) -> bool:
    return 0 < len(label) <= _LONGEST_CAPTION and _is_part_label(label) is not None


def _linked_pager(body: Element, url: str, base_url: str) -> tuple[Pager, list[Element]] | None:
    readings = list(_readings(absolute_url(url, "") or url))
    # Every part's URL has the end of the file's name, unless it is relative to this one's.
    ends = (quote(key.split("?")[0][-24:], "/:%") for key, _ in readings)
    stems = {word for end in ends for word in _LAST_WORD.findall(end)}
    selector = ",".join([*(f"a[href*='{stem}' i]" for stem in stems), _RELATIVE])
    links = [link for link in body.select(selector) if may_lead_to_a_part(link.text.strip())]
    found = filter(None, (_pager_of(links, *reading, base_url) for reading in readings if links))
    return max(found, key=lambda pair: len(pair[0].urls), default=None)


def page_number(label: str) -> int:
    """Return the number on a pager's link, or else 0."""
    found = len(label) <= _LONGEST_CAPTION and _NUMBERED.fullmatch(label)
    return int(found[1]) if found else 0


def number_after(url: str, other: str) -> int:
    """Return the number in *url*, if only that sets it apart from the *other* URL. Or else 0."""
    keys = dict(_readings(other))
    return next((number for key, number in _readings(url) if number and key in keys), 0)


def is_pager_label(label: str) -> bool:
    return len(label) <= _LONGEST_CAPTION and bool(_STEP.fullmatch(label))


def _readings(url: str) -> Iterator[tuple[str, int]]:
    """Yield the ways to read *url* as a part: first as the one without a number."""
    path, mark, query = unquote(url).partition("#")[0].partition("?")
    tail = max(0, len(path) - _LONGEST_TAIL)
    path = path[:tail] + _ENDING.sub("", path[tail:], 1)
    yield path + mark + query, 0
    for found in _NUMBER_IN_QUERY.finditer(mark + query) if query else ():
        rest = (mark + query)[: found.start()] + (mark + query)[found.end() :]
        yield path + rest.rstrip("?&"), int(found[1])
    if last := _NUMBER_IN_PATH.search(path, len(path) - _LONGEST_TAIL):
        yield path[: last.start()] + mark + query, int(last[1])
        if (plain := path[: last.start(1) - 1]) != path[: last.start()]:
            yield plain + mark + query, int(last[1])


def _pager_of(
    links: list[Element], key: str, own: int, base_url: str
) -> tuple[Pager, list[Element]] | None:
    """Return the pager, and those of *links* that make it up."""
    urls: dict[int, str] = {}
    labels: dict[int, int] = {}
    members = []
    for link in links:
        url = (absolute_url(base_url, link.attr("href") or "") or "").partition("#")[0]
        if (number := dict(_readings(url)).get(key)) is None:
            continue
        members.append(link)
        if number != own:
            urls.setdefault(number, url)
            if numbered := _NUMBERED.fullmatch(link.text.strip()):
                labels[number] = int(numbered[1])
    # Posts and chapters are numbered too. But a pager's labels are its numbers, and a bare "next"
    # counts only between a URL and that URL with a small number added.
    fits = all(0 <= label - number <= 1 for number, label in labels.items())
    if not (urls and fits and (labels or (own == 0 and min(urls) <= 2) or 0 < own <= MOST_PARTS)):
        return None
    if labels.get(1) == 1:
        urls.setdefault(0, urls.pop(1))
    elif own == 1 and labels and 1 not in labels.values():
        own = 0
    return Pager(key, own, {n: url for n, url in urls.items() if n != own}), members


def _box_of(link: Element) -> Element:
    """Return the outermost element around *link* that holds little but such links."""
    pager = link
    while isinstance(parent := pager.parent, Element) and parent.tag != "body":
        strings = islice(parent.stripped_strings, 4 * MOST_PARTS)
        caption = "".join(s for s in strings if len(s) > 20 or not _IN_PAGER.fullmatch(s))
        if len(caption) > _LONGEST_CAPTION / 2 or caption[-1:] in _STOPS or parent.find("img"):
            break
        pager = parent
    return pager


def _written_by_script(scripts: list[Element], url: str, key: str, own: int) -> Pager | None:
    """Such a script has the number of parts and of this one, and adds "_1" to the file's name."""
    stem = key.rpartition("/")[2]
    may_be_part = len(stem) > 2 and (not own or f"{stem}_" in url)
    for text in (script.text for script in scripts if may_be_part):
        if len(text) > _LONGEST_SCRIPT or stem not in text:
            continue
        calls = [(total, at) for total, at, name in _SCRIPT_CALL.findall(text) if name == stem]
        totals = _SCRIPT_COUNT.findall(text) if "page" in text.lower() else []
        counts = zip(totals, _SCRIPT_CURRENT.findall(text) if totals else [], strict=False)
        for total, current in ((int(total), int(at)) for total, at in [*calls, *counts]):
            # Only the first part, and a last one numbered as the total, show where counting starts.
            first = current if own == 0 else int(current >= total)
            ending = _ENDING.search(url.partition("?")[0])
            if total > max(1, own - 1) and first in (0, 1) and ending:
                numbers = [0, *range(first + 1, first + min(total, MOST_PARTS))]
                urls = {n: f"{key}{f'_{n}' * (n > 0)}{ending[0]}" for n in numbers if n != own}
                return Pager(key, own, urls)
    return None
