"""What the sources of a page's date and credits read. Each part is worked out when first asked."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from famex_scrapy.fields.dates import Date, best_date
from famex_scrapy.fields.linked_data import LinkedData
from famex_scrapy.fields.nearby import lines_after
from famex_scrapy.page.tags import Element
from famex_scrapy.page.tree import Tree

_T = TypeVar("_T")


class Clues:
    def __init__(
        self,
        tree: Tree,
        headline: Element | None = None,
        date_line: str = "",
        byline: str = "",
        *,
        plan: frozenset[str] | None = None,
        is_alone: bool = False,
    ) -> None:
        """*date_line* and *byline* are text from around the body.

        *plan* names the sources to ask. Without one, all are.
        """
        self.plan = plan
        self.answers: list[str] = []  # the names of the sources that have answered
        self.tree, self.headline, self.byline, self.is_alone = tree, headline, byline, is_alone
        self.shown: Date | None = (
            best_date(date_line, tree.declared_language) if date_line else None
        )

    def ask(self, name: str, source: Callable[["Clues"], _T]) -> _T | None:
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
