"""Find constant labels beside varying values, on one page and then across a layout's pages."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from famex_scrapy.fields import properties
from famex_scrapy.learning import Flags, Floats
from famex_scrapy.learning.hints import SlottedPage
from famex_scrapy.learning.sample import Labelled, Sample
from famex_scrapy.learning.selectors import css, page_patterns
from famex_scrapy.learning.slots import Outline

# In blocks: properties stand this near to the headline or to the body's ends.
_REACH = 30
# In bytes: the most that a box of properties holds. This share of it is labels and values.
_LARGEST_BOX, _LEAST_SHARE = 1500, 0.4
_LABEL_TAGS = frozenset({"td", "th", "dt"})
# In characters: a longer link is the headline of another page.
_LONGEST_LINKED_VALUE = 16
# A label belongs to a layout if this share of its pages has it.
_USUAL = 0.3
_MOST_BOXES = 4


def labelled_values(page: SlottedPage, distance: Floats, is_body: Flags) -> list[Labelled]:
    """*distance* is each block's from the headline or from the nearer end of the body."""
    table, slots = page.table, page.slots
    if not (pairs := _pairs(page, np.flatnonzero(distance <= _REACH).tolist())):
        return []
    in_pair = np.zeros(len(distance), bool)
    in_pair[[at for pair in pairs for at in (pair.first, pair.last)]] = True
    size = slots.below(page.by_slot(table.measures.size))
    paired = slots.below(page.by_slot(table.measures.size * in_pair))
    is_box = (size <= _LARGEST_BOX) & (paired >= _LEAST_SHARE * size)
    found = []
    for pair in pairs:
        box, value = int(page.slot_of[pair.first]), int(page.slot_of[pair.last])
        if pair.first != pair.last and box == value and slots.elements[box] > 1:
            box = int(slots.parents[box])  # they are like siblings
        while box and (is_box[slots.parents[box]] or not box <= value < slots.ends[box]):
            box = int(slots.parents[box])
        # Within a body, only a table of them is more than a sentence with a colon.
        if box and size[box] <= _LARGEST_BOX and (is_box[box] or not is_body[pair.last]):
            found.append(Labelled(pair.label, pair.value[:40], box, bool(is_body[pair.last])))
    return found


def _pairs(page: SlottedPage, near: list[int]) -> list[properties.Pair]:
    table = page.table
    texts = [table.texts[at] for at in near]
    found = properties.read_pairs(texts, _labels_without_colon(page, near))
    pairs = [pair._replace(first=near[pair.first], last=near[pair.last]) for pair in found]
    counts = Counter(pair.label for pair in pairs)
    return [
        pair
        for pair in pairs
        if counts[pair.label] == 1
        and (pair.first == pair.last or _is_beside(table.outline, pair.first, pair.last))
        and not (table.pointing[pair.last] > 0.7 and len(pair.value) > _LONGEST_LINKED_VALUE)
        and not (table.in_form[pair.first] or table.titled[pair.first] > 0.2)
    ]


def _labels_without_colon(page: SlottedPage, near: list[int]) -> set[str]:
    """Such a label is a short block that other pages have too, beside a rarer one or in a cell."""
    table, rarity, outline = page.table, page.rarity, page.table.outline
    is_short = (
        (table.measures.length <= properties.LONGEST_LABEL)
        & (table.linked < 0.5)
        & ~page.in_heading
    )
    is_short[-1] = False
    labels, last = set(), -2
    for at in filter(is_short.tolist().__getitem__, near):
        tag, next_tag = (outline.steps[row].tag for row in outline.holders[at : at + 2])
        is_cell = tag in _LABEL_TAGS and next_tag != "th"
        is_constant = rarity.common[at] > 0.2 or (is_cell and rarity.peers == 1)
        is_constant = is_constant and table.pointing[at + 1] < 0.5
        if is_constant and (is_cell or rarity.counts[at + 1] < rarity.counts[at] / 2):
            is_value = last == at - 1 and _is_beside(outline, last, at)
            if not is_value and _is_beside(outline, at, at + 1):
                if properties.may_be_label(label := properties.plain_label(table.texts[at])):
                    labels.add(label)
                    last = at
    return labels


def _is_beside(outline: Outline, label: int, value: int) -> bool:
    """Tell whether two blocks' elements are siblings, give or take a wrapper in each."""

    def parents(block: int) -> list[int]:
        row = outline.holders[block]
        parent = outline.parents[row]
        is_wrapped = outline.steps[parent].tag in _LABEL_TAGS | {"dd"}
        return [row, parent, outline.parents[parent]][: 2 + (is_wrapped or block == value)]

    return value == label + 1 and not set(parents(label)).isdisjoint(parents(value))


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
        weights: Counter[int] = Counter()
        for label, _, box, in_body in sample.labelled:
            weights[box] += (label in varying) * (1 if in_body else 2)
        # One office may issue every document, so a constant value counts beside varying ones.
        for box in (box for box, weight in weights.items() if weight > 1):
            labels |= {label for label, _, its_box, _ in sample.labelled if its_box == box} & usual
            boxes[sample.paths[box]] += 1
            examples[sample.paths[box]] = sample, box
    selectors = [_selector(*examples[path]) for path, _ in boxes.most_common(_MOST_BOXES)]
    return sorted(labels), list(dict.fromkeys(selectors))


def _selector(sample: Sample, slot: int) -> str:
    patterns = page_patterns(sample.slots.path(slot))
    return css(next((p for p in patterns if sample.finder.find(p) == [slot]), patterns[0]))
