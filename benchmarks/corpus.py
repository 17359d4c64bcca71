"""Read a corpus folder, and score results by its metric (docs/benchmarks.md)."""

import json
import lzma
import re
from collections import Counter
from pathlib import Path
from typing import Any

Record = dict[str, Any]

# Every fourth site by name is set aside: nothing is tuned to it.
_HELD_OUT_EVERY = 4
_UNSPACED = (
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\u3040-\u30ff\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
)
_TOKEN = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")
_SHINGLE = 4


def read_folder(folder: Path) -> dict[str, list[Record]]:
    """Return each file's pages, in crawl order."""
    files = {}
    for path in sorted(folder.glob("*.jsonl.xz")):
        lines = lzma.decompress(path.read_bytes()).decode().split("\n")
        files[path.name.removesuffix(".jsonl.xz")] = [json.loads(line) for line in lines if line]
    if not files:
        raise SystemExit(f"{folder} holds no .jsonl.xz file")
    return files


def is_held_out(position: int) -> bool:
    return position % _HELD_OUT_EVERY == _HELD_OUT_EVERY - 1


def tokens(text: str | None) -> list[str]:
    return _TOKEN.findall(text or "")


def body_tokens(text: str, title: str | None) -> list[str]:
    """Return the tokens of all lines but the headline."""
    headline = tokens(title)
    lines = map(tokens, text.split("\n"))
    return [token for line in lines if line != headline for token in line]


def shingles(words: list[str]) -> Counter[tuple[str, ...]]:
    if len(words) < _SHINGLE:
        return Counter([tuple(words)] if words else [])
    return Counter(zip(*(words[start:] for start in range(_SHINGLE)), strict=False))


def body_f1(text: str, page: Record) -> float:
    found = shingles(body_tokens(text, page["title"]))
    right = shingles(body_tokens(page["text"], page["title"]))
    size = found.total() + right.total()
    return 2 * (found & right).total() / size if size else 1.0
