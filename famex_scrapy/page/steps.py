"""A step: one element of a path, by the parts of it that stay the same across a site."""

import re
from functools import lru_cache
from typing import NamedTuple

# Siblings from this position on share a step, or every row of a table would have its own.
LAST_POSITION = 6

# Only a plain identifier may enter a selector.
_IDENTIFIER = re.compile(r"[^\W\d][\w-]{0,60}")
# Serial numbers, states and a post's own categories differ between pages of one layout.
_UNSTABLE = re.compile(
    r"\d{3}|^(?:category|tag|postid|format|status|has|is|depth)-"
    r"|^(?:active|alt|cur|current|even|first|last|odd|on|selected|clearfix|cf|clear)$"
)
_NUMBERED_PARTS = frozenset({"p", "li", "h2", "h3", "h4", "tr", "span"})
# More classes than this describe looks, not roles.
_MOST_CLASSES = 3
_LONGEST_WORDS = 300


class Step(NamedTuple):
    css: str  # with its combinator, such as " > div.text"; equal for equal steps
    tag: str
    names: tuple[str, ...]  # "#id" and ".class"
    position: int  # among the siblings of its tag; 0 where it doesn't matter
    direct: bool  # no wrapper stands between it and the step before
    words: str  # the whole id and class, unstable parts too


@lru_cache(maxsize=1 << 13)
def step_of(tag: str, id_: str | None, classes: str | None, position: int, direct: bool) -> Step:
    names = [f".{name}" for name in (classes or "").split() if _stable(name)][:_MOST_CLASSES]
    if id_ and _stable(id_) and not (tag in _NUMBERED_PARTS and id_[-1].isdigit()):
        names.insert(0, f"#{id_}")
    words = f"{id_ or ''} {classes or ''}"[:_LONGEST_WORDS].lower()
    safe_tag = tag if _IDENTIFIER.fullmatch(tag) else "*"
    return renamed(Step("", safe_tag, (), position, direct, words), tuple(names))


def renamed(step: Step, names: tuple[str, ...]) -> Step:
    css = (" > " if step.direct else " ") + step.tag + "".join(names)
    if step.position:
        css += f":nth-of-type({'n+' * (step.position == LAST_POSITION)}{step.position})"
    return Step(css, step.tag, names, step.position, step.direct, step.words)


def _stable(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name)) and not _UNSTABLE.search(name)
