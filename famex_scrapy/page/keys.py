"""The keys under which a dictionary counts a page's strings."""

import re

from xxhash import xxh64_hexdigest

from famex_scrapy.page.text import ends_sentence

# Longer strings are kept as their start, for the report, and a hash.
LONGEST_KEY = 64
# No text has this character, so a key that starts with it is no string of a page.
NOT_TEXT = "\0"
_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_NUMBER = re.compile(r"\d+")


def exact_key(text: str) -> str:
    if len(text) <= LONGEST_KEY:
        return text
    return f"{text[:LONGEST_KEY]}…{xxh64_hexdigest(text.encode(errors='replace'))}"


def masked_key(text: str) -> str:
    """Let "Views: 7" and "Views: 31" be one string. A sentence keeps its numbers."""
    if len(text) > LONGEST_KEY:
        return exact_key(text)
    return text if ends_sentence(text) else _NUMBER.sub("0", text)


def masked(line: str) -> bytes:
    """Return a key for caches: the line in UTF-8, with a 0 in the place of each digit."""
    return line.encode(errors="replace").translate(_ZEROS)


def file_key(target: str) -> str:
    """Relative links to one file differ from folder to folder in their leading dots."""
    return NOT_TEXT + exact_key(target.lstrip("./"))
