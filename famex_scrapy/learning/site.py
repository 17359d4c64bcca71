"""What one host has taught. Only the methods of `Site` change it, and `sites.py` saves it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, Self

from famex_scrapy.fields.sources import SOURCES
from famex_scrapy.template.check import Doubt
from famex_scrapy.template.reading import PageShape, Reading
from famex_scrapy.template.template import PostSelectors, SiteFacts, Template

# Every page is a sample until six full pages have taught the template. Each further one makes the
# gap between samples four times as wide.
_SETTLED_EVIDENCE, _GAP_FACTOR = 6, 4
# The gap is also at least a fifth of the number of samples so far.
_EXAMINED_PER_GAP = 5
_LONGEST_GAP = 500
# After so many pages have asked all sources, the template keeps to those that have answered.
_ENOUGH_SEARCHED = 5
# A page that lacks a field is searched if this share of the searched pages had it.
_USUAL_FIELD = 0.8
# A site may keep hinting at a field that is never found. So many pages are searched at once, and
# then one in so many.
_FREE_SEARCHES, _PAGES_A_SEARCH = 30, 20
# A manual may have thousands of like pages that are half links. If four of one shape have all had a
# probability of being a listing under 0.15, or over 0.6, the next ones get their verdict. After
# eight pages, under 0.3 is enough.
_ENOUGH_ALIKE = 4
_SURE_ARTICLE, _SURE_LISTING = 0.15, 0.6
_MOST_SHAPES = 100
_MOST_LISTS = 6
# After this many posts have agreed on their selectors, pages that have them are searched no more.
_ENOUGH_POSTS = 60
_MOST_POST_SELECTORS, _POST_SELECTORS_TRIED = 20, 3
_COUNTS = attrgetter("passed", "doubts", "searched", "answers")


@dataclass(slots=True, eq=False)
class Track:
    """A template, and how it has fared."""

    template: Template
    passed: int = 0  # pages that passed its check since it was learned
    doubts: int = 0  # pages that failed it since, less those that passed
    searched: int = 0  # pages on which all sources were asked
    answers: Counter[str] = field(default_factory=Counter)  # how often each source answered there
    # For each shape of a page: how many were judged, and their least and greatest probability of
    # being a listing. Not stored.
    verdicts: dict[PageShape, tuple[int, float, float]] = field(default_factory=dict)

    def is_trusted(self, quorum: int) -> bool:
        return self.template.support - self.doubts >= quorum

    def wants_sample(self, examined: int) -> bool:
        """Tell whether to learn from the page that has just passed: often at first, then rarely.

        Pages of pictures add no evidence, so the number that the site has *examined* counts too.
        """
        if self.template.edge_shapes is None:
            return True
        evidence = max(self.template.evidence, self.template.support / 3)
        gap = max(_GAP_FACTOR ** (evidence - _SETTLED_EVIDENCE), examined // _EXAMINED_PER_GAP)
        return bool(self.passed >= min(gap, _LONGEST_GAP))

    @property
    def may_search(self) -> bool:
        return self.searched < _FREE_SEARCHES or self.passed % _PAGES_A_SEARCH == 0

    def known_verdict(self, shape: PageShape) -> float | None:
        """Return the probability that a page of this *shape* is a listing, if others agree."""
        pages, least, most = self.verdicts.get(shape, (0, 0, 0))
        if shape.is_plain:  # one clear article speaks for all
            is_clear = least < _SURE_ARTICLE if pages else len(self.verdicts) >= _MOST_SHAPES
            return 0.0 if is_clear else None
        sure_article = _SURE_ARTICLE * (1 + (pages >= 2 * _ENOUGH_ALIKE))
        is_clear = pages >= _ENOUGH_ALIKE and (most < sure_article or least > _SURE_LISTING)
        return (least + most) / 2 if is_clear else None


@dataclass(slots=True)
class Site:
    """All that is needed to read a page of a known layout. A host's families share it."""

    facts: SiteFacts = field(default_factory=SiteFacts)
    tracks: list[Track] = field(default_factory=list)  # in the order in which to try them
    lists: tuple[str, ...] = ()  # the selectors of its listings' links
    examined: int = 0  # how many pages have been samples: of two versions, the later has more
    posts: Counter[PostSelectors] = field(default_factory=Counter)  # how many each has found
    date_orders: Counter[str] = field(default_factory=Counter)

    @property
    def templates(self) -> list[Template]:
        return [track.template for track in self.tracks]

    @property
    def knows_its_posts(self) -> bool:
        return max(self.posts.values(), default=0) >= _ENOUGH_POSTS

    def listing_template(self, selectors: Iterable[str]) -> Template:
        names = frozenset(name for track in self.tracks for name in track.template.site_names)
        return Template(",".join(selectors), is_listing=True, site_names=names, site=self.facts)

    def observe(self, track: Track, reading: Reading, *, is_test: bool) -> None:
        """Take the outcome of a reading. A page that taught the template is no test of it."""
        if is_test and reading.check.doubt is None:
            track.passed += 1
            track.doubts = max(0, track.doubts - 1)
        elif is_test and reading.check.doubt is Doubt.UNEXPLAINED:
            track.doubts += 1
        if reading.answers is not None and not (is_test and reading.check.doubt):
            track.searched += 1
            track.answers.update(reading.answers)
            track.template = _with_plan(track)
        if reading.thread and reading.thread.date_order:
            self.date_orders[reading.thread.date_order] += 1
            self._share(date_order=self.date_orders.most_common(1)[0][0])

    def note_verdict(self, track: Track, shape: PageShape, probability: float) -> None:
        pages, least, most = track.verdicts.get(shape, (0, 1.0, 0.0))
        if pages or len(track.verdicts) < _MOST_SHAPES:
            track.verdicts[shape] = pages + 1, min(least, probability), max(most, probability)

    def add_list(self, selector: str) -> None:
        if selector not in self.lists:
            self.lists = (*self.lists, selector)[-_MOST_LISTS:]

    def add_posts(self, selectors: PostSelectors, found: int) -> None:
        self.posts[selectors] += found
        self.posts = Counter(dict(self.posts.most_common(_MOST_POST_SELECTORS)))
        self._share(posts=_likeliest(self.posts))

    def relearn(
        self, templates: Iterable[Template], boilerplate: frozenset[str], samples: int
    ) -> list[Track]:
        """Replace the templates, after *samples* new pages. Return a track for each."""
        self.facts = self.facts._replace(boilerplate=boilerplate)
        self.examined += samples
        earlier = {(t.template.body, t.template.headline): t for t in reversed(self.tracks)}
        tracks = [Track(template) for template in templates]
        for track in tracks:
            if old := earlier.get((track.template.body, track.template.headline)):
                track.searched, track.answers = old.searched, old.answers.copy()
                track.verdicts = old.verdicts
            track.template = replace(_with_plan(track), site=self.facts)
        # A template without samples can't be learned again, so it stays until it is disproved.
        kept = [t for t in self.tracks if not t.template.has_samples and t.is_trusted(1)]
        self.tracks = [track for track in tracks if track.template.support] + kept
        self._share()
        return tracks

    def _share(self, **changes: Any) -> None:
        facts = self.facts._replace(**changes)
        self.facts = self.facts if facts == self.facts else facts
        for track in self.tracks:
            if track.template.site is not self.facts:
                track.template = replace(track.template, site=self.facts)

    @property
    def weight(self) -> int:
        return len(self.facts.boilerplate) + sum(len(t.template.names) for t in self.tracks)

    def to_json(self) -> dict[str, Any]:
        return {
            "boilerplate": sorted(self.facts.boilerplate),
            "tracks": [[t.template.to_json(), *_COUNTS(t)] for t in self.tracks],
            "lists": self.lists,
            "examined": self.examined,
            "posts": list(self.posts.items()),
            "date_orders": self.date_orders,
        }

    @classmethod
    def from_json(cls, _: str, data: dict[str, Any]) -> Self:
        posts = Counter({PostSelectors(*selectors): found for selectors, found in data["posts"]})
        orders: Counter[str] = Counter(data["date_orders"])
        order = max(orders, key=orders.__getitem__, default="")
        facts = SiteFacts(frozenset(data["boilerplate"]), _likeliest(posts), order)
        tracks = [
            Track(Template.from_json(template, facts), passed, doubts, searched, Counter(answers))
            for template, passed, doubts, searched, answers in data["tracks"]
        ]
        return cls(facts, tracks, tuple(data["lists"]), data["examined"], posts, orders)


def _with_plan(track: Track) -> Template:
    """Name the sources that have answered, once enough pages have asked them all."""
    if track.searched < _ENOUGH_SEARCHED:
        return track.template
    answered = {name: sum(track.answers[s] for s in sources) for name, sources in SOURCES.items()}
    usual = frozenset(name for name in SOURCES if answered[name] >= _USUAL_FIELD * track.searched)
    sources = frozenset(track.answers)
    if (sources, usual) == (track.template.sources, track.template.usual_fields):
        return track.template
    return replace(track.template, sources=sources, usual_fields=usual)


def _likeliest(posts: Counter[PostSelectors]) -> tuple[PostSelectors, ...]:
    return tuple(selectors for selectors, _ in posts.most_common(_POST_SELECTORS_TRIED))
