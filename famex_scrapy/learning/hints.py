"""First guesses: what a page's names and words hint at, and where its headline and body are."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.learning import Flags, Floats, Integers
from famex_scrapy.learning.rarity import Rarity, rarity_of
from famex_scrapy.learning.slots import Slots, merge
from famex_scrapy.learning.table import BlockTable
from famex_scrapy.page.parser import HEADING_TAGS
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

# In bytes: a block this long is prose even without a full stop.
PROSE_SIZE = 100
_FORUM = re.compile(r"forum|thread|viewtopic|bbs|论坛|論壇|掲示板|форум", re.I)
# On a forum, a name counts if this share of the page's own text stands beside it.
_FORUM_SHARE = 0.05
# Comments or a footer can be longer than a short body. In the search for the core they count 3%.
_ASIDE_HINTS = ("comments", "replies", "consent", "footer", "related")
_ASIDE_WORTH = 0.03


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


class SlottedPage(NamedTuple):
    table: BlockTable
    rarity: Rarity
    slots: Slots
    # For each block:
    slot_of: Integers
    prose: Floats  # the bytes of its own text, if it reads like sentences
    in_heading: Flags
    text_hints: dict[str, Flags]
    # For each slot, a column for each of `NAME_HINTS`:
    name_hints: Flags
    is_forum: bool

    @property
    def with_text(self) -> Integers:
        """The slots that hold blocks themselves."""
        return np.flatnonzero(np.bincount(self.slot_of))

    def by_slot(self, values: Floats | Flags | None) -> Floats:
        """Sum a value of each block by its slot."""
        return np.bincount(self.slot_of, values, len(self.slots.steps)).astype(float, copy=False)

    def by_slot_in_rows(self, rows: Floats) -> Floats:
        """Do the same for many values at once."""
        slots = len(self.slots.steps)
        cells = self.slot_of + np.arange(0, len(rows) * slots, slots)[:, None]
        summed = np.bincount(cells.ravel(), rows.ravel(), len(rows) * slots)
        return summed.astype(float, copy=False).reshape(len(rows), slots)


class Landmarks(NamedTuple):
    headline: int  # a block
    core: int  # the slot that is richest in the page's own prose
    core_start: int  # its first block
    core_end: int  # its last block
    opening: int  # the slot of the first prose after the headline


def slot_page(table: BlockTable, dictionary: Dictionary) -> SlottedPage:
    rarity, measures = rarity_of(table, dictionary), table.measures
    slots, of_rows = merge(table.outline, dictionary, rarity.peers)
    slot_of = of_rows[table.outline.holders]
    names = dict(zip(of_rows.tolist(), table.outline.names, strict=True))
    hinted = [name_hints(step.tag, names[slot]) for slot, step in enumerate(slots.steps)]
    hints = np.frombuffer(b"".join(hinted), bool).reshape(len(hinted), -1)

    # A menu may link to a forum, so a name counts only where the page has text of its own.
    own = slots.below(np.bincount(slot_of, rarity.own, len(hinted)).astype(float))
    is_named = _hinted(hints, "forum") & (own[slots.parents] > _FORUM_SHARE * own[0])
    is_forum = bool(is_named.any() or _FORUM.search(f"{table.url} {table.title}"))
    if is_forum:  # replies are body there, though they are named like a blog's comments
        hints = hints & [name not in {"comments", "replies"} for name in NAME_HINTS]
    prose = rarity.own * ((measures.stops > 0) | (measures.size >= PROSE_SIZE))
    in_heading = slots.above(slots.has_tag(HEADING_TAGS))[slot_of] > 0
    of_text = dict(zip(TEXT_HINTS, text_hints(table), strict=True))
    return SlottedPage(table, rarity, slots, slot_of, prose, in_heading, of_text, hints, is_forum)


def find_landmarks(page: SlottedPage) -> Landmarks:
    """These are rough. The forests learn how far to trust them."""
    table, rarity, slots = page.table, page.rarity, page.slots
    in_h1 = slots.above(slots.has_tag({"h1"}))[page.slot_of] > 0
    like_headline = table.titled * (1 + page.in_heading) + 0.3 * in_h1
    headline = int((like_headline * (1.1 - rarity.common) * (2 - table.linked)).argmax())

    # Prose counts most, then other text of the page's own, then rare links.
    worth = page.prose + rarity.own / 5 + table.measures.size * (1 - rarity.common) / 50 + 1e-6
    worth[headline] /= 10
    worth[page.text_hints["small_print"]] /= 5
    worth[:headline] /= 2
    is_aside = _hinted(page.name_hints, *_ASIDE_HINTS) & ~slots.on_path(page.slot_of[headline])
    core = int((page.by_slot(worth) * np.where(slots.above(is_aside), _ASIDE_WORTH, 1)).argmax())
    in_core = np.flatnonzero(page.slot_of == core)
    later = np.flatnonzero(page.prose[headline + 1 :] >= PROSE_SIZE / 2)
    opening = int(page.slot_of[headline + 1 + later[0]]) if len(later) else core
    return Landmarks(headline, core, int(in_core[0]), int(in_core[-1]), opening)


def _hinted(hints: Flags, *names: str) -> Flags:
    return np.asarray(hints[:, [name in names for name in NAME_HINTS]].any(axis=1))
