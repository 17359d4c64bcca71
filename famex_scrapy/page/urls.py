"""URLs as pages have them, broken ones too."""

import re
from urllib.parse import urljoin

_FOLLOWABLE = ("http://", "https://", "ftp://", "file:")
_HOST = re.compile(r"[^:/?#]+://(?:[^/?#]*@)?([^/?#]*)")


def host_of(url: str) -> str:
    """Return the host with its port, or nothing for a file."""
    match = _HOST.match(url)
    return match[1].lower() if match else ""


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
