"""Read the time and zone that follow a date."""

import re

# In hours. Left out are those with several meanings, such as CST and IST.
_ZONES = {
    **dict.fromkeys(("Z", "UT", "UTC", "GMT", "WET"), 0),
    "BST": 1,
    "CET": 1,
    "MEZ": 1,
    "WEST": 1,
    "CEST": 2,
    "MESZ": 2,
    "EET": 2,
    "EEST": 3,
    "MSK": 3,
    "WIB": 7,
    "HKT": 8,
    "SGT": 8,
    "JST": 9,
    "KST": 9,
    "AEST": 10,
    "AEDT": 11,
    "EDT": -4,
    "EST": -5,
    "CDT": -5,
    "MDT": -6,
    "MST": -7,
    "PDT": -7,
    "PST": -8,
}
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
