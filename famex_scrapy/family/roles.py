"""What an element's tag and names hint at. Hints are evidence for the forests, never rules."""

import re
from functools import lru_cache

# English, and the pinyin abbreviations of Chinese sites.
_HINTS = {
    "body": r"article|content|entry|post|story|body|text|detail|zoom|editor|neirong|zhengwen"
    r"|\b(?:zw|nr|txt|con|prose|main)\b",
    "comments": r"comment|disqus|reply|respond|discuss|pinglun|review",
    "menu": r"nav|menu|crumb|pager|pagina|location|position|toolbar|\b(?:toc|prev|next|tabs?)\b",
    "side": r"side|widget|rail|popular|recent|\b(?:hot|left|right)\b",
    "frame": r"foot|header|masthead|copyright|bottom|banner|\btop\b",
    "offer": r"share|social|subscri|newsletter|promo|sponsor|advert|cookie|consent|modal|popup"
    r"|signup|login|onetrust|dialog|gdpr"
    r"|print|tool|button|\b(?:ads?|cta|btn|form)\b",
    "related": r"relat|recommend|teaser|more|similar|card|xgwz|\b(?:list|item|tags?)\b",
    "caption": r"caption|credit|figure|photo|image|gallery|video|media|\b(?:img|pic)\b",
    "byline": r"author|byline|meta|date|time(?!line)|info|source|publish|posted"
    r"|\b(?:bio|ly|sj|by)\b",
    "headline": r"title|headline|heading|biaoti|subject|\b(?:tit|bt|h1)\b",
    "lead": r"lead|summary|intro|abstract|standfirst|excerpt|descr|subtitle|\bdek\b",
    "hidden": r"hid(?:e|den)|collapse|dropdown|tooltip|overlay",
    "forum": r"forum|thread|topic|bbs|message|postlist",
    "quote": r"quote|\b(?:pre|code|table)\b",
}
ROLES = tuple(_HINTS)
_PATTERNS = [re.compile(pattern) for pattern in _HINTS.values()]
_SEPARATORS = re.compile(r"[\d_]+")

# Tags in an order that lets one threshold part like from unlike.
_TAG_ORDER = "h1 h2 h3 h4 h5 h6 dt th td dd li pre blockquote p div section article main body"
_TAG_RANKS = {tag: rank for rank, tag in enumerate(_TAG_ORDER.split(), 1)}
_STRONG_TAGS = frozenset({"b", "big", "font", "strong"})


@lru_cache(maxsize=1 << 13)
def roles_of(tag: str, words: str) -> tuple[int, ...]:
    """Return the positions in `ROLES` that an element hints at."""
    text = _SEPARATORS.sub(" ", words) + " " + ("" if tag == "body" else tag)
    return tuple(role for role, pattern in enumerate(_PATTERNS) if pattern.search(text))


def tag_rank(tag: str) -> int:
    return _TAG_RANKS.get(tag) or (0 if tag in _STRONG_TAGS else len(_TAG_RANKS) + 1)
