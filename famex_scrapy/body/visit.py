"""A page on its way through a method, with what has been found out about it."""

from dataclasses import dataclass, field

from famex_scrapy.family.glance import Glance, take_glance
from famex_scrapy.family.sample import Sample, take_sample
from famex_scrapy.family.template import Template
from famex_scrapy.page.page import Page
from famex_scrapy.page.tree import Element, Tree, parse


@dataclass(slots=True)
class Visit:
    page: Page
    tree: Tree
    template: Template | None = None
    containers: list[Element] = field(default_factory=list)
    listing: bool = False
    odds: float = 0.5  # that it is a listing
    _glance: Glance | None = None
    _sample: Sample | None = None

    @property
    def is_blank(self) -> bool:
        if self.template:
            return False
        return next(self.tree.cleaned_body().stripped_strings, None) is None

    @property
    def glance(self) -> Glance:
        if self._glance is None:
            self._glance = take_glance(self.page.url, self.tree)
        return self._glance

    @property
    def sample(self) -> Sample:
        if self._sample is None:
            self._sample = take_sample(self.page.url, self.tree)
        return self._sample


def visit(page: Page) -> Visit:
    return Visit(page, parse(page.url, page.html))
