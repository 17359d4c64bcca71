"""FAMEX_REVISIT: which known pages a crawl asks for, and what it notes for the next one."""
