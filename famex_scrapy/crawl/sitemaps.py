"""Read a sitemap as XML, RSS, Atom or text, an index of them, or a robots.txt that names some."""

import re
import zlib
from typing import NamedTuple

from protego import Protego
from scrapy import Selector
from scrapy.http import Response
from w3lib.encoding import html_to_unicode

from famex_scrapy.page.urls import absolute_url

_GZIP = b"\x1f\x8b"
# A script's warning may stand before a sitemap, but a page may well quote a feed's first tag.
_ROOT = re.compile(
    r"<(?:\w+:)?(urlset|sitemapindex)[\s>]|\A(?>\s|<[?!].*?>)*+<(?:\w+:)?(rss|feed|RDF)[\s>]", re.S
)
_LIST_OF_URLS = re.compile(r"\s*https?://\S+[^\S\r\n]*(?:[\r\n]|\Z)", re.I)
_SNIFFED_SIZE = 4096
# An image's or a video's <loc> stands deeper.
_IN_SITEMAP = "/*/*/loc/text()"
_IN_FEED = "//item/link/text() | /feed/entry/link[not(@rel) or @rel='alternate']/@href"


class SitemapError(Exception):
    pass


class Sitemap(NamedTuple):
    is_robots_txt: bool
    is_index: bool
    urls: list[str]
    lastmods: dict[str, str]  # by URL


def is_sitemap(response: Response) -> bool:
    """Go by the content: servers send sitemaps under any type, also as HTML."""
    start = _decoded(response.body[:_SNIFFED_SIZE])
    is_listed = _ROOT.search(start) or _LIST_OF_URLS.match(start)
    return bool(is_listed or response.body.startswith(_GZIP) or _is_robots_txt(response))


def read_sitemap(response: Response, max_size: int) -> Sitemap:
    body, is_index = response.body, _is_robots_txt(response)
    text = _decoded(_unzipped(body, max_size) if body.startswith(_GZIP) else body)
    lastmods = {}
    if is_index:
        listed = list(Protego.parse(text).sitemaps)
    elif root := _ROOT.search(text[:_SNIFFED_SIZE]):
        document = Selector(text=text[root.start() :], type="xml")
        document.remove_namespaces()
        listed = document.xpath(_IN_SITEMAP if root[1] else _IN_FEED).getall()
        is_index = root[1] == "sitemapindex"
        for entry in document.root.iterfind("url[lastmod]"):
            url = absolute_url(response.url, (entry.findtext("loc") or "").strip()) or ""
            lastmods[url] = (entry.findtext("lastmod") or "").strip()[:40]
    elif _LIST_OF_URLS.match(text):
        listed = [line for line in text.splitlines() if _LIST_OF_URLS.match(line)]
    else:
        raise SitemapError("it is no sitemap")
    urls = (absolute_url(response.url, url.strip()) for url in listed if url.strip())
    if not (found := [url for url in urls if url and url.startswith("http")]) and is_index:
        raise SitemapError("it names no sitemap")
    return Sitemap(_is_robots_txt(response), is_index, found, lastmods)


def _decoded(body: bytes) -> str:
    return html_to_unicode(None, body)[1]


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
