"""Name a slot by a CSS selector that finds it, and nothing else, on the sample pages."""

from collections.abc import Callable, Iterator, Sequence

from famex_scrapy.page.blocks import BLOCK_TAGS
from famex_scrapy.page.steps import Step

# One class can mean anything; an id, or two named steps, rarely match in another layout.
_NAMED_STEPS = 2
# Selectors longer than this are slow to match, and say no more.
_MOST_STEPS = 24


def best_selector(path: Sequence[Step], pages_right: Callable[[str], int], pages: int) -> str:
    """Return the first form of *path* that is right on all *pages*, or else on the most."""
    best, best_score = "body", -1
    for selector in selector_forms(path):
        score = pages_right(selector)
        if score > best_score:
            best, best_score = selector, score
        if score >= pages:
            break
    return best


def selector_forms(path: Sequence[Step]) -> list[str]:
    """List selectors for the slot at *path*, the one to prefer first."""
    forms = _forms(path[-_MOST_STEPS:], rooted=len(path) <= _MOST_STEPS)
    return list(dict.fromkeys(forms)) or ["body"]


def relative_forms(path: Sequence[Step]) -> Iterator[str]:
    """Yield selectors for a slot within its container, the most general first."""
    last = path[-1]
    # An inline element's class may also mark words within the body's sentences.
    if last.names and last.tag in BLOCK_TAGS:
        yield _joined([last])
    if len(path) <= _MOST_STEPS:
        whole = ":scope" + "".join(step.css for step in path)
        yield whole
        if not last.names:
            yield whole + ":not([class])"


def _forms(path: Sequence[Step], *, rooted: bool) -> Iterator[str]:
    if not path:
        return
    whole = "body" + "".join(step.css for step in path) if rooted else _joined(path)
    named = [start for start, step in enumerate(path) if step.names][::-1]
    firm = [
        start
        for count, start in enumerate(named, 1)
        if count >= _NAMED_STEPS or path[start].names[0][0] == "#"
    ]
    if firm:
        yield _joined(path[firm[0] :])
    yield from (_joined(path[start:]) for start in named)
    yield whole
    last = path[-1]
    if len(last.names) > 1:
        yield from (last.tag + name for name in last.names)
    elif not last.names and last.tag in {"h1", "article", "main", "time"}:
        yield last.tag


def _joined(steps: Sequence[Step]) -> str:
    return "".join(step.css for step in steps).lstrip(" >")
