"""The default method: learn each layout's template, and check every page that is read by one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from famex_scrapy.body import Body
from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.family.families import Family
from famex_scrapy.methods.listings import Listings
from famex_scrapy.methods.method import BodyReader, Wait
from famex_scrapy.methods.records import Records
from famex_scrapy.options import Options
from famex_scrapy.page.parsed import ParsedPage
from famex_scrapy.page.tree import Tree
from famex_scrapy.records.lists import LONG_LIST
from famex_scrapy.store.base import Store
from famex_scrapy.template.applying import apply
from famex_scrapy.template.check import Check, Doubt, check
from famex_scrapy.template.confidence import template_signals
from famex_scrapy.template.format_1 import loses_code_or_cells
from famex_scrapy.template.learning.judging import judge
from famex_scrapy.template.learning.learn import learn
from famex_scrapy.template.learning.rarity import fingerprint, rarity_of
from famex_scrapy.template.listing import listing_probability
from famex_scrapy.template.matching import Match, match, without_drops
from famex_scrapy.template.sites import Site, Sites
from famex_scrapy.template.template import Template

# From these probabilities on a page is a listing: in general, in the layout of the site's articles,
# and on a site whose articles have another layout.
_LISTING = 0.5
_LISTING_IN_TEMPLATE = 0.33
_LISTING_OUTSIDE_TEMPLATES = 0.15
# With fewer pages to compare, the dictionary can't find a listing's text, and the forest does.
_FEWEST_PEERS = 3
# A listing this sure is not held if it is long.
_SURE_LISTING = 0.95
# However large N is, this many pages make a template trusted.
_ENOUGH_SUPPORT = 10
# A release is learned in parts of this many pages. Later parts mostly pass the first's templates.
_PAGES_AT_ONCE = 30
# Beyond this many blocks, a part's pages are read twice rather than kept in memory.
_BLOCKS_IN_MEMORY = 100_000


@dataclass(slots=True)
class _Plan:
    """What learning has found out about one page."""

    listing_probability: float = 0.0
    template: Template | None = None
    agreement: float | None = None  # the F1 that the page's own verdicts expect of that template
    has_own_body: bool = False


class AutoMethod:
    def __init__(self, options: Options, store: Store) -> None:
        self._sites, self._formats = Sites(store), options.wanted
        self._records = Records(store, options.wanted)
        self._listings = Listings(self._sites, options.wanted)
        self._quorum = min(options.quorum, _ENOUGH_SUPPORT)

    def take(self, page: ParsedPage, family: Family) -> Body | Wait:
        host, tree = family.host, page.tree
        tried = self._try(tree, self._sites.site(host))
        if not _passed(tried) and self._sites.catch_up(host):
            tried = self._try(tree, self._sites.site(host))
        if tried and tried[-1][0].template.is_inherited:
            return self._read_inherited(page, host, *tried[-1])
        if _passed(tried):
            return self._read_passed(page, family, *tried[-1])
        if listing := self._listings.of_known_list(tree, host):
            return listing
        dictionary = self._sites.dictionary(host)
        plan = _Plan(listing_probability(page.table, dictionary))
        if plan.listing_probability < _LISTING:  # a doubtful page is held, and judged with others
            for found, checked in tried:
                found.template.doubts += checked.doubt is Doubt.UNEXPLAINED
            return Wait(fingerprint(page.table))
        is_plain = plan.listing_probability >= _SURE_LISTING and len(page.table.texts) > LONG_LIST
        peers = rarity_of(page.table, dictionary).peers
        if peers < max(self._quorum, _FEWEST_PEERS) and not is_plain:
            return Wait(None)
        self._sites.count(host, page.table)
        return self._read(page, host, plan)

    def learn(self, pages: Sequence[ParsedPage], family: Family) -> BodyReader:
        plans: dict[ParsedPage, _Plan] = {}
        for start in range(0, len(pages), _PAGES_AT_ONCE):
            part = pages[start : start + _PAGES_AT_ONCE]
            site = self._sites.site(family.host)
            new = [p for p in part if not (start and _passed(self._try(p.tree, site)))]
            plans |= self._examine(new, family.host)
        for page, plan in plans.items():
            if plan.listing_probability < _LISTING and self._records.seeks_posts(plan.template):
                self._records.study(page.tree, family.host, self._sites.site(family.host))
        return lambda page: self._read(page, family.host, plans.get(page) or _Plan())

    def templates(self, host: str) -> list[Template]:
        return self._sites.site(host).templates

    def dictionary(self, family: Family) -> Dictionary:
        return self._sites.dictionary(family.host)

    def save(self, family: Family | None = None) -> None:
        self._sites.save(family.host if family else None)
        self._records.forms.save(family.host) if family else self._records.forms.save_all()

    def _try(self, tree: Tree, site: Site) -> list[tuple[Match, Check]]:
        """Check the page against each trusted template that it matches, until one passes."""
        trusted = (t for t in site.templates if t.support - t.doubts >= self._quorum)
        return list(_until_passed(tree, trusted, site))

    def _read_passed(self, page: ParsedPage, family: Family, found: Match, checked: Check) -> Body:
        """Nearly every page of a large site comes this way."""
        template, host, plan = found.template, family.host, _Plan()
        site = self._sites.site(host)
        template.doubts = max(0, template.doubts - 1)
        template.passed += 1
        plan.listing_probability = site.likely_listings.probability(
            page.url, found, lambda: listing_probability(page.table, self._sites.dictionary(host))
        )
        if template.wants_sample(site.examined) and not self._is_listing(
            plan, host, [(found, checked)]
        ):
            return self.learn([page], family)(page)
        return self._body(page.url, page.tree, host, plan, found, checked)

    def _read_inherited(self, page: ParsedPage, host: str, found: Match, checked: Check) -> Body:
        """A template of format 1 names no asides, so only the page's own verdicts can check it."""
        plan = self._examine([page], host)[page]
        tree, inherited = page.tree, found.template
        if plan.template and plan.has_own_body:
            explained = replace(inherited, asides=plan.template.asides | plan.template.drop)
            boilerplate = self._sites.site(host).boilerplate
            checked = check(tree, replace(found, template=explained), boilerplate)
            if checked.doubt in {Doubt.UNEXPLAINED, Doubt.EMPTY} or loses_code_or_cells(
                tree, found
            ):
                inherited.doubts += 1
                return self._read(page, host, plan)
            checked = replace(checked, doubt=None)
        return self._body(page.url, tree, host, plan, found, checked)

    def _examine(self, pages: Sequence[ParsedPage], host: str) -> dict[ParsedPage, _Plan]:
        """Count the pages, judge the slots of those that are no listings, and learn from them."""
        dictionary = self._sites.dictionary(host)
        room = _BLOCKS_IN_MEMORY
        for page in pages:
            self._sites.count(host, page.table)
            if (room := room - len(page.table.texts)) < 0 and len(pages) > 1:
                page.drop_table()
        plans, samples = {}, {}
        for page in pages:
            plans[page] = plan = _Plan(listing_probability(page.table, dictionary))
            if plan.listing_probability < _LISTING:
                samples[judge(page.table, dictionary)] = plan
            elif rarity_of(page.table, dictionary).peers < _FEWEST_PEERS:
                plan.template = learn([judge(page.table, dictionary)])[0].template
                plan.has_own_body = True
            page.drop_table()
        for layout in self._sites.learn(host, list(samples)) if samples else ():
            for sample in layout.agreement.keys() & samples.keys():
                plan = samples[sample]
                plan.template, plan.agreement = layout.template, layout.agreement[sample]
                plan.has_own_body = sample.teaches
        return plans

    def _read(self, page: ParsedPage, host: str, plan: _Plan) -> Body:
        """Read a page by the template that it taught, or else by one that explains it."""
        tree, site = page.tree, self._sites.site(host)
        is_settled = plan.template and plan.has_own_body
        for found, checked in [] if is_settled else reversed(self._try(tree, site)):
            if checked.doubt is not Doubt.UNEXPLAINED:
                return self._body(page.url, tree, host, plan, found, checked)
        if plan.template and (own := match(tree, plan.template, exact=False)):
            checked = check(tree, own, site.boilerplate)
            if checked.unexplained > checked.body_size and own.dropped:
                # A selector has found more in the page than it did in the page's sample.
                own = without_drops(own)
                checked = replace(check(tree, own, site.boilerplate), doubt=Doubt.UNEXPLAINED)
            return self._body(page.url, tree, host, plan, own, checked)
        probability = plan.listing_probability if self._is_listing(plan, host, []) else None
        body = self._listings.without_template(tree, host, probability)
        body.signals["listing_probability"] = plan.listing_probability
        return body

    def _body(
        self, url: str, tree: Tree, host: str, plan: _Plan, found: Match, checked: Check
    ) -> Body:
        is_listing = self._is_listing(plan, host, [(found, checked)])
        if plan.listing_probability >= _LISTING and found.dropped and found.template.support > 1:
            # The links that an article drops are what a listing is there for.
            found = without_drops(found)
        site = self._sites.site(host)
        if is_listing:
            body = apply(url, tree, found, site.boilerplate, self._formats)
            body = self._listings.listing(body, tree, host, plan.listing_probability)
        else:
            body = self._records.article(url, tree, host, site, found)
            body.doubt = checked.doubt and checked.doubt.value
        body.signals = template_signals(found, checked, plan.agreement)
        body.signals["listing_probability"] = plan.listing_probability
        return body

    def _is_listing(self, plan: _Plan, host: str, tried: list[tuple[Match, Check]]) -> bool:
        """The one place that gives this verdict. *tried* has the templates that it matches."""
        if any(found.template.support >= self._quorum for found, _ in tried):
            return plan.listing_probability >= _LISTING_IN_TEMPLATE
        if any(template.support >= self._quorum for template in self._sites.site(host).templates):
            return plan.listing_probability >= _LISTING_OUTSIDE_TEMPLATES
        return plan.listing_probability >= _LISTING


def _until_passed(
    tree: Tree, templates: Iterable[Template], site: Site
) -> Iterator[tuple[Match, Check]]:
    for template in templates:
        if found := match(tree, template):
            yield found, (checked := check(tree, found, site.boilerplate))
            if checked.doubt is None:
                return


def _passed(tried: list[tuple[Match, Check]]) -> bool:
    return bool(tried) and tried[-1][1].doubt is None
