"""What the sources of a page's date and credits read. Each part is worked out when first asked."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from famex_scrapy.fields.dates import Date, best_date
from famex_scrapy.fields.lines import lines_after
from famex_scrapy.fields.linked_data import LinkedData
from famex_scrapy.page.parser import Element
from famex_scrapy.page.tree import Tree


@dataclass
class Clues:
    tree: Tree
    headline: Element | None = None
    date_line: str = ""  # this and the byline are text from around the body
    byline: str = ""
    plan: frozenset[str] | None = None  # the sources to ask. Without a plan, all are
    is_alone: bool = False
    answers: list[str] = field(default_factory=list)  # the sources that have answered

    def __post_init__(self) -> None:
        language = self.tree.declared_language
        self.shown: Date | None = best_date(self.date_line, language) if self.date_line else None

    def ask[T](self, name: str, source: Callable[[Clues], T]) -> T | None:
        """Ask a source that only adds to another's answer, if the plan has it."""
        if (self.plan is None or name in self.plan) and (value := source(self)):
            self.answers.append(name)
            return value
        return None

    @cached_property
    def data(self) -> LinkedData:
        return LinkedData(self.tree)

    @cached_property
    def lines_near(self) -> str:
        return "\n".join(lines_after(self.headline, self.tree)) if self.headline else ""
