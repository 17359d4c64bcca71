"""Tell what stood between the crawler and a page's own text: a wall's words, or the site's witness.

Only a short text can be a wall, so a real article about log-ins or broken links stays one.
"""

import re
from collections import OrderedDict
from collections.abc import Callable, Collection, Sequence

from famex_scrapy import vocabulary as words
from famex_scrapy.body import Body, Fields, Verdict
from famex_scrapy.fields.titles import title_parts
from famex_scrapy.methods.selected import body_of_markup
from famex_scrapy.page import intrusions
from famex_scrapy.page.page import ParsedPage
from famex_scrapy.page.parser import Element, Text
from famex_scrapy.page.scripted import own_strings
from famex_scrapy.page.text import count_full_stops, size_of, tidy
from famex_scrapy.page.urls import path_of
from famex_scrapy.template.template import Template

WHY_EMPTY = {
    "blocked": "a firewall or a browser check answered in the page's place. Crawl more slowly",
    "login": "the page asks for a log-in. Send a session's cookies to read it",
    "not_found": "the page says that it does not exist",
    "paywall": "the page is behind a paywall",
    "javascript": "the page needs JavaScript to show its text. Download it with a browser, as"
    " scrapy-playwright does",
}
_WORDS = {obstacle: re.compile(pattern, re.M) for obstacle, pattern in words.WALLS.items()}
_SENTENCE_END = re.compile(r"(?<=[。！？\n])|(?<=[.!?]) ")
# The scripts of common browser checks. Some are on a site's real pages too.
_CHALLENGE = re.compile(
    r"chl_page|_cf_chl|_Incapsula_|awsWaf|captcha-delivery|px-captcha|__jsl|acw_sc__v2|\$_ts\b|anubis"
)
_LOG_IN_LINKS = "a:is([href*=login i],[href*=signin i],[href*=sign-in i],[href*=logon i])"
_PAGE_NAME = re.compile(r"([^/?]+?)(?:/(?:index|default)\.\w+|/)?(?:\?(?:.*?id=(\w+))?.*)?$", re.I)
_ID = re.compile(
    r"\b(?=[a-f]{0,40}\d)(?=\d{0,40}[a-f])[\da-f]{6,}\b|\d\d:\d\d:\d\d|\d{9,}", re.I | re.A
)
_MOST_BLOCKS = 300
# In bytes: the most that a wall says, if its headline names it; if not; and beside a date line.
_LONGEST, _LONGEST_UNNAMED, _LONGEST_DATED = 1500, 500, 250
# In bytes: less than this is no text of a page's own.
_LEAST_TEASER = 40
# A page with no more links than this has lost its site's frame.
_MOST_BARE_LINKS = 4
# A page may have two addresses. One text under more names is none of theirs.
_NAMES_OF_A_PAGE, _TEXTS_REMEMBERED = 2, 5000
# A text is tiny at this share of what its page had, or of what a template of so many pages has.
_TINY_SHARE, _ENOUGH_SUPPORT = 0.2, 5


class Obstacles:
    def __init__(
        self,
        formats: Collection[str],
        templates: Callable[[str], list[Template]],
        known_length: Callable[[str], int],
    ) -> None:
        """*known_length* gives the length of the body that was last delivered for a URL."""
        self._formats, self._templates, self._known_length = formats, templates, known_length
        self._names: OrderedDict[int, set[str]] = OrderedDict()  # of the pages with each text
        self._held: dict[str, int] = {}

    def note_held(self, page: ParsedPage) -> None:
        """Held copies are all known before the first of them is read."""
        if len(texts := page.blocks.texts) <= _MOST_BLOCKS:
            key = hash((page.page.host, page.head.title, _without_ids("\n".join(texts))))
            self._held[page.url] = key
            self._count(key, page.url)

    def judged(self, body: Body, page: ParsedPage) -> Body:
        blocks, verdict = body.content.blocks, body.verdict
        held = self._held.pop(page.url, 0)
        if sum(map(len, blocks)) > _LONGEST or (size := size_of("".join(blocks))) > _LONGEST:
            # A "not found" page may list the site's newest articles.
            is_lost = verdict.is_listing and _named(body, page) == "not_found"
            return _wall("not_found", body) if is_lost else body
        if obstacle := _in_words(body, page, size) or self._by_the_site(body, page, size, held):
            return self._with_teaser(obstacle, body, page)
        offers = page.head.body.select(intrusions.OFFERS.selectors)
        if page.head.has_offer or any(map(intrusions.is_offer, offers)):
            return self._with_teaser("paywall", body, page)
        return body

    def _by_the_site(self, body: Body, page: ParsedPage, size: int, held: int) -> str | None:
        """This needs no word of the page's language."""
        if _is_dated(body, size) or body.fields.attachments or size > 2 * _LONGEST_UNNAMED:
            return None
        text, is_bare = "\n".join(body.content.blocks), _is_bare(page)
        if is_bare and _CHALLENGE.search(page.page.html):
            return "blocked"
        if _has_password_field(body, page):
            return "login"
        # A wall explains itself, while a label or a row of figures may well stand on many pages.
        if not count_full_stops(text) or body.verdict.is_listing:
            return None
        key = hash((page.page.host, _without_ids(text)))
        is_tiny = len(text) < _TINY_SHARE * self._known_length(page.url)
        usual = (
            t.usual_size for t in self._templates(page.page.host) if t.support >= _ENOUGH_SUPPORT
        )
        if not is_tiny and size >= _TINY_SHARE * max(usual, default=0):
            return None  # the site's real pages are as short, or none is known
        if self._count(key, page.url) + is_tiny > _NAMES_OF_A_PAGE:
            labels = (tidy(link.text) for link in page.clean_tree.body.select(_LOG_IN_LINKS))
            if any(label and label in text for label in labels):
                return "login"
        # Under its own headline, one text may be a placeholder that a script fills.
        titled = self._count(hash((key, page.head.title, body.fields.title)), page.url)
        is_repeated = max(titled, len(self._names.get(held, ()))) + is_tiny > _NAMES_OF_A_PAGE
        if is_bare:
            return "blocked" if is_tiny or is_repeated else None
        return "not_found" if is_repeated and not body.content.pictures else None

    def _count(self, key: int, url: str) -> int:
        """Return under how many names a text has come. Versions and sessions change no name."""
        names = self._names.setdefault(key, set())
        if len(names) <= _NAMES_OF_A_PAGE:
            names.add(str(_PAGE_NAME.findall(path_of(url)[-200:])))
        if len(self._names) > _TEXTS_REMEMBERED:
            self._names.popitem(last=False)
        return len(names)

    def _with_teaser(self, obstacle: str, body: Body, page: ParsedPage) -> Body:
        """Keep what a page shows of its own text before it asks for a log-in or for money."""
        blocks = body.content.blocks
        asking = (at for at, block in enumerate(blocks) if _WORDS[obstacle].search(block.lower()))
        teaser = blocks[: next(asking, len(blocks) if obstacle == "paywall" else 0)]
        if obstacle not in {"login", "paywall"} or max(map(size_of, ["", *teaser])) < _LEAST_TEASER:
            return _wall(obstacle, body)
        if len(teaser) < len(blocks):
            markup = "".join(Element("p", children=[Text(block)]).html for block in teaser)
            cut = body_of_markup(markup, "selector", body, page.head.base_url, self._formats)
            body = body._replace(content=cut.content._replace(pictures=body.content.pictures))
        return body.with_verdict(obstacle=obstacle, is_listing=False)


def _without_ids(text: str) -> str:
    """A firewall's page names the event, the time and the caller's address."""
    return _ID.sub("", text)


def _wall(obstacle: str, body: Body) -> Body:
    return Body(Verdict(obstacle=obstacle), fields=Fields(body.fields.title))


def _in_words(body: Body, page: ParsedPage, size: int) -> str | None:
    verdict, blocks, named = body.verdict, body.content.blocks, _named(body, page)
    is_dated, is_usual = _is_dated(body, size), verdict.method == "template" and not verdict.doubt
    if named and (size < _LEAST_TEASER or not (is_dated or (is_usual and size > _LONGEST_DATED))):
        return named
    # No template has told the wall's words from the frame's, or they are all that is frequent.
    if body.kind == "empty" or (verdict.method == "page" and size <= _LONGEST_UNNAMED):
        blocks = own_strings(page.clean_tree.body)
        size = size_of("".join(blocks))
    elif is_usual:  # only code has line ends, and a manual's code may well raise "Not found"
        blocks = [block for block in blocks if "\n" not in block]
    longest = _LONGEST_DATED if is_dated else _LONGEST if _is_bare(page) else _LONGEST_UNNAMED
    if 0 < size <= (_LONGEST_UNNAMED if named else longest) and not verdict.is_listing:
        # The share of its sentences that must be a wall's.
        least = 0.15 if longest == _LONGEST else 0.3 if named else 0.5
        sentences = _SENTENCE_END.split(text := "\n".join(blocks).lower())
        for obstacle, pattern in _WORDS.items():
            if pattern.search(text):
                if size_of("".join(filter(pattern.search, sentences))) >= least * size:
                    return obstacle
    last = body.content.blocks[-1].lower() if len(body.content.blocks) > 1 else ""
    is_request = 0 < size_of(last) <= _LONGEST_DATED and not verdict.is_listing
    return next((o for o in ("paywall", "login") if is_request and _asks(o, last)), None)


def _is_dated(body: Body, size: int) -> bool:
    """On a short page without a template, a date may be the one in the site's header."""
    return bool(body.fields.published) and (body.verdict.method != "page" or size > _LONGEST_DATED)


def _asks(obstacle: str, line: str) -> bool:
    """A bare "Log in" under a text is a button, and no wall."""
    return bool((found := _WORDS[obstacle].search(line)) and size_of(line) > size_of(found[0]))


def _named(body: Body, page: ParsedPage) -> str | None:
    """Return the wall whose words are most of the page's headline."""
    titles: Sequence[str] = [body.fields.title or ""]
    if body.verdict.method != "template":
        titles = [*titles, *title_parts(page.head.title)[:1]]
    for title in (title.lower() for title in titles if len(title) < _LEAST_TEASER * 2):
        for obstacle, pattern in _WORDS.items():
            if 2 * len("".join(pattern.findall(title))) > len(title):
                return obstacle
    return None


def _is_bare(page: ParsedPage) -> bool:
    return len(page.head.body.find_all("a", limit=_MOST_BARE_LINKS + 1)) <= _MOST_BARE_LINKS


def _has_password_field(body: Body, page: ParsedPage) -> bool:
    """Many sites have one in their frame. It counts where the body's text is the box around it."""
    if "password" not in page.page.html or not body.content.blocks:
        return False
    for field in page.clean_tree.body.select("input[type=password i]")[:3]:
        box: Element = field
        while isinstance(box.parent, Element) and len(box.parent.text.strip()) <= _LONGEST_UNNAMED:
            box = box.parent
            if box.find("h1") or box.tag == "body":
                break
        boxed = filter(tidy(box.text).__contains__, body.content.blocks)
        if 4 * len("".join(boxed)) > len("".join(body.content.blocks)):
            return True
    return False
