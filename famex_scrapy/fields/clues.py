"""What the sources of a page's date and credits read. Each part is worked out when first asked."""

from functools import cached_property

from famex_scrapy.fields.dates import Date, best_date
from famex_scrapy.fields.linked_data import LinkedData
from famex_scrapy.fields.nearby import lines_after
from famex_scrapy.page.tags import Element
from famex_scrapy.page.tree import Tree


class Clues:
    def __init__(
        self,
        tree: Tree,
        headline: Element | None = None,
        date_line: str = "",
        byline: str = "",
        *,
        is_alone: bool = False,
    ) -> None:
        """*date_line* and *byline* are text from around the body."""
        self.tree, self.headline, self.byline, self.is_alone = tree, headline, byline, is_alone
        self.shown: Date | None = (
            best_date(date_line, tree.declared_language) if date_line else None
        )

    @cached_property
    def data(self) -> LinkedData:
        return LinkedData(self.tree)

    @cached_property
    def lines_near(self) -> str:
        return "\n".join(lines_after(self.headline, self.tree)) if self.headline else ""
