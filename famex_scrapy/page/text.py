"""Plain text in any script: its white space, sentences, size, and its keys in a dictionary."""

import re
from collections.abc import Sequence
from operator import itemgetter

from xxhash import xxh64_hexdigest

# Browsers drop a source line break between characters of scripts that use no spaces.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef“”‘’"
_BREAK = re.compile(r"\n[ \t\n]*")
_BREAK_IN_UNSPACED = re.compile(rf"\n(?<=[{_UNSPACED}]\n)(?=[{_UNSPACED}])")
_BESIDE_A_BREAK = re.compile(rf"\n[ \t]*+[{_UNSPACED}]")
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\xad\ud800-\udfff\ufeff\ufffe\uffff]")
# A list of a text's words takes ten times its memory, so a longer text is tidied in halves.
_LONGEST_AT_ONCE = 1_000_000
_NO_LETTER = re.compile(r"[\W_]+")
_WITHIN_A_LINE = re.compile(r"(\w)( ?)(?=\w)")
# Chinese, Devanagari, Arabic and Urdu, Armenian, Ethiopic, Myanmar, Khmer, Tibetan.
UNAMBIGUOUS_STOPS = "。！？｡．।॥؟۔։።။។།"
# These end a sentence only before a space: not in "3.14" or "example.org".
SPACED_STOPS = ".!?"
_FULL_STOP = re.compile(
    rf"[{UNAMBIGUOUS_STOPS}]|[{SPACED_STOPS}](?![^\s\"'”’)»\u2e80-\u9fff])"
    # Thai and Lao have no full stop: a space ends the sentence.
    r"| (?<=[\u0e00-\u0eff] )(?=[\u0e00-\u0eff])"
)
ENDINGS = UNAMBIGUOUS_STOPS + SPACED_STOPS + '"”」…'
_ENDING_SET = frozenset(ENDINGS)

# Longer strings are kept as their start, for the report, and a hash.
LONGEST_KEY = 64
# No text has this character, so a key that starts with it is no string of a page.
NOT_TEXT = "\0"
# In bytes.
_ENDING_SIZE, _LONGEST_NOTICE = 56, 450
_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_NUMBER = re.compile(r"\d+")


def tidy(text: str) -> str:
    text = text.strip()
    if text.isprintable() and "  " not in text:  # no white space but single blanks
        return text
    if len(text) > _LONGEST_AT_ONCE and (cut := _WITHIN_A_LINE.search(text, len(text) // 2)):
        return tidy(text[: cut.end(1)]) + cut[2] + tidy(text[cut.end() :])
    if "\n" in text:
        text = join_unspaced(text)
    text = " ".join(text.split())
    return text if text.isprintable() else without_controls(text).strip(" \u200b")


def only_letters(text: str) -> str:
    """Keep letters and digits, in one case, to compare two spellings of a text."""
    return _NO_LETTER.sub("", text.casefold())


def has_unspaced_break(text: str) -> bool:
    return not text.isascii() and _BESIDE_A_BREAK.search(text) is not None


def join_unspaced(text: str) -> str:
    if not has_unspaced_break(text):
        return text
    lines = [line.rstrip(" \t") for line in _BREAK.split(text)]
    return _BREAK_IN_UNSPACED.sub("", "\n".join(lines))


def without_controls(text: str) -> str:
    """Browsers show no control characters, which XML feeds can't hold, and no soft hyphens."""
    return _CONTROLS.sub("", text)


def count_full_stops(text: str) -> int:
    return len(_FULL_STOP.findall(text))


def ends_sentence(text: str) -> bool:
    return text[-1:] in _ENDING_SET


def which_end_sentences(blocks: Sequence[str]) -> list[bool]:
    return list(map(_ENDING_SET.__contains__, map(itemgetter(-1), blocks)))


def rough_size(blocks: Sequence[str]) -> int:
    """Estimate the `size_of` many blocks from the start of the longest."""
    sample = max(blocks, key=len, default="")[:200]
    return sum(map(len, blocks)) * size_of(sample) // (len(sample) or 1)


def size_of(text: str) -> int:
    """Measure text in UTF-8 bytes, by which a Chinese character says as much as three letters."""
    return len(text.encode(errors="replace"))


def exact_key(text: str) -> str:
    if len(text) <= LONGEST_KEY:
        return text
    return f"{text[:LONGEST_KEY]}…{xxh64_hexdigest(text.encode(errors='replace'))}"


def masked_key(text: str) -> str:
    """Let "Views: 7" and "Views: 31" be one string. A sentence keeps its numbers."""
    if len(text) > LONGEST_KEY:
        return exact_key(text)
    return text if ends_sentence(text) else _NUMBER.sub("0", text)


def ending_key(text: str) -> str:
    """Let lines be one that end alike, whatever date or name they start with."""
    is_notice = _ENDING_SIZE < size_of(text) <= _LONGEST_NOTICE
    return "…" + masked(text)[-_ENDING_SIZE:].decode(errors="ignore") if is_notice else text


def masked(line: str) -> bytes:
    """Return a key for caches: the line in UTF-8, with a 0 in the place of each digit."""
    return line.encode(errors="replace").translate(_ZEROS)


def name_key(name: str) -> str:
    """Ids and classes are counted too, to tell a layout's names from one page's."""
    return NOT_TEXT * 2 + name


def file_key(target: str) -> str:
    """Relative links to one file differ from folder to folder in their leading dots."""
    return NOT_TEXT + exact_key(target.lstrip("./"))
