"""Read a listing. Its text is its main list, or else the span with the most rare text."""

from collections.abc import Collection

from famex_scrapy.body import Body, Fields, Reasons, Records, Verdict, between_ends, content_of
from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.fields.titles import declared_title
from famex_scrapy.learning.sites import Sites
from famex_scrapy.methods.published import SPAN_REASONS, link_labels
from famex_scrapy.page.page import ParsedPage
from famex_scrapy.page.text import ends_sentence, masked_key, size_of
from famex_scrapy.page.tree import Tree
from famex_scrapy.template import entries as lists
from famex_scrapy.template.check import Doubt
from famex_scrapy.template.reading import read
from famex_scrapy.template.repeats import Likeness
from famex_scrapy.template.template import Match

# A listing's entries recur in other listings; boilerplate is on more than this share of pages.
_BOILERPLATE_SHARE = 0.4
# In bytes: a listing with more text of its own than this beside its list keeps it in its text.
# Sentences count three times.
_MOST_BESIDE = 300
# From this probability on, a listing teaches where its site's main lists stand.
_SURE = 0.9


class Listings:
    def __init__(self, sites: Sites, formats: Collection[str]) -> None:
        self._sites, self._formats = sites, formats

    def by_template(self, page: ParsedPage, host: str) -> Body | None:
        """Read a page that has one of the site's main lists, and no other text of its own."""
        if not (site := self._sites.site(host)).lists:
            return None
        tree, template = page.tree, site.listing_template(site.lists)
        if not (entries := lists.match_list(tree, template, self._sites.dictionary(host))):
            return None
        records = self._records(entries, page)
        reading = read(Match(template, tree, [entry.box for entry in entries], []), self._formats)
        if not reading or reading.check.doubt is Doubt.UNEXPLAINED:
            return None
        verdict = _verdict(_SURE, reading.body.verdict.reasons, is_listing=True)
        return Body(verdict, reading.body.content, reading.body.fields, records)

    def without_template(
        self, page: ParsedPage, host: str, probability: float, is_listing: bool
    ) -> Body:
        tree, blocks = page.clean_tree, page.blocks
        kept = _best_span(blocks.texts, self._sites.dictionary(host))
        site_names = self._sites.site(host).listing_template(()).site_names
        fields = Fields(declared_title(tree, site_names))
        body = Body(_verdict(probability, SPAN_REASONS, is_listing=is_listing), fields=fields)
        if is_listing:
            span = blocks.texts[kept.start : kept.stop]
            body, is_listed = self._with_list(body, span, page, host, probability)
            if is_listed:
                return body
        inner = between_ends(blocks, kept)
        content = content_of(tree.body, inner, kept, tree.base_url, self._formats)
        return body._replace(content=content)

    def in_template(self, found: Body, page: ParsedPage, host: str, probability: float) -> Body:
        """Return what an article's template has *found* of a listing."""
        fields = Fields(found.fields.title, attachments=found.fields.attachments)
        found = Body(found.verdict._replace(is_listing=True, doubt=None), found.content, fields)
        return self._with_list(found, found.content.blocks, page, host, probability)[0]

    def _with_list(
        self, found: Body, blocks: Collection[str], page: ParsedPage, host: str, probability: float
    ) -> tuple[Body, bool]:
        """Put the main list in the place of the *blocks* that were found. Tell whether it is."""
        # A template may know its text better than we.
        is_trimmed = found.verdict.method == "template" or len(blocks) > lists.LONG_LIST
        if is_trimmed and "entries" not in self._formats:
            return found, False
        tree, site = page.clean_tree, self._sites.site(host)
        dictionary = self._sites.dictionary(host)
        entries = lists.find_entries(tree, dictionary) or lists.find_known_entries(tree)
        found = found._replace(records=self._records(entries, page))
        if is_trimmed or not entries:
            return found, False
        if probability >= _SURE and len(entries) >= lists.FEWEST_ENTRIES:
            site.add_list(Likeness()[entries[0].link])
        boxes = [entry.box for entry in entries]
        reading = read(Match(site.listing_template(()), tree, boxes, []), self._formats)
        assert reading  # as any clean tree gives
        if _has_much_beside(set(blocks).difference(reading.body.content.blocks), tree, dictionary):
            return found, False
        found = found.with_verdict(reasons=reading.body.verdict.reasons)
        return found._replace(content=reading.body.content), True

    def _records(self, entries: list[lists.Entry], page: ParsedPage) -> Records:
        are_wanted = "entries" in self._formats
        return Records(entries=lists.records_of(entries, page.tree) if are_wanted else ())


def _verdict(probability: float, reasons: Reasons, *, is_listing: bool) -> Verdict:
    return Verdict("dictionary", reasons, {"listing_probability": probability}, None, is_listing)


def _has_much_beside(blocks: set[str], tree: Tree, dictionary: Dictionary) -> bool:
    rare = [block for block in blocks if dictionary.counts[masked_key(block)] < 2]
    if 3 * size_of("".join(rare)) <= _MOST_BESIDE:
        return False
    rare = list(set(rare) - link_labels(tree))
    return size_of("".join(rare + 2 * list(filter(ends_sentence, rare)))) > _MOST_BESIDE


def _best_span(texts: list[str], dictionary: Dictionary) -> range:
    """Return the run of blocks in which rare text outweighs frequent text by the most."""
    most, counts = max(1, _BOILERPLATE_SHARE * dictionary.pages), dictionary.counts
    best, span, gain, start = 0, range(0), 0, 0
    for end, key in enumerate(map(masked_key, texts), 1):
        gain += len(key) if counts.get(key, 0) <= most else -len(key)
        if gain > best:
            best, span = gain, range(start, end)
        elif gain <= 0:
            gain, start = 0, end
    return span
