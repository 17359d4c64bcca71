"""Three small invented sites, so that the sample crawl needs no network."""
