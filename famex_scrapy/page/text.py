"""White space and control characters, as a browser treats them."""

import re

# Browsers drop a source line break between characters of scripts that use no spaces.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef“”‘’"
_BREAK = re.compile(r"\n[ \t\n]*")
_BREAK_IN_UNSPACED = re.compile(rf"\n(?<=[{_UNSPACED}]\n)(?=[{_UNSPACED}])")
_BESIDE_A_BREAK = re.compile(rf"\n[ \t]*+[{_UNSPACED}]")
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]")
# A list of a text's words takes ten times its memory, so a longer text is tidied in halves.
_LONGEST_AT_ONCE = 1_000_000
_NO_LETTER = re.compile(r"[\W_]+")
_WITHIN_A_LINE = re.compile(r"(\w)( ?)(?=\w)")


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
    """Browsers show no control characters, and XML feeds can't hold them."""
    return _CONTROLS.sub("", text)
