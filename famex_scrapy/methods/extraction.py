"""Run the chosen method and the user's selectors, so that a page that raises costs no other."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Sequence

from famex_scrapy.body import Body, Fields, PageFacts, Verdict, WholePage
from famex_scrapy.family.families import Family
from famex_scrapy.fields.language import language_of
from famex_scrapy.fields.linked_data import objects
from famex_scrapy.fields.statements import SiteStatements, statements_of
from famex_scrapy.methods.auto import AutoMethod
from famex_scrapy.methods.dictionary import DictionaryMethod
from famex_scrapy.methods.method import Method, PageLoader, Wait
from famex_scrapy.methods.obstacles import Obstacles
from famex_scrapy.methods.punctuation import PunctuationMethod
from famex_scrapy.methods.scripted import scripted_body
from famex_scrapy.methods.selected import apply_selectors, selectors_for, with_selected
from famex_scrapy.options import STATED, Options
from famex_scrapy.page.limits import OverLimitError, check_source
from famex_scrapy.page.links import attachments_around, pictures
from famex_scrapy.page.navbar import Navbar, find_navbar
from famex_scrapy.page.page import Page, ParsedPage
from famex_scrapy.page.pager import find_pager
from famex_scrapy.page.tree import Tree
from famex_scrapy.store.base import Store
from famex_scrapy.store.shelf import Shelf

logger = logging.getLogger(__name__)

_METHODS: dict[str, Callable[[Options, Store], Method]] = {
    "auto": AutoMethod,
    "dictionary": DictionaryMethod,
    "punctuation": PunctuationMethod,
}
_STATEMENTS_IN_MEMORY = 50_000  # in pages
_FRAME_TAG = re.compile(r"<i?frame\s", re.I)


class Extraction:
    """None of its calls raises over a page: that page's body is a refusal."""

    def __init__(
        self,
        options: Options,
        store: Store,
        stats: Counter[str],
        known_length: Callable[[str], int],
    ) -> None:
        self._options, self._stats = options, stats
        self.method = _METHODS[options.method](options, store)
        self._wants_statements = not set(STATED).isdisjoint(options.wanted)
        self.statements = Shelf(store, "statements", SiteStatements, _STATEMENTS_IN_MEMORY)
        self._obstacles = Obstacles(options.wanted, self.method.templates, known_length)

    def parse(self, page: Page) -> tuple[ParsedPage, Navbar]:
        try:
            if self._options.selectors and not (page.refusal or page.selected or page.stated):
                if selectors := selectors_for(page.host, self._options.selectors):
                    check_source(page.html)  # before parsel builds its own tree
                    page = apply_selectors(page, selectors)
            parsed = ParsedPage(page)
            return parsed, find_navbar(parsed.tree.body)
        except Exception as error:
            return ParsedPage(page._replace(html="", refusal=_refusal(page.url, error))), ()

    def take(self, page: ParsedPage, family: Family) -> Body | Wait:
        if page.page.refusal:
            return Body(Verdict(refusal=page.page.refusal))
        try:
            if self._wants_statements:
                self.statements.to_change(family.host).note(page.head)
            outcome = self.method.take(page, family) or _blank(page.clean_tree)
            if isinstance(outcome, Body):
                return self._completed(outcome, page, family)
            self._obstacles.note_held(page)
            return outcome
        except Exception as error:
            return Body(Verdict(refusal=_refusal(page.url, error)))

    def learn(self, pages: Sequence[PageLoader], family: Family) -> Callable[[PageLoader], Body]:
        """Learn from a family's released pages, and return what extracts each of them."""
        together = None
        try:
            together = self.method.learn(pages, family)
        except Exception:
            logger.debug("Extracting the pages of %s one by one", family.key, exc_info=True)

        def read_body(load: PageLoader) -> Body:
            page = load()
            try:
                reader, parsed = together or self.method.learn([load], family), ParsedPage(page)
                return self._completed(reader(load, parsed), parsed, family)
            except Exception as error:
                return Body(Verdict(refusal=_refusal(page.url, error)))

        return read_body

    def _completed(self, body: Body, page: ParsedPage, family: Family) -> Body:
        options = self._options
        body = scripted_body(body, page, options.wanted)
        if options.selectors and (selectors := selectors_for(family.host, options.selectors)):
            body = with_selected(body, page, selectors, options.wanted)
            self._stats["selector_misses"] += bool(body.verdict.missed_selectors)
        body = self._obstacles.judged(body, page)
        if body.verdict.obstacle and body.kind == "empty":
            self.method.disregard(page.url, family.host)
        title, languages = body.fields.title, family.languages
        language, is_sure = language_of(body.content.blocks, title, page, languages)
        if is_sure and language:
            languages[language] += 1
        facts = PageFacts(language)
        if "linked_data" in options.wanted:
            facts = facts._replace(linked_data=objects(page.head))
        if self._wants_statements:
            site = self.statements.get(family.host)
            facts = facts._replace(stated=statements_of(page.tree, site, options.wanted))
        if options.join_pages:
            tree = page.tree if not page.tree.is_clean else Tree(page.url, page.page.html)
            facts = facts._replace(pager=find_pager(tree.body, tree.url, tree.base_url))
        if options.store:
            facts = facts._replace(whole=_whole_page(page))
        return Body(body.verdict, body.content, body.fields, body.records, facts)


def _blank(tree: Tree) -> Body:
    why = "the page has no text. If a browser shows some, the site may be blocking the crawl"
    if _FRAME_TAG.search(tree.html):
        why = "the page has no text, only a frame. Request the page that the frame shows"
    elif "url" in tree.meta.get("refresh", "").lower():
        why = "the page has no text, and only redirects. Request the page that it leads to"
    elif tree.root.find("script") and not tree.body.find("img"):
        return Body(Verdict(obstacle="javascript"), fields=Fields(tree.title or None))
    return Body(Verdict(why_empty=why), fields=Fields(tree.title or None))


def _whole_page(page: ParsedPage) -> WholePage:
    tree = page.clean_tree
    documents = [link["url"] for link in attachments_around([tree.body], tree.base_url)]
    shown = pictures((image for _, image in page.blocks.images), tree.base_url)
    return WholePage(tree.title, page.blocks.texts, documents, [link["url"] for link in shown])


def _refusal(url: str, error: Exception) -> str:
    if isinstance(error, OverLimitError):
        return str(error)
    logger.warning("Could not extract %s", url, exc_info=error)
    return f"extraction failed: {type(error).__name__}: {error}. Please report this page"
