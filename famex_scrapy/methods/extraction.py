"""Run the chosen method and the user's selectors, so that a page that raises costs no other."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from functools import partial

from famex_scrapy.body import Body, WholePage
from famex_scrapy.family.families import Family
from famex_scrapy.metadata.language import language_of
from famex_scrapy.metadata.linked_data import objects
from famex_scrapy.methods.by_name import METHODS
from famex_scrapy.methods.method import BodyReader, Wait
from famex_scrapy.methods.scripted import scripted_body
from famex_scrapy.methods.selected import apply_selectors, selectors_for, with_selected
from famex_scrapy.options import Options
from famex_scrapy.page.blocks import read_blocks
from famex_scrapy.page.limits import OverLimitError, check_source
from famex_scrapy.page.links import attachments_around
from famex_scrapy.page.navbar import Navbar
from famex_scrapy.page.page import Page
from famex_scrapy.page.parsed import ParsedPage
from famex_scrapy.page.tree import Tree
from famex_scrapy.store.base import Store

logger = logging.getLogger(__name__)

_FRAME = re.compile(r"<i?frame\s", re.I)


class Extraction:
    """None of its calls raises over a page: that page's body is a refusal."""

    def __init__(self, options: Options, store: Store, stats: Counter[str]) -> None:
        self._options, self._stats = options, stats
        self.method = METHODS[options.method](options, store)

    def parse(self, page: Page) -> tuple[ParsedPage, Navbar]:
        try:
            if not (page.refusal or page.selected or page.stated):
                selectors = selectors_for(page.host, self._options.selectors)
                if selectors:
                    check_source(page.html)  # before parsel builds its own tree
                    page = apply_selectors(page, selectors)
            parsed = ParsedPage.of(page)
            return parsed, parsed.tree.navbar
        except Exception as error:
            return ParsedPage.of(page._replace(html="", refusal=_refusal(page.url, error))), ()

    def take(self, page: ParsedPage, family: Family) -> Body | Wait:
        try:
            if page.tree.is_blank:
                return self._blank(page, family)
            outcome = self.method.take(page, family)
            return self._completed(outcome, page, family) if isinstance(outcome, Body) else outcome
        except Exception as error:
            return Body(None, [], refusal=_refusal(page.url, error))

    def learn(self, pages: Sequence[ParsedPage], family: Family) -> BodyReader:
        together = None
        try:
            together = self.method.learn(pages, family) if pages else None
        except Exception:
            logger.debug("Extracting the pages of %s one by one", family.key, exc_info=True)

        def read_body(page: ParsedPage) -> Body:
            try:
                reader = together or self.method.learn([page], family)
                page.keep_tree()
                return self._completed(reader(page), page, family)
            except Exception as error:
                return Body(None, [], refusal=_refusal(page.url, error))
            finally:
                page.drop_tree()

        return read_body

    def _completed(self, body: Body, page: ParsedPage, family: Family) -> Body:
        tree = page.tree
        body = scripted_body(body, tree, self._options.wanted)
        if selectors := selectors_for(family.host, self._options.selectors):
            body = with_selected(body, page.load(), selectors, tree, self._options.wanted)
            self._stats["selector_misses"] += bool(body.missed_selectors)
        if self._options.store:
            body.whole_page = partial(_whole_page, tree)
        body.pager = tree.pager
        body.language = language_of(body.blocks, body.title, tree, family.languages)
        if "linked_data" in self._options.wanted:
            body.linked_data = objects(tree)
        return body

    def _blank(self, page: ParsedPage, family: Family) -> Body:
        body = Body(None, [], title=page.tree.title or None, refusal=page.load().refusal)
        body.why_empty = _why_blank(page.load().html, page.tree)
        return body if body.refusal else self._completed(body, page, family)


def _why_blank(html: str, tree: Tree) -> str:
    if _FRAME.search(html):
        return "the page has no text, only a frame. Request the page that the frame shows"
    if "url" in tree.meta.get("refresh", "").lower():
        return "the page has no text, and only redirects. Request the page that it leads to"
    return "the page has no text. If a browser shows some, the site may be blocking the crawl"


def _whole_page(tree: Tree) -> WholePage:
    documents = [link["url"] for link in attachments_around([tree.body], tree.base_url)]
    return WholePage(tree.title, read_blocks(tree.body).texts, documents)


def _refusal(url: str, error: Exception) -> str:
    if isinstance(error, OverLimitError):
        return str(error)
    logger.warning("Could not extract %s", url, exc_info=error)
    return f"extraction failed: {type(error).__name__}: {error}. Please report this page"
