"""A template: where one layout of a family keeps its body and its metadata."""

from dataclasses import dataclass, field
from typing import Any, Self

from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.page.tree import Element, Tree

# In bytes: a line or two.
SHORT_SIZE = 300


@dataclass(slots=True)
class Template:
    """Every string but `site_names` is a CSS selector."""

    body: str
    repeats: bool = False  # the container stands several times a page, as a forum's posts do
    extras: list[str] = field(default_factory=list)  # further containers, such as a lead
    drop: list[str] = field(default_factory=list)  # relative to a container
    drop_if_short: list[str] = field(default_factory=list)  # nameless: a body may stand there
    headline: str | None = None
    date: str | None = None
    author: str | None = None  # holds a bare name
    bylines: list[str] = field(default_factory=list)  # hold labelled credits
    site_names: list[str] = field(default_factory=list)  # the parts of <title> that repeat
    form_letter: bool = False  # its bodies share most of their text, which is no boilerplate
    link_share: float = 0.0  # of the containers' text on the pages that taught it
    support: int = 1  # how many pages taught it
    last_used: int = 0  # the family's page count at that time
    edges: Dictionary = field(default_factory=Dictionary)  # of its bodies' first and last blocks

    @property
    def layout(self) -> tuple[object, ...]:
        """What tells this template from the family's others."""
        return self.body, self.headline, self.repeats

    def containers(self, tree: Tree) -> list[Element]:
        """Return the page's cleaned containers in order, or nothing if it has another layout."""
        found = select_outermost(tree, self.body)
        if not found or (len(found) > 1 and not self.repeats):
            return []
        if self.extras:
            found = select_outermost(tree, ",".join([self.body, *self.extras]))
        tree.clean(found[0])
        return found

    def to_json(self) -> dict[str, Any]:
        data = {name: getattr(self, name) for name in self.__slots__}
        return data | {"edges": self.edges.to_json()}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        template = cls(**data)
        template.edges = Dictionary.from_json(data["edges"])
        return template


def select_outermost(tree: Tree, selector: str) -> list[Element]:
    if selector == "body":
        return [tree.cleaned_body()]
    found = tree.body.select(selector)
    if len(found) < 2:
        return found
    tree.cleaned_body()  # some may be hidden
    chosen = set(found)
    outermost = [element for element in found if chosen.isdisjoint(element.ancestors)]
    return [element for element in outermost if element.text.strip()] or outermost[:1]
