"""Read what a store of format 1 knows of a host. It kept templates and a dictionary by family."""

import json
import logging
from itertools import chain
from typing import Any

from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.page.navbar import navbar_hash
from famex_scrapy.page.tree import Tree
from famex_scrapy.store.base import Store
from famex_scrapy.template.matching import Match, dropped_parts
from famex_scrapy.template.template import LEAST_ALLOWANCE, Template

logger = logging.getLogger(__name__)

# As format 1 was read: a line at the edge of this share of the bodies, and of three, is trimmed.
_EDGE_SHARE, _FEWEST_PAGES = 0.7, 3
# Nothing was kept on how well such a template agrees with its pages. This is a usual value.
_AGREEMENT = 0.9
_TABLE_PARTS = frozenset({"td", "th", "tr", "thead"})
_DAMAGE = (AttributeError, KeyError, TypeError, ValueError)


def templates(store: Store, host: str) -> list[Template]:
    try:
        found = [_template(old) for family in _families(store, host) for old in family["templates"]]
    except _DAMAGE:
        logger.warning("The store's templates of %s are damaged, and will be learned again", host)
        return []
    return sorted(found, key=lambda template: -template.support)


def dictionary(store: Store, host: str) -> Dictionary:
    """Return the sum of the families' dictionaries."""
    total = Dictionary()
    try:
        for family in _families(store, host):
            name = f"dictionary:auto:{host}/{navbar_hash(tuple(family['navbar']))}"
            if stored := store.load(name):
                part = Dictionary.from_json(name, json.loads(stored))
                total.pages += part.pages
                total.counts.update(part.counts)
    except _DAMAGE:
        logger.warning("The store's dictionary of %s is damaged, and will be counted again", host)
    return total


def loses_code_or_cells(tree: Tree, found: Match) -> bool:
    """Format 1 lost these for being frequent, or by their position. No dictionary shows that."""
    parts = dropped_parts(found.containers, found.template).values()
    code = [
        sum(1 for pre in root.iter_elements("pre") if pre.text) for root in (tree.body, found.body)
    ]
    return code[0] > code[1] or any(part.tag in _TABLE_PARTS for part in chain.from_iterable(parts))


def _families(store: Store, host: str) -> Any:
    return json.loads(store.load(f"host:{host}") or "[]")


def _template(old: dict[str, Any]) -> Template:
    edges = old["edges"]
    often = max(_FEWEST_PAGES, _EDGE_SHARE * edges["pages"])
    lines = [] if old["form_letter"] else [key for key, n in edges["counts"].items() if n >= often]
    unchanged = "body extras headline date bylines repeats site_names support link_share"
    return Template(
        **{name: old[name] for name in unchanged.split()},
        drop=dict.fromkeys(old["drop"] + old["drop_if_short"], LEAST_ALLOWANCE),
        edge_lines=lines,
        agreement=_AGREEMENT,
        is_inherited=True,
    )
