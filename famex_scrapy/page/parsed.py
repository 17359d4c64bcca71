"""A page on its way through a method. It is parsed, and its blocks are tabled, when first asked."""

from collections.abc import Callable

from famex_scrapy.page.page import Page
from famex_scrapy.page.table import BlockTable, block_table
from famex_scrapy.page.tree import Tree, parse


class ParsedPage:
    def __init__(self, url: str, load: Callable[[], Page]) -> None:
        """*load* returns the page, from the spool if it was held."""
        self.url, self.load = url, load
        self._tree: Tree | None = None
        self._table: BlockTable | None = None
        self._stays_parsed = True

    @classmethod
    def of(cls, page: Page) -> "ParsedPage":
        return cls(page.url, lambda: page)

    @property
    def tree(self) -> Tree:
        tree = self._tree or parse(self.url, self.load().html)
        if self._stays_parsed:
            self._tree = tree
        return tree

    @property
    def table(self) -> BlockTable:
        if self._table is None:
            self._table = block_table(self.url, self.tree)
        return self._table

    def drop_tree(self) -> None:
        """Free the tree, which is many times the size of the HTML. Each later use parses again."""
        self._tree, self._stays_parsed = None, False

    def keep_tree(self) -> None:
        self._stays_parsed = True

    def drop_table(self) -> None:
        self._table = None
