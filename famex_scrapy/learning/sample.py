"""A sample: what one page showed about its slots. Templates are learned from a site's samples."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from famex_scrapy.learning import Flags, Floats
from famex_scrapy.learning.selectors import SlotFinder
from famex_scrapy.learning.slots import Slots
from famex_scrapy.page.parser import CODE_TAGS

# In bytes: when pages vote, one with this much body of its own counts half as much as a long one.
SMALL_BODY = 100
# In bytes: with less, a page has no body of its own.
_LEAST_BODY = 10
# A table of data has at least this many cells a row, and at most this many blocks a cell.
_CELLS_A_ROW, _BLOCKS_A_CELL = 1.5, 3
_ALWAYS_WHOLE = CODE_TAGS | {"dl", "figure"}
_COLUMNS = ("size", "own", "linked", "blocks", "body_probability")


class Labelled(NamedTuple):
    label: str
    value: str  # its start
    box: int  # the slot that holds it with the other labels
    in_body: bool


@dataclass(frozen=True, eq=False)
class Sample:
    """Each array has one value for each slot, and is about the blocks directly in it."""

    url: str
    title: str
    slots: Slots
    size: Floats
    own: Floats  # the bytes that are rare and in no link
    linked: Floats  # the bytes that link to other pages
    blocks: Floats
    body_probability: Floats
    own_body: float  # the expected bytes of rare text in its body
    roles: dict[str, dict[int, float]]  # for "headline", "date" and so on: the slots' scores
    day: str | None  # the date in its likeliest date slot
    repeated_edges: dict[str, int]  # the sizes of its body's first and last lines, if they recur
    labelled: list[Labelled]
    is_forum: bool
    edge_shapes: list[tuple[str, int]] | None  # with their slots. None if nobody has looked

    @property
    def evidence(self) -> float:
        """From 0, for a page with no body of its own, towards 1."""
        return self.own_body / (self.own_body + SMALL_BODY)

    @property
    def teaches(self) -> bool:
        """A page such as "not found" or "log in" has no body of its own, and teaches nothing."""
        return self.own_body >= _LEAST_BODY

    @cached_property
    def finder(self) -> SlotFinder:
        return SlotFinder(self.slots)

    @cached_property
    def paths(self) -> list[int]:
        """For each slot, a number that the same path has in every sample."""
        paths = [0]
        for parent, step in zip(self.slots.parents[1:].tolist(), self.slots.steps[1:], strict=True):
            paths.append(hash((paths[parent], step)))
        return paths

    @cached_property
    def is_whole(self) -> Flags:
        """The lists, figures, code blocks and tables of data: each is kept or dropped whole."""
        slots = self.slots
        rows = slots.below(slots.elements * slots.has_tag({"tr"}))
        cells = slots.below(slots.elements * slots.has_tag({"td", "th"}))
        blocks = slots.below(self.blocks)
        is_data = (cells >= _CELLS_A_ROW * rows) & (blocks <= _BLOCKS_A_CELL * cells)
        # Forums and blogs write their posts as list items, with wrappers in them.
        is_plain = slots.below(slots.has_tag({"div"}) & (self.blocks == 0)) == 0
        is_list = is_plain & slots.has_tag({"ul", "ol"})
        is_table = is_data & slots.has_tag({"table"})
        return np.asarray(slots.has_tag(_ALWAYS_WHOLE) | is_list | is_table)

    def to_json(self) -> dict[str, Any]:
        data = {field.name: getattr(self, field.name) for field in fields(self)}
        data |= {name: data[name].round(2).tolist() for name in _COLUMNS}
        roles = {role: list(scores.items()) for role, scores in self.roles.items()}
        return data | {"slots": self.slots.to_json(), "roles": roles}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        data |= {name: np.array(data[name], float) for name in _COLUMNS}
        data["roles"] = {role: dict(scores) for role, scores in data["roles"].items()}
        data["labelled"] = list(map(Labelled._make, data["labelled"]))
        data["slots"] = Slots.from_json(data["slots"])
        return cls(**data)
