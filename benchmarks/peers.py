"""The other extractors, each called as the corpus's figures were taken."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec

Peer = Callable[[str, str], str | None]

# These two don't run on our Python, so the one that OLDER_PYTHON names answers for them.
_OLDER_PEERS = ("rs_trafilatura", "magic_html")
_ANSWERING = """
import json, sys, magic_html, rs_trafilatura
for name, url, html in map(json.loads, sys.stdin):
    try:
        if name == "magic_html":
            found = magic_html.GeneralExtractor().extract(html, base_url=url)["html"]
        else:
            found = rs_trafilatura.extract(html, url=url).main_content
    except Exception:
        found = ""
    print(json.dumps(found or ""), flush=True)
"""


@cache
def _older_python() -> subprocess.Popen[str]:
    command = [os.environ["OLDER_PYTHON"], "-c", _ANSWERING]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def _ask_older_python(name: str, url: str, html: str) -> str:
    print(json.dumps([name, url, html]), file=_older_python().stdin, flush=True)
    return json.loads(_older_python().stdout.readline())


def _trafilatura(url: str, html: str) -> str | None:
    return import_module("trafilatura").extract(html, url=url, include_comments=False)


def _rs_trafilatura(url: str, html: str) -> str | None:
    return _ask_older_python("rs_trafilatura", url, html)


def _magic_html(url: str, html: str) -> str | None:
    from famex_scrapy.page.blocks import read_blocks
    from famex_scrapy.page.cleaning import cleaned
    from famex_scrapy.page.tree import Tree

    markup = _ask_older_python("magic_html", url, html)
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
    installed = {}
    for name, peer in PEERS.items():
        if os.environ.get("OLDER_PYTHON") if name in _OLDER_PEERS else find_spec(name):
            installed[name] = peer
        else:
            print(f"{name} is not installed, and is left out", file=sys.stderr)
    return installed


def text_by(peer: Peer, url: str, html: str) -> str:
    """A page on which a peer raises counts as empty."""
    try:
        return peer(url, html) or ""
    except Exception:
        return ""
