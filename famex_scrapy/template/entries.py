"""Find a listing's main list: the like links that have most to say which other pages don't."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from famex_scrapy.body import Record
from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.fields.dates import read_date
from famex_scrapy.page.blocks import read_blocks
from famex_scrapy.page.frame import is_in_frame
from famex_scrapy.page.pager import is_pager_label
from famex_scrapy.page.parser import Element
from famex_scrapy.page.text import masked_key, size_of, tidy
from famex_scrapy.page.tree import Tree
from famex_scrapy.page.urls import absolute_url
from famex_scrapy.template.posts import date_text
from famex_scrapy.template.repeats import Likeness, boxes
from famex_scrapy.template.template import Template
from famex_scrapy.vocabulary import DATE_LIKE, ELLIPSES, MOMENT

FEWEST_ENTRIES = 5
# A page of more blocks or entries than this has too little boilerplate to be worth reading twice.
LONG_LIST = 2000
# A sidebar's entries are on other pages too. Of a main list's, at least this share is not.
_RARE_SHARE = 0.6
_MOST_LINKS, _KINDS_TRIED = 5000, 5
_LISTS, _NESTED_LIST = ("ul", "ol", "dl"), "li li a,dd dt a"
_TITLES = "h1,h2,h3,h4,h5,h6,[class*=tit i]"
# In bytes: a longer title says no more for its list, and a shorter text is no summary.
_LONGEST_COUNTED, _SHORTEST_SUMMARY = 70, 40
_LONGEST_MENU_ITEM, _LEAST_WORTH = 24, 10
_FEWEST_BUTTONS = 3
# What a list in a menu or a sidebar counts for.
_FRAME_WORTH = 0.2
_NEARLY_ALL, _NEARLY_ALL_WORTH = 0.7, 0.8
_MOST_STRINGS, _LONGEST_DATE = 60, 60
# Enough to choose a list by. Its dates are read only if the entries are asked for.
_LIKE_A_DATE = re.compile(f"{DATE_LIKE}|{MOMENT}")
_NO_TITLE = re.compile(r"[\W\d]*")
_LEAF = re.compile(r"\d{4}[-./]\d\d?\|\d+|\d{4}\|\d\d?[-./]\d\d?")  # "2026-05|17", "2026|05-17"


class Entry(NamedTuple):
    link: Element
    box: Element
    is_dated: bool
    has_summary: bool


def match_list(tree: Tree, template: Template, dictionary: Dictionary) -> list[Entry]:
    """Return the entries that a listing's template finds, if most of them are the page's own."""
    if not FEWEST_ENTRIES <= len(links := tree.body.select(template.body)) <= LONG_LIST:
        return []
    boilerplate = template.site.boilerplate

    def count_rare(links: Iterable[Element]) -> int:
        return sum(masked_key(tidy(link.text)) not in boilerplate for link in links)

    entries = find_entries(tree, dictionary, links) if count_rare(links) >= FEWEST_ENTRIES else []
    rare = count_rare(entry.link for entry in entries)
    return entries if rare >= max(FEWEST_ENTRIES, _RARE_SHARE * len(entries)) else []


def find_entries(
    tree: Tree, dictionary: Dictionary, among: list[Element] | None = None
) -> list[Entry]:
    """Choose *among* some links, or else among all."""

    @cache
    def pages_with_line(line: Element) -> int:
        """The links of a tag cloud are one block, which is all that the dictionary has counted."""
        return dictionary.counts[masked_key(tidy(line.text))]

    likeness = Likeness()
    kinds: dict[str, dict[object, list[Element]]] = defaultdict(dict)
    worth: dict[Element, float] = {}
    labelled = {link: _label(link) for link in (among or tree.body.select("a[href]"))[:_MOST_LINKS]}
    labels = Counter(labelled.values())
    for link, label in labelled.items():
        target = link.attr("href") or ""
        if target and not (target[:1] == "#" != target or _NO_TITLE.fullmatch(label[:40])):
            pages = dictionary.counts[masked_key(label)] or pages_with_line(link.parent)
            share = (pages - 1) / max(1, dictionary.pages - 1)
            size = min(size_of(label), _LONGEST_COUNTED) * min(max(0, 1 - 2 * share), 1) ** 2
            if (size or size_of(label) > _LONGEST_MENU_ITEM) and not is_pager_label(label):
                is_title = link.closest(_TITLES) or link.select_one(_TITLES)
                size *= _FRAME_WORTH if _is_button(label, labels) else 1
                worth[link] = size * (_FRAME_WORTH if is_in_frame(link) else 1 + bool(is_title))
                is_script = target[:11].lower() in {"#", "javascript:"}
                kinds[likeness[link]].setdefault(link if is_script else target, []).append(link)
    lists = [list(by_target.values()) for by_target in kinds.values()]
    scored = [(sum(worth[links[0]] for links in found), found) for found in lists]
    best: list[Entry] = []
    most = float(_LEAST_WORTH)
    for score, found in sorted(scored, key=lambda pair: -pair[0])[:_KINDS_TRIED]:
        if 3 * score <= most:
            break
        entries = _entries(_in_one_region(found, worth))
        details = sum(entry.is_dated + entry.has_summary for entry in entries)
        if (score := score * (1 + details / len(entries))) > most:
            best, most = entries, score
    return _without_menu(best) if any(e.is_dated for e in best) else _with_all_levels(best, worth)


def find_known_entries(tree: Tree) -> list[Entry]:
    """On a small site, every page's sidebar has all titles. The main list says more about each."""
    entries = find_entries(tree, Dictionary())
    return [e for e in entries if (e.is_dated or e.has_summary) and not is_in_frame(e.link)]


def _without_menu(entries: list[Entry]) -> list[Entry]:
    """Links of the list's kind are a menu or a pager, if they lack the date that its rows have."""
    dated = [entry for entry in entries if entry.is_dated]
    if len(dated) > _NEARLY_ALL * len(entries):
        return dated
    rows = [e for e in entries if e.is_dated or size_of(_label(e.link)) > _LONGEST_MENU_ITEM]
    return rows if len(dated) > max(2, _NEARLY_ALL * len(rows)) else entries


def _with_all_levels(entries: list[Entry], worth: dict[Element, float]) -> list[Entry]:
    """In a table of contents or a tree of replies, each level has its own kind of links."""
    above = entries[-1].link.ancestors if entries else ()
    lists = [element for element in above if getattr(element, "tag", "") in _LISTS]
    if not lists or not isinstance(top := lists[-1], Element) or not top.select_one(_NESTED_LIST):
        return entries
    firsts = (item.select_one("a[href]") for item in top.iter_elements(("li", "dt")))
    links = [link for link in dict.fromkeys(firsts) if link in worth]
    is_bare = 2 * sum(len(link.text) for link in links) > len("".join(top.stripped_strings))
    is_fuller = is_bare and len(links) > len(entries)
    return _entries([[link] for link in links]) if is_fuller else entries


def _in_one_region(links: list[list[Element]], worth: dict[Element, float]) -> list[list[Element]]:
    """A menu may have links of the list's kind. Keep to the element with nearly all their worth."""
    best = max(links, key=lambda same: worth[same[0]])[0]
    levels = {above: level for level, above in enumerate(best.ancestors)}
    # For each link, how far above the best one their paths meet.
    meets = [next(levels[a] for a in link.ancestors if a in levels) for link, *_ in links]
    within = [0.0] * len(levels)
    for level, (link, *_) in zip(meets, links, strict=True):
        within[level] += worth[link]
    region = bisect_left(list(accumulate(within)), _NEARLY_ALL_WORTH * sum(within))
    # Its like siblings hold the rest of the list.
    inside = [same for same, level in zip(links, meets, strict=True) if level <= region + 1]
    return inside if len(inside) > 1 else links


def _label(link: Element) -> str:
    """An empty link may lie over its card."""
    strings = list(islice(link.stripped_strings, 8))
    if not strings and link.attr("aria-label") and isinstance(card := link.parent, Element):
        title = card.select_one("h1,h2,h3,h4")
        return tidy(title.text) if title and not title.find("a") else ""
    return tidy(max(strings, key=len, default=""))


def _entries(links: list[list[Element]]) -> list[Entry]:
    entries = []
    for same, box in zip(links, boxes(links), strict=True):
        link = max(same, key=lambda link: len(link.text))
        if len(links) == 1:  # nothing bounds its box
            box = link.closest("li,tr,article,dl") or link
        strings = list(islice(box.stripped_strings, _MOST_STRINGS))
        title = max(link.stripped_strings, key=len, default="")
        others = [string for string in strings if string != title]
        short = " ".join([string for string in others if len(string) < _LONGEST_DATE])
        is_dated = bool(_LIKE_A_DATE.search(short) or box.find("time"))
        longest = max(others, key=len, default="")
        entries.append(Entry(link, box, is_dated, size_of(longest) >= _SHORTEST_SUMMARY))
    return entries


def records_of(entries: list[Entry], tree: Tree) -> list[Record]:
    """An entry that only a script can open has no URL, and so no record."""
    labels = Counter(_label(entry.link) for entry in entries)
    return [
        {
            "url": url,
            **_details(link, box, tree.declared_language, _is_button(_label(link), labels)),
        }
        for link, box, *_ in entries
        if (target := link.attr("href") or "#") != "#"
        and (url := absolute_url(tree.base_url, target))
    ]


def _is_button(label: str, labels: Counter[str]) -> bool:
    """Each entry may have a link such as "Add to cart" or "More", which is no title."""
    return labels[label] >= _FEWEST_BUTTONS and size_of(label) <= _LONGEST_MENU_ITEM


def _details(link: Element, box: Element, language: str, is_button: bool) -> Record:
    strings = [tidy(string) for string in box.stripped_strings][:_MOST_STRINGS]
    # A link may wrap a whole card.
    inner = link.select_one(_TITLES) if len(link) > 1 or link.select_one("p,div") else None
    inner = box.select_one(_TITLES) or box if is_button else inner
    lines = read_blocks(inner if inner and inner.text.strip() else link).texts or [_label(link)]
    title = next((line for line in lines if not _is_date(line, language)), lines[0])
    own = [tidy(string) for string in link.stripped_strings]
    if len(own) > 1 and (dates := [s for s in own if _is_date(s, language) and s in title]):
        title = title.replace(dates[0], "").strip()
    stated = tidy(link.attr("title") or "")
    if len(stated) > len(title) - 3 and stated.startswith(title.rstrip(" .…")):
        title = stated if title.endswith(ELLIPSES) or len(stated) < 4 * len(title) else title
    others = [string for string in strings if string != title]
    time = box.select_one("time")
    short = [date_text(time)] if time else []
    short += [string for string in others if len(string) < _LONGEST_DATE]
    blocks = read_blocks(box).texts
    beside_title = (b for b in blocks if title[:20] not in b[:60] or len(b) > 2 * len(title) + 40)
    summary = max(beside_title, key=len, default="")
    is_summary = size_of(summary) >= _SHORTEST_SUMMARY and not _is_date(summary, language, 70)
    return {
        "title": title or _label(link),
        "published": read_date("\n".join(short), language) or _split_date(short, language),
        "summary": summary if is_summary else None,
    }


def _is_date(text: str, language: str, longest: int = 24) -> bool:
    return len(text) <= longest and bool(_NO_TITLE.fullmatch(text) or read_date(text, language))


def _split_date(strings: list[str], language: str) -> str | None:
    """A calendar leaf shows the day, or the year, apart from the rest."""
    for pair in pairwise(strings):
        for one, other in (pair, pair[::-1]):
            if _LEAF.fullmatch(f"{one}|{other}"):
                return read_date(f"{one}-{other}")
    return read_date(" ".join(strings), language)
