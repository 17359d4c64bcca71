"""Read a listing. Its text is its main list, or else the span with the most rare text."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from famex_scrapy.body import RICH_FORMATS, Body, Decision, Passage
from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.metadata.titles import declared_title
from famex_scrapy.methods.plain import link_labels, span_decisions
from famex_scrapy.page.blocks import excerpt, read_blocks
from famex_scrapy.page.keys import masked_key
from famex_scrapy.page.sentences import ends_sentence, size_of
from famex_scrapy.page.tree import Tree
from famex_scrapy.records.entries import Entry, find_entries, records_of
from famex_scrapy.records.lists import FEWEST_ENTRIES, LONG_LIST, known_list
from famex_scrapy.records.repeats import Likeness
from famex_scrapy.template.sites import Sites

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

    def of_known_list(self, tree: Tree, host: str) -> Body | None:
        site = self._sites.site(host)
        if not (
            entries := known_list(tree, site.lists, self._sites.dictionary(host), site.boilerplate)
        ):
            return None
        found = Body("dictionary", [], listing=True, title=self._title(tree, host))
        found.signals["listing_probability"] = _SURE
        return self._with_list(self._with_records(found, entries, tree), entries, tree)

    def without_template(self, tree: Tree, host: str, probability: float | None) -> Body:
        """*probability* is that of a page which is taken for a listing."""
        dictionary = self._sites.dictionary(host)
        body = span = _rare_span(tree, dictionary, ())
        if probability is not None:
            body = self.listing(span, tree, host, probability)
        if body.blocks is span.blocks and not RICH_FORMATS.isdisjoint(self._formats):
            rendered = _rare_span(tree, dictionary, self._formats)
            body.html, body.markdown = rendered.html, rendered.markdown
        body.title = self._title(tree, host)
        return body

    def listing(self, found: Body, tree: Tree, host: str, probability: float) -> Body:
        """Return what a method has *found* of a listing, with its main list as its text."""
        found = replace(
            found, listing=True, published=None, author=None, source=None, properties={}
        )
        dictionary = self._sites.dictionary(host)
        # A template may know its text better than we.
        is_trimmed = found.method == "template" or len(found.blocks) > LONG_LIST
        is_needed = "entries" in self._formats or not is_trimmed
        entries = find_entries(tree, dictionary) if is_needed else []
        found = self._with_records(found, entries, tree)
        if is_trimmed or not entries:
            return found
        if probability >= _SURE and len(entries) >= FEWEST_ENTRIES:
            self._sites.learn_list(host, Likeness()[entries[0].link])
        listed = self._with_list(found, entries, tree)
        beside = set(found.blocks) - set(listed.blocks) - link_labels(tree)
        rare = [block for block in beside if dictionary.counts[masked_key(block)] < 2]
        rare += 2 * list(filter(ends_sentence, rare))
        return found if size_of("".join(rare)) > _MOST_BESIDE else listed

    def _title(self, tree: Tree, host: str) -> str | None:
        templates = self._sites.site(host).templates
        return declared_title(tree, [name for t in templates for name in t.site_names])

    def _with_records(self, found: Body, entries: list[Entry], tree: Tree) -> Body:
        found.entries = records_of(entries, tree) if "entries" in self._formats else []
        return found

    def _with_list(self, found: Body, entries: list[Entry], tree: Tree) -> Body:
        root = excerpt(entry.box for entry in entries)
        blocks = read_blocks(root)
        everything = range(len(blocks.texts))
        new = Passage(root, blocks, tree.base_url).body("", everything, self._formats, tight=False)
        return replace(
            found,
            blocks=new.blocks,
            pictures=new.pictures,
            markdown=new.markdown,
            html=new.html,
            decisions=partial(_list_decisions, tree, new.blocks),
        )


def _list_decisions(tree: Tree, blocks: list[str]) -> list[Decision]:
    listed = set(blocks)
    return [
        Decision(text, text in listed, f"{'in' if text in listed else 'outside'} the main list")
        for text in read_blocks(tree.body).texts
    ]


def _rare_span(tree: Tree, dictionary: Dictionary, formats: Collection[str]) -> Body:
    blocks = read_blocks(tree.body)
    keys = list(map(masked_key, blocks.texts))
    kept = _best_span(keys, dictionary)
    body = Passage(tree.body, blocks, tree.base_url).body("dictionary", kept, formats, tight=True)
    body.decisions = lambda: span_decisions(blocks.texts, keys, kept, dictionary)
    return body


def _best_span(keys: list[str], dictionary: Dictionary) -> range:
    """Rare text gains and frequent text costs."""
    most, counts = max(1, _BOILERPLATE_SHARE * dictionary.pages), dictionary.counts
    best, span, gain, start = 0, range(0), 0, 0
    for end, key in enumerate(keys, 1):
        gain += len(key) if counts.get(key, 0) <= most else -len(key)
        if gain > best:
            best, span = gain, range(start, end)
        elif gain <= 0:
            gain, start = 0, end
    return span
