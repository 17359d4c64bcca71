"""Take people's names out of a byline's text, without job titles, dates or interface text."""

import html
import re
from functools import lru_cache

from famex_scrapy.fields.months import month_number
from famex_scrapy.vocabulary import AUTHOR_LABELS, BY, WRITTEN

# What stands before a name in a byline.
BEFORE_NAME = (
    rf"(?:(?:{WRITTEN}|words|text|reported|geschrieben|verfasst|veröffentlicht|erstellt"
    r"|(?:ein )?(?:gast)?(?:beitrag|artikel|kommentar|interview)|écrit|publié|rédigé|escrito"
    rf"|publicado|scritto|geschreven|skrevet|skriven) )?(?:{BY})"
)
_LABEL = (
    rf"(?:about )?(?:the )?(?:{AUTHOR_LABELS}|text|interview|words|redaktion)\s*[:：–-]"
    r"|(?:本[报网台刊]|新华社)?(?:见习|实习)?[记記]者"
)
_PREFIX = re.compile(rf"^\W*(?:{BEFORE_NAME}(?::|\s|$)|{_LABEL})\s*", re.I)
# Where a byline goes on to something else.
_END = re.compile(
    r"\s[-–—/](?:\s|$)|[|｜·•∙(（<\[]|\s?@|\s\d|\d{2}[-/.年:]\d|\s(?:https?:|www\.|\w+:\s)"
    r"|\s(?:[Oo]n|at|in|for|am|für|le|el|[Uu]pdated|[Pp]ublished|[Pp]osted|[Ll]ast)(?:\s|:|$)"
)
_BETWEEN = re.compile(
    r"\s*[,，;；、&+/\n]\s*|\s(?:and|und|et|y|e|en|och|og|i|и|with|mit|AND|UND)\s"
)
_HAN_NAMES = re.compile(r"[\u4e00-\u9fff]{2,4}(?:\s+[\u4e00-\u9fff]{2,4})+")
_ROLE = (
    r"(?:senior|staff|chief|contributing|associate|managing|deputy|executive|special|guest|freelance"
    r"|political|business|health|science|sports?|news|foreign) |"
    r"editor|writer|reporter|correspondent|contributor|columnist|journalist|producer|director"
    r"|manager|founder|president|professor|analyst|redakteur|korrespondent|leiter|sprecher"
    r"|rédact|periodista|\b(?:ceo|cto|phd|ph\.d|md|m\.d|jr|mba|msc|rn|通讯员|記者|记者|기자)\b"
)
_HAS_ROLE = re.compile(_ROLE, re.I)
_NO_NAME = re.compile(
    r"[:：?!=<>{}]|^[\w-]+(?:\.[\w-]+)*\.(?:com|net|org|cn)$|^\W|^\d[\d\W]*$"
    r"|\b(?:follow|folgen?|share[sd]?|subscribe|comments?|kommentare?|read|more|mehr|about|view|all"
    r"|alle|posts?|articles?|beiträge|profile?|contact|kontakt|e-?mail|twitter|facebook|linkedin"
    r"|instagram|website|log ?in|published|updated|posted|publiziert|veröffentlicht|min|minutes?"
    r"|authors?|autor(?:in|en)?|photos?|fotos?|bild|image|getty|ago|text|publicado|zuletzt"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b",
    re.I,
)
_PLACEHOLDERS = frozenset(
    {"", "未知", "佚名", "不详", "暂无", "无", "匿名", "null", "none", "unknown", "anonymous", "-"}
)
_MOST_WORDS, _LONGEST_NAME, _LONGEST_BYLINE = 5, 50, 400


def names_in(byline: str) -> list[str]:
    return list(_names_in(byline[:_LONGEST_BYLINE]))


@lru_cache(maxsize=1 << 11)  # a site has few authors
def _names_in(byline: str) -> tuple[str, ...]:
    text = _PREFIX.sub("", html.unescape(byline).strip())
    if "://" in text[:10]:
        return ()
    if end := _END.search(text):
        text = text[: end.start()]
        *first, last = text.split() or [""]
        if len(first) > 1 and end[0][-1].isdigit() and month_number(last, "en"):
            text = " ".join(first)  # the month of a date that follows
    parts = [part.strip(" .:*") for part in _BETWEEN.split(text.strip().rstrip("）)"))]
    if len(parts) == 1 and _HAN_NAMES.fullmatch(parts[0]) and len(parts[0]) > 5:
        parts = parts[0].split()
    elif len(parts) == 2 and text.count(",") == 1 and " " not in parts[0] and text[0].isascii():
        if not _HAS_ROLE.search(parts[1]) and parts[1].count(" ") < 2 and parts[0].istitle():
            parts = [f"{parts[1]} {parts[0]}"]  # the family name came first
    names: list[str] = []
    for part in parts:
        name = " ".join(_PREFIX.sub("", part).split())
        if names and " " in names[-1] and " " not in name and (name.isupper() or name.islower()):
            continue  # an agency's initials, or the address of the person before
        if role := _HAS_ROLE.search(name):
            before = name[: role.start()].strip()
            if names and " " not in before:
                continue
            is_name = " " in before or not before.isascii()
            name = before if is_name and name[role.start() - 1] == " " else name
            if names and not is_name:
                continue
        if is_real(name) and not _NO_NAME.search(name) and _is_short(name):
            names.append(name)
    return tuple(dict.fromkeys(names))


def is_real(name: str) -> bool:
    return name.lower() not in _PLACEHOLDERS and "://" not in name


def _is_short(name: str) -> bool:
    return len(name) <= _LONGEST_NAME and name.count(" ") < _MOST_WORDS
