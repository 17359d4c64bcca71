"""A sample: one page, measured string by string for learning."""

import re
from dataclasses import dataclass
from itertools import compress

import numpy as np
from xxhash import xxh32_intdigest

from famex_scrapy.family.dictionary import Dictionary, masked_key
from famex_scrapy.family.forest import Floats, Integers
from famex_scrapy.page.outline import Outline, outline
from famex_scrapy.page.sentences import count_full_stops, ends_sentence, size_of
from famex_scrapy.page.tree import Tree

# Enough of a date to count as one here; page/dates.py reads it.
_DATE_LIKE = re.compile(r"0[-/.年]\s?0|\b0,? \w{3,9}\.?,? 0|\w{3}\.? 0\w{0,2}, 0")
_SMALL_PRINT = re.compile(
    r"版权|版權|免责|免責|声明|聲明|提示[:：]|转载|轉載|本[站网網]|本栏目|扫码|扫一扫|二维码|关注|责任编辑|主办|備案|备案"
    r"|©|copyright|rights reserved|disclaimer|cookie|subscri|newsletter|sign up|log ?in|click here"
    r"|follow |contact |e-?mail|comment|javascript|browser|advertis|photo|getty|read more|affiliate"
)
_SMALL_PRINT_REACH = 60
# Shorter strings are found in any title or description by chance.
_SHORTEST_MATCH = 4
_DESCRIPTION_MATCH = 20
# In bytes: shorter strings are labels and breadcrumbs.
_PHRASE_SIZE = 24
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})


@dataclass(frozen=True, slots=True)
class Sample:
    """Every array has one value for each of the outline's strings."""

    url: str
    outline: Outline
    keys: list[str]
    holders: Integers
    size: Floats
    linked: Floats
    stops: Floats
    closed: Floats  # it ends as a sentence does
    dated: Floats
    heading: Floats
    titled: Floats  # the share of the page's <title> that it is
    described: Floats  # the page's description quotes it
    small_print: Floats  # it opens as disclaimers, credits and appeals do

    def unlinked_keys(self) -> list[str]:
        return list(compress(self.keys, self.linked == 0))

    def fingerprint(self) -> int:
        """A number that copies of a page share, whatever their links and counters."""
        phrases = [key for key in self.unlinked_keys() if size_of(key) >= _PHRASE_SIZE or ends_sentence(key)]
        return xxh32_intdigest("\n".join(phrases).encode(errors="replace"))

    def commonness(self, dictionary: Dictionary) -> Floats:
        """Return for each string the share of the dictionary's other pages that hold it."""
        if dictionary.pages < 2:
            return np.zeros(len(self.keys))
        count = dictionary.counts.get
        counts = np.array([count(key, 1) for key in self.keys], float)
        return (counts - 1) / (dictionary.pages - 1)


def take_sample(url: str, tree: Tree) -> Sample:
    page = outline(tree)
    title = f"{tree.title} {tree.meta.get('og:title', '')}"
    title_length = len(tree.meta.get("og:title") or tree.title)
    description = tree.meta.get("og:description") or tree.meta.get("description", "")
    keys = []
    rows: list[float] = []
    for string, linked in zip(page.strings, page.linked, strict=True):
        length = len(string)
        titled = length / title_length if length > 1 and title_length and string in title else 0
        if linked:
            keys.append(string)
            rows += (size_of(string), 1, 0, 0, 0, titled, 0, 0)
            continue
        keys.append(key := masked_key(string))
        long = length >= _DESCRIPTION_MATCH
        rows += (
            size_of(string),
            0,
            count_full_stops(string) if length > _SHORTEST_MATCH else 0,
            ends_sentence(string),
            key is not string and _DATE_LIKE.search(key) is not None,
            titled,
            long and string[:_DESCRIPTION_MATCH] in description,
            long and _SMALL_PRINT.search(string.lower(), 0, _SMALL_PRINT_REACH) is not None,
        )
    size, link, stops, closed, dated, titled_, described, small_print = np.array(rows, float).reshape(-1, 8).T
    holders = np.array(page.holders, np.intp)
    heading = np.array([step.tag in _HEADINGS for step in page.steps], float)[holders]
    return Sample(
        url, page, keys, holders, size, link, stops, closed, dated, heading, titled_, described, small_print
    )
