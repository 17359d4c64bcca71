"""Read a date as people write it, and return it in ISO 8601."""

import re
from datetime import date
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from famex_scrapy.fields.months import language_code, long_forms, month_number, puts_month_first
from famex_scrapy.page.text import masked
from famex_scrapy.vocabulary import MODIFIED, PUBLISHED

_YEAR, _ANY_YEAR = r"(?P<year>\d{4})(?!\d)", r"(?P<year>\d{4}(?!\d)|'?\d\d(?![\d:]))"
_DAY, _MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|º|\.|-го)?", r"(?P<month>\d\d?)"
# Thai abbreviations have dots within, and some Arabic names are two words.
_NAME = r"(?P<month>(?:(?:كانون|تشرين) )?[^\W\d_][^\s\d,/-]{1,18}?)"
_NUMERAL = "[〇○零一二三四五六七八九十]"
# The year in which each era's count is 0.
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "民國": 1911, "民国": 1911, "R": 2018, "H": 1988}
_BUDDHIST_ERA, _TAIWAN_ERA = 543, 1911
_SPELLINGS = [
    re.compile(spelling, re.I)
    for spelling in (
        rf"(?<![\d.])(?P<era>{'|'.join(_ERAS)}|)(?P<year>\d{{4}}|\d{{3}}|(?<=\D)(?:\d\d?|元)(?=年))"
        rf" ?[-/.年년－／] ?{_MONTH} ?[-/.月월－／] ?(?P<day>\d\d?)(?!\d)",
        rf"(?<![\d:]){_DAY}[ -]?(?:de |of |d[’'])?{_NAME}[.,]{{0,2}}"
        rf"[ -](?:del? |พ\.ศ\. ?)?{_ANY_YEAR}",
        # With the time and zone in between, as mail archives write it.
        rf"(?<![^\W\d]){_NAME}\.? {_DAY},? (?P<clock>[\d:]{{8}} (?:\S{{1,6}} )?)?{_YEAR}",
        rf"(?<![\d.:/-])(?P<day>\d\d?)(?P<mark>[-/.]) ?{_MONTH}(?P=mark) ?{_ANY_YEAR}(?![./-]\d)",
        rf"(?<!\d){_YEAR}(?:\.| m\.| ?gada)?[ -]{_NAME}\.?[ -](?P<day>\d\d?)(?![\d:])",
        rf"(?<!\d)(?P<day>\d\d?) (?:tháng|thg) {_MONTH},? (?:năm )?{_YEAR}",
        r"(?<![\w/.-])(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)(?=T|(?:\d{6})?(?![\w/-]))",
        rf"^(?P<year>\d\d)年{_MONTH}月(?P<day>\d\d?)",
    )
]
_MONTH_FIRST = _SPELLINGS[2]
_DAY_AND_YEAR = re.compile(r" \d\d?\S{0,4} \d")
_TWO_NUMBERS = re.compile(r"\d(?:\D{1,32}\d|\d{7})")
_IN_NUMERALS = re.compile(rf"({_NUMERAL}{{4}})年({_NUMERAL}{{1,2}})月({_NUMERAL}{{1,3}})日")
_DIGITS = str.maketrans("〇○零一二三四五六七八九", "000123456789")
_DIGITS_OF_A_DATE = re.compile(r"\d\d")
_VERSION = re.compile(r"(?:\bv|version|ver\.|版本|release)\W{0,2}$", re.I)
_IN_URL = re.compile(r"[/t_-]((?:19|20)\d\d)([/-]?)([01]\d)(?:\2|/)([0-3]\d)(?=[/_.-])")
# Outside these years a number is not a web page's date: CMSs write 1970 for "unknown".
_YEARS = range(1980, 2100)
# A year of two digits from this on is of the last century.
_CENTURY_TURNS = 80
_YEAR_FIRST_LANGUAGES = ("zh", "ja", "ko")

PUBLISHED_LABEL = re.compile(PUBLISHED)
_MODIFIED_LABEL = re.compile(rf"(?:{MODIFIED})\D{{0,18}}$")
# In hours. Left out are those with several meanings, such as CST and IST.
_HOURS = """Z:0 UT:0 UTC:0 GMT:0 WET:0 BST:1 CET:1 MEZ:1 WEST:1 CEST:2 MESZ:2 EET:2 EEST:3 MSK:3
WIB:7 HKT:8 SGT:8 JST:9 KST:9 AEST:10 AEDT:11 EDT:-4 EST:-5 CDT:-5 MDT:-6 MST:-7 PDT:-7 PST:-8"""
_ZONES = {name: int(hours) for name, hours in (zone.split(":") for zone in _HOURS.split())}
_AFTERNOON = frozenset({"p", "下午", "晚上", "午後", "오후"})
_TIME = re.compile(
    r"""[\sT,|·@–—日일-]{0,4}(?:(?:г\.|[(（]\w{1,3}[)）]|星期.|at|um|à|a\ las|às|в|klo)\s*){0,2}
    (?P<early_half>[上下]午|晚上|午[前後]|오[전후])?\s?
    (?P<hour>\d\d?)[:：h時时](?P<minute>\d\d)(?!\d)(?:[:：分](?P<second>\d\d)(?:[.,]\d+)?)?
    (?:\s?(?P<half>[ap])\.?m\b\.?)?(?:\ Uhr)?
    (?:\s?\(?(?P<name>(?-i:[A-Z]{1,4}))\b)?
    (?:\s?(?P<sign>[+−-])(?P<hours>\d\d?)(?P<minutes>:?\d\d)?(?![\d:]))?""",
    re.I | re.X,
)


class Date(NamedTuple):
    start: int  # in the text
    value: str
    is_modification: bool


def read_date(text: str, language: str = "") -> str | None:
    """Return the date that *text* labels as published, or else its first of no modification."""
    return best.value if (best := best_date(text, language)) else None


def best_date(text: str, language: str = "") -> Date | None:
    if len(dates := _dates(text, language.lower())) < 2:
        return dates[0] if dates else None
    dates.sort()
    label = PUBLISHED_LABEL.search(text)
    after_label = label.end() if label else 0
    best = min(dates, key=lambda date: (date.is_modification, date.start < after_label))
    # <time> states the moment in UTC, and shows the reader's day.
    shown = dates[dates.index(best) + 1 :][:1]
    return shown[0] if shown and is_day_elsewhere(best.value, shown[0].value) else best


def modification_in(text: str, language: str) -> str | None:
    return next((date.value for date in _dates(text, language) if date.is_modification), None)


def is_day_elsewhere(stated: str, shown: str) -> bool:
    """Tell whether a moment *stated* in UTC falls on the *shown* day in some other zone."""
    apart = date.fromisoformat(stated[:10]) - date.fromisoformat(shown[:10])
    return stated.endswith("+00:00") and abs(apart.days) == 1


def date_in_url(url: str) -> str | None:
    match = _IN_URL.search(url)
    return _day(int(match[1]), int(match[3]), int(match[4])) if match else None


def _dates(text: str, language: str) -> list[Date]:
    if "年" in text:
        text = _IN_NUMERALS.sub(_in_digits, text)
    if "\u200f" in text or "\u200e" in text:  # marks of the writing's direction
        text = text.replace("\u200f", "").replace("\u200e", "")
    dates: list[Date] = []
    taken: list[range] = []
    for spelling, start, is_modification in _places(masked(text)):
        found = spelling.match(text, start)
        if found and not any(start in span or found.end() - 1 in span for span in taken):
            parts = found.groupdict()
            if day := _day_of(parts, language):
                clock = found.start("clock") if parts.get("clock") else found.end()
                taken.append(range(start, found.end()))
                dates.append(Date(start, day + time_at(text, clock), is_modification))
    return dates


@lru_cache(maxsize=1 << 11)
def _places(shape: bytes) -> list[tuple[re.Pattern[str], int, bool]]:
    """Return where a date may start in a line, and whether it would be one of modification.

    That doesn't depend on its digits, and a site's date lines differ in little else.
    """
    text, places = shape.decode(), []
    if not (_TWO_NUMBERS.search(text) or "年" in text):
        return []
    forms = (form for word, form in long_forms() if word in text) if "0000" in text else ()
    for spelling in chain(_SPELLINGS, forms):
        if spelling is _MONTH_FIRST and not _DAY_AND_YEAR.search(text):
            continue  # it would be tried at every word
        for found in spelling.finditer(text):
            before = text[max(0, found.start() - 30) : found.start()]
            if not _VERSION.search(before):
                places.append((spelling, found.start(), bool(_MODIFIED_LABEL.search(before))))
        if places and spelling is _SPELLINGS[0] and len(_DIGITS_OF_A_DATE.findall(text)) < 8:
            break  # too few digits for a second date
    return places


def _day_of(parts: dict[str, str], language: str) -> str | None:
    year, day = int(parts["year"].lstrip("'").replace("元", "1")), int(parts["day"])
    if not parts["month"].isdecimal():
        month = month_number(parts["month"], language_code(language))
        return _day(_full_year(year), month, day) if month else None
    month = int(parts["month"])
    if len(parts["year"]) == 3 and year < 100:
        return None  # an area code, and no year of Taiwan's calendar
    if era := parts.get("era"):
        return _day(_ERAS[era.upper()] + year, month, day)
    if mark := parts.get("mark"):
        if year < 100 and language_code(language) in _YEAR_FIRST_LANGUAGES:
            year, day = day, year
        elif mark != "." and (month > 12 or (day <= 12 and puts_month_first(language))):
            day, month = month, day
        elif mark != "." and day <= 12 and day != month and language in {"", "en"}:
            return None  # 01/02/2024, and nothing says which is the month
    return _day(_full_year(year), month, day)


def _full_year(year: int) -> int:
    if year < 100:
        return year + (1900 if year >= _CENTURY_TURNS else 2000)
    if year < 140:
        return year + _TAIWAN_ERA
    return year - _BUDDHIST_ERA if year - _BUDDHIST_ERA in _YEARS else year


def _day(year: int, month: int, day: int) -> str | None:
    try:
        return date(year, month, day).isoformat() if year in _YEARS else None
    except ValueError:
        return None


def _in_digits(found: re.Match[str]) -> str:
    def number(numeral: str) -> str:
        tens, ten, ones = numeral.translate(_DIGITS).partition("十")
        return f"{tens or 1}{ones or 0}" if ten else tens

    return "{}年{}月{}日".format(*map(number, found.groups()))


def time_at(text: str, start: int) -> str:
    """Return the ISO 8601 ending of a date after which *text* goes on at *start*, if it has one."""
    found = _TIME.match(text, start)
    if not found:
        return ""
    hour, minute, second = int(found["hour"]), int(found["minute"]), int(found["second"] or 0)
    if half := found["half"] or found["early_half"]:
        hour = hour % 12 + 12 * (half.lower() in _AFTERNOON or hour > 12)
    if hour > 23 or minute > 59 or second > 59:
        return ""
    return f"T{hour:02}:{minute:02}:{second:02}{_zone(found)}"


def _zone(found: re.Match[str]) -> str:
    named = _ZONES.get(found["name"])
    # Without seconds or a zone's name before it, "09:00-11:30" is a span of time.
    is_span = found["sign"] != "+" and not (found["second"] or named == 0 or "T" in found[0][:1])
    if found["sign"] and not is_span and int(found["hours"]) <= 14:
        sign, minutes = "+" if found["sign"] == "+" else "-", (found["minutes"] or "00")[-2:]
        return f"{sign}{int(found['hours']):02}:{int(minutes) % 60:02}"
    return "" if named is None else f"{named:+03}:00"
