"""A template, the whole plan for one layout of a site, and how a page is matched with it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, NamedTuple, Self

from famex_scrapy.page.parser import Element
from famex_scrapy.page.tree import Tree
from famex_scrapy.template.repeats import outermost

# In bytes: any slot that is known to hold no body may have this much text of its own.
LEAST_ALLOWANCE = 200


class PostSelectors(NamedTuple):
    """A post is a run of text elements that no date or name interrupts."""

    text: str
    date: str
    author: str | None


class SiteFacts(NamedTuple):
    """What all templates of a site share."""

    boilerplate: frozenset[str] = frozenset()  # the keys of the strings that several pages have
    posts: tuple[PostSelectors, ...] = ()  # the likeliest first
    date_order: str = ""  # "en-US" or "en-GB", if its posts have shown which comes first


@dataclass(frozen=True, eq=False)
class Template:
    """A hypothesis, which `check.py` tests on every page. Only learning makes one."""

    # CSS selectors:
    body: str
    extras: tuple[str, ...] = ()  # further containers, such as a lead
    headline: str | None = None
    date: str | None = None
    bylines: tuple[str, ...] = ()  # hold labelled credits
    property_boxes: tuple[str, ...] = ()  # hold labels and values
    # CSS selectors of slots without body, each with the bytes of rare text that it may hold:
    drop: Mapping[str, int] = field(default_factory=dict)  # relative to a container
    asides: Mapping[str, int] = field(default_factory=dict)  # outside: comments, teasers

    is_listing: bool = False  # `body` selects the links of a main list
    is_forum: bool = False
    repeats: bool = False  # the container stands several times a page, as a forum's posts do
    names: frozenset[str] = frozenset()  # the ids and classes seen in the containers
    site_names: frozenset[str] = frozenset()  # the parts of <title> that repeat
    labels: frozenset[str] = frozenset()  # of the properties that its pages state

    # What is trimmed at a body's ends:
    edge_lines: frozenset[str] = frozenset()  # the keys of fixed lines
    edge_shapes: frozenset[str] | None = frozenset()  # `line_shape`s; any, if none are known yet

    # Which of `fields/sources.py` have answered on its pages. Until enough have, all are asked.
    sources: frozenset[str] | None = None
    usual_fields: frozenset[str] = frozenset()  # those that nearly all of its pages have

    # About the pages that taught it:
    has_samples: bool = True  # without any, it knows no asides, so each page's verdicts check it
    support: int = 1  # how many they were
    evidence: float = 0.0  # the same, where a page with little text of its own counts for less
    link_share: float = 0.0  # of their containers' text
    usual_size: int = 0  # of their bodies, in bytes
    doubtful_size: int = 0  # the mean bytes on which their own verdicts differ from it
    agreement: float = 0.0  # the mean F1 that their own verdicts expect of it

    site: SiteFacts = field(default=SiteFacts(), repr=False)

    @cached_property
    def drop_selectors(self) -> dict[str, str]:
        """For each drop, a selector that finds it in the whole page."""
        containers = [self.body, *self.extras]
        return {f"{c} {d.removeprefix(':scope ')}": d for c in containers for d in self.drop}

    @cached_property
    def reasons(self) -> dict[str, str]:
        """For each selector, what the report says of the text in it."""
        asides = {selector: f"in {selector}, which holds no body" for selector in self.asides}
        drops = {full: f"in the dropped slot {own}" for full, own in self.drop_selectors.items()}
        return asides | drops

    def to_json(self) -> dict[str, Any]:
        values = {f.name: getattr(self, f.name) for f in fields(self) if f.name != "site"}
        return {name: sorted(v) if isinstance(v, frozenset) else v for name, v in values.items()}

    @classmethod
    def from_json(cls, data: dict[str, Any], site: SiteFacts) -> Self:
        ordered = {"extras", "bylines", "property_boxes"}
        for name in (name for name in data if isinstance(data[name], list)):
            data[name] = tuple(data[name]) if name in ordered else frozenset(data[name])
        return cls(**data, site=site)


class Match(NamedTuple):
    template: Template
    tree: Tree
    containers: list[Element]
    headlines: list[Element]  # what the template's selector for it finds

    @property
    def lacks_headline(self) -> bool:
        return bool(self.template.headline and not self.headlines)


def match(tree: Tree, template: Template, *, exact: bool = True) -> Match | None:
    """Return nothing if the page has another layout. If *exact*, that includes two containers."""
    containers = select_outermost(tree.body, template.body)
    if not containers or (exact and len(containers) > 1 and not template.repeats):
        return None
    if template.extras:
        containers = select_outermost(tree.body, ",".join([template.body, *template.extras]))
    headlines = tree.body.select(template.headline) if template.headline else []
    return Match(template, tree, containers, headlines)


def select_outermost(body: Element, selector: str) -> list[Element]:
    if selector == "body" or selector.startswith("body,"):
        return [body]
    if len(found := body.select(selector)) < 2:
        return found
    return [e for e in outermost(found) if next(e.stripped_strings, None)] or found[:1]
