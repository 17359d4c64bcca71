"""Make a body's sections into chunks of a size that a search index can take."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from famex_scrapy.page.urls import with_anchor
from famex_scrapy.render.pieces import cut
from famex_scrapy.render.sections import Section

# A chunk under this share of the size takes the next section in, if that stands beside or below it.
_SMALL = 1 / 8
_NUMBER = "[一二三四五六七八九十百零〇]{1,5}"
# The numbered lines of a Chinese document, from the highest level down.
_LEVELS = (
    f"第{_NUMBER}[编章]",
    f"第{_NUMBER}节",
    f"第{_NUMBER}条",
    f"{_NUMBER}、",
    f"[（(]{_NUMBER}[）)]",
)
_NUMBERED = re.compile(
    rf"(?:\A|(?<=\n))[ \u3000]*\**(?:{'|'.join(f'({n})' for n in _LEVELS)})[^\n]*"
)
_ARTICLE_LEVEL = 3
_HEADING = re.compile(r"[^，。；：]{1,40}(?:，[^，。；：]{1,24}){0,2}[。：]?")
_LONGEST_BARE_HEADING = 24


def chunks_of(
    sections: Sequence[Section], url: str, title: str | None, size: int
) -> list[dict[str, Any]]:
    chunks: list[Section] = []
    for section in (*_numbered_parts(section) for section in sections):
        last = chunks[-1] if chunks else None
        if last and _belong_together(last, section, size):
            # A heading alone stays with the text under it.
            texts = cut(f"{chunks.pop().markdown}\n\n{section.markdown}", size)
            head = (
                section
                if _is_heading(last) and len(section.headings) > len(last.headings)
                else last
            )
            chunks += [
                head._replace(markdown=texts[0]),
                *(section._replace(markdown=t) for t in texts[1:]),
            ]
        else:
            chunks += [section._replace(markdown=text) for text in cut(section.markdown, size)]
    top = [title] if title else []
    return [
        {
            "url": with_anchor(chunk.url or url, chunk.anchor),
            "headings": [*top, *chunk.headings[list(chunk.headings[:1]) == top and bool(top) :]],
            "markdown": chunk.markdown,
        }
        for chunk in chunks
        if chunk.markdown.strip()
    ]


def _is_heading(section: Section) -> bool:
    lines = filter(None, section.markdown.split("\n"))
    return bool(section.headings) and all(
        line[0] == "#" or line.strip("*") in section.headings for line in lines
    )


def _belong_together(last: Section, section: Section, size: int) -> bool:
    if last.url != section.url or len(last.markdown) >= _SMALL * size:
        return False
    above = list(last.headings[:-1])
    is_near = list(section.headings[: len(above)]) == above and len(section.headings) >= len(
        last.headings
    )
    fits = len(last.markdown) + len(section.markdown) + 2 <= size
    is_opening = not last.headings and bool(section.headings)  # its path would say nothing
    return is_near and not is_opening and (fits or (_is_heading(last) and not section.is_post))


def _numbered_parts(section: Section) -> Iterator[Section]:
    """Cut at the lines that are headings in all but their tag."""
    text, start = section.markdown, 0
    path: dict[int, str] = {}
    may_have_some = not (section.is_post or text.isascii() or "```" in text)
    for line in _NUMBERED.finditer(text) if may_have_some else ():
        level, plain = line.lastindex or 0, " ".join(re.sub(r"[*\\]", "", line[0]).split())
        is_short = _HEADING.fullmatch(plain) and (
            plain[-1] != "。" or len(plain) <= _LONGEST_BARE_HEADING
        )
        if is_short or level == _ARTICLE_LEVEL:
            if before := text[start : line.start()].rstrip("\n").removesuffix("\\").rstrip():
                yield section._replace(
                    markdown=before, headings=[*section.headings, *path.values()]
                )
            path = {above: name for above, name in path.items() if above < level}
            path[level], start = plain if is_short else line[level], line.start()
    yield section._replace(markdown=text[start:], headings=[*section.headings, *path.values()])
