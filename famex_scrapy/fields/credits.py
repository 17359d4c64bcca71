"""Read who wrote a page and which outlet it credits, from a byline."""

import re
from functools import lru_cache
from itertools import compress

from famex_scrapy.fields.labels import has_colon
from famex_scrapy.fields.names import BY, is_real, names_in
from famex_scrapy.page.keys import masked

_AUTHOR_LABELS = (
    r"作\s*者|撰\s*稿人?(?:、摄影)?|记\s*者|記\s*者|撰\s*文|发布[人者]|發[布佈][人者]|著者|投稿者|작성자|글쓴이"
    r"|(?i:author|autor|auteur|автор(?: статьи)?)"
)
_SOURCE_LABELS = r"[来來]\s*源|出\s*[处處]|稿\s*源|出典|출처|(?i:source|quelle|fuente|источник)"
# Where the value of one label ends: at the next label, at a date or at a separator.
_END = (
    rf"(?=\s*(?:$|[|｜【\[\]】]|\d{{2,4}}[-/.年]\d|(?:信息|文章|新闻|稿件|资料|内容|本文)?(?:{_AUTHOR_LABELS}"
    rf"|{_SOURCE_LABELS})\s*[:：]|(?:发布|发表|更新|添加|录入|责任|浏览|点击|阅读|访问|编辑|审核|时间|日期"
    r"|字体|字号|分享|打印|人气|摄影)[^\s:：]{0,3}\s*[:：\d(（]|(?<=\s)[^\s:：]{1,12}\s?[:：]|\n))"
)
_VALUE = rf"\s*[:：][^\S\n]*([^:：\n]{{0,60}}?){_END}"
_AUTHOR = re.compile(rf"(?:{_AUTHOR_LABELS}){_VALUE}")
_SOURCE = re.compile(rf"(?:{_SOURCE_LABELS}){_VALUE}")
_BY = re.compile(
    r"(?:(?:^|\b(?i:posted|written|submitted|published|story)\b[^\n]{0,40}?\s|[|·•\d]\s)[Bb][Yy]"
    rf"|(?:^|[|·•\d,–-]\s)(?i:{BY})(?=:?\s+[^\W\da-z])|^(?:Text|Interview|Words|From)(?=:)):?\s+"
    r"([^\W\d][^\n]{1,160})",
    re.M,
)
_TWO_WORDS = re.compile(r"[A-Za-zÀ-ӿ]:?\s+[^\W\d]")
# As in "文/张三 图/李四".
_WRITTEN_BY = re.compile(r"(?:^|[\s（(、])文\s?[/／：]\s?([\u4e00-\u9fff]{2,4})(?![^\s）)])", re.M)

CREDIT_LABEL = re.compile(
    rf"(?:{_AUTHOR_LABELS}|{_SOURCE_LABELS})\s*[:：]"
    r"|^(?:(?i:posted|written|submitted|published)\b.{0,40}?\s)?[Bb][Yy]\b"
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
