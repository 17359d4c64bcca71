"""Leave a link where a body shows a video, a recording or another page in a frame."""

import re

from famex_scrapy.page.links import Link, is_small
from famex_scrapy.page.parser import EMBED_TAGS, Element, Text
from famex_scrapy.page.text import tidy
from famex_scrapy.page.urls import absolute_url
from famex_scrapy.page.visibility import is_hidden

# Adverts, counters, buttons and comment boxes come in frames too.
_NO_CONTENT = re.compile(
    r"doubleclick|googlesyndication|googletagmanager|adsystem|adserv|[/.]ads?[/._]|recaptcha|disqus"
    r"|addthis|sharethis|/plugins/(?:like|share|comments|page)|/widgets/(?:tweet|follow)_"
    r"|/comments?\b",
    re.I,
)
_SOURCES = ("data-src", "data-lazy-src", "src", "data")
_LABELS = {"video": "Video", "audio": "Audio"}


def find_embeds(root: Element, within: range | None, base: str) -> dict[Element, Link]:
    """Only those count that stand *within* these characters of `root.text`, if any are given."""
    if not (embeds := list(root.iter_elements(EMBED_TAGS))):
        return {}
    offsets, offset = {}, 0
    for node in root.descendants if within is not None else ():
        offsets[node] = offset
        offset += len(node.data) if isinstance(node, Text) else 0
    found = {}
    for embed in embeds:
        urls = (absolute_url(base, source) for source in map(embed.attr, _SOURCES) if source)
        url = next(filter(None, urls), None)
        is_shown = (within is None or offsets[embed] in within) and not is_hidden(embed)
        is_tiny = embed.tag != "audio" and is_small(embed)
        if url and is_shown and not (is_tiny or _NO_CONTENT.search(url) or embed.closest("a,pre")):
            label = tidy(embed.attr("title") or embed.attr("aria-label") or "")
            found[embed] = {"url": url, "label": label}
    return found


def show_as_link(embed: Element, link: Link) -> None:
    label = link["label"] or _LABELS.get(embed.tag) or link["url"]
    anchor = Element("a", {"href": link["url"]}, [Text(label)])
    embed.replace_with(Element("div", children=[anchor]))
