"""Signs that change what a text says, although folding leaves them out: -5, 1.25, <, a tick."""

import re
import unicodedata
from functools import lru_cache

# A sign is spelled out in these control characters, which no page's text has.
MARKS = bytes(range(0x0E, 0x1E))
_SPELLING = str.maketrans("0123456789abcdef", MARKS.decode())

_SYMBOLS = (
    "$%&+<=>^~¢-¥¬°-³µ¹¼-¾×÷\u2030-\u2034\u2070-\u209f\u20a0-\u20cf\u2190-\u23ff"
    "\u25a0-\u27bf\u2a00-\u2bff＄％＆＋＜＝＞～￠-￦"
)
_DASHES = "\\-\u2010-\u2015－"
# The pattern opens with one class of characters, which the regex engine seeks quickly.
_SIGN = re.compile(
    rf"""[{_SYMBOLS}{_DASHES}0-9０-９*/!|](?:
        (?<=[{_SYMBOLS}])
      | (?<=\d)(?!,\d{{3}}(?!\d))(?P<gap>\W{{1,3}})(?=\d)  # between digits, but not in 1,000
      | (?<=[{_DASHES}])(?<![A-Za-z0-9].)(?=[\d.=>$€£¥]|-?[a-z]\b|$)  # a minus, or a short option
      | (?<=[*/!|])(?==)
      | (?<=[\w)]\ [-*/])(?=\ (?:[\d(]|[a-z]\b))  # as in "a * b"
      | (?<=\|)\|
    )""",
    re.X | re.M,
)
# Reprints change the bullets before paragraphs, and the rules between them.
_ORNAMENT = re.compile(r"[>●■◆◇▲△▶►▼★☆◎※→➤]+\s*(?=[^\W\d])|([^\w\s])(?:\s?\1){2,}$")


def spelled_out(blocks: list[str]) -> str:
    """Return *blocks* as lines, with the spelling of each sign before it."""
    plain = [_without_ornament(block) if not block[:1].isalnum() else block for block in blocks]
    return _SIGN.sub(_with_spelling, "\n".join(plain))


def _without_ornament(block: str) -> str:
    ornament = _ORNAMENT.match(block)
    return block[ornament.end() :] if ornament else block


def _with_spelling(found: re.Match[str]) -> str:
    if gap := found["gap"]:
        return found[0][0] + _spelling(gap) + gap
    return _spelling(found[0]) + found[0]


@lru_cache(maxsize=4096)
def _spelling(sign: str) -> str:
    if not sign.isdigit():  # width doesn't count, but a raised digit does
        sign = re.sub(f"[{_DASHES}−]", "-", unicodedata.normalize("NFKC", sign))
    return (
        ("".join(sign.split()) or "\n" * ("\n" in sign))
        .encode(errors="replace")
        .hex()
        .translate(_SPELLING)
    )
