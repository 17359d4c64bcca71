"""The default method: learn each layout's template once, then extract by selector."""

from collections.abc import Iterable, Sequence
from copy import copy

from famex_scrapy.body.body import Body
from famex_scrapy.body.fit import Signs, fitting_containers, listing_signs
from famex_scrapy.body.listing import listing_bodies
from famex_scrapy.body.templated import bodies_by_template
from famex_scrapy.body.visit import Visit
from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.family.families import Families, Family
from famex_scrapy.family.learning import learn
from famex_scrapy.family.listings import listing_probability
from famex_scrapy.family.template import Template
from famex_scrapy.options import Options

# The probabilities from which a page is a listing: if nothing else is known, and if its family
# has articles whose layout it doesn't share.
_LISTING = 0.5
_LISTING_IF_UNFIT = 0.12
# Below this probability more pages to compare with won't change the verdict.
_SURELY_ARTICLE = 0.01
# Below this probability, and with this many sentences, a lone listing's text is chosen as an
# article's would be.
_SURELY_LISTING = 0.9
_SOME_SENTENCES = 5
# Fewer pages than this teach less than their host has taught already.
_LONE = 3
# More pages than this teach no more, and their tables grow with the square.
_MOST_SAMPLES = 30


class AutoMethod:
    def __init__(self, options: Options, families: Families) -> None:
        self._families, self._formats, self._quorum = families, options.wanted, options.quorum

    def is_ready(self, visit: Visit, family: Family) -> bool:
        trusted = [template for template in family.templates if template.support >= self._quorum]
        if _fit(visit, family, trusted, strict=True):
            if (signs := listing_signs(visit)) is not Signs.NONE:
                odds = listing_probability(visit.glance, self._families.dictionary(family))
                visit.listing = odds >= signs.value
            return True
        if visit.is_blank:
            return True
        dictionary = self._families.dictionary(family)
        visit.odds = listing_probability(visit.glance, dictionary)
        visit.listing = visit.odds >= (_LISTING_IF_UNFIT if trusted else _LISTING)
        return visit.listing and dictionary.pages >= self._quorum

    def bodies(self, visits: Sequence[Visit], family: Family) -> list[Body]:
        if len(visits) == 1 and visits[0].template:  # nearly every page of a large site
            return bodies_by_template(visits, self._formats)
        relatives = sorted(self._families.of_host(family.host), key=lambda other: -other.pages)
        # A page or two under a navbar of their own are counted with the host's largest family.
        dictionary = self._families.dictionary(family if family.confirmed else relatives[0])
        if not (len(visits) == 1 and visits[0].listing and dictionary.pages >= self._quorum):
            self._learn(visits, family, relatives, dictionary)
        fitted = iter(bodies_by_template([v for v in visits if v.template], self._formats))
        site_names = [name for template in family.templates for name in template.site_names]
        unfit = [visit for visit in visits if not visit.template]
        listed = iter(listing_bodies(unfit, dictionary, site_names, self._formats))
        return [next(fitted if visit.template else listed) for visit in visits]

    def _learn(
        self,
        visits: Sequence[Visit],
        family: Family,
        relatives: list[Family],
        dictionary: Dictionary,
    ) -> None:
        """Give each page a template, but for the listings that need none."""
        _sort_out_listings(visits, dictionary)
        articles = [visit for visit in visits if not visit.listing]
        for visit in articles:
            visit.sample.measures.count_in(dictionary)
        if len(articles) < _LONE:
            known = [t for kin in (family, *relatives) for t in kin.templates if t.support >= _LONE]
            articles = [
                v
                for v in articles
                if not (_fit(v, family, known, strict=True) or _fit(v, family, known))
            ]
        while articles:
            learned = _teach(articles[:_MOST_SAMPLES], dictionary)
            others, articles = articles[_MOST_SAMPLES:], []
            for visit in others:
                if _fit(visit, family, learned, strict=True) and visit.template:
                    visit.template.support += 1
                else:
                    articles.append(visit)
            for template in learned:
                family.adopt(template)

        least = min(self._quorum, _LONE)
        trusted = [template for template in family.templates if template.support >= least]
        for visit in visits:
            # What would pass as an article tomorrow is one today, and the same for a listing.
            if visit.template or _fit(visit, family, trusted, strict=True):
                visit.listing = visit.odds >= listing_signs(visit).value
            elif dictionary.pages + len(visits) == 1 and _has_doubtful_prose(visit):
                _teach([visit], dictionary)


def _has_doubtful_prose(visit: Visit) -> bool:
    return visit.odds < _SURELY_LISTING and bool(
        visit.glance.measures.stops.sum() >= _SOME_SENTENCES
    )


def _sort_out_listings(visits: Sequence[Visit], dictionary: Dictionary) -> None:
    """Judge the doubtful pages again, now that each has the others to compare with."""
    if doubtful := [visit for visit in visits if visit.odds > _SURELY_ARTICLE]:
        compared = Dictionary(dictionary.pages, copy(dictionary.counts))
        for visit in visits:
            visit.glance.measures.count_in(compared)
        for visit in doubtful:
            visit.odds = listing_probability(visit.glance, compared)
    articles = sum(visit.odds < _LISTING_IF_UNFIT for visit in visits)
    least = _LISTING_IF_UNFIT if articles + dictionary.pages >= _LONE else _LISTING
    for visit in visits:
        visit.listing = visit.odds >= least


def _fit(visit: Visit, family: Family, templates: Iterable[Template], strict: bool = False) -> bool:
    """Give *visit* the first of *templates* that fits it, if any does."""
    for template in templates:
        if containers := fitting_containers(visit.tree, template, strict=strict):
            visit.template, visit.containers = template, containers
            template.last_used = family.pages
            return True
    return False


def _teach(visits: list[Visit], dictionary: Dictionary) -> list[Template]:
    """Give each of *visits* its layout's template, and return the distinct ones."""
    if not visits:
        return []
    templates = learn([visit.sample for visit in visits], dictionary)
    for visit, template in zip(visits, templates, strict=True):
        visit.template, visit.containers = template, template.containers(visit.tree)
    return list({id(template): template for template in templates}.values())
