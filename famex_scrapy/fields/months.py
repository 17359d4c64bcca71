"""The months' names in every language. months.json has them from the Unicode CLDR."""

import json
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

# For each language: the twelve full names, and the twelve abbreviations. tools/months.py writes it.
NAMES_FILE = Path(__file__).with_name("months.json")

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
