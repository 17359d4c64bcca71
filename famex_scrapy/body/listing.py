"""A listing's main text: the best-scoring span of its blocks, by the family's dictionary."""

from collections.abc import Collection, Sequence

from famex_scrapy.body.body import Body
from famex_scrapy.body.cut import cut
from famex_scrapy.body.visit import Visit
from famex_scrapy.family.dictionary import Dictionary, exact_key
from famex_scrapy.page.sentences import size_of
from famex_scrapy.page.titles import declared_title

_FRAME = "nav,aside,body > header,body > footer,#header,#footer,.header,.footer,.nav,.sidebar"
# A listing's entries recur in other listings; boilerplate is on more than this share of pages.
_BOILERPLATE_SHARE = 0.4


def listing_bodies(
    visits: Sequence[Visit],
    dictionary: Dictionary,
    site_names: Collection[str],
    formats: Collection[str],
) -> list[Body]:
    """Count the pages' blocks in *dictionary*, and return their main texts."""
    cuts, keys = [], []
    for visit in visits:
        whole = visit.tree.cleaned_body()
        if dictionary.pages + len(visits) == 1:  # no other page shows what the frame is
            whole.remove(_FRAME)
        cuts.append(page := cut(visit.tree, [whole], formats))
        keys.append(list(map(exact_key, page.blocks.texts)))
        sizes = dict(zip(keys[-1], map(size_of, page.blocks.texts), strict=True))
        dictionary.count_unless_copy([*visit.glance.measures.keys, *sizes], sizes)
    bodies = []
    for visit, page, page_keys in zip(visits, cuts, keys, strict=True):
        start, end = _best_span(page_keys, dictionary)
        bodies.append(body := page.body("dictionary", start, end, framed=True))
        body.listing, body.title = True, declared_title(visit.tree, site_names)
    return bodies


def _best_span(keys: list[str], dictionary: Dictionary) -> tuple[int, int]:
    """Rare text gains and frequent text costs."""
    most, counts = max(1, _BOILERPLATE_SHARE * dictionary.pages), dictionary.counts
    best, span, gain, start = 0, (0, 0), 0, 0
    for end, key in enumerate(keys, 1):
        gain += len(key) if counts.get(key, 0) <= most else -len(key)
        if gain > best:
            best, span = gain, (start, end)
        elif gain <= 0:
            gain, start = 0, end
    return span
