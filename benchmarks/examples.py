"""Turn labelled sites into rows to fit on. Each site is seen as crawls may meet it."""

import random
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from benchmarks.corpus import ORDERS, Record, Site, tokens
from benchmarks.labels import SHORT_FORMS, behind_log_in, body_shares, shortened
from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.learning import Floats, Integers
from famex_scrapy.learning.features import slot_features
from famex_scrapy.learning.forest import Features
from famex_scrapy.learning.hints import SlottedPage, slot_page
from famex_scrapy.learning.judging import body_blocks
from famex_scrapy.learning.listings import listing_features
from famex_scrapy.learning.rarity import count_page
from famex_scrapy.learning.roles import headline_features
from famex_scrapy.learning.table import BlockTable, block_table
from famex_scrapy.page.page import Page, ParsedPage

# What a site counts for. Whole sites are few, and they are what the product is for.
FOLDER_WEIGHTS = {
    "sites": 12.0,
    "varied": 12.0,
    "wide": 12.0,
    "threads": 5.0,
    "threads-people": 2.0,
    "news": 4.0,
    "single": 2.0,
    "kinds": 1.0,
}
# Besides the first ten pages of each order, a site is seen in random releases of these sizes.
_RELEASE_SIZES = (25, 10, 5, 3, 2, 1, 1, 1, 1, 1, 1)
_JUDGED_A_RELEASE = 8
# Many sites give all pages one <title>, so this share of releases is seen without it.
_UNTITLED_SHARE = 0.15
# And many name their elements in ways that hint at nothing.
_NAMELESS_SHARE = 0.2
# Slots of less weight than this are drawn by lot, and the drawn ones stand for the rest.
_LEAST_WEIGHT = 0.012


class Rows(NamedTuple):
    """Examples for one model."""

    model: str
    fold: int
    names: list[str]
    table: Floats
    labels: Floats
    weights: Floats


class _Labelled(NamedTuple):
    page: Record
    table: BlockTable
    shares: Floats


def site_rows(site: Site) -> list[Rows]:
    pages = {page["url"]: found for page in site.pages if (found := _labelled(page))}
    chance, weight = random.Random(0), FOLDER_WEIGHTS[site.folder]
    releases = list(_releases(site, pages, chance))
    judged = sum(min(len(release), _JUDGED_A_RELEASE) for release, _ in releases)
    rows = []
    for release, company in releases:
        dictionary = _counted([*company, *release])
        nameless = len(pages) > 1 and chance.random() < _NAMELESS_SHARE
        untitled = len(pages) > 1 and chance.random() < _UNTITLED_SHARE
        for page, table, shares in chance.sample(release, min(len(release), _JUDGED_A_RELEASE)):
            names = [""] * len(table.outline.names) if nameless else table.outline.names
            outline = replace(table.outline, names=names)
            table = replace(table, titled=table.titled * (not untitled), outline=outline)
            slotted = slot_page(table, dictionary)
            features = slot_features(slotted, dictionary)
            rows.append(_body_rows(slotted, features, shares, weight / judged))
            rows += _headline_rows(slotted, features, shares, page, weight / judged)
    rows += _listing_rows(list(pages.values()), weight, chance)
    return [
        join([part._replace(fold=site.fold) for part in rows if part.model == model])
        for model in {part.model for part in rows}
    ]


def join(parts: list[Rows]) -> Rows:
    return parts[0]._replace(
        table=np.vstack([part.table for part in parts]),
        labels=np.concatenate([part.labels for part in parts]),
        weights=np.concatenate([part.weights for part in parts]),
    )


def _labelled(page: Record) -> _Labelled | None:
    parsed = ParsedPage(Page(page["url"], page["html"]))
    if parsed.clean_tree.is_blank:
        return None
    table = block_table(parsed)
    return _Labelled(page, table, body_shares(table.texts, page))


def _releases(
    site: Site, pages: dict[str, _Labelled], chance: random.Random
) -> Iterator[tuple[list[_Labelled], list[_Labelled]]]:
    """Yield the articles of a release, and the other pages that the dictionary has counted."""
    articles = [found for found in pages.values() if found.page["text"] and found.shares.any()]
    listings = [found for found in pages.values() if not found.page["text"]]
    if len(articles) > 20:
        for order in ORDERS.values():
            first = order([found.page for found in articles])[:10]
            yield [pages[page["url"]] for page in first], listings[: chance.choice((0, 3, 12))]
        walled = [_labelled(behind_log_in(found.page)) for found in chance.sample(articles, 3)]
        yield [found for found in walled if found], []
    if len(articles) >= 5:
        for form in SHORT_FORMS if len(articles) > 20 else chance.sample(list(SHORT_FORMS), 1):
            short = [_labelled(shortened(found.page, form)) for found in chance.sample(articles, 5)]
            yield [found for found in short if found and found.shares.any()], []
    for size in _RELEASE_SIZES if len(articles) > 1 else (1,) * len(articles):
        if size <= 2 * len(articles):
            company = chance.sample(listings, min(len(listings), chance.choice((0, 0, 3, 12))))
            yield chance.sample(articles, min(size, len(articles))), company


def _counted(pages: list[_Labelled]) -> Dictionary:
    dictionary = Dictionary()
    for found in pages:
        count_page(found.table, dictionary)
    return dictionary


def _body_rows(page: SlottedPage, features: Features, shares: Floats, weight: float) -> Rows:
    """A slot weighs what a mistake on it would cost its page's F1."""
    size, slots = page.table.measures.size, page.with_text
    total = page.by_slot(size)[slots]
    labels = page.by_slot(size * shares)[slots] / total
    weights = (total / (size @ shares + 100)).clip(0, 1) ** 0.7 * weight
    # Menus are most of the slots, and no model mistakes them.
    least = np.where(features["own_pointing"][slots] > 0.9, 3, 1) * _LEAST_WEIGHT
    is_drawn = np.random.default_rng(len(size)).random(len(slots)) * least < weights
    table = _table(features, slots[is_drawn])
    return Rows(
        "body", 0, *table, labels[is_drawn].clip(0, 1), np.maximum(weights, least)[is_drawn] * 5
    )


def _headline_rows(
    page: SlottedPage, features: Features, shares: Floats, labels: Record, weight: float
) -> list[Rows]:
    if not (headline := tokens(labels.get("title"))) or not shares.any():
        return []
    size = page.table.measures.size
    is_body = page.by_slot(size * shares) > page.by_slot(size) / 2
    features, slots = headline_features(page, features, body_blocks(page, is_body * 1.0))
    first_texts = dict(zip(page.slot_of[::-1].tolist(), page.table.texts[::-1], strict=True))
    right = np.array([tokens(first_texts[slot]) == headline for slot in slots], float)
    return [Rows("headline", 0, *_table(features, slots), right, np.full(len(slots), weight * 3))]


def _listing_rows(pages: list[_Labelled], weight: float, chance: random.Random) -> Iterator[Rows]:
    pages = [found for found in pages if not found.table.is_product]  # no model is asked then
    listings = [found for found in pages if found.page["kind"] == "listing"]
    # Whether a shop's collection is a listing is a matter of taste, so it teaches neither.
    others = [found for found in pages if found.page["kind"] not in {"listing", "collection"}]
    for company in (0, 3, 10, 20) if len(pages) > 1 else (0,):
        known = chance.sample(pages, min(company, len(pages)))
        counted, rows = _counted(known), []
        chosen = listings + chance.sample(others, min(len(others), 40))
        for found in chosen:
            dictionary = replace(counted, counts=counted.counts.copy())
            if not any(found is other for other in known):
                count_page(found.table, dictionary)
            # A URL tells much on some sites and nothing on others, so some rows go without it.
            url = "https://example.org/section/some-page/" if company == 3 else found.table.url
            rows.append(listing_features(replace(found.table, url=url), dictionary))
        if rows:
            labels = (np.arange(len(rows)) < len(listings)) * 1.0
            table = np.array([list(row.values()) for row in rows], np.float32)
            weights = np.full(len(rows), min(1.0, weight / len(rows) * 2))
            yield Rows("listing", 0, list(rows[0]), table, labels, weights)


def _table(features: Features, slots: Integers) -> tuple[list[str], Floats]:
    return list(features), np.array(list(features.values()), np.float32).T[slots]
