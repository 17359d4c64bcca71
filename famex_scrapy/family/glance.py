"""A glance: a page's strings without their paths, which is quick and enough to sort it."""

from dataclasses import dataclass
from itertools import chain
from operator import attrgetter

from famex_scrapy.family.measures import Flags, Measures, flags, measure
from famex_scrapy.page.tree import Tree

# Files are no other pages. A link that a script follows may well be one.
_POINTERS = (
    'a[href]:not([href$=".pdf"],[href$=".doc"],[href$=".docx"],[href$=".xls"],[href$=".xlsx"])'
)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5")


@dataclass(frozen=True, slots=True)
class Glance:
    url: str
    tree: Tree
    measures: Measures
    heading: Flags


def take_glance(url: str, tree: Tree) -> Glance:
    """A string counts as a link or a heading if one anywhere on the page has the same text."""
    body, strings_of = tree.cleaned_body(), attrgetter("stripped_strings")
    strings = list(body.stripped_strings)
    labels = set(chain.from_iterable(map(strings_of, body.select(_POINTERS))))
    headings = set(chain.from_iterable(map(strings_of, body.iter_elements(_HEADINGS))))
    measures = measure(strings, flags(labels.__contains__, strings), tree)
    return Glance(url, tree, measures, flags(headings.__contains__, strings))
