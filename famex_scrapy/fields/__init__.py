"""The sources of a page's title, date, credits, language, properties and files."""
