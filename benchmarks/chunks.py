"""Score chunks on a manual, beside LangChain's Markdown splitters on trafilatura's Markdown.

python -m benchmarks.chunks FOLDER CONTAINER [--pages N]

CONTAINER is the CSS selector of the pages' main container, whose outline is the reference.
"""

import argparse
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import dropwhile, takewhile
from pathlib import Path
from urllib.parse import unquote

import trafilatura
import turbohtml
from langchain_text_splitters import MarkdownHeaderTextSplitter, MarkdownTextSplitter
from markdown_it import MarkdownIt

from benchmarks.corpus import Record
from benchmarks.speed import seconds
from famex_scrapy import extract
from famex_scrapy.page.text import only_letters

SIZE = 2000
_READER = MarkdownIt("commonmark").enable("table")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_OF_HEADINGS = ("heading_open", "inline", "heading_close")
# In letters: a chunk is found in its page by a paragraph's start of this length.
_PROBE = 40


def by_langchain(html: str) -> Record:
    markdown = trafilatura.extract(html, output_format="markdown", include_comments=False) or ""
    levels = [("#" * level, str(level)) for level in range(1, 7)]
    sections = MarkdownHeaderTextSplitter(levels, strip_headers=False).split_text(markdown)
    pieces = MarkdownTextSplitter(chunk_size=SIZE, chunk_overlap=0).split_documents(sections)
    chunks = [
        {"url": "", "headings": [*p.metadata.values()], "markdown": p.page_content} for p in pieces
    ]
    return {"markdown": markdown, "chunks": chunks}


def structures(markdown: str) -> Iterator[tuple[str, int]]:
    """Yield the letters of each code block and table, and its length without indentation."""
    lines = markdown.split("\n")
    for token in _READER.parse(markdown):
        if token.type in {"fence", "table_open"} and token.map:
            own = lines[slice(*token.map)]
            margin = len(re.match(r"[ >]*", own[-1])[0])
            text = "\n".join(line[margin:] for line in own)
            yield only_letters(text), len(text)


def outline(container: turbohtml.Element) -> dict[str, list[str] | None]:
    """Return the headings above each paragraph, by its start. One that repeats has none."""
    paths: dict[str, list[str] | None] = {}
    path: list[tuple[str, str]] = []
    for element in container.iter_elements((*_HEADINGS, "p")):
        letters = only_letters(element.text)
        if element.tag != "p":
            if not element.closest("li,blockquote,table,.note,.tip,.warning,.caution,.important"):
                path = [*(head for head in path if head[0] < element.tag), (element.tag, letters)]
        elif len(letters) >= _PROBE:
            paths[letters[:_PROBE]] = (
                None if letters[:_PROBE] in paths else [text for _, text in path]
            )
    return paths


def score(item: Record, html: str, container: str, title: str) -> Counter[str]:
    counts, page = Counter[str](), turbohtml.parse(html)
    whole = {letters for chunk in item["chunks"] for letters, _ in structures(chunk["markdown"])}
    for letters, length in structures(item["markdown"]):
        counts.update(
            {"structures": length <= SIZE, "cut": length <= SIZE and letters not in whole}
        )
    names = {e.attr(name) for e in page.select("[id],a[name]") for name in ("id", "name")}
    main = page.select_one(container)
    paths = outline(main) if main else {}
    terms = {only_letters(term.text) for term in page.select("dt")}
    for chunk in item["chunks"]:
        if anchor := chunk["url"].partition("#")[2]:
            counts.update({"anchors": 1, "found": anchor in names or unquote(anchor) in names})
        # Small sections are joined, and a chunk has the path of its first.
        tokens = dropwhile(lambda t: t.type in _OF_HEADINGS, _READER.parse(chunk["markdown"]))
        inlines = (t.children or () for t in takewhile(lambda t: t.type != "heading_open", tokens))
        starts = (only_letters("".join(c.content for c in parts))[:_PROBE] for parts in inlines)
        if shown := next(filter(None, map(paths.get, starts)), None):
            # The title may be left out, and a signature is a heading that the outline lacks.
            right, ours = [h for h in shown if h != title], map(only_letters, chunk["headings"])
            given = [
                h for h in ours if h in right or not (h == title or any(h in t for t in terms))
            ]
            counts.update({"paths": 1, "right": given == right})
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("container")
    parser.add_argument("--pages", type=int, default=300)
    arguments = parser.parse_args()
    paths = sorted(arguments.folder.rglob("*.html"))
    paths = paths[:: max(1, len(paths) // arguments.pages)][: arguments.pages]
    pages = [(f"https://manual.example{p}", p.read_text("utf-8", "replace")) for p in paths]
    items = extract(pages, formats=["markdown", "chunks"], chunk_size=SIZE, duplicates=False)
    articles = [
        (i, html) for i, (_, html) in zip(items, pages, strict=True) if i["kind"] == "article"
    ]
    chunkers: dict[str, Callable[[Record, str], Record]] = {
        "famex": lambda item, _: item,
        "LangChain": lambda _, html: by_langchain(html),
    }
    for name, chunker in chunkers.items():
        scores = (
            score(chunker(item, html), html, arguments.container, only_letters(item["title"] or ""))
            for item, html in articles
        )
        c = sum(scores, Counter())
        print(
            f"{name:10} cut {c['cut']} of {c['structures']};"
            f" right paths {c['right'] / max(1, c['paths']):.1%} of {c['paths']};"
            f" anchors {c['found']} of {c['anchors']}"
        )
    plain, chunked = (
        seconds(lambda site, f=formats: extract(site, formats=f, duplicates=False), pages, 2)
        for formats in (["markdown"], ["markdown", "chunks"])
    )
    print(f"chunks add {chunked / plain - 1:.0%} to the time with Markdown")


if __name__ == "__main__":
    main()
