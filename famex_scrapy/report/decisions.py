"""List what became of each block of a page, by the reasons that its method recorded."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from famex_scrapy.body import Body
from famex_scrapy.learning.table import strings_of_blocks
from famex_scrapy.page.page import Page
from famex_scrapy.page.parsed import ParsedPage


class Decision(NamedTuple):
    text: str
    kept: bool
    reason: str


def decisions(page: Page, body: Body) -> Iterator[Decision]:
    parsed, reasons, kept = ParsedPage(page), body.verdict.reasons, body.content.blocks
    root, blocks = parsed.clean_tree.body, parsed.blocks
    if not (blocks.texts and body.verdict.method):
        return
    slots: dict[object, str] = {
        slot: reason
        for selector, reason in reasons.by_selector.items()
        for slot in root.select(selector)
    }
    _, parents, block_of = strings_of_blocks(root, blocks)
    first_parents = dict(zip(reversed(block_of.tolist()), reversed(parents), strict=True))

    def why_removed(at: int) -> str:
        text, parent = blocks.texts[at], first_parents[at]
        in_slot = next(filter(None, map(slots.get, (parent, *parent.ancestors))), reasons.removed)
        return "the headline" if text == body.fields.title else reasons.by_text.get(text, in_slot)

    for change, start, end, first, last in SequenceMatcher(None, blocks.texts, kept).get_opcodes():
        for at in range(start, end) if change != "equal" else ():
            if blocks.texts[at] not in kept[first:last]:
                yield Decision(blocks.texts[at], False, why_removed(at))
        yield from (Decision(text, True, reasons.kept) for text in kept[first:last])
