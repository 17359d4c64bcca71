"""What an element's tag and names hint at. Hints are evidence for the forests, never rules."""

import re
from functools import lru_cache

import numpy as np

from famex_scrapy.family.forest import Floats
from famex_scrapy.family.slots import Slots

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
# What stands for "no slot above has this role": more than any share, and than any distance.
_NO_SHARE, _NO_DISTANCE = 2.0, 20
_PATTERNS = [re.compile(pattern) for pattern in _HINTS.values()]
_SEPARATORS = re.compile(r"[\d_]+")

# Tags in an order that lets one threshold part like from unlike.
_TAG_ORDER = "h1 h2 h3 h4 h5 h6 dt th td dd li pre blockquote p div section article main body"
_TAG_RANKS = {tag: rank for rank, tag in enumerate(_TAG_ORDER.split(), 1)}
_STRONG_TAGS = frozenset({"b", "big", "font", "strong"})


def role_features(slots: Slots, prose_share: Floats) -> dict[str, Floats]:
    """Weigh a hint by the page's prose under it: "sidebar" around everything says nothing."""
    none = len(slots.steps)
    nearest = [[none] * len(_HINTS)]
    for slot, parent in enumerate(slots.parents.tolist()[1:], 1):
        row, step = nearest[parent], slots.steps[slot]
        if roles := _roles_of(step.tag, step.words):
            row = row.copy()
            for role in roles:
                row[role] = slot
        nearest.append(row)
    table = np.array(nearest).T
    shares = np.append(prose_share, _NO_SHARE)[table]
    distances = np.minimum(
        slots.depths - np.append(slots.depths, -_NO_DISTANCE)[table], _NO_DISTANCE
    )
    names = [f"{kind}_{role}" for kind in ("in", "below") for role in _HINTS]
    return dict(zip(names, [*shares, *distances], strict=True))


@lru_cache(maxsize=1 << 13)
def _roles_of(tag: str, words: str) -> tuple[int, ...]:
    """Return the positions in `_HINTS` that an element hints at."""
    text = _SEPARATORS.sub(" ", words) + " " + ("" if tag == "body" else tag)
    return tuple(role for role, pattern in enumerate(_PATTERNS) if pattern.search(text))


def tag_rank(tag: str) -> int:
    return _TAG_RANKS.get(tag) or (0 if tag in _STRONG_TAGS else len(_TAG_RANKS) + 1)
