"""What an element's names, and a block's first words, hint at. The forests weigh the hints."""

import re
from functools import lru_cache

import numpy as np

from famex_scrapy.learning.arrays import Flags
from famex_scrapy.learning.table import BlockTable
from famex_scrapy.vocabulary import BREADCRUMBS, BUTTONS, ELLIPSES, NEIGHBOURS, OVERLAYS, PANELS

# The words of each hint are part of what the forests were fitted on.
NAME_HINTS = {
    "body": r"article|content|entry|post|story|body|text|detail|zoom|editor|neirong|zhengwen"
    r"|\b(?:zw|nr|txt|con|prose|main)\b",
    "main": r"\b(?:main|article)\b",
    "text": r"(?:article|entry|post|story|news|page|detail|blog|product)"
    r" ?(?:body|content|text|con\b|description)"
    r"|rich ?text|markdown|wysiwyg|zoom|editor|\b(?:prose|rte)\b",
    "comments": r"comment(?!ary)|disqus|pinglun",
    "replies": r"reply|respond|discuss|\breview",
    "menu": r"nav|menu|crumb|pager|pagina|location|position|toolbar|\b(?:toc|prev|next)\b",
    "side": r"side|widget|rail|popular|recent|complementary|\b(?:hot|left|right)\b",
    "footer": r"foot(?!note)|copyright|bottom|contentinfo|colophon",
    "header": r"header|masthead|banner|\b(?:top|head)\b",
    "consent": OVERLAYS,
    "offer": r"share|sharing|social|subscri|newsletter|promo|sponsor|advert|sign ?up|login|donat"
    r"|print|tool|button|cart|price|\b(?:ads?|cta|btn|form|likes?|vote|rating)\b",
    "related": r"relat|recommend|teaser|more|similar|xgwz|\b(?:tags?|categor\w+)\b",
    "items": r"card|grid|carousel|slide|swiper|\b(?:list|items?)\b",
    "caption": r"caption|credit|figure|photo|image|gallery|video|media|\b(?:img|pic)\b",
    "byline": r"author|byline|meta|date|time(?!line)|info|source|publish|posted|signature|profile"
    r"|user|\b(?:bio|ly|sj|by|sig)\b",
    "headline": r"title|headline|heading|biaoti|subject|\b(?:tit|bt|h1)\b",
    "lead": r"lead|summary|intro|abstract|standfirst|excerpt|descr|subtitle|\bdek\b",
    "hidden": r"hid(?:e|den)|dropdown|tooltip|overlay|mobile",
    "panel": rf"{PANELS}|spec|\b(?:tabs?|tabpanel|details)\b",
    "forum": r"forum|bbs|postlist|viewtopic|viewthread|post ?bit|topic ?(?:body|post)",
    "post": r"thread|topic|message|answer",
    "quote": r"quote",
    "code": r"\b(?:pre|code|highlight|syntax\w*|example|synopsis)\b",
    "table": r"\b(?:table|dl)\b",
    "section": r"\bsect|chapter|\bnote|admonition|\bdocs?\b",
}
_NAME_PATTERNS = [re.compile(pattern) for pattern in NAME_HINTS.values()]
_WORD_BREAK = re.compile(r"[\d_-]+|(?<=[a-z])(?=[A-Z])")

TEXT_HINTS = {
    "small_print": r"版[权權]|免[责責]|[声聲]明|提示[:：]|转载|轉載|本[站网網栏]"
    r"|扫[码一]|二维码|关注|主办|[備备]案"
    r"|©|copyright|rights reserved|disclaimer|cookie|subscri|newsletter|sign up|log ?in|click here"
    r"|follow |contact |e-?mail|javascript|browser|advertis|affiliate|generated ",
    "wayfinding": rf"{NEIGHBOURS}|{BREADCRUMBS}|{BUTTONS}|首页|相关|推荐"
    r"|\n(?:prev|next|home|share|tags|related|read more|see more|back to|filed|print|you m)",
    "credit": r"时间[:：]|日期|[来來]源|作者|编辑|編輯|浏览|点击|阅读|发[布表]|索\s*引\s*号"
    r"|\n(?:by |posted|published|updated|last |written|source|author|photo)|getty",
    "replies": r"comment|repl(?:y|ies)|respons|says:|评论|回复|留言|коммент",
}
_TEXT_PATTERNS = [re.compile(pattern) for pattern in TEXT_HINTS.values()]
# In characters: small print shows in a block's opening, unlike an article that mentions a cookie.
_OPENING = 48

# How a teaser's excerpt ends.
CUT_SHORT = (*ELLIPSES, "…]", "...]", "»", "→")

# Tags in an order that lets one threshold part like from unlike.
_TAG_ORDER = "h1 h2 h3 h4 h5 h6 dt th td dd li pre blockquote p div section article main body"
_TAG_RANKS = {tag: rank for rank, tag in enumerate(_TAG_ORDER.split(), 1)}
_STRONG_TAGS = frozenset({"b", "big", "font", "strong"})


@lru_cache(maxsize=1 << 13)
def name_hints(tag: str, names: str) -> bytes:
    """Return a byte for each of `NAME_HINTS`: 1 if the element hints at it."""
    words = f"{_WORD_BREAK.sub(' ', names).lower()} {'' if tag == 'body' else tag}"
    return bytes(pattern.search(words) is not None for pattern in _NAME_PATTERNS)


def text_hints(table: BlockTable) -> Flags:
    """Return a row for each of `TEXT_HINTS`, with a column for each block."""
    hints = b"".join([_hints_in(text[:_OPENING]) for text in table.texts])
    return np.frombuffer(hints, bool).reshape(len(table.texts), -1).T


@lru_cache(maxsize=1 << 12)  # most of a page's blocks are on its site's other pages
def _hints_in(opening: str) -> bytes:
    line = f"\n{opening.lower()}"
    return bytes([pattern.search(line) is not None for pattern in _TEXT_PATTERNS])


def tag_rank(tag: str) -> int:
    return _TAG_RANKS.get(tag) or (0 if tag in _STRONG_TAGS else len(_TAG_RANKS) + 1)
