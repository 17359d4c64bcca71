"""Name a slot by a CSS selector, and find what such a selector would match in a sample."""

from collections import defaultdict

from famex_scrapy.learning.slots import Slots
from famex_scrapy.page.parser import BLOCK_TAGS
from famex_scrapy.page.steps import ANY_TAG, Step

# The steps of a selector. One that starts with `BODY` or `SCOPE` is a whole path.
Pattern = tuple[Step, ...]
BODY, SCOPE = Step("body"), Step(":scope")

# One class can mean anything; an id, or two named steps, rarely match in another layout.
_NAMED_STEPS = 2
# Selectors longer than this are slow to match, and say no more.
_MOST_STEPS = 24
_ANSWERS_KEPT = 200
_TELLING_TAGS = frozenset({"h1", "article", "main", "time", "nav", "aside", "footer", "form"})


def css(pattern: Pattern) -> str:
    return " > ".join(step.css for step in pattern)


def page_patterns(path: Pattern) -> list[Pattern]:
    """List patterns for the slot at *path* below <body>, the one to prefer first."""
    if not path:
        return [(BODY,)]
    whole = (BODY, *path) if len(path) <= _MOST_STEPS else path[-_MOST_STEPS:]
    path = path[-_MOST_STEPS:]
    named = [start for start, step in enumerate(path) if step.names][::-1]
    firm = [at for n, at in enumerate(named, 1) if n >= _NAMED_STEPS or path[at].names[0][0] == "#"]
    patterns = [path[start:] for start in firm[:1] + named[:4]]
    # Pages of one layout may differ in one of an element's names.
    loose = [(Step(path[-1].tag, (name,)),) for name in path[-1].names if len(path[-1].names) > 1]
    return list(dict.fromkeys([*patterns, whole, *loose]))


def inner_patterns(path: Pattern) -> list[Pattern]:
    """List patterns for the slot at *path* below its container, the most general first."""
    last = path[-1]
    # An inline element's class may also mark words within the body's sentences.
    is_telling = (last.names or last.tag in _TELLING_TAGS) and last.tag in BLOCK_TAGS
    patterns: list[Pattern] = [(last,)] if is_telling else []
    return [*patterns, (SCOPE, *path)] if len(path) <= _MOST_STEPS else patterns


class SlotFinder:
    """Matches patterns against slots, as the parser would match selectors against elements."""

    def __init__(self, slots: Slots) -> None:
        self._steps = slots.steps
        self._parents, self._ends = slots.parents.tolist(), slots.ends.tolist()
        self._positions, self._more_classes = slots.positions, slots.more_classes
        self._with: defaultdict[str, list[int]] = defaultdict(list)
        for slot, step in enumerate(slots.steps):
            for word in (step.tag, *step.names, *self._more_classes.get(slot, ())):
                self._with[word].append(slot)
        self._with[ANY_TAG] = list(range(len(slots.steps)))
        # Each new learning asks a sample nearly the same questions as the last.
        self._found: dict[tuple[Pattern, int], list[int]] = {}

    def find(self, pattern: Pattern, scope: int = -1) -> list[int]:
        """Return the outermost slots that match, below *scope* if one is given."""
        if (found := self._found.get((pattern, scope))) is None:
            if len(self._found) >= _ANSWERS_KEPT:
                self._found.clear()
            found = self._found[pattern, scope] = self._search(pattern, scope)
        return found

    def _search(self, pattern: Pattern, scope: int) -> list[int]:
        last = pattern[-1]
        found: list[int] = []
        start, end = scope + 1, self._ends[max(scope, 0)]
        for slot in self._with.get(last.names[0] if last.names else last.tag, ()):
            if start <= slot < end and self._matches(pattern, slot, scope):
                found.append(slot)
                start = self._ends[slot]
        return found

    def _matches(self, pattern: Pattern, slot: int, scope: int) -> bool:
        for wanted in reversed(pattern):
            if wanted is SCOPE:
                return slot == scope
            if self._steps[slot] != wanted and not self._is_like(slot, wanted):
                return False
            slot = self._parents[slot]
        return True

    def _is_like(self, slot: int, wanted: Step) -> bool:
        step = self._steps[slot]
        if wanted.tag not in (step.tag, ANY_TAG):
            return False
        if wanted.position:
            return bool(self._positions[slot] >> wanted.position & 1)
        return {*step.names, *self._more_classes.get(slot, ())}.issuperset(wanted.names)
