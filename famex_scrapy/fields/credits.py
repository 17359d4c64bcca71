"""Read who wrote a page and which outlet it credits, from a byline."""

import html
import re
from functools import lru_cache
from itertools import compress

from famex_scrapy import vocabulary as words
from famex_scrapy.fields.months import month_number
from famex_scrapy.fields.properties import has_colon
from famex_scrapy.page.text import masked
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
_PLACEHOLDERS = {"", *"未知 佚名 不详 暂无 无 匿名 null none unknown anonymous -".split()}
_MOST_WORDS, _LONGEST_NAME, _LONGEST_BYLINE = 5, 50, 400
# Where the value of one label ends: at the next label, at a date or at a separator.
_VALUE_END = (
    rf"(?=\s*(?:$|[|｜【\[\]】]|\d{{2,4}}[-/.年]\d|(?:{words.LABEL_SUBJECTS})?(?:{words.CREDIT_LABELS})"
    rf"\s*[:：]|(?:{words.LABEL_ACTS}|{words.OTHER_LABELS})[^\s:：]{{0,3}}\s*[:：\d(（]"
    r"|(?<=\s)[^\s:：]{1,12}\s?[:：]|\n|"
    rf"{words.FONT_BUTTONS}))"
)
_VALUE = rf"\s*[:：][^\S\n]*([^:：\n]{{0,60}}?){_VALUE_END}"
_AUTHOR = re.compile(rf"(?:{words.AUTHOR_LABELS}){_VALUE}")
_SOURCE = re.compile(rf"(?:{words.SOURCE_LABELS}){_VALUE}")
_BY = re.compile(
    rf"(?:(?:^|\b(?i:{words.WRITTEN})\b[^\n]{{0,40}}?\s|[|·•\d]\s)[Bb][Yy]"
    rf"|(?:^|[|·•\d,–-]\s)(?i:{BEFORE_NAME})(?=:?\s+[^\W\da-z])|^(?:Text|Interview|Words|From)(?=:)):?\s+"
    r"(?![^\n]{1,20}:$)([^\W\d][^\n]{1,160})",  # "By length:" is a label
    re.M,
)
_TWO_WORDS = re.compile(r"[A-Za-zÀ-ӿ]:?\s+[^\W\d]")
# As in "文/张三 图/李四".
_WRITTEN_BY = re.compile(r"(?:^|[\s（(、])文\s?[/／：]\s?([\u4e00-\u9fff]{2,4})(?![^\s）)])", re.M)

CREDIT_LABEL = re.compile(
    rf"(?:{words.CREDIT_LABELS})\s*[:：]|^(?:(?i:{words.WRITTEN})\b.{{0,40}}?\s)?[Bb][Yy]\b"
)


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
        is_short = len(name) <= _LONGEST_NAME and name.count(" ") < _MOST_WORDS
        is_phrase = name.islower() and name.count(" ") > 1  # "published by an independent trust"
        if is_short and not is_phrase and is_real(name) and not _NO_NAME.search(name):
            names.append(name)
    return tuple(dict.fromkeys(names))


def is_real(name: str) -> bool:
    return name.lower() not in _PLACEHOLDERS and "://" not in name


def read_authors(byline: str) -> list[str]:
    return list(read_byline(byline)[0])


def read_byline(byline: str) -> tuple[tuple[str, ...], str | None]:
    """Return its authors and its outlet.

    A site's bylines differ in little but their dates and counters, so they are read with zeros for
    digits, and cached. Only a name with a digit needs the real line.
    """
    found = _in_shape(masked(byline))
    return _in_byline(byline) if "0" in str(found) else found


@lru_cache(maxsize=1 << 11)
def _in_shape(shape: bytes) -> tuple[tuple[str, ...], str | None]:
    return _in_byline(shape.decode())


def _in_byline(byline: str) -> tuple[tuple[str, ...], str | None]:
    """A label may stand empty in the date line, and filled under the body."""
    are_possible = has_colon(byline), _TWO_WORDS.search(byline), "文" in byline
    forms = compress((_AUTHOR, _BY, _WRITTEN_BY), are_possible)
    authors = (names_in(value) for form in forms for value in form.findall(byline))
    outlets = map(source_name, _SOURCE.findall(byline) if has_colon(byline) else ())
    return tuple(next(filter(None, authors), ())), next(filter(None, outlets), None)


def source_name(text: str) -> str | None:
    name = " ".join(text.split()).strip(" /,，;；")
    if name.endswith(("）", ")")) and not {"（", "("} & set(name):
        name = name[:-1]
    return name if is_real(name) else None
