"""A step: one element of a path, by the parts of it that stay the same across a site."""

import re
from functools import lru_cache
from typing import NamedTuple

# Siblings from this position on share a step, or every row of a table would have its own.
LAST_POSITION = 6
# Table layouts tell their nameless parts apart by position alone.
POSITIONAL_TAGS = frozenset({"div", "table", "td", "tr"})

# Stands for a tag that no selector can name, such as <o:p>.
ANY_TAG = "*"

# Only a plain identifier may enter a selector.
_IDENTIFIER = re.compile(r"[^\W\d][\w-]{0,60}")
# Serial numbers, states and a post's own categories differ between pages of one layout.
_UNSTABLE = re.compile(
    r"\d{3}|^(?:category|tag|postid|format|status|has|is|depth)-"
    r"|^(?:active|alt|cur|current|even|first|last|odd|on|selected|clearfix|cf|clear)$"
)
_NUMBERED_PARTS = frozenset({"p", "li", "h2", "h3", "h4", "tr", "span", "article"})
# More classes than this describe looks, not roles.
_MOST_CLASSES = 3
_MOST_READ = 40


class Step(NamedTuple):
    tag: str
    names: tuple[str, ...] = ()  # "#id" and ".class"
    position: int = 0  # among the siblings of its tag; 0 where it doesn't matter

    @property
    def css(self) -> str:
        css = self.tag + "".join(self.names)
        if self.position:
            css += f":nth-of-type({'n+' * (self.position == LAST_POSITION)}{self.position})"
        return css


@lru_cache(maxsize=1 << 13)
def step_of(tag: str, id_: str | None, classes: str | None) -> tuple[Step, tuple[str, ...]]:
    """Also return the classes that the step leaves out, which another step may select it by."""
    every = [f".{name}" for name in (classes or "").split()[:_MOST_READ] if _stable(name)]
    names = every[:_MOST_CLASSES]
    if id_ and _stable(id_) and not (tag in _NUMBERED_PARTS and id_[-1].isdigit()):
        names.insert(0, f"#{id_}")
    safe_tag = tag if _IDENTIFIER.fullmatch(tag) else ANY_TAG
    return Step(safe_tag, tuple(names)), tuple(every[_MOST_CLASSES:])


def _stable(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name)) and not _UNSTABLE.search(name)
