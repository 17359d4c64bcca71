"""A Scrapy project that uses famex-scrapy."""
