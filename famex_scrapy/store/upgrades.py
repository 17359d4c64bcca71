"""Convert what older formats stored, when a store is opened. No other module knows their shapes.

It works on the stored JSON alone, so that it stays true when the classes change.
"""

import json
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from famex_scrapy.page.navbar import navbar_hash
from famex_scrapy.page.urls import page_key
from famex_scrapy.store.base import DAMAGE, decoded, encoded

logger = logging.getLogger(__name__)

_Load = Callable[[str], Any]
_OLD_KINDS = ("host:", "dictionary:auto:", "posts:")
# As format 1 was read: a line at the edge of this share of the bodies, and of three, is trimmed.
_EDGE_SHARE, _FEWEST_PAGES = 0.7, 3
# Format 1 kept nothing on how well a template agrees with its pages. This is a usual value.
_AGREEMENT = 0.9
_ALLOWANCE, _MOST_BOILERPLATE = 200, 2000
_CODE_AND_CELLS = "pre,td,th,tr,thead"


def page_of(record: bytes) -> int | None:
    """Format 1 kept every version of a page in the duplicate index, and no key for the page.

    A record starts with the size of a JSON list, whose first value is the URL.
    """
    try:
        return page_key(json.loads(record[4 : 4 + int.from_bytes(record[:4], "little")])[0])
    except LookupError, TypeError, ValueError:
        return None  # it is damaged


def upgraded_entries(
    names: Iterable[str], load: Callable[[str], str | None]
) -> Iterator[tuple[str, str | None]]:
    """Yield each entry to write, and then with None each one to delete.

    It may run twice, or be cut off and run again: what is converted already is left alone.
    """
    names = list(names)
    kinds = (name.partition(":") for name in names)

    def value_of(name: str) -> Any:
        try:
            return decoded(text) if (text := load(name)) else None
        except ValueError:
            logger.warning("The store's entry %s is damaged, and will be learned again", name)
            return None

    for host in {host for kind, _, host in kinds if kind in {"host", "site", "samples"}}:
        try:
            for kind, value in _entries_of(host, value_of).items():
                yield f"{kind}:{host}", encoded(value)
        except DAMAGE:
            logger.warning("What the store knows of %s is damaged, and will be learned again", host)
    yield from ((name, None) for name in names if name.startswith(_OLD_KINDS))


def _entries_of(host: str, load: _Load) -> dict[str, Any]:
    """A store of format 2 may still have a host as format 1 left it, wholly or in part."""
    entries, site = {}, load(f"site:{host}")
    if families := load(f"host:{host}"):
        strings = load(f"strings:{host}") or _summed_dictionary(host, families, load)
        entries["strings"] = strings
        entries["families"] = load(f"families:{host}") or [
            {"navbar": family["navbar"], "pages": family["pages"], "languages": {}}
            for family in families
        ]
        site = site or _site_of_format_1(families, Counter(strings["counts"]))
    if site and "templates" in site:
        posts, date_orders = load(f"posts:{host}") or ([], {})
        tracks = list(map(_track, site.pop("templates")))
        entries["site"] = site | {"tracks": tracks, "posts": posts, "date_orders": date_orders}
    if samples := load(f"samples:{host}"):
        entries["samples"] = [{"edge_shapes": None} | sample for sample in samples]
    return entries


def _track(template: dict[str, Any]) -> list[Any]:
    """Its first pages show which sources answer, and which lines stand at its body's ends."""
    passed, doubts = template.pop("passed", 0), template.pop("doubts", 0)
    has_samples = not template.pop("is_inherited")
    if not has_samples:
        # Format 1 dropped code and cells for being frequent, which no dictionary shows as a loss.
        spared = f":not({_CODE_AND_CELLS},:has(pre))"
        template["drop"] = {drop + spared: most for drop, most in template["drop"].items()}
        template["extras"] = [*template["extras"], "pre"]
    template |= {"has_samples": has_samples, "edge_shapes": None}
    return [template, passed, doubts, 0, {}]


def _summed_dictionary(host: str, families: list[Any], load: _Load) -> dict[str, Any]:
    """Format 1 had a dictionary for each family."""
    pages, counts = 0, Counter[str]()
    for family in families:
        if part := load(f"dictionary:auto:{host}/{navbar_hash(tuple(family['navbar']))}"):
            pages += part["pages"]
            counts.update(part["counts"])
    return {"pages": pages, "counts": counts, "reprints": 0}


def _site_of_format_1(families: list[Any], counts: Counter[str]) -> dict[str, Any]:
    """Return it as format 2 had it."""
    templates = [_template_of_format_1(old) for family in families for old in family["templates"]]
    return {
        "templates": sorted(templates, key=lambda template: -template["support"]),
        "boilerplate": [key for key, pages in counts.most_common(_MOST_BOILERPLATE) if pages > 1],
        "lists": [],
        "examined": 0,
    }


def _template_of_format_1(old: dict[str, Any]) -> dict[str, Any]:
    often = max(_FEWEST_PAGES, _EDGE_SHARE * old["edges"]["pages"])
    lines = [key for key, pages in old["edges"]["counts"].items() if pages >= often]
    unchanged = "body extras headline date bylines repeats site_names support link_share"
    return {name: old[name] for name in unchanged.split()} | {
        "drop": dict.fromkeys(old["drop"] + old["drop_if_short"], _ALLOWANCE),
        "edge_lines": [] if old["form_letter"] else lines,
        "agreement": _AGREEMENT,
        "is_inherited": True,
    }
