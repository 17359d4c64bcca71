"""A listing's template is the selector of its main list. It spares a page the table of blocks."""

from collections.abc import Set

from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.page.keys import masked_key
from famex_scrapy.page.sentences import size_of
from famex_scrapy.page.text import tidy
from famex_scrapy.page.tree import Tree
from famex_scrapy.records.entries import Entry, find_entries

FEWEST_ENTRIES = 5
# A page of more blocks or entries than this has too little boilerplate to be worth reading twice.
LONG_LIST = 2000
# In bytes: this much rare text beside the list is a section's name, and no headline or body.
_MOST_BESIDE = 24
# A sidebar's entries are on other pages too. Of a main list's, at least this share is not.
_RARE_SHARE = 0.6


def known_list(
    tree: Tree, selectors: list[str], dictionary: Dictionary, boilerplate: Set[str]
) -> list[Entry]:
    """Return the entries that one of *selectors* finds, if the page has no other rare text."""
    links = tree.body.select(",".join(selectors)) if selectors else []
    entries = (
        find_entries(tree, dictionary, links) if FEWEST_ENTRIES <= len(links) <= LONG_LIST else []
    )
    rare = sum(masked_key(tidy(entry.link.text)) not in boilerplate for entry in entries)
    if rare < max(FEWEST_ENTRIES, _RARE_SHARE * len(entries)):
        return []
    strings = set(tree.body.stripped_strings) - boilerplate
    strings.difference_update(*(entry.box.stripped_strings for entry in entries))
    strings.difference_update(*(link.stripped_strings for link in tree.body.iter_elements("a")))
    beside = [text for text in map(tidy, strings) if masked_key(text) not in boilerplate]
    return entries if size_of("".join(beside)) <= _MOST_BESIDE else []
