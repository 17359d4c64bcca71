"""Settings of the sample project."""

# All that famex-scrapy needs.
SPIDER_MIDDLEWARES = {"famex_scrapy.FamilyMiddleware": 10}

BOT_NAME = "sample_project"
SPIDER_MODULES = ["sample_project.spiders"]
ROBOTSTXT_OBEY = True
FEED_EXPORT_ENCODING = "utf-8"
FEED_MODE = "overwrite"
LOG_LEVEL = "INFO"
