"""A body as HTML and as Markdown."""
