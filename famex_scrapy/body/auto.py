"""The default method: learn each layout's template once, then extract by selector."""

from collections.abc import Iterable, Sequence

from famex_scrapy.body.body import Body
from famex_scrapy.body.templated import bodies_by_template, fitting_containers, might_be_listing
from famex_scrapy.body.visit import Visit
from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.family.families import Families, Family
from famex_scrapy.family.learning import learn
from famex_scrapy.family.listings import listing_probability
from famex_scrapy.family.template import Template
from famex_scrapy.options import Options

# The probabilities from which a page is a listing: if nothing else is known, if its family has a
# layout for articles that it doesn't fit, and if it does fit that layout.
_LISTING = 0.5
_LISTING_IF_UNFIT = 0.3
_LISTING_IF_FIT = 0.7
# Fewer pages than this teach less than their host has taught already.
_LONE = 3


class AutoMethod:
    def __init__(self, options: Options, families: Families) -> None:
        self._families, self._formats = families, options.wanted
        self._trusted = options.quorum

    def is_ready(self, visit: Visit, family: Family) -> bool:
        trusted = [template for template in family.templates if template.support >= self._trusted]
        for_articles = [template for template in trusted if not template.listing]
        fits = _fit(visit, family, for_articles, strict=True)
        if fits and not might_be_listing(visit):
            return True
        odds = listing_probability(visit.sample, self._families.dictionary(family))
        visit.listing = odds >= (
            _LISTING_IF_FIT if fits else _LISTING_IF_UNFIT if for_articles else _LISTING
        )
        # An article's sidebar can look like a listing's container, so the page must agree.
        return fits or (visit.listing and _fit(visit, family, [t for t in trusted if t.listing]))

    def bodies(self, visits: Sequence[Visit], family: Family) -> list[Body]:
        if unknown := [visit for visit in visits if visit.template is None]:
            self._learn(unknown, family)
        return bodies_by_template(visits, self._formats)

    def _learn(self, visits: list[Visit], family: Family) -> None:
        relatives = sorted(self._families.of_host(family.host), key=lambda other: -other.pages)
        # A page or two under a navbar of their own are counted with the host's largest family.
        dictionary = self._families.dictionary(family if family.confirmed else relatives[0])
        for visit in visits:
            if not dictionary.knows_all_of(visit.sample.unlinked_keys()):
                dictionary.count_page(visit.sample.keys)
        odds = [listing_probability(visit.sample, dictionary) for visit in visits]
        least = _LISTING_IF_UNFIT if dictionary.pages >= _LONE else _LISTING
        for visit, probability in zip(visits, odds, strict=True):
            visit.listing = probability >= least

        articles = [visit for visit in visits if not visit.listing]
        if len(articles) < _LONE:
            taught = [
                template
                for relative in (family, *relatives)
                for template in relative.templates
                if template.support >= _LONE and not template.listing
            ]
            articles = [
                visit
                for visit in articles
                if not (_fit(visit, family, taught, strict=True) or _fit(visit, family, taught))
            ]
        learned = _teach(articles, family, dictionary, listing=False)
        # What would pass as an article tomorrow is one today.
        learned = [template for template in learned if template.support >= self._trusted]
        listings = []
        for visit, probability in zip(visits, odds, strict=True):
            if visit.listing and _fit(visit, family, learned, strict=True):
                visit.listing = probability >= _LISTING_IF_FIT and might_be_listing(visit)
            elif visit.listing:
                listings.append(visit)
        _teach(listings, family, dictionary, listing=True)


def _fit(visit: Visit, family: Family, templates: Iterable[Template], strict: bool = False) -> bool:
    """Give *visit* the first of *templates* that fits it, if any does."""
    for template in templates:
        if containers := fitting_containers(visit.tree, template, strict=strict):
            visit.template, visit.containers = template, containers
            template.last_used = family.pages
            return True
    return False


def _teach(visits: list[Visit], family: Family, dictionary: Dictionary, listing: bool) -> list[Template]:
    if not visits:
        return []
    templates = learn([visit.sample for visit in visits], dictionary, listing=listing)
    for visit, template in zip(visits, templates, strict=True):
        visit.template, visit.containers = template, template.containers(visit.tree)
    distinct = list({id(template): template for template in templates}.values())
    for template in distinct:
        family.adopt(template)
    return distinct
