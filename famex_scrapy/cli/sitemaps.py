"""Read a sitemap, an index of sitemaps, or a robots.txt that names some."""

import re
import zlib
from typing import NamedTuple

from protego import Protego
from scrapy import Selector
from scrapy.http import Response

from famex_scrapy.page.urls import absolute_url

_GZIP = b"\x1f\x8b"
_ROOT = re.compile(rb"<(?:\w+:)?(?:urlset|sitemapindex)[\s>]")
_SNIFFED_SIZE = 4096
# An image's or a video's <loc> stands deeper.
_LOCATIONS = "/*/*/*[local-name()='loc']/text()"


class SitemapError(Exception):
    pass


class Sitemap(NamedTuple):
    is_index: bool
    urls: list[str]


def is_sitemap(response: Response) -> bool:
    """Go by the content: servers send sitemaps under any type, also as HTML."""
    start = response.body[:_SNIFFED_SIZE]
    return start.startswith(_GZIP) or _is_robots_txt(response) or bool(_ROOT.search(start))


def read_sitemap(response: Response, max_size: int) -> Sitemap:
    body, is_index = response.body, True
    if body.startswith(_GZIP):
        body = _unzipped(body, max_size)
    if _is_robots_txt(response):
        listed = list(Protego.parse(body.decode(errors="replace")).sitemaps)
    elif root := _ROOT.search(body[:_SNIFFED_SIZE]):
        listed = Selector(text=body.decode(errors="replace"), type="xml").xpath(_LOCATIONS).getall()
        is_index = b"sitemapindex" in root[0]
    else:
        raise SitemapError("it is no sitemap")
    urls = (absolute_url(response.url, url.strip()) for url in listed if url.strip())
    if not (found := [url for url in urls if url and url.startswith("http")]) and is_index:
        raise SitemapError("it names no sitemap")
    return Sitemap(is_index, found)


def _unzipped(body: bytes, max_size: int) -> bytes:
    reader = zlib.decompressobj(wbits=zlib.MAX_WBITS | 16)
    try:
        unzipped = reader.decompress(body, max_size)
    except zlib.error as error:
        raise SitemapError(f"its gzip is damaged ({error})") from None
    if reader.unconsumed_tail:
        raise SitemapError("it unpacks to more than DOWNLOAD_MAXSIZE")
    return unzipped


def _is_robots_txt(response: Response) -> bool:
    return response.url.endswith("/robots.txt")
