"""A sample: one page's outline, with the measures of its strings, for learning."""

import re
from dataclasses import dataclass

import numpy as np

from famex_scrapy.family.forest import Integers
from famex_scrapy.family.measures import Flags, Measures, measure
from famex_scrapy.page.outline import Outline, outline
from famex_scrapy.page.tree import Tree

# How disclaimers, credits and appeals open. They are short, unlike an article that mentions one.
_SMALL_PRINT = re.compile(
    r"版[权權]|免[责責]|[声聲]明|提示[:：]|转载|轉載|本[站网網栏]|扫[码一]|二维码|关注|责任编辑|主办|[備备]案"
    r"|©|copyright|rights reserved|disclaimer|cookie|subscri|newsletter|sign up|log ?in|click here"
    r"|follow |contact |e-?mail|comment|javascript|browser|advertis|photo|getty|read more|affiliate"
)
_OPENING = 60
# In characters: a shorter string is found in any description by chance.
_QUOTED = 20
# In bytes. Longer strings than this are neither small print nor a description's source.
_LONGEST_SMALL_PRINT = 900
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})


@dataclass(frozen=True, slots=True)
class Sample:
    """Every array has one value for each of the outline's strings."""

    url: str
    outline: Outline
    measures: Measures
    holders: Integers
    heading: Flags
    described: Flags  # the page's description quotes it
    small_print: Flags


def take_sample(url: str, tree: Tree) -> Sample:
    page = outline(tree)
    measures = measure(page.strings, np.array(page.linked), tree)
    description = tree.meta.get("og:description") or tree.meta.get("description", "")
    described, small_print = np.zeros((2, len(page.strings)), bool)
    for at in np.flatnonzero(~measures.linked & (measures.size >= 2 * _QUOTED)).tolist():
        opening = page.strings[at][:_OPENING]
        described[at] = opening[:_QUOTED] in description
        small_print[at] = _SMALL_PRINT.search(opening.lower()) is not None
    small_print &= measures.size <= _LONGEST_SMALL_PRINT
    holders = np.array(page.holders, np.intp)
    heading = np.array([step.tag in _HEADINGS for step in page.steps])[holders]
    return Sample(url, page, measures, holders, heading, described, small_print)
