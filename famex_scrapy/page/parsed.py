"""A page while one call works on it. Its trees end with the call: parsing again is cheap."""

from functools import cached_property

from famex_scrapy.page.blocks import Blocks, read_blocks
from famex_scrapy.page.cleaning import cleaned
from famex_scrapy.page.page import Page
from famex_scrapy.page.tree import Tree


class ParsedPage:
    def __init__(self, page: Page) -> None:
        self.page, self.url = page, page.url
        self._tree = Tree(page.url, page.html)

    @property
    def head(self) -> Tree:
        """The tree as it is now. Its title and meta tags can be read even if it is used up."""
        return self._tree

    @property
    def tree(self) -> Tree:
        """A whole tree: the bare one, unless somebody has asked for the clean one."""
        if self._tree.is_used_up:
            self._tree = Tree(self.url, self.page.html)
        return self._tree

    @property
    def clean_tree(self) -> Tree:
        return tree if (tree := self.tree).is_clean else cleaned(tree)

    @cached_property
    def blocks(self) -> Blocks:
        """Those of the whole clean tree."""
        return read_blocks(self.clean_tree.body)
