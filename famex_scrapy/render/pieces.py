"""Cut Markdown that is too long: between blocks, then lines or sentences. Each piece is valid."""

import re
import textwrap
from collections.abc import Iterable, Iterator

_FENCE = re.compile(r"(`{3,}|~{3,})")
_ITEM = re.compile(r"(?:[-*+]|\d{1,9}[.)]) +|(?:[-*+]|\d{1,9}[.)])$")
_NOTE = re.compile(r"\[\^\w+\]: ")
_STRUCTURE = re.compile(rf"```|~~~|\||\$\$|>|{_ITEM.pattern}")
_RULE_OF_A_TABLE = re.compile(r"\|(?: ?:?-+:? ?\|)+$")
# No cut may fall within one of these: an escape, a link, code, a formula or emphasis.
_ATOM = (
    r"\\.|!?\[(?:\\.|[^\]\\]|\]\([^)\s]*+\)(?=\])){0,2000}+\]\((?:\\.|[^)\\]){0,4000}+\)"
    r"|(?P<ticks>`++).{1,2000}?(?P=ticks)|\$[^$]{1,1000}+\$"
    r"|(?P<stars>\*{1,3}+|~~)(?:\\.|[^\\]){1,2000}?(?P=stars)"
)
_ENDS = (
    r"[。！？；।؟۔][”’」）]*+|[.!?][\"”’)]*+ +|\\?\n|(?<=[\u0e00-\u0eff]) ",
    r"[ ，、：]+",
    r"(?![\u0300-\u036f\u200d\ufe0f]).(?![\u0300-\u036f\u200d\ufe0f])",
)
# For sentences, words and characters.
_CUTS = [re.compile(rf"(?P<end>\\\n)|{_ATOM}|(?P<stop>{end})", re.S) for end in _ENDS]
_WRAPPED = re.compile(r"(\*{1,3}|~~|`+|\$\$?)(.+)\1", re.S)
_LIKE_A_BLOCK = re.compile(r"^\d{1,9}(?=[.)](?: |$))|^(?=[-+](?: |$)|[#>|=]|--)")


def cut(markdown: str, size: int, margin: int = 0) -> list[str]:
    """Leave a *margin* for the marks of a list or a quote, unless that would cut a structure."""
    if len(markdown) <= size - margin:
        return [markdown]
    pieces: list[tuple[str, str]] = []
    for gap, block in _blocks(markdown):
        room = size if _STRUCTURE.match(block) else size - margin
        first, *others = [block] if len(block) <= room else _cut_block(block, room) or [""]
        pieces += [(gap, first), *(("\n\n", other) for other in others)]
    return _packed(pieces, size - margin)


def _packed(pieces: Iterable[tuple[str, str]], size: int) -> list[str]:
    """Join as many as fit. Each comes with what stands before it."""
    packed: list[str] = []
    for gap, piece in pieces:
        if packed and len(packed[-1]) + len(gap) + len(piece) <= size:
            packed[-1] += gap + piece
        else:
            packed.append(piece)
    return packed


def _blocks(markdown: str) -> Iterator[tuple[str, str]]:
    """Yield each outermost block, a list's items one by one, with the line ends before it."""
    block: list[str] = []
    gap, blanks, fence = "", 0, ""
    for line in markdown.split("\n"):
        if fence:
            block.append(line)
            fence, blanks = ("", 1) if line.rstrip() == fence else (fence, 0)
        elif not line.strip():
            blanks += 1
        else:
            is_held = block and line[0] == " " and (_ITEM.match(block[0]) or _NOTE.match(block[0]))
            opening = _FENCE.match(line) if "`" not in line.lstrip("`") else None
            # In a list's item, no blank line need stand before a table or a quote, or after one.
            is_other = (
                block and line[0] != block[0][0] and not {line[0], block[0][0]}.isdisjoint("|>")
            )
            if block and not is_held and (blanks or opening or is_other or _ITEM.match(line)):
                yield gap, "\n".join(block)
                block, gap, blanks = [], "\n" * min(2, blanks + 1), 0
            block += [*[""] * (blanks if block else 0), line]
            blanks, fence = 0, opening[1] if opening else ""
    if block:
        yield gap, "\n".join(block)


def _cut_block(block: str, size: int) -> list[str]:
    first, *lines = block.split("\n")
    if (fence := _FENCE.match(first)) and lines and len(first) + len(fence[1]) < size / 2:
        code = lines[: -1 if lines[-1].rstrip() == fence[1] else None]
        room = size - len(first) - len(fence[1]) - 2
        rows = (
            ("\n", line[at : at + room]) for line in code for at in range(0, len(line) or 1, room)
        )
        return [f"{first}\n{piece}\n{fence[1]}" for piece in _packed(rows, room)]
    if lines and _RULE_OF_A_TABLE.match(lines[0]):
        return _cut_table(first, lines[0], lines[1:], size)
    if first[0] == ">":
        inner = cut(re.sub(r"(?m)^> ?", "", block), size, size // 10)
        quoted = ("\n".join(f"> {x}" if x else ">" for x in piece.split("\n")) for piece in inner)
        return [q if len(q) <= size else piece for q, piece in zip(quoted, inner, strict=True)]
    if marker := _ITEM.match(first) or _NOTE.match(first):
        indent = " " * (4 if first[0] == "[" else marker.end())
        inner_text = "\n".join([first[marker.end() :], *(x.removeprefix(indent) for x in lines)])
        opening, *others = cut(inner_text.lstrip("\n"), size, marker.end())
        marked = marker[0] + textwrap.indent(opening, indent).lstrip(" ")
        # What follows the first piece leaves the list, so that it needs no indentation.
        if len(marked) <= size:
            return [marked, *others]
        number = marker[0].strip(" -*+")
        return [*[_as_paragraph(number)] * bool(number), opening, *others]
    return [_as_paragraph(p) if at else p for at, p in enumerate(_cut_text(block, size - 1))]


def _as_paragraph(text: str) -> str:
    """At a line's start, "1." or "#" would open a list or a heading."""
    return _LIKE_A_BLOCK.sub(r"\g<0>\\", text, 1)


def _cut_table(header: str, rule: str, rows: list[str], size: int) -> list[str]:
    """A row that doesn't fit under the header becomes lines of text."""
    top, pieces = f"{header}\n{rule}", []
    room = size - len(top) - 1
    for piece in _packed((("\n", row) for row in rows), room):
        if len(piece) <= room:
            pieces.append(f"{top}\n{piece}")
        else:
            pieces += _as_text(piece, size)
    has_header = any(piece.startswith(top) for piece in pieces)
    return pieces if has_header else [*_as_text(header, size), *pieces]


def _as_text(row: str, size: int) -> list[str]:
    cells = filter(None, map(str.strip, re.split(r"(?<!\\)\|", row)))
    return cut("\n\n".join(map(_as_paragraph, cells)), size)


def _cut_text(text: str, size: int, level: int = 0) -> list[str]:
    if len(text) <= size:
        return [text]
    if wrapped := _WRAPPED.fullmatch(text.strip()):
        mark, inner = wrapped[1], wrapped[2]
        if mark not in inner and 4 * len(mark) < size:
            pieces = _cut_text(inner, size - 2 * len(mark))
            return [f"{mark}{piece}{mark}" for piece in pieces]
    if level == len(_CUTS):  # one link or formula is longer than a chunk
        return [text[at : at + size] for at in range(0, len(text), size)]
    ends = [m.end() for m in _CUTS[level].finditer(text) if m["end"] or m["stop"] or level == 2]
    parts = (text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    packed = _packed((("", part) for part in parts), size)
    pieces = [*_cut_text(piece, size, level + 1) for piece in packed]
    return list(filter(None, (piece.removesuffix("\\\n").strip() for piece in pieces)))
