"""Method A as published: the body runs from the first rare string to the last."""

import re
from collections.abc import Sequence

from famex_scrapy.body.body import Body
from famex_scrapy.body.cut import cut
from famex_scrapy.body.plain import add_links, add_metadata, find_headline, link_labels
from famex_scrapy.body.visit import Visit
from famex_scrapy.family.dictionary import Dictionary, exact_key, masked_key
from famex_scrapy.family.families import Families, Family
from famex_scrapy.options import Options
from famex_scrapy.page.links import attachments_around
from famex_scrapy.page.sentences import size_of

_LABEL = re.compile(r"^.{1,12}?[:：]\s*")


def is_boilerplate(string: str, dictionary: Dictionary, threshold: float) -> bool:
    """Step 4. A *threshold* below 1 is a share of the family's pages."""
    most = threshold if threshold >= 1 else max(1, threshold * dictionary.pages)
    return dictionary.counts[exact_key(string)] > most


def body_boundaries(
    strings: Sequence[str], dictionary: Dictionary, threshold: float
) -> tuple[int, int]:
    """Step 5. Step 6 outputs all that lies between, frequent strings too."""
    rare = [
        at for at, string in enumerate(strings) if not is_boilerplate(string, dictionary, threshold)
    ]
    return (rare[0], rare[-1] + 1) if rare else (0, 0)


class DictionaryMethod:
    def __init__(self, options: Options, families: Families) -> None:
        self._options, self._families = options, families

    def is_ready(self, visit: Visit, family: Family) -> bool:
        return self._families.dictionary(family).pages >= self._options.quorum

    def bodies(self, visits: Sequence[Visit], family: Family) -> list[Body]:
        dictionary = self._families.dictionary(family)
        labels = [link_labels(visit.tree) for visit in visits]
        titles = [find_headline(visit.tree) for visit in visits]
        documents = [attachments_around([v.tree.body], v.tree.base_url)[0] for v in visits]
        cuts = [cut(v.tree, [v.tree.body], self._options.wanted) for v in visits]  # step 2
        for page, page_labels in zip(cuts, labels, strict=True):
            _count_once(page.blocks.texts, page_labels, dictionary)
        bodies = []
        for visit, title, attachments, page, links in zip(
            visits, titles, documents, cuts, labels, strict=True
        ):
            strings = page.blocks.texts
            start, end = body_boundaries(strings, dictionary, self._options.threshold)
            body = page.body("dictionary", start, end, framed=True)
            add_metadata(body, visit.tree, visit.page.url, title, strings)
            add_links(body, links, attachments)
            bodies.append(body)
        return bodies


def _count_once(strings: list[str], labels: set[str], dictionary: Dictionary) -> None:
    """Step 3, but not for a copy of a counted page: it would make their body look frequent."""
    # A copy may have other links and counters, so its news are judged without them.
    unlinked = [s for s in strings if s not in labels and _LABEL.sub("", s) not in labels]
    own = {_counter_blind_key(string): size_of(string) for string in unlinked}
    dictionary.count_unless_copy([*map(exact_key, strings), *own], own)


def _counter_blind_key(string: str) -> str:
    """The published method counts exact strings, so a masked one must never pass for one."""
    key = masked_key(string)
    return key if key == exact_key(string) else f"\0{key}"
