"""The other extractors, each called as the corpus's figures were taken."""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec

Peer = Callable[[str, str], str | None]


def _trafilatura(url: str, html: str) -> str | None:
    return import_module("trafilatura").extract(html, url=url, include_comments=False)


def _rs_trafilatura(url: str, html: str) -> str | None:
    return import_module("rs_trafilatura").extract(html, url=url).main_content


def _magic_html(url: str, html: str) -> str | None:
    from famex_scrapy.page.blocks import read_blocks
    from famex_scrapy.page.cleaning import cleaned
    from famex_scrapy.page.tree import Tree

    markup = import_module("magic_html").GeneralExtractor().extract(html, base_url=url)["html"]
    return "\n".join(read_blocks(cleaned(Tree(url, markup)).body).texts)


def _turbohtml(url: str, html: str) -> str | None:
    return import_module("turbohtml").parse(html).main_text()


def _resiliparse(url: str, html: str) -> str | None:
    return import_module("resiliparse.extract.html2text").extract_plain_text(
        html, main_content=True, comments=False, alt_texts=False, list_bullets=False
    )


def _gne(url: str, html: str) -> str | None:
    return import_module("gne").GeneralNewsExtractor().extract(html)["content"]


PEERS: dict[str, Peer] = {
    "trafilatura": _trafilatura,
    "rs_trafilatura": _rs_trafilatura,
    "magic_html": _magic_html,
    "turbohtml": _turbohtml,
    "resiliparse": _resiliparse,
    "gne": _gne,
}


def installed_peers() -> dict[str, Peer]:
    for name in PEERS:
        if not find_spec(name):
            print(f"{name} is not installed, and is left out", file=sys.stderr)
    return {name: peer for name, peer in PEERS.items() if find_spec(name)}


def text_by(peer: Peer, url: str, html: str) -> str:
    """A page on which a peer raises counts as empty."""
    try:
        return peer(url, html) or ""
    except Exception:
        return ""
