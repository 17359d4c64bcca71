"""The default method: match a page with its site's templates, read it, and observe the outcome."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from famex_scrapy.body import Body
from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.family.families import Family
from famex_scrapy.learning.listings import listing_probability
from famex_scrapy.learning.rarity import fingerprint, rarity_of
from famex_scrapy.learning.site import Site, Track
from famex_scrapy.learning.sites import FEW_PEERS, LISTING, Finding, Sites, Study
from famex_scrapy.learning.table import block_table
from famex_scrapy.methods.listings import Listings
from famex_scrapy.methods.method import BodyReader, Method, PageLoader, Wait
from famex_scrapy.methods.posts import Posts
from famex_scrapy.options import Options
from famex_scrapy.page.page import ParsedPage
from famex_scrapy.store.base import Store
from famex_scrapy.template.check import Doubt
from famex_scrapy.template.reading import Reading, read
from famex_scrapy.template.template import Template, match

# From these probabilities on a page is a listing: in the layout of the site's articles, and on a
# site whose articles have another layout.
_LISTING_IN_TEMPLATE = 0.33
_LISTING_OUTSIDE_TEMPLATES = 0.15
# However large N is, this many pages make a template trusted.
_ENOUGH_SUPPORT = 10
# A release is learned in parts of this many pages. Later parts mostly pass the first's templates.
_PAGES_AT_ONCE = 30


class _Tried(NamedTuple):
    track: Track
    reading: Reading


class AutoMethod(Method):
    def __init__(self, options: Options, store: Store) -> None:
        self._sites, self._formats = Sites(store), options.wanted
        self._study = Study(self._sites)
        self._listings = Listings(self._sites, options.wanted)
        self._posts = Posts(options.wanted)
        self._quorum = min(options.quorum, _ENOUGH_SUPPORT)

    def take(self, page: ParsedPage, family: Family) -> Body | Wait | None:
        host, site = family.host, self._sites.site(family.host)
        if passed := self._at_first_sight(page, site):
            return self._accept(page, host, site, *passed)
        if self._sites.catch_up(host):
            return self.take(page, family)
        if listing := self._listings.by_template(page, host):
            return listing
        if page.clean_tree.is_blank:
            return None
        tried = self._on_a_closer_look(page, site)
        if tried and not tried[-1].track.template.has_samples:
            return self._with_second_opinion(page, host, tried[-1].track)
        if tried and not tried[-1].reading.check.doubt:
            return self._accept(page, host, site, *tried[-1])
        return self._without_template(page, host, tried)

    def learn(self, pages: Sequence[PageLoader], family: Family) -> BodyReader:
        host = family.host
        findings: dict[PageLoader, Finding] = {}
        for start in range(0, len(pages), _PAGES_AT_ONCE):
            part, site = pages[start : start + _PAGES_AT_ONCE], self._sites.site(host)
            new = [p for p in part if not (start and self._at_first_sight(ParsedPage(p()), site))]
            findings |= dict(zip(new, self._study.held_pages(new, host), strict=True))
        for load, finding in findings.items():
            if finding.track and finding.listing_probability < LISTING:
                self._posts.study(load, self._sites.site(host), finding.track.template)
        return lambda load, page: self._read_studied(page, host, findings.get(load, Finding()))

    def disregard(self, url: str, host: str) -> None:
        self._sites.unlearn(host, url)

    def templates(self, host: str) -> list[Template]:
        return self._sites.templates(host)

    def dictionary(self, family: Family) -> Dictionary:
        return self._sites.dictionary(family.host)

    def save(self, family: Family | None = None) -> None:
        self._sites.save(family.host if family else None)

    def _at_first_sight(self, page: ParsedPage, site: Site) -> _Tried | None:
        """Read the bare tree by the first template that fits. Nearly every page passes here."""
        for track in site.tracks:
            if track.is_trusted(self._quorum) and (template := track.template).has_samples:
                found = match(page.clean_tree if template.is_forum else page.tree, template)
                if found and not found.lacks_headline:
                    reading = read(found, self._formats)
                    return _Tried(track, reading) if reading and not reading.check.doubt else None
        return None

    def _on_a_closer_look(self, page: ParsedPage, site: Site) -> list[_Tried]:
        """Read the clean tree by each template that fits, until one passes its check."""
        tried = []
        for track in site.tracks:
            if track.is_trusted(self._quorum) and (reading := self._read(page, track.template)):
                tried.append(_Tried(track, reading))
                if not reading.check.doubt:
                    break
        return tried

    def _read(self, page: ParsedPage, template: Template, *, exact: bool = True) -> Reading | None:
        found = match(page.clean_tree, template, exact=exact)
        return found and read(found, self._formats)

    def _read_own(self, page: ParsedPage, template: Template) -> Reading | None:
        """Only a lone page, a thread and a doubted page need all of their tree cleaned."""
        if template.support > 1 and not template.is_forum and (found := match(page.tree, template)):
            if (reading := read(found, self._formats)) and not reading.check.doubt:
                return reading
        return self._read(page, template, exact=False)

    def _accept(
        self, page: ParsedPage, host: str, site: Site, track: Track, reading: Reading
    ) -> Body:
        """The page has passed its template's check."""
        if reading.misses_a_field and track.may_search:
            reading = self._read(page, replace(track.template, sources=None)) or reading
        site.observe(track, reading, is_test=True)
        probability, table = track.known_verdict(reading.shape), None
        if "price" in reading.body.fields.properties:
            probability = 0.0
        elif probability is None:
            table = block_table(page)
            probability = listing_probability(table, self._sites.dictionary(host))
            site.note_verdict(track, reading.shape, probability)
        if probability < _LISTING_IN_TEMPLATE and track.wants_sample(site.examined):
            finding = self._study.one_page(table or block_table(page), host)
            if finding.track and finding.listing_probability < LISTING:
                self._posts.study(lambda: page.page, site, finding.track.template)
            return self._read_studied(page, host, finding)
        return self._body(page, host, track, reading, Finding(probability))

    def _without_template(self, page: ParsedPage, host: str, tried: list[_Tried]) -> Body | Wait:
        """Hold the page, unless it is a listing of a site that is known well enough."""
        table, dictionary = block_table(page), self._sites.dictionary(host)
        probability = listing_probability(table, dictionary)
        if probability < LISTING:
            for track, reading in tried:
                self._sites.site(host).observe(track, reading, is_test=True)
            self._study.expect(page.page, table)
            return Wait(fingerprint(table))
        if rarity_of(table, dictionary).peers < max(self._quorum, FEW_PEERS):
            self._study.expect(page.page, table)
            return Wait(None)
        self._sites.count(host, table)
        return self._read_studied(page, host, Finding(probability), tried)

    def _with_second_opinion(self, page: ParsedPage, host: str, track: Track) -> Body:
        """A template without samples knows no asides, so the page's own verdicts supply them."""
        finding, template = self._study.one_page(block_table(page), host), track.template
        own = finding.track.template if finding.track and finding.has_own_body else None
        if own:
            drops = {whole: own.drop[inner] for whole, inner in own.drop_selectors.items()}
            template = replace(template, asides={**own.asides, **drops}, names=own.names)
        if not (reading := self._read(page, template)):
            return self._read_studied(page, host, finding)
        if own and reading.check.doubt in {Doubt.UNEXPLAINED, Doubt.EMPTY}:
            self._sites.site(host).observe(track, reading, is_test=True)
            return self._read_studied(page, host, finding)
        return self._body(page, host, track, reading, finding)

    def _read_studied(
        self, page: ParsedPage, host: str, finding: Finding, tried: list[_Tried] | None = None
    ) -> Body:
        """Read a page by the template that it taught, or else by one that explains it."""
        site = self._sites.site(host)
        if not (finding.track and finding.has_own_body):
            tried = self._on_a_closer_look(page, site) if tried is None else tried
            for track, reading in reversed(tried):
                if reading.check.doubt is not Doubt.UNEXPLAINED:
                    return self._body(page, host, track, reading, finding)
        if finding.track:
            template = replace(finding.track.template, sources=None, site=site.facts)
            if own := self._read_own(page, template):
                site.observe(finding.track, own, is_test=False)
                if own.shape.is_plain:
                    site.note_verdict(finding.track, own.shape, finding.listing_probability)
                return self._body(page, host, finding.track, own, finding)
        is_listing = self._is_listing(finding.listing_probability, site, None)
        return self._listings.without_template(page, host, finding.listing_probability, is_listing)

    def _body(
        self, page: ParsedPage, host: str, track: Track, reading: Reading, finding: Finding
    ) -> Body:
        site, template = self._sites.site(host), track.template
        probability = finding.listing_probability
        if probability and self._is_listing(probability, site, template, reading.shape.is_plain):
            body = self._listings.in_template(reading.body, page, host, probability)
        else:
            body = self._posts.complete(reading, page, site, template)
        signals = dict(body.verdict.signals, listing_probability=probability, doubts=track.doubts)
        if finding.agreement is not None:
            signals["own_disagreement"] = 100 * (1 - finding.agreement)
        return body.with_verdict(signals=signals)

    def _is_listing(
        self, probability: float, site: Site, template: Template | None, is_plain: bool = False
    ) -> bool:
        """The one place that gives this verdict. *template* is one that the page matches.

        A page *is_plain* if that template's container reads like an article's.
        """
        if template and template.support >= self._quorum:
            return probability >= (LISTING if is_plain else _LISTING_IN_TEMPLATE)
        if any(other.support >= self._quorum for other in site.templates):
            return probability >= _LISTING_OUTSIDE_TEMPLATES
        return probability >= LISTING
