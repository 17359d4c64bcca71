"""Find constant labels beside varying values, on one page and then across a layout's pages."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from famex_scrapy.arrays import Flags, Floats
from famex_scrapy.metadata.labels import LONGEST_LABEL, may_be_label, plain_label, read_pairs
from famex_scrapy.template.learning.landmarks import SlottedPage
from famex_scrapy.template.learning.sample import Labelled, Sample
from famex_scrapy.template.learning.selectors import css, page_patterns

# In blocks: properties stand this near to the headline or to the body's ends.
_REACH = 30
# In bytes: the most that a box of properties holds. This share of it is labels and values.
_LARGEST_BOX, _LEAST_SHARE = 1500, 0.4
_LABEL_TAGS = frozenset({"td", "th", "dt"})
# A label belongs to a layout if this share of its pages has it.
_USUAL = 0.3
_MOST_BOXES = 4


def labelled_values(page: SlottedPage, distance: Floats, is_body: Flags) -> list[Labelled]:
    """*distance* is each block's from the headline or from the nearer end of the body."""
    table, slots, outline = page.table, page.slots, page.table.outline
    near = np.flatnonzero((distance <= _REACH) & (table.pointing < 0.7))
    is_short = (table.measures.length <= LONGEST_LABEL + 6) & (table.linked < 0.5)
    labels = set()
    for at in near[is_short[near] & (near < len(distance) - 1)].tolist():
        row, following = outline.holders[at : at + 2]
        is_cell = outline.steps[row].tag in _LABEL_TAGS
        # A label opens its row, or follows the value of another.
        is_beside = row != following and outline.parents[row] in (
            outline.parents[following],
            outline.parents[outline.parents[following]],
        )
        is_constant = page.rarity.common[at] > 0.2 or (is_cell and page.rarity.peers == 1)
        if (
            is_beside
            and is_constant
            and not page.in_heading[at]
            and (is_cell or page.rarity.counts[at + 1] < page.rarity.counts[at])
        ):
            label = plain_label(table.texts[at])
            if may_be_label(label) and not (
                at - 1 in labels
                and outline.parents[outline.holders[at - 1]] == outline.parents[row]
            ):
                labels.add(at)
    first, last = (int(near[0]), int(near[-1]) + 1) if len(near) else (0, 0)
    texts = [
        t if d <= _REACH + 1 else ""
        for t, d in zip(table.texts[first:last], distance[first:last].tolist(), strict=True)
    ]
    pairs = [
        p._replace(first=p.first + first, last=p.last + first)
        for p in read_pairs(texts, {plain_label(table.texts[at]) for at in labels})
    ]
    counts = Counter(pair.label for pair in pairs)
    pairs = [
        p
        for p in pairs
        if counts[p.label] == 1 and not (table.pointing[p.last] > 0.7 and len(p.value) > 16)
    ]
    in_pair = np.zeros(len(distance), bool)
    in_pair[[at for pair in pairs for at in (pair.first, pair.last)]] = True
    size = slots.below(page.by_slot(table.measures.size))
    paired = slots.below(page.by_slot(table.measures.size * in_pair))
    is_box = (size <= _LARGEST_BOX) & (paired >= _LEAST_SHARE * size)
    found = []
    for pair in pairs:
        box, value_slot = int(page.slot_of[pair.first]), int(page.slot_of[pair.last])
        while box and (
            is_box[slots.parents[box]]
            or not box <= value_slot < slots.ends[box]
            or (pair.first != pair.last and box == value_slot and slots.elements[box] > 1)
        ):
            box = int(slots.parents[box])
        # Within a body, only a table of them is more than a sentence with a colon.
        if box and size[box] <= _LARGEST_BOX and (is_box[box] or not is_body[pair.last]):
            found.append(Labelled(pair.label, pair.value[:40], box, bool(is_body[pair.last])))
    return found


def choose_labels(samples: Sequence[Sample]) -> tuple[list[str], list[str]]:
    """Return a layout's labels, and the selectors of the boxes that they stand in."""
    values: dict[str, list[str]] = defaultdict(list)
    for sample in samples:
        for label, value, _, in_body in sample.labelled:
            if len(samples) > 2 or not in_body:
                values[label].append(value)
    least = min(len(samples), max(2, _USUAL * len(samples)))
    usual = {label for label, found in values.items() if len(found) >= least}
    varying = {label for label in usual if len(set(values[label])) > 1 or len(samples) == 1}
    boxes: Counter[int] = Counter()
    examples, labels = {}, set()
    for sample in samples:
        # One office may issue every document, so a constant value counts beside varying ones.
        own = {box for label, _, box, _ in sample.labelled if label in varying}
        labels |= {label for label, _, box, _ in sample.labelled if box in own} & usual
        for box in own:
            boxes[sample.paths[box]] += 1
            examples[sample.paths[box]] = sample, box
    selectors = []
    for path, _ in boxes.most_common(_MOST_BOXES):
        sample, box = examples[path]
        patterns = list(page_patterns(sample.slots.path(box)))
        selectors.append(
            css(next((p for p in patterns if sample.finder.find(p) == [box]), patterns[-1]))
        )
    return sorted(labels), list(dict.fromkeys(selectors))
