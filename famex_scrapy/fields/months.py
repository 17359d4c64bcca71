"""How each language writes a date. The two JSON files have it from the Unicode CLDR."""

import json
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

# For each language: the twelve full names, and the twelve abbreviations. tools/months.py writes it.
NAMES_FILE = Path(__file__).with_name("months.json")
# The patterns of long dates, such as "{y}. gada {d}. {M}", and where the month comes first.
FORMS_FILE = Path(__file__).with_name("date_forms.json")
_PARTS = {"y": r"(?P<year>\d{4})", "d": r"(?P<day>\d\d?)", "M": r"(?P<month>[^\d\n]{2,30}?)"}

# On a page of unknown language, any language's full names count. Short words count only in these,
# since nearly any three letters are a month somewhere. The earlier language wins.
_WIDESPREAD = "en de fr es pt it nl ru pl uk tr id sv el ro ar hi th cs hu".split()
_SHORTEST_TELLING = 6
# Usual abbreviations that the CLDR lacks.
_FURTHER = {"sept": 9, "mrz": 3, "maerz": 3, "янв": 1, "фев": 2, "сен": 9, "ноя": 11}
_PREPOSITION = re.compile(r"^(?:de |d[’'])")
_ACCENTS_AND_DOTS = re.compile("[\u0300-\u036f.॰׳]")


def month_key(name: str) -> str:
    """Case, dots and accents don't count: people leave accents out, above all on capitals."""
    plain = unicodedata.normalize("NFD", name.casefold().replace("ı", "i"))
    return _PREPOSITION.sub("", _ACCENTS_AND_DOTS.sub("", plain))


@lru_cache(maxsize=4096)
def month_number(name: str, language: str) -> int | None:
    """*language* settles names such as "listopad": November in Poland, October in Croatia."""
    key = month_key(name)
    return _names_in(language).get(key) or _names_anywhere().get(key)


@lru_cache(maxsize=256)
def language_code(declared: str) -> str:
    """Return "en" for "en_US", and "tl" for "fil"."""
    code = re.split(r"[\W_]", declared.strip().lower())[0]
    return "tl" if code == "fil" else code


def puts_month_first(declared: str) -> bool:
    return declared.replace("_", "-") in _forms()["month_first"]


@cache
def long_forms() -> list[tuple[str, re.Pattern[str]]]:
    """Return each pattern with its longest fixed word, which a text must have to match it."""
    forms = []
    for form in _forms()["long"]:
        pieces = re.split(r"\{(\w)\}", form)
        word = max(" ".join(pieces[::2]).split(), key=len, default="")
        pieces[::2] = [re.escape(piece).replace("\\ ", r"\s") for piece in pieces[::2]]
        pieces[1::2] = map(_PARTS.__getitem__, pieces[1::2])
        # A month at the end has nothing after it to show where it stops.
        end = r"(?=[\s,،.]|$)" if form.endswith("{M}") else r"(?!\d)"
        forms.append((word, re.compile(rf"(?<!\w){''.join(pieces)}{end}")))
    return forms


@cache
def _forms() -> dict[str, list[str]]:
    return dict(json.loads(FORMS_FILE.read_bytes()))


def is_language(code: str) -> bool:
    return code in _languages()


@cache
def _languages() -> dict[str, list[list[str]]]:
    return dict(json.loads(NAMES_FILE.read_bytes()))


@lru_cache(maxsize=256)
def _names_in(language: str, widths: int = 2) -> dict[str, int]:
    return {
        name: number
        for months in _languages().get(language, [])[:widths]
        for number, names in enumerate(months, 1)
        for name in names.split("|")
    }


@cache
def _names_anywhere() -> dict[str, int]:
    names: dict[str, int] = {}
    for language in _languages():
        full = _names_in.__wrapped__(language, 1)
        names |= {n: month for n, month in full.items() if len(n.encode()) >= _SHORTEST_TELLING}
    for language in reversed(_WIDESPREAD):
        names |= _names_in(language)
    return names | {month_key(name): month for name, month in _FURTHER.items()}
