"""Keep the marks of numbered lists as a browser shows them: clauses are cited by them."""

import re
from string import ascii_lowercase

from famex_scrapy.page.parser import Element, Text, integer_of
from famex_scrapy.page.visibility import is_hidden

# In a style, or in a class of Sphinx's.
_STYLE = re.compile(r"(lower|upper)-?(alpha|latin|roman)|list-style(?:-type)?\s*:\s*none", re.I)
_TYPES = ("a", "A", "i", "I")
_ROMAN_DIGITS = ("ivx", "xlc", "cdm", "m")
# Each digit in ones, fives and tens.
_ROMAN_FORMS = ("", "0", "00", "000", "01", "1", "10", "100", "1000", "02")


def number_items(numbered: Element) -> None:
    """Say with `type`, `start` and `value` alone which mark each item has that isn't empty."""
    items = [item for item in numbered.select(":scope > li") if not is_hidden(item)]
    kind, step = numbered.attr("type"), 1 if numbered.attr("reversed") is None else -1
    if style := _STYLE.search(f"{numbered.attr('style')} {numbered.attr('class')}"):
        if not style[1]:  # its items write their own marks
            numbered.tag = "ul"
        kind = "i" if (style[2] or "").lower() == "roman" else "a"
        kind = kind.upper() if (style[1] or "").lower() == "upper" else kind
    number, expected = integer_of(numbered, "start", 1 if step > 0 else len(items)), None
    numbered.attrs.clear()
    numbered.attrs.update({"type": kind} if kind in _TYPES else {})
    for item in items:
        number = integer_of(item, "value", number)
        item.attrs.pop("value", None)
        if item.text.strip() or item.find("img"):
            if expected is None and number != 1:
                numbered.attrs["start"] = str(number)
            elif expected not in (None, number):
                item.attrs["value"] = str(number)
            expected = number + 1
        number += step


def for_markdown(numbered: Element) -> None:
    """Markdown only counts upwards, in digits. So a jump starts a list, and letters become text."""
    kind, number = numbered.attrs.pop("type", None), integer_of(numbered, "start", 1)
    items, current = numbered.select(":scope > li"), numbered
    is_literal = kind or number < 0 or any(integer_of(item, "value", 0) < 0 for item in items)
    if is_literal:
        numbered.tag = "ul"
        numbered.attrs.clear()
    for item in items:
        number = integer_of(item, "value", number)
        has_jumped = item.attrs.pop("value", None) is not None
        if is_literal:
            opening = item.select_one(":scope > p:first-child")
            holder = opening if opening and item.text.lstrip().startswith(opening.text) else item
            holder.insert(0, Text(f"{_mark(number, str(kind))}. "))
        elif has_jumped:
            current.insert_after(current := Element("ol", {"start": str(number)}))
        if current != numbered:
            current.append(item)
        number += 1


def _mark(number: int, kind: str) -> str:
    mark = ""
    if kind in "aA" and number > 0:
        while number:
            number, letter = divmod(number - 1, len(ascii_lowercase))
            mark = ascii_lowercase[letter] + mark
    elif kind in "iI" and 0 < number < 4000:
        for digit, letters in zip(reversed(str(number)), _ROMAN_DIGITS, strict=False):
            mark = "".join(letters[int(at)] for at in _ROMAN_FORMS[int(digit)]) + mark
    return (mark.upper() if kind.isupper() else mark) or str(number)
