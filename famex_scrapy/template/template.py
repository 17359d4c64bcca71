"""A template: where one layout of a site keeps its body and its metadata."""

from dataclasses import asdict, dataclass, field
from typing import Any, Self

# In bytes: any slot that is known to hold no body may have this much text of its own.
LEAST_ALLOWANCE = 200
# Up to this much evidence every page is learned from. Each further page's worth widens the gap.
_SETTLED_EVIDENCE, _GAP_FACTOR = 6, 4
_EXAMINED_PER_GAP = 5
_LONGEST_GAP = 500


@dataclass(slots=True, eq=False)
class Template:
    """A hypothesis, which `check.py` tests on every page."""

    # CSS selectors:
    body: str
    extras: list[str] = field(default_factory=list)  # further containers, such as a lead
    headline: str | None = None
    date: str | None = None
    bylines: list[str] = field(default_factory=list)  # hold labelled credits
    property_boxes: list[str] = field(default_factory=list)  # hold labels and values
    # CSS selectors of slots without body, each with the bytes of rare text that it may hold:
    drop: dict[str, int] = field(default_factory=dict)  # relative to a container
    asides: dict[str, int] = field(default_factory=dict)  # outside: comments, teasers

    repeats: bool = False  # the container stands several times a page, as a forum's posts do
    names: list[str] = field(default_factory=list)  # the ids and classes seen in the containers
    edge_lines: list[str] = field(default_factory=list)  # keys of boilerplate at a body's ends
    site_names: list[str] = field(default_factory=list)  # the parts of <title> that repeat
    labels: list[str] = field(default_factory=list)  # of the properties that its pages state
    is_forum: bool = False

    # About the pages that taught it:
    support: int = 1  # how many they were
    evidence: float = 0.0  # the same, where a page with little text of its own counts for less
    link_share: float = 0.0  # of their containers' text
    usual_size: int = 0  # of their bodies, in bytes
    doubtful_size: int = 0  # the mean bytes on which their own verdicts differ from it
    agreement: float = 0.0  # the mean F1 that their own verdicts expect of it

    passed: int = 0  # pages that passed its check since it was learned
    doubts: int = 0  # pages that failed its check since, less those that passed
    is_inherited: bool = False  # from a store of format 1, which kept no samples

    def wants_sample(self, examined: int) -> bool:
        """Tell whether to learn from the page that has just passed: often at first, then rarely.

        Pages of pictures add no evidence, so the number that the site has *examined* counts too.
        """
        evidence = max(self.evidence, self.support / 3)
        gap = max(_GAP_FACTOR ** (evidence - _SETTLED_EVIDENCE), examined // _EXAMINED_PER_GAP)
        return bool(self.passed >= min(gap, _LONGEST_GAP))

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(**data)
