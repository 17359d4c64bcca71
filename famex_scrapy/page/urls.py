"""Make a page's links absolute."""

from urllib.parse import urljoin

_FOLLOWABLE = ("http://", "https://", "ftp://", "file:")


def absolute_url(base_url: str, target: str) -> str | None:
    """Return *target* as a URL that can be fetched, or nothing for scripts, data and broken links.

    The parser's own `resolve_links` and `base_url` are quicker, but in 1.16.5 the first overruns
    a buffer on some international host names, so no page's URL may reach their code.
    """
    url = target.strip()
    if not (url.startswith(_FOLLOWABLE) and url.isprintable()):
        try:
            url = urljoin(base_url, url)
        except ValueError:
            return None
    return url if url.startswith(_FOLLOWABLE) else None
