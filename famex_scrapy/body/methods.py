"""The methods by name, and what the engine asks of each."""

from collections.abc import Callable, Sequence
from typing import Protocol

from famex_scrapy.body.auto import AutoMethod
from famex_scrapy.body.body import Body
from famex_scrapy.body.dictionary import DictionaryMethod
from famex_scrapy.body.punctuation import PunctuationMethod
from famex_scrapy.body.visit import Visit
from famex_scrapy.family.families import Families, Family
from famex_scrapy.options import Options


class Method(Protocol):
    def is_ready(self, visit: Visit, family: Family) -> bool:
        """Tell whether the page can be extracted now, rather than held."""

    def bodies(self, visits: Sequence[Visit], family: Family) -> list[Body]:
        """Learn from a family's released pages, and return their bodies."""


METHODS: dict[str, Callable[[Options, Families], Method]] = {
    "auto": AutoMethod,
    "dictionary": DictionaryMethod,
    "punctuation": PunctuationMethod,
}
