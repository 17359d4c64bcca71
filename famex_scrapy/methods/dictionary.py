"""Method A as published: the body runs from the first rare string to the last."""

from collections.abc import Sequence

from famex_scrapy.body import Body, Verdict, between_ends, content_of
from famex_scrapy.family.dictionary import STRINGS_IN_MEMORY, Dictionary
from famex_scrapy.family.families import Family
from famex_scrapy.fields.titles import find_headline
from famex_scrapy.learning.rarity import fingerprint
from famex_scrapy.learning.table import block_table
from famex_scrapy.methods.method import BodyReader, Method, PageLoader, Wait
from famex_scrapy.methods.published import SPAN_REASONS, body_of, link_labels
from famex_scrapy.options import Options
from famex_scrapy.page.page import ParsedPage
from famex_scrapy.page.text import NOT_TEXT, exact_key, masked_key, size_of
from famex_scrapy.store.base import Store
from famex_scrapy.store.shelf import Shelf


def is_boilerplate(string: str, dictionary: Dictionary, threshold: float) -> bool:
    """Step 4. A *threshold* below 1 is a share of the family's pages."""
    most = threshold if threshold >= 1 else max(1, threshold * dictionary.pages)
    return dictionary.counts[exact_key(string)] > most


def body_boundaries(
    strings: Sequence[str], dictionary: Dictionary, threshold: float
) -> tuple[int, int]:
    """Step 5. Step 6 outputs all that lies between, frequent strings too."""
    rare = [at for at, s in enumerate(strings) if not is_boilerplate(s, dictionary, threshold)]
    return (rare[0], rare[-1] + 1) if rare else (0, 0)


class DictionaryMethod(Method):
    def __init__(self, options: Options, store: Store) -> None:
        self._options = options
        self._dictionaries = Shelf(store, "dictionary:dictionary", Dictionary, STRINGS_IN_MEMORY)

    def take(self, page: ParsedPage, family: Family) -> Body | Wait | None:
        if page.clean_tree.is_blank:
            return None
        if self._dictionaries.get(family.key).pages < self._options.quorum:
            return Wait(fingerprint(block_table(page)))
        return self._body(page, self._dictionaries.to_change(family.key), count=True)

    def learn(self, pages: Sequence[PageLoader], family: Family) -> BodyReader:
        dictionary = self._dictionaries.to_change(family.key)
        for load in pages:
            page = ParsedPage(load())
            _count_once(page.blocks.texts, link_labels(page.clean_tree), dictionary)
        return lambda _, page: self._body(page, dictionary, count=False)

    def dictionary(self, family: Family) -> Dictionary:
        return self._dictionaries.get(family.key)

    def save(self, family: Family | None = None) -> None:
        self._dictionaries.save(family.key if family else None)

    def _body(self, page: ParsedPage, dictionary: Dictionary, *, count: bool) -> Body:
        tree, blocks = page.clean_tree, page.blocks  # step 2
        if count:
            _count_once(blocks.texts, link_labels(tree), dictionary)
        kept = range(*body_boundaries(blocks.texts, dictionary, self._options.threshold))
        inner, formats = between_ends(blocks, kept), self._options.wanted
        content = content_of(tree.body, inner, kept, tree.base_url, formats)
        signals = {"counted_pages": min(dictionary.pages, self._options.family_size)}
        verdict = Verdict("dictionary", SPAN_REASONS, signals)
        return body_of(content, verdict, tree, find_headline(tree), blocks.texts)


def _count_once(strings: list[str], labels: set[str], dictionary: Dictionary) -> None:
    """Step 3, but not for a copy of a counted page: it would make their body look frequent."""
    # A copy may have other links and counters, so its news are judged without them.
    unlinked = [s for s in strings if s not in labels]
    own = {_counter_blind_key(string): size_of(string) for string in unlinked}
    dictionary.count_unless_copy([*map(exact_key, strings), *own], own)


def _counter_blind_key(string: str) -> str:
    """The published method counts exact strings, so a masked one must never pass for one."""
    key = masked_key(string)
    return key if key == exact_key(string) else NOT_TEXT + key
