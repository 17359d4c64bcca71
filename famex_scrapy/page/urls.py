"""URLs as pages have them, broken ones too."""

import re
from functools import lru_cache
from urllib.parse import quote

from ada_url import URL, join_url
from xxhash import xxh3_64_intdigest

from famex_scrapy.page.text import masked

_FETCHABLE = ("http://", "https://", "ftp://")
_HOST = re.compile(r"[^:/?#]+://(?:[^/?#]*@)?([^/?#]*)")
_WAY_TO_A_PAGE = re.compile(r"^https?://(?:[^/?#]*@)?(?:www\.)?|#.*", re.S)
_INDEX_FILE = re.compile(r"/(?:index|default)\.\w+$")
_SERIAL = re.compile(r"\d{4}|^\d+$")
_INDEX_URL = re.compile(
    r"[/?&](?:\w*lists?|channels?|columns?|search)(?:[/.=?]|[_-]?\d|$)"
    r"|[/?&](?:(?:product-)?categor(?:y|ies)|tags?|author)(?:(?:[/=:]|%3A)[^.]*(?:\.html)?)?$"
    r"|[/?&](?:page|paged|index)[/=_-]?\d{1,3}\b|/archives(?:/\d{4}(?:/\d\d)?)?/(?:index\.html)?$",
    re.I,
)


def host_of(url: str) -> str:
    """Return the host with its port, or nothing for a file."""
    match = _HOST.match(url)
    return match[1].lower() if match else ""


def path_of(url: str) -> str:
    return "/" + "".join(url.split("/", 3)[3:])


def has_index_url(url: str) -> bool:
    """Tell whether a URL is worded as those of listings are."""
    return _INDEX_URL.search(path_of(url)) is not None


def path_shape(path: str) -> str:
    """Return what the paths of one kind of page share: "news/a/0.html" for "/news/may/17.html"."""
    return _shape(masked(path[:300].partition("#")[0]))


@lru_cache(maxsize=1 << 11)
def _shape(masked_path: bytes) -> str:
    path, _, query = masked_path.decode().partition("?")
    first, *others = _INDEX_FILE.sub("", path).strip("/").split("/")
    names = list(map(_masked_name, others))
    keys = sorted({pair.partition("=")[0] for pair in query.split("&")})
    return "/".join([first if others and first.isalpha() else _masked_name(first), *names, *keys])


def _masked_name(name: str) -> str:
    stem, dot, extension = name.partition(".")
    return ("0" if _SERIAL.search(stem) else "a" * bool(stem)) + dot + extension[-5:]


def ascii_host(host: str) -> str:
    """Return an international *host*, with its port, as punycode."""
    try:
        return host if host.isascii() else URL(f"ftp://{host}").host
    except ValueError:
        return host


def absolute_url(base_url: str, target: str, also: str = "http://") -> str | None:
    """Resolve *target* as a browser does. Return nothing for scripts, data and broken links.

    Only a local page may name a local file: a media pipeline would copy it. *also* allows
    one more scheme.
    """
    url = _joined(base_url, target) or _joined(target, "")  # the second needs no valid base
    is_local = url.startswith("file:") and base_url[:5].lower() == "file:"
    return url if is_local or url.startswith((*_FETCHABLE, also)) else None


def with_anchor(url: str, anchor: str) -> str:
    return f"{url.partition('#')[0]}#{quote(anchor, safe='/:@!$&()*+,;=?%')}" if anchor else url


def page_key(url: str) -> int:
    """Identify a page in the store. It stays the same page when its site moves to https or www."""
    address = _WAY_TO_A_PAGE.sub("", _joined(url, "") or url)
    return xxh3_64_intdigest(address.encode(errors="replace")) >> 1


def _joined(base_url: str, target: str) -> str:
    try:
        return join_url(base_url, target)
    except ValueError:
        return ""
