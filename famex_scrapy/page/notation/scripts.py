"""Spell out superscripts and subscripts, so that plain text keeps them: 10⁹, H₂O, x^(a+b)."""

import re
from collections.abc import Iterable

from famex_scrapy.page.parser import Element

# Holds the markup that an element had before it was spelled out.
_ORIGINAL = "_markup"
_PLAIN = "0123456789+-−–=()"
_CHARACTERS = {
    "sup": str.maketrans(_PLAIN, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾"),
    "sub": str.maketrans(_PLAIN, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎"),
}
_SIGNS = {"sup": "^", "sub": "_"}
# These mean the same on the line: ordinals, abbreviations, marks without letters, and [1].
_LEVEL = re.compile(
    r"st|nd|rd|th|e|ers?|res?|ème|o|a|os|as|me|lle|TM|SM|\W+|[\[【〔].*|[⓪①-⑳]", re.S
)
_AFTER_ABBREVIATION = re.compile(r"(?:\d\.?|\b[A-Z]{1,5}|\bn)$")
# In characters: a longer one is small print.
_LONGEST = 24


def spell_scripts(elements: Iterable[Element]) -> None:
    for element in reversed(list(elements)):  # inner ones first
        element.attrs.pop(_ORIGINAL, None)
        text = element.text.strip()
        if 0 < len(text) <= _LONGEST and not element.select_one("a[href],img,br,_formula"):
            if (spelled := _spelled(element, text)) != text:
                if not element.select_one("sup,sub"):
                    element.attrs[_ORIGINAL] = element.inner_html
                element.text = element.text.replace(text, spelled)


def restore_scripts(root: Element) -> None:
    """HTML has tags for them."""
    for element in root.select(f"sup[{_ORIGINAL}],sub[{_ORIGINAL}]"):
        if element.text:
            element.set_inner_html(element.attr(_ORIGINAL) or "")


def _spelled(element: Element, text: str) -> str:
    if not text.strip(_PLAIN):
        return text.translate(_CHARACTERS[element.tag])
    before = element.previous_sibling.text[-8:] if element.previous_sibling else ""
    is_level = _LEVEL.fullmatch(text) and (len(text) > 1 or _AFTER_ABBREVIATION.search(before))
    if is_level or not any(map(str.isalnum, text)) or not before.strip() or text[0] in "^_":
        return text
    return _SIGNS[element.tag] + (text if len(text) == 1 else f"({text})")
