"""Read the data from which a framework such as Next.js or Nuxt would draw a page."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from famex_scrapy.page.tree import Tree

NAMES = re.compile(r"__(?:NEXT_DATA|NUXT(?:_DATA)?|(?:INITIAL|PRELOADED|APOLLO)_STATE)__")
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')
# Keys under which an editor keeps a body as a list of blocks, and a block's text.
_LISTS = re.compile(r"body|content|blocks|paragraphs", re.I)
_TEXTS = ("text", "value", "html", "content", "children", "data")
_DEEPEST = 30


def texts_in_state(tree: Tree) -> Iterator[str]:
    """*tree* is bare. Yield each string, and each list of blocks as lines."""
    for script in tree.root.find_all("script"):
        if NAMES.search(f"{script.attr('id')} {(source := script.text)[:200]}"):
            try:
                start = min((at for at in map(source.find, "{[") if at >= 0), default=0)
                yield from _texts(json.JSONDecoder(strict=False).raw_decode(source, start)[0])
            except ValueError, RecursionError:  # Nuxt 2 writes a function, with JSON's strings
                for literal in _STRING.findall(source):
                    with suppress(ValueError):
                        yield json.loads(literal, strict=False)


def _texts(value: Any, key: str = "", depth: int = _DEEPEST) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict) and depth:
        yield from (*_texts(part, name, depth - 1) for name, part in value.items())
    elif isinstance(value, list) and depth:
        if _LISTS.search(key) and len(lines := list(filter(None, map(_line, value)))) > 1:
            yield "\n".join(lines)
        else:
            yield from (*_texts(part, key, depth - 1) for part in value)


def _line(block: Any) -> str:
    if isinstance(block, dict):
        return next((_line(block[key]) for key in _TEXTS if key in block), "")
    return "".join(map(_line, block)) if isinstance(block, list) else _plain(block)


def _plain(value: Any) -> str:
    return value if isinstance(value, str) else ""
