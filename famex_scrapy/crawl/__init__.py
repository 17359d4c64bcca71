"""The Scrapy components: thin shells on the engine."""
