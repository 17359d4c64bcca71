"""The add-on, which lists the middleware and the pipeline."""

from scrapy.settings import BaseSettings

from famex_scrapy.crawl.middleware import FamilyMiddleware
from famex_scrapy.crawl.pipeline import BodyPipeline

# The middleware is the last to see the spider's output, and the pipeline the first to see items.
_MIDDLEWARE_PRIORITY = 10
_PIPELINE_PRIORITY = 0


class Addon:
    def update_settings(self, settings: BaseSettings) -> None:
        settings.setdefault_in_component_priority_dict(
            "SPIDER_MIDDLEWARES", FamilyMiddleware, _MIDDLEWARE_PRIORITY
        )
        settings.setdefault_in_component_priority_dict(
            "ITEM_PIPELINES", BodyPipeline, _PIPELINE_PRIORITY
        )
