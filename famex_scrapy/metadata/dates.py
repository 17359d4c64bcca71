"""Read a date as people write it, and return it in ISO 8601."""

import re
from datetime import date

# How each month's names start, in English, German, Dutch, the Romance languages, Polish,
# Russian, Ukrainian, Greek, Turkish, Indonesian, Arabic and Hindi.
_MONTH_STARTS = (
    "jan|jän|ene|gen|stycz|янв|січ|ιαν|ocak|يناير|जनवरी",
    "feb|f[ée]v|lut|фев|лют|φεβ|şub|فبراير|फ़?रवरी",
    "m[aä]r|maart|мар|бер|μ[αά]ρ|مارس|मार्च",
    "a[pbv]r|kwie|апр|кві|απρ|nis|[أا]بريل|अप्रैल",
    "ma[yijg]|mei|ма[йя]|тра|μ[αά][ιΐϊ]|مايو|मई",
    "jun|juin|giu|czer|июн|чер|ιο[υύ]ν|haz|يونيو|जून",
    "jul|juil|lug|lip|июл|лип|ιο[υύ]λ|tem|يوليو|जुलाई",
    "aug|ao[uû]|ag[ou]|sier|авг|сер|α[υύ]γ|ağu|أغسطس|अगस्त",
    "se[pt]|wrze|сен|вер|σεπ|eyl|سبتمبر|सित",
    "o[ckut]t|paź|окт|жов|οκτ|eki|أكتوبر|अक्[टत]",
    "nov|lis|ноя|лис|νο[εέ]|kas|نوفمبر|नव",
    "d[eéi][cz]|des|gru|дек|гру|δεκ|ara|ديسمبر|दिस",
)
_MONTH = re.compile("|".join(f"({starts})" for starts in _MONTH_STARTS), re.I)
_WORD = r"[^\W\d_][^\s\d,.]{2,11}"
_TIME = (
    r"(?:[\sT,日일]{1,4}(?:at )?(?P<hour>\d\d?)[:：](?P<minute>\d\d)"
    r"(?::(?P<second>\d\d)(?:\.\d+)?)?"
    r"(?: ?(?P<half>[ap])\.?m\b|(?P<zone>Z\b|[+-]\d\d:?\d\d))?)?"
)
_YEAR_FIRST = re.compile(
    r"(?<!\d)(?P<year>\d{4}) ?[-/.年년－／] ?(?P<month>\d\d?) ?[-/.月월－／] ?(?P<day>\d\d?)(?!\d)"
    + _TIME,
    re.I,
)
_SPELLINGS = (
    _YEAR_FIRST,
    *(
        re.compile(spelling + r"(?P<year>\d{4})(?!\d)" + _TIME, re.I)
        for spelling in (
            rf"(?<![\d:])(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?[ -](?:de |of )?(?P<month>{_WORD})"
            r"[.,]{0,2}[ -](?:de )?",
            # With the time and zone in between, as mail archives write it.
            rf"\b(?P<month>{_WORD})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?:[\d:]{{8}} [A-Z]+ )?",
            r"(?<![\d.])(?P<day>\d\d?)(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)",
        )
    ),
)
_IN_URL = re.compile(r"[/t_-]((?:19|20)\d\d)([/-]?)([01]\d)(?:\2|/)([0-3]\d)(?=[/_.-])")
# Outside these years a number is not a web page's date: CMSs write 1970 for "unknown".
_YEARS = range(1980, 2100)

PUBLISHED_LABEL = re.compile(
    r"(?:发布|发表|發[布佈表]|公开|添加|录入|上传)(?:时间|日期|時間|于|於)|投稿日|公開日|掲載日|작성일|등록일|입력"
    r"|(?i:published|posted|submitted|publi[ée]|veröffentlicht|publicado|опубликовано)"
)


def read_date(text: str, language: str = "") -> str | None:
    """Return the date that *text* labels as published, or else its first date."""
    label = PUBLISHED_LABEL.search(text)
    return (label and _first_date(text[label.end() :], language)) or _first_date(text, language)


def date_in_url(url: str) -> str | None:
    match = _IN_URL.search(url)
    return _day(int(match[1]), int(match[3]), int(match[4])) if match else None


def _first_date(text: str, language: str) -> str | None:
    for spelling in _SPELLINGS:
        for match in spelling.finditer(text):
            if day := _day_of(match, language):
                return day + _time_of(match)
    return None


def _day_of(match: re.Match[str], language: str) -> str | None:
    year, day = int(match["year"]), int(match["day"])
    if not match["month"].isdecimal():
        named = _MONTH.match(match["month"])
        return _day(year, named.lastindex, day) if named and named.lastindex else None
    month = int(match["month"])
    if match.re is not _YEAR_FIRST and match["mark"] != ".":
        if month > 12 or (day <= 12 and language.lower() == "en-us"):
            day, month = month, day
        elif day <= 12 and day != month and language.lower() in {"", "en"}:
            return None  # 01/02/2024, and nothing says which is the month
    return _day(year, month, day)


def _day(year: int, month: int, day: int) -> str | None:
    try:
        return date(year, month, day).isoformat() if year in _YEARS else None
    except ValueError:
        return None


def _time_of(match: re.Match[str]) -> str:
    if not match["hour"]:
        return ""
    hour, minute, second = int(match["hour"]), int(match["minute"]), int(match["second"] or 0)
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"].lower() == "p")
    if hour > 23 or minute > 59 or second > 59:
        return ""
    zone = (match["zone"] or "").upper().replace("Z", "+00:00")
    return f"T{hour:02}:{minute:02}:{second:02}{zone and f'{zone[:3]}:{zone[-2:]}'}"
