"""Clean body text for every page that Scrapy crawls, learned from the site itself."""

from famex_scrapy.errors import FamexError, OptionError, StoreError

# Loaded on first use, so that `famex --help` doesn't wait for Scrapy.
lazy from famex_scrapy.crawl.components import Addon, BodyPipeline, FamilyMiddleware
lazy from famex_scrapy.extractor import Extractor, extract
lazy from famex_scrapy.item import BodyItem

__all__ = ["FamexError", "OptionError", "StoreError"]
__all__ += ["Addon", "BodyItem", "BodyPipeline", "Extractor", "FamilyMiddleware", "extract"]
