"""Read who wrote a page and which outlet it credits, from a byline."""

import re
from functools import lru_cache
from itertools import compress

from famex_scrapy.fields.labels import has_colon
from famex_scrapy.fields.names import BEFORE_NAME, is_real, names_in
from famex_scrapy.page.keys import masked
from famex_scrapy.vocabulary import (
    AUTHOR_LABELS,
    BUTTONS,
    COUNTERS,
    EDITOR_LABELS,
    LABEL_ACTS,
    LABEL_SUBJECTS,
    SOURCE_LABELS,
    TIME_LABELS,
    WRITTEN,
)

# Where the value of one label ends: at the next label, at a date or at a separator.
_END = (
    rf"(?=\s*(?:$|[|｜【\[\]】]|\d{{2,4}}[-/.年]\d|(?:{LABEL_SUBJECTS})?(?:{AUTHOR_LABELS}"
    rf"|{SOURCE_LABELS})\s*[:：]|(?:{LABEL_ACTS}|{EDITOR_LABELS}|{TIME_LABELS}|{BUTTONS}|{COUNTERS})"
    r"[^\s:：]{0,3}\s*[:：\d(（]|(?<=\s)[^\s:：]{1,12}\s?[:：]|\n))"
)
_VALUE = rf"\s*[:：][^\S\n]*([^:：\n]{{0,60}}?){_END}"
_AUTHOR = re.compile(rf"(?:{AUTHOR_LABELS}){_VALUE}")
_SOURCE = re.compile(rf"(?:{SOURCE_LABELS}){_VALUE}")
_BY = re.compile(
    rf"(?:(?:^|\b(?i:{WRITTEN})\b[^\n]{{0,40}}?\s|[|·•\d]\s)[Bb][Yy]"
    rf"|(?:^|[|·•\d,–-]\s)(?i:{BEFORE_NAME})(?=:?\s+[^\W\da-z])|^(?:Text|Interview|Words|From)(?=:)):?\s+"
    r"([^\W\d][^\n]{1,160})",
    re.M,
)
_TWO_WORDS = re.compile(r"[A-Za-zÀ-ӿ]:?\s+[^\W\d]")
# As in "文/张三 图/李四".
_WRITTEN_BY = re.compile(r"(?:^|[\s（(、])文\s?[/／：]\s?([\u4e00-\u9fff]{2,4})(?![^\s）)])", re.M)

CREDIT_LABEL = re.compile(
    rf"(?:{AUTHOR_LABELS}|{SOURCE_LABELS})\s*[:：]"
    rf"|^(?:(?i:{WRITTEN})\b.{{0,40}}?\s)?[Bb][Yy]\b"
)


def read_authors(byline: str) -> list[str]:
    """Bylines recur but for their dates and counters, so they are first read without those."""
    names = _authors_in_shape(masked(byline))
    return _authors(byline) if "0" in "".join(names) else list(names)


def read_source(byline: str) -> str | None:
    name = _source_in_shape(masked(byline))
    return _source(byline) if name and "0" in name else name


@lru_cache(maxsize=1 << 11)
def _authors_in_shape(shape: bytes) -> tuple[str, ...]:
    return tuple(_authors(shape.decode()))


@lru_cache(maxsize=1 << 11)
def _source_in_shape(shape: bytes) -> str | None:
    return _source(shape.decode())


def _authors(byline: str) -> list[str]:
    """A label may stand empty in the date line, and filled under the body."""
    has_words = _TWO_WORDS.search(byline)
    forms = compress((_AUTHOR, _BY, _WRITTEN_BY), (has_colon(byline), has_words, "文" in byline))
    values = (value for form in forms for value in form.findall(byline))
    return next(filter(None, map(names_in, values)), [])


def _source(byline: str) -> str | None:
    return next(filter(None, map(source_name, _SOURCE.findall(byline))), None)


def source_name(text: str) -> str | None:
    name = " ".join(text.split()).strip(" /,，;；")
    if name.endswith(("）", ")")) and not {"（", "("} & set(name):
        name = name[:-1]
    return name if is_real(name) else None
