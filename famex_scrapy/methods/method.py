"""What the engine asks of a method."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from famex_scrapy.body import Body
from famex_scrapy.family.dictionary import Dictionary
from famex_scrapy.family.families import Family
from famex_scrapy.page.page import Page, ParsedPage
from famex_scrapy.template.template import Template

# Returns a held page, which waits in the spool rather than in memory.
PageLoader = Callable[[], Page]
# Takes a held page, and the same page parsed.
BodyReader = Callable[[PageLoader, ParsedPage], Body]


class Wait(NamedTuple):
    """The page is to be held until its family is released."""

    fingerprint: int | None  # equal for copies; none for a listing, which doesn't count towards N


class Method(ABC):
    @abstractmethod
    def take(self, page: ParsedPage, family: Family) -> Body | Wait | None:
        """Extract a page that has just arrived, if enough is known. A blank one gives nothing."""

    @abstractmethod
    def learn(self, pages: Sequence[PageLoader], family: Family) -> BodyReader:
        """Learn from a family's released pages, and return what extracts each of them."""

    def disregard(self, url: str, host: str) -> None:
        """The page has turned out to be a wall, so forget what it has taught."""
        return

    def templates(self, host: str) -> list[Template]:
        return []

    def dictionary(self, family: Family) -> Dictionary:
        return Dictionary()

    def save(self, family: Family | None = None) -> None:  # noqa: B027
        """Store what was learned from one family, or from all."""
