"""The methods, by their names in FAMEX_METHOD."""

from collections.abc import Callable

from famex_scrapy.methods.auto import AutoMethod
from famex_scrapy.methods.dictionary import DictionaryMethod
from famex_scrapy.methods.method import Method
from famex_scrapy.methods.punctuation import PunctuationMethod
from famex_scrapy.options import Options
from famex_scrapy.store.base import Store

METHODS: dict[str, Callable[[Options, Store], Method]] = {
    "auto": AutoMethod,
    "dictionary": DictionaryMethod,
    "punctuation": PunctuationMethod,
}
