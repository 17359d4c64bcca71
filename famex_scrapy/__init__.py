"""Clean body text for every page that Scrapy crawls, learned from the site itself."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from famex_scrapy.errors import FamexError, OptionError, StoreError

if TYPE_CHECKING:
    from famex_scrapy.crawl.components import Addon, BodyPipeline, FamilyMiddleware
    from famex_scrapy.extractor import Extractor, extract
    from famex_scrapy.item import BodyItem

__all__ = ["FamexError", "OptionError", "StoreError"]
__all__ += ["Addon", "BodyItem", "BodyPipeline", "Extractor", "FamilyMiddleware", "extract"]

# Loaded on first use, so that `famex --help` doesn't wait for Scrapy.
_MODULES = dict.fromkeys(("Addon", "BodyPipeline", "FamilyMiddleware"), "crawl.components")
_MODULES |= {"BodyItem": "item", "Extractor": "extractor", "extract": "extractor"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
